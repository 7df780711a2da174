import pytest
from scipy import stats

from helpers.plotting import coin
from tests.plotting.checks import check_figure


@pytest.mark.parametrize(
    ("heads", "tosses"), [(0, 1), (100, 100), (0, 5000), (3, 101), (999, 1000), (106602, 315672)]
)
def test_p_slider_takes_any_tally(heads, tosses):
    live = coin.p_slider(heads, tosses)
    assert (live.values["k"], live.values["n"]) == (heads, tosses)
    check_figure(live)


def test_p_slider_states_scipys_numbers():
    sentence = coin.p_slider().frame(p=0.25, n=20, k=4).sentence
    assert f"L = {stats.binom.pmf(4, 20, 0.25):.3f}" in sentence
    assert "slope of ℓ is −5.3: a smaller p" in sentence


def test_heads_are_held_at_the_number_of_tosses_in_plain_sight():
    assert "k is held at 5" in coin.p_slider().frame(n=5, k=9).sentence


def test_the_standard_error_rule_collapses_at_the_wall():
    sentence = coin.peak_at_the_wall().frame(k=0).sentence
    assert "0.00 to 0.17; the standard-error rule gives 0.00 to 0.00" in sentence


def test_a_fair_value_is_marked_only_where_it_is_in_view():
    for fair, marks in (1 / 3, ["fair"]), (0.5, []):
        live = coin.p_slider(106_602, 315_672, fair)
        assert [text.get_text() for text in live.scene.figure.axes[0].texts] == marks
