import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import gammaln, log_expit, xlogy

from helpers import fit_coin, fit_line, fit_robust, load_dataset, maximize_likelihood
from tests.pseudo import english_in

Z = np.random.default_rng(0).normal(size=41)
X = np.linspace(0, 10, 41)
Y = 1 + 2 * X + Z
FREE, POSITIVE = (None, None), (0, None)


def coin(k, n):
    return lambda p: k * np.log(p[0]) + (n - k) * np.log(1 - p[0])


def normal(sample):
    return lambda p: -len(sample) * np.log(p[1]) - ((sample - p[0]) ** 2).sum() / 2 / p[1] ** 2


def line(x, y):
    return lambda p: normal(y - p[1] * x)(p[::2])


def logistic(x, y):
    signs = 2 * np.array(y) - 1
    return lambda p: log_expit(signs * (p[0] + p[1] * np.array(x))).sum()


@pytest.mark.parametrize(("k", "n"), [(7, 10), (1, 10**9)])
def test_the_coin_matches_its_closed_form(k, n):
    fit, exact = maximize_likelihood(coin(k, n), [0.5]), fit_coin(k, n)
    np.testing.assert_allclose(fit.coef, exact.p, rtol=1e-5)
    np.testing.assert_allclose(fit.stderr, exact.stderr, rtol=1e-3)
    np.testing.assert_allclose(fit.interval(0.9)[0], exact.interval(0.9), rtol=1e-5)


def test_poisson_regression_agrees_with_statsmodels():
    rng = np.random.default_rng(1)
    design = sm.add_constant(rng.normal(size=(200, 3)) * [1e-4, 1, 1e4])
    y = rng.poisson(np.exp(design @ [1, 3e3, -0.5, 2e-5]))
    fit = maximize_likelihood(lambda w: stats.poisson.logpmf(y, np.exp(design @ w)).sum(), [0] * 4)
    peer = sm.GLM(y, design, sm.families.Poisson()).fit()
    np.testing.assert_allclose(fit.coef, peer.params, rtol=1e-6)
    np.testing.assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-3)
    np.testing.assert_allclose(fit.interval(method="wald"), peer.conf_int(), rtol=1e-4)
    assert fit.aic == pytest.approx(peer.aic)


@pytest.mark.parametrize("bounds", [None, [FREE, POSITIVE]])
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-12, 0), (1e6, 1e9), (1, 1.7e9)])
def test_units_and_origin_do_not_matter(unit, origin, bounds):
    fit = maximize_likelihood(normal(Z * unit + origin), [0, 1], bounds)
    assert (fit.coef - [origin, 0]) / unit == pytest.approx([Z.mean(), Z.std()], rel=1e-5)
    assert fit.stderr / unit == pytest.approx(Z.std() / np.sqrt([41, 82]), rel=1e-3)


@pytest.mark.parametrize("origin", [2000, 1.7e9])
def test_strongly_correlated_parameters(origin):
    fit, exact = maximize_likelihood(line(X + origin, Y), [0, 0, 1]), fit_line(X + origin, Y)
    assert fit.coef[:2] == pytest.approx(exact.coef, rel=1e-5)
    assert fit.stderr[:2] == pytest.approx(exact.stderr * math.sqrt(39 / 41), rel=3e-3)


def test_a_gamma_fit_from_far_away_with_a_function_that_raises_outside_its_domain():
    data = np.random.default_rng(2).gamma(3, 1e-6, 100)

    def loglik(params):
        k, scale = params
        return ((k - 1) * np.log(data) - data / scale - k * math.log(scale) - math.lgamma(k)).sum()

    expected = stats.gamma.fit(data, floc=0)[::2]
    np.testing.assert_allclose(maximize_likelihood(loglik, [1, 1]).coef, expected, rtol=1e-5)


@pytest.mark.parametrize("n", [4, 30])
def test_profiles_do_not_stray_to_where_a_formula_is_finite_but_meaningless(n):
    for data in np.random.default_rng(4).gamma(1.5, 100, (8, n)):

        def loglik(p, x=data):
            return ((p[0] - 1) * np.log(x) - x / p[1] - p[0] * np.log(p[1]) - gammaln(p[0])).sum()

        free, bounded = (maximize_likelihood(loglik, [1, 1], b) for b in (None, [POSITIVE] * 2))
        np.testing.assert_allclose(free.interval(), bounded.interval(), rtol=1e-4)


def test_the_profile_of_a_mean_matches_its_closed_form():
    fit = maximize_likelihood(normal(Z), [0, 1], names=["mu", "sigma"])
    for profile in fit.profile("mu"), fit.profile(0, [3, -1, 0]):
        variance = Z.var() + (profile.values - Z.mean()) ** 2
        assert profile.loglik == pytest.approx(-41 / 2 * (np.log(variance) + 1))
    reach = Z.std() * math.sqrt(math.expm1(stats.chi2.ppf(0.95, 1) / 41))
    assert fit.interval()[0] == pytest.approx([Z.mean() - reach, Z.mean() + reach])
    assert "log-likelihood" in repr(fit.profile(1))
    with pytest.raises(ValueError, match="Choose one of"):
        fit.profile(2)


def test_profile_intervals_cover_in_small_samples():
    totals = np.random.default_rng(3).gamma(5, 1 / 2, 600)  # each of five waits at rate 2
    fits = [maximize_likelihood(lambda p, t=t: 5 * np.log(p[0]) - p[0] * t, [1]) for t in totals]
    low, high = np.transpose([fit.interval(0.9)[0] for fit in fits])
    assert ((low < 2) & (high > 2)).mean() == pytest.approx(0.9, abs=0.03)


def test_an_interval_that_never_ends_is_infinite():
    fit = maximize_likelihood(lambda p: -(math.expm1(-p[0]) ** 2), [1])
    assert fit.interval()[0] == pytest.approx([-math.log(1 + 1.959964 / 2**0.5), np.inf])


@pytest.mark.parametrize("k", [0, 10])
def test_a_maximum_on_a_bound_is_flagged(k):
    fit = maximize_likelihood(coin(k, 10), [0.5], [(0, 1)], ["p"])
    assert (fit.coef[0], fit.at_bound[0]) == (k / 10, True)
    assert np.isnan(fit.stderr[0])
    assert fit.interval()[0] == pytest.approx(fit_coin(k, 10).interval())
    assert "on the boundary for p" in repr(fit)


def test_the_other_parameters_are_fitted_beside_one_on_a_bound():
    fit = maximize_likelihood(normal(Z), [2, 1], [(1, None), POSITIVE])
    sigma = math.sqrt(((Z - 1) ** 2).mean())
    assert fit.coef == pytest.approx([1, sigma])
    assert fit.stderr[1] == pytest.approx(sigma / math.sqrt(82), rel=1e-3)


@pytest.mark.parametrize("start", [0, 0.7001])
def test_a_start_on_a_bound_leaves_it(start):
    fit = maximize_likelihood(coin(7, 10), [start], [(0, 0.7001)])
    assert fit.coef == pytest.approx([0.7], rel=1e-5)
    assert not fit.at_bound[0]


def test_a_corner_gives_estimates_but_no_standard_errors():
    def laplace(p):
        return -41 * np.log(2 * p[2]) - np.abs(Y - p[0] - p[1] * X).sum() / p[2]

    fit = maximize_likelihood(laplace, [0, 0, 1])
    assert fit.coef[:2] == pytest.approx(fit_robust(X, Y).coef, rel=1e-5)
    assert np.isnan(fit.stderr).all()
    assert "corner" in repr(fit)


@pytest.mark.parametrize(
    ("loglik", "start", "bounds", "message"),
    [
        (coin(0, 10), [0.5], None, "edge of where it is defined.* give it in bounds"),
        (normal(np.full(5, 2.1)), [0, 1], None, "unbounded"),
        (normal(np.full(5, 2.1)), [0, 1], [FREE, POSITIVE], "unbounded"),
        (line(X, 0.1 + 0.3 * X), [0, 0, 1], None, "unbounded"),
        (lambda p: np.log(p[0]), [1], None, "unbounded"),
        (lambda p: normal(Z)([p[0] + p[1], p[2]]), [1, 2, 1], None, r"\[0\], params\[1\]\."),
        (lambda p: normal(Z + 3)([p[0] * p[1], p[2]]), [1, 2, 1], None, "flat"),
        (lambda p: normal(Z + 3)([p[0] + p[1], p[2]]), [1, 9, 1], [POSITIVE] * 3, "flat"),
        (normal(Z), [1, 2, 1], None, r"flat .* along params\[2\]"),
        (logistic([-2, -1, 1, 2], [0, 0, 1, 1]), [0, 0], None, "no unique finite"),
        (logistic([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]), [0, 0], None, "no unique finite"),
        (lambda p: -normal(Z)(p), [0, 1], None, "negative log-likelihood"),
        (lambda p: -coin(7, 10)(p), [0.5], [(0.01, 0.99)], "minimum at .* 0.7.* negative log"),
        (lambda p: stats.norm.logpdf(Z, *p), [0, 1], None, "returned 41.* np.sum"),
        (lambda p: np.exp(coin(7, 10)(p)), [0.5], None, "Return its logarithm"),
        (lambda p: stats.norm.pdf(Z, *p).prod(), [0, 1], None, "Return its logarithm"),
        (lambda p: np.log(p[0] * pd.Series(X + 1)).sum(), [-1], None, "nan at the start"),
        (lambda p: None, [0], None, "end with a return"),
        (lambda mu, sigma: 0, [0, 1], None, r"takes \(mu, sigma\), but .* one vector"),
        (normal(Z), [0, -1], None, "nan at the start"),
        (lambda p: np.random.default_rng().random(), [0], None, "two different values"),
        (-3.2, [0], None, "the function itself"),
        (coin(7, 10), [2], [(0, 1)], "outside its bounds"),
        (coin(7, 10), [0.5], [(1, 0)], "low < high"),
        (normal(Z), [0, 1], [POSITIVE], r"one \(low, high\) for each of the 2"),
        (normal(Z), [0] * 51, None, "1 to 50 values"),
    ],
)
def test_what_has_no_answer_is_explained(loglik, start, bounds, message):
    with pytest.raises(ValueError, match=message):
        maximize_likelihood(loglik, start, bounds)


def test_an_interval_is_never_computed_from_other_data():
    sample = Z.copy()
    fit = maximize_likelihood(normal(sample), [0, 1])
    sample += 1
    with pytest.raises(ValueError, match="has changed since"):
        fit.interval()
    assert "Wald interval" in repr(fit)
    assert "has changed since" in fit._repr_html_()


def test_a_higher_peak_met_on_the_profile_is_reported():
    # The other peak is up a narrow curved ridge, where no look along one parameter can see it.
    def loglik(p):
        return p[0] / 4 - (p[0] ** 2 - 1) ** 2 / 2 - 50 * (p[1] - np.exp(p[0])) ** 2

    with pytest.raises(ValueError, match="not the highest"):
        maximize_likelihood(loglik, [-1, 0.4]).interval(0.99)


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (-1, 0), (1e-6, 0), (50, 1e6)])
@pytest.mark.parametrize("gap", [10, 300])
def test_a_higher_peak_along_a_parameter_is_found(unit, origin, gap):
    z = np.array([-gap, 0, 0.1, gap, gap + 0.1, gap + 0.2])
    grid = np.arange(-gap, gap + 1, 1e-3)
    best = grid[np.log1p((z - grid[:, None]) ** 2).sum(axis=1).argmin()]
    data = origin + unit * z
    fit = maximize_likelihood(lambda p: -np.log1p(((data - p) / unit) ** 2).sum(), data.mean())
    assert (fit.coef[0] - origin) / unit == pytest.approx(best, abs=1e-3)


def test_the_frequency_of_a_wave_is_found_from_a_poor_start():
    t = np.linspace(0, 40, 120)
    y = np.sin(2.3 * t) + np.random.default_rng(0).normal(0, 0.2, 120)
    fit = maximize_likelihood(lambda p: normal(y - np.sin(p[0] * t))([0, p[1]]), [1.5, 1])
    assert fit.coef == pytest.approx([2.3, 0.2], abs=0.02)


@pytest.mark.parametrize(
    ("likelihood", "start", "bounds"),
    [
        (lambda p: stats.binom.pmf(7, 10, p[0]), [0.5], None),
        (lambda p: stats.binom.pmf(7, 10, p[0]), [0.7], [(0, 1)]),
        (lambda p: stats.binom.pmf(0, 10, p[0]), [0.1], [(0, 1)]),
        (lambda p: stats.binom.pmf(7, 10, p[0]), [0.6], [(0.3, 0.9)]),
        (lambda p: stats.binom.pmf(1, 2, p[0]), [0.4], None),
        (lambda p: p[0] ** 9 * (1 - p[0]), [0.5], None),
        (lambda p: p[0] * (1 - p[0]), [0.4], None),
        (lambda p: 3 * p[0] ** 2 * (1 - p[0]), [0.3], [(0, 1)]),
        (lambda p: stats.poisson.pmf(2, p[0]), [1], None),
        (lambda p: stats.norm.pdf(Z[:10] / 100, *p).prod(), [0, 0.01], None),
        (lambda p: stats.norm.pdf(Z[:11] / 100, *p).prod(), [0, 1], None),
        (lambda p: stats.norm.pdf(Z, *p).sum(), [0, 1], [FREE, POSITIVE]),
        (lambda p: stats.norm.pdf(Z + 170, *p).prod(), [0, 1], None),  # underflows to 0
        (lambda p: stats.expon.pdf(X[1:6] / 100, scale=p[0]).prod(), [0.01], None),
    ],
)
def test_a_likelihood_with_no_log_is_refused(likelihood, start, bounds):
    with pytest.raises(ValueError, match="Return its logarithm"):
        maximize_likelihood(likelihood, start, bounds)


def test_log_likelihoods_that_are_positive_are_fitted():
    narrow = maximize_likelihood(normal(Z / 1000), [0, 0.01])
    assert narrow.loglik > 0
    assert narrow.coef == pytest.approx([Z.mean() / 1000, Z.std() / 1000], rel=1e-5)
    # This one is never negative within its bounds, and is exactly 0 on one of them.
    shares = np.array([0.9, 0.8, 0.3, 0.7])
    fit = maximize_likelihood(lambda k: np.log(k * shares ** (k - 1)).sum(), 1.5, (1, 3))
    assert fit.coef == pytest.approx(-1 / np.log(shares).mean(), rel=1e-5)


def test_a_multinomial_is_never_fitted_outside_its_simplex():
    def fit(loglik):
        return maximize_likelihood(loglik, [0.3, 0.3], [(0, 1)] * 2, ["p", "q"]).coef

    def multinomial(*counts):
        return lambda p: xlogy(counts, [p[0], p[1], 1 - p[0] - p[1]]).sum()

    assert fit(multinomial(0, 30, 20)) == pytest.approx([0, 0.6], abs=1e-5)
    with pytest.raises(ValueError, match="p, q add up to more than 1"):
        fit(multinomial(20, 30, 0))
    # Two coins that always fell heads have the very same values of ℓ, and there (1, 1) is right.
    assert fit(lambda p: (xlogy([20, 30], p) + xlogy(0, 1 - p)).sum()) == pytest.approx([1, 1])


@pytest.mark.parametrize("bounded", [False, True])
def test_a_weibull_location_that_reaches_the_least_value_is_named(bounded):
    data = 5 + 2 * np.random.default_rng(0).weibull(0.7, 30)
    bounds = [POSITIVE, (None, data.min()), POSITIVE] if bounded else None

    def loglik(p):
        z = (data - p[1]) / p[2]
        return np.sum(np.log(p[0] / p[2]) + (p[0] - 1) * np.log(z) - z ** p[0])

    with pytest.raises(ValueError, match=f"as location nears {data.min():.6g}") as refusal:
        maximize_likelihood(loglik, [1.2, 4, 2], bounds, ["shape", "location", "scale"])
    assert refusal.match("^(?!.*(variance|minus sign))")


def test_a_parameter_may_cross_a_gap_at_zero():
    y = np.exp(Z / 2 + Z**2 / 10)

    def box_cox(k):
        return (k - 1) * np.log(y).sum() - 41 / 2 * np.log(((y**k - 1) / k).var())

    assert maximize_likelihood(box_cox, 1).coef == pytest.approx(stats.boxcox(y)[1], rel=1e-4)
    assert stats.boxcox(y)[1] < 0


def test_everything_shown_is_translated(pseudo_language):
    fit = maximize_likelihood(coin(0, 10), [0.5], [(0, 1)], ["p"])
    with pytest.raises(ValueError) as refusal:
        maximize_likelihood(coin(0, 10), [0.5], names=["p"])
    assert not english_in(f"{fit!r} {fit.profile(0)!r} {refusal.value}")


def test_a_fit_still_shows_once_its_function_has_stopped_working():
    data = {"z": Z}
    fit = maximize_likelihood(lambda p: normal(data["z"])(p), [0, 1])
    data.clear()
    assert "profile intervals could not be found" in repr(fit)


def test_showing_many_parameters_calls_nothing():
    calls = []

    def loglik(p):
        calls.append(p)
        return -(p @ p) / 2

    fit = maximize_likelihood(loglik, np.ones(15))
    calls.clear()
    assert "−1.96 to 1.96" in repr(fit)
    assert not calls


@pytest.mark.parametrize("start", [[0, 1], [150, 5]])
def test_a_pandas_sum_does_not_hide_the_edge_of_the_domain(start):
    heights = pd.Series(170 + 8 * Z)

    def loglik(p):
        return np.sum(-np.log(p[1]) - (heights - p[0]) ** 2 / 2 / p[1] ** 2)

    assert maximize_likelihood(loglik, start).coef == pytest.approx([heights.mean(), 8 * Z.std()])


def test_a_function_may_discard_its_own_undefined_terms():
    def loglik(p):
        return np.where(Z > 0, np.log(p[0] * Z) - p[0] * Z, 0).sum()

    assert maximize_likelihood(loglik, [1]).coef == pytest.approx([1 / Z[Z > 0].mean()], rel=1e-5)


def test_one_parameter_needs_no_lists():
    fit = maximize_likelihood(lambda rate: 5 * math.log(rate) - 2 * rate, 1, POSITIVE, "rate")
    assert fit.coef == pytest.approx([2.5], rel=1e-5)


def test_a_mixture_is_not_trapped_by_its_bounds():
    rng = np.random.default_rng(1)
    x = np.r_[rng.normal(54, 6, 100), rng.normal(80, 6, 170)]

    def loglik(p):
        first, second = (np.exp(-(((x - mu) / s) ** 2) / 2) / s for mu, s in (p[1:3], p[3:]))
        return np.log(p[0] * first + (1 - p[0]) * second).sum()

    bounds = [(0, 1), FREE, POSITIVE, FREE, POSITIVE]
    rough, near = (
        maximize_likelihood(loglik, start, bounds)
        for start in ([0.5, 40, 10, 100, 10], [0.4, 54, 6, 80, 6])
    )
    assert rough.loglik == pytest.approx(near.loglik)


@pytest.mark.parametrize("start", [[0, 1], [3, 40], [Z.mean(), Z.std()]])
def test_a_log_likelihood_just_above_zero_is_not_taken_for_a_likelihood(start):
    fit = maximize_likelihood(lambda p: normal(Z)(p) - normal(Z)(start) + 0.09, start)
    assert fit.coef == pytest.approx([Z.mean(), Z.std()], rel=1e-5)


@pytest.mark.parametrize("shift", [0, 0.3, 1, 7, 100])
def test_a_spike_as_narrow_as_rounding_is_no_peak(shift):
    # The line can pass through the lone point of Anscombe's fourth set, and σ there can shrink.
    table = load_dataset("anscombe")
    x, y = table.x4.to_numpy(float), table.y4.to_numpy() + shift
    u = (x - x.mean()) / x.std()

    def funnel(w):
        spread = np.exp(w[2] + w[3] * u)
        z = (y - (w[0] + w[1] * u)) / spread
        return np.sum(-np.log(2 * np.pi) / 2 - np.log(spread) - z**2 / 2)

    ordinary = fit_line(x, y)
    start = [y.mean(), ordinary.a * x.std(), np.log(ordinary.sigma2) / 2, 0]
    with pytest.raises(ValueError, match="unbounded"):
        maximize_likelihood(funnel, start)
