import numpy as np
import pytest
from scipy import stats

from helpers import fit_coin
from helpers.plotting import quality
from tests.plotting.checks import check_figure


def test_the_square_of_an_unbiased_estimate_runs_high_by_its_variance():
    sentence = quality.sampling_distribution().frame(n=10, p=0.3, target="p²").sentence
    assert f"mean {0.3**2 + 0.3 * 0.7 / 10:.4f}" in sentence
    assert "bias is 0.021" in sentence


@pytest.mark.parametrize(("heads", "tosses"), [(1, 3), (106602, 315672)])
def test_parabola_takes_any_tally(heads, tosses):
    live = quality.parabola(heads, tosses)
    assert live.values["k"] == heads
    check_figure(live)


def test_parabola_refuses_a_peak_on_the_wall():
    with pytest.raises(ValueError, match="one head and one tail"):
        quality.parabola(0, 23)


def test_the_wald_interval_spills_over_the_wall():
    low, high = stats.norm.interval(0.95, 1 / 23, np.sqrt(22 / 23**3))
    assert f"−{-low:.3f} to {high:.3f}. That includes" in quality.parabola().frame(k=1).sentence


@pytest.mark.parametrize(("n", "cut"), [(35, 4), (23, 0.04), (100, 1.92), (10000, 1.92)])
def test_the_share_above_the_cut_is_a_binomial_sum(n, cut):
    k = np.arange(n + 1)
    kept = stats.binom.logpmf(k, n, k / n) - stats.binom.logpmf(k, n, 0.3) <= cut
    sentence = quality.choose_the_cut().frame(n=n, cut=cut).sentence
    assert f"in {stats.binom.pmf(k, n, 0.3) @ kept:.1%} of experiments" in sentence


@pytest.mark.parametrize("n", [23, 10000])
def test_each_of_the_ten_marks_lies_on_a_hill_of_its_own(n):
    live = quality.choose_the_cut()
    svg = live.frame(n=n, cut=4).svg
    hills, *_, marks, _ = (line.get_xydata() for line in live.scene.figure.axes[0].lines)
    assert "10 of these 10" in svg
    assert np.diff(marks[:, 0]).min() > 0.7
    for hill, (x, drop) in zip(hills.reshape(10, -1, 2), marks, strict=True):
        assert np.interp(x, *hill[:-1].T) == pytest.approx(drop, abs=0.02)


@pytest.mark.parametrize(
    ("method", "interval"),
    [
        ("Wald", lambda k: k / 23 + np.array([-1.96, 1.96]) * np.sqrt(k * (23 - k) / 23**3)),
        ("likelihood", lambda k: fit_coin(k, 23).interval()),
        ("bootstrap", lambda k: stats.binom.ppf([0.025, 0.975], 23, k / 23) / 23),
    ],
)
def test_the_ladder_states_the_exact_coverage(method, interval):
    live = quality.ladder()
    low, high = np.transpose([interval(k) for k in range(24)])
    for p in 0.01, 0.08, 0.3, 0.5, 0.95:
        coverage = stats.binom.pmf(range(24), 23, p) @ ((low <= p) & (p <= high))
        assert f"coverage is {coverage:.1%}" in live.frame(p=p, method=method).sentence


@pytest.mark.parametrize(("limit", "table"), [(65, [[4, 0], [3, 16]]), (70, [[4, 6], [3, 10]])])
def test_w_is_scipys_g_statistic(limit, table):
    w = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
    assert f"W = {w:.2f};" in quality.cold_and_warm().frame(limit=limit).sentence


def test_the_parabola_names_the_wall_only_when_it_is_in_view():
    live = quality.parabola()
    assert "p &lt; 0" in live.frame(k=1).svg
    assert "p &gt; 1" in live.frame(k=22).svg
    assert "p &lt; 0" not in live.frame(k=1, times=100).svg
