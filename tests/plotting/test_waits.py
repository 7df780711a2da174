import numpy as np
import pytest
from scipy import stats

from helpers.plotting import style, waits
from tests.plotting.checks import check_figure, drawn


def test_poisson_rate_draws_scipys_frequencies_and_loglik():
    counts = np.random.default_rng(0).poisson(12, 90)
    live = waits.poisson_rate(counts)
    check_figure(live)
    ((k, expected),) = drawn(live, style.GUESS, rate=10)
    assert expected == pytest.approx(90 * stats.poisson.pmf(k, 10))
    bars = [bar.get_height() for bar in live.scene.figure.axes[0].patches]
    assert bars == [np.sum(counts == value) for value in k]
    ((rates, loglik),) = drawn(live, style.LIKELIHOOD, 1)
    assert loglik == pytest.approx(stats.poisson.logpmf(counts, rates[:, None]).sum(axis=1))


@pytest.mark.parametrize("counts", [[0, 0], [1, -1], [1.5, 2], [3, 10**6]])
def test_poisson_rate_refuses_what_it_cannot_draw(counts):
    with pytest.raises(ValueError, match="whole numbers"):
        waits.poisson_rate(counts)


def test_uniform_limit_draws_the_jump_at_the_largest_value():
    sample = np.array([0.3, 0.11, 0.7])
    live = waits.uniform_limit(sample)
    check_figure(live)

    def share(limit):
        return stats.uniform.pdf(sample, scale=limit).prod() * 0.7**3

    ((limits, _),) = drawn(live, style.LIKELIHOOD, 1)
    assert limits[0] == live.values["limit"] > 1, "the start gives the maximum away"
    (limits, shares), zero = drawn(live, style.LIKELIHOOD, 1, limit=0.5)
    assert zero.tolist() == [[0.5, 0.7], [0, 0]]
    assert limits[0] == 0.7
    assert shares == pytest.approx([share(limit) for limit in limits])
    for limit in 0.69, 0.7, 1.2:
        assert drawn(live, style.GUESS, 1, limit=limit)[0][1] == pytest.approx([share(limit)])


@pytest.mark.parametrize("n", [2, 9])
def test_the_two_estimates_follow_their_exact_distributions(n):
    live = waits.maximum_against_moments()
    live.frame(n=n)
    laws = stats.beta(n, 1, scale=10), stats.irwinhall(n, scale=20 / n)
    for ax, law in zip(live.scene.figure.axes, laws, strict=True):
        left, heights = ax.patches[0].get_xy()[1:80:2].T
        assert heights == pytest.approx(law.cdf(left + 0.5) - law.cdf(left), abs=0.02)


def test_end_of_study_draws_scipys_censored_fit():
    live = waits.end_of_study()
    for end in 6, 30:
        _, (seen, _) = drawn(live, style.DATA, end=end)
        (censored, _), _ = drawn(live, style.GUESS, end=end)
        assert len(seen) + len(censored) == 40 and seen.max() <= end
        mean = stats.expon.fit(stats.CensoredData(seen, right=censored), floc=0)[1]
        average = np.mean([*seen, *censored])
        assert drawn(live, style.GUESS, 1, end=end)[0][1] == pytest.approx([average, mean], 1e-3)
        assert drawn(live, style.BEST, 1, end=end)[0][:, 0] == pytest.approx([end, mean], 1e-3)
