import tomllib
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from helpers import fit_line, fit_linear, fit_polynomial, line_loglik

NIST = tomllib.loads(Path(__file__).with_name("nist_linear.toml").read_text(encoding="utf-8"))
X, Y = np.arange(4.0), np.array([1.0, 3, 2, 6])
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def rows(text):
    return np.array([row.split() for row in text.split(";")], dtype=float)


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values(name):
    problem = NIST[name]
    data, (coef, stderr) = rows(problem["observations"]), rows(problem["certified"]).T
    if "degree" in problem:
        fit = fit_polynomial(data[:, 1], data[:, 0], problem["degree"], problem["intercept"])
    else:
        fit = fit_linear(data[:, 1:], data[:, 0])
    digits = 12 if name in ("Filip", "Longley") else 7.5
    np.testing.assert_allclose(fit.coef, coef, rtol=10.0**-digits)
    np.testing.assert_allclose(fit.stderr, stderr, rtol=1e-11)
    assert fit.r_squared == pytest.approx(problem["r_squared"], rel=1e-10)


@pytest.mark.parametrize("n", [12, 9000])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("polynomial", [False, True])
def test_agrees_with_statsmodels(n, weighted, intercept, polynomial):
    rng = np.random.default_rng(n)
    x = rng.normal(1, 1, size=n if polynomial else (n, 3))
    table = x[:, None] ** [1, 2, 3] if polynomial else x
    y, w = table.sum(axis=1) + rng.normal(size=n), rng.uniform(1, 9, n) ** weighted
    options = {"intercept": intercept, "weights": w if weighted else None}
    fit = fit_polynomial(x, y, 3, **options) if polynomial else fit_linear(x, y, **options)
    design = sm.add_constant(table) if intercept else table
    peer = sm.WLS(y, design, weights=w).fit()
    new = peer.get_prediction(design[:5], weights=w[:5])
    for ours, theirs in [
        (fit.coef, peer.params),
        (fit.stderr, peer.bse),
        (fit.covariance, peer.cov_params()),
        (fit.interval(0.9), peer.conf_int(0.1)),
        (fit.residuals, peer.resid),
        (fit.fitted, peer.fittedvalues),
        (fit.leverage, w * ((design @ peer.normalized_cov_params) * design).sum(axis=1)),
        ((fit.rss, fit.sigma2, fit.sigma2_unbiased), (peer.ssr, peer.ssr / n, peer.scale)),
        ((fit.loglik, fit.r_squared), (peer.llf, peer.rsquared)),
        ((fit.aic, fit.bic), (peer.aic + 2, peer.bic + np.log(n))),
        (fit.predict(x[:5]), new.predicted_mean),
        (fit.confidence_band(x[:5], 0.8), new.conf_int(alpha=0.2).T),
        (fit.prediction_band(x[:5], weights=w[:5]), new.conf_int(obs=True).T),
    ]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-8, atol=1e-10)


def test_integer_years_against_exact_arithmetic():
    x, y = np.arange(2000, 2025), np.random.default_rng(0).integers(100, size=25)
    design = sympy.Matrix([[int(year) ** j for j in range(7)] for year in x])
    exact = (design.T * design).LUsolve(design.T * sympy.Matrix(y.tolist()))
    fit = fit_polynomial(x, y, 6)
    np.testing.assert_allclose(fit.coef, np.array(exact, float).ravel(), rtol=1e-11)
    np.testing.assert_allclose(fit.predict(x), np.array(design * exact, float).ravel(), rtol=1e-12)


def test_unix_times():
    t = 1_700_000_000 + X
    for fit in fit_line(t, Y), fit_linear(t, Y), fit_linear(np.c_[[2] * 4, t], Y, intercept=False):
        assert fit.coef[1] == pytest.approx(1.4, rel=1e-13)
        assert (fit.rss, fit.r_squared) == pytest.approx((4.2, 0.7), rel=1e-13)


def test_high_degree():
    x = np.linspace(-1, 1, 200)
    assert fit_polynomial(x, np.sin(9 * x), 40).predict(0.123) == pytest.approx(np.sin(1.107))


@seeded
@given(
    seed=st.integers(0, 999),
    degree=st.integers(0, 6),
    origin=st.integers(-(10**12), 10**12),
    x_unit=st.integers(-60, 60),
    y_unit=st.floats(-100, 100),
)
def test_units_and_origin_change_nothing_else(seed, degree, origin, x_unit, y_unit):
    x, y, c = np.arange(15.0), np.random.default_rng(seed).normal(size=15), 10**y_unit
    moved = (x + origin) * 2.0**x_unit
    before, after = fit_polynomial(x, y, degree), fit_polynomial(moved, c * y, degree)
    np.testing.assert_allclose(after.predict(moved) / c, before.fitted, atol=1e-12)
    np.testing.assert_allclose(after.leverage, before.leverage)
    assert after.r_squared == pytest.approx(before.r_squared)
    assert after.loglik + 15 * np.log(c) == pytest.approx(before.loglik)
    assert after.coef[-1] / after.stderr[-1] == pytest.approx(before.coef[-1] / before.stderr[-1])


@seeded
@given(
    coef=st.lists(st.integers(-999, 999), min_size=1, max_size=6),
    n=st.sampled_from([6, 11, 500, 20_000]),
    origin=st.sampled_from([0, 2000]),
)
def test_exact_polynomials_are_perfect(coef, n, origin):
    x = np.linspace(-1.3, 2.1, n)
    fit = fit_polynomial(x + origin, np.polyval(np.divide(coef, 7), x), len(coef) - 1)
    assert (fit.loglik, fit.sigma2) == (np.inf, 0)
    assert fit.coef[-1] == pytest.approx(coef[0] / 7, abs=1e-7)
    assert "likelihood is unbounded" in repr(fit)


def test_tiny_noise_is_not_a_perfect_fit():
    assert fit_line(X, X + 1e-12 * Y).rss / 1e-24 == pytest.approx(4.2, rel=0.01)
    assert fit_line(X, 1e14 + Y).rss == pytest.approx(4.2)


def test_two_points_give_a_line_but_no_interval():
    fit = fit_line([0, 1], [1, 3])
    assert (fit.a, fit.b, fit.loglik) == pytest.approx((2, 1, np.inf))
    assert "unbounded" in fit._repr_html_()
    with pytest.raises(ValueError, match="nothing is left over"):
        fit.interval()


CELSIUS = np.array([20.1, 20.3, 20.2, 20.7, 20.4, 20.9])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_line([0.1] * 4, Y), "x is constant"),
        (lambda: fit_line([0] * 4, Y), "x is constant"),
        (lambda: fit_line([0.3, 0.1 + 0.2] * 2, Y), "x is constant but for rounding"),
        (lambda: fit_line([1], [1]), "at least 2 distinct"),
        (lambda: fit_polynomial([1, 2, 1, 2], Y, 2), "3 distinct x values, but there are only 2"),
        (lambda: fit_polynomial([1, 2, 1, 2] * 5000, [*Y] * 5000, 30), "only 2"),
        (lambda: fit_polynomial(X, Y, 4), "at least 5 distinct"),
        (lambda: fit_polynomial([0, 0, 1, 1], Y, 2, intercept=False), "non-zero"),
        (lambda: fit_polynomial([0, 1e-14, 2e-14, 1], Y, 2), "bunched"),
        (lambda: fit_polynomial(X, Y, 1.5), "whole number"),
        (lambda: fit_polynomial(X, Y, -1), "whole number"),
        (lambda: fit_polynomial(X, Y, 10**9), "at most 100"),
        (lambda: fit_polynomial(X, Y, 0, intercept=False), "nothing to fit"),
        (lambda: fit_polynomial(X * 1e200, Y, 2), "Change the units"),
        (lambda: fit_linear(np.c_[X, [7] * 4], Y), "'x2' is constant"),
        (lambda: fit_linear(np.c_[X, [0] * 4], Y, intercept=False), "'x2' is constant"),
        (lambda: fit_linear(np.c_[X, X**2, 2 * X], Y), "'x1' and 'x3' are collinear"),
        (lambda: fit_linear(np.c_[X < 2, X >= 2], Y), "'x1' and 'x2' are collinear"),
        (lambda: fit_linear(np.c_[CELSIUS + 1e9, CELSIUS], range(6)), "collinear"),
        (lambda: fit_linear(np.eye(4), Y), "5 coefficients but only 4"),
        (
            lambda: fit_linear(pd.DataFrame({"°C": CELSIUS, "K": CELSIUS + 273.15}), range(6)),
            "'°C' and 'K' are collinear",
        ),
        (lambda: fit_line(X, Y, weights=Y).prediction_band(1), "new points' weights"),
    ],
)
def test_no_unique_answer_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_predictions_take_the_shape_of_x():
    fit = fit_line(X, Y)
    assert isinstance(fit.predict(4), float)
    assert fit.predict(np.ones((2, 3))).shape == fit.prediction_band(np.ones((2, 3)))[0].shape
    assert fit.predict([]).shape == (0,)


@pytest.mark.parametrize("x", [X, np.ones(4)])
def test_line_loglik_sums_normal_densities(x):
    a, b = np.array([[-1.0], [1.4]]), np.array([0, 0.9, 5])
    expected = sum(stats.norm.logpdf(yi, a * xi + b, 2) for xi, yi in zip(x, Y, strict=True))
    assert line_loglik(a, b, 4, x, Y) == pytest.approx(expected)


def test_memory_is_linear_in_the_rows():
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    tracemalloc.start()
    fit_polynomial(x, y, 3).leverage.sum()
    line_loglik(x[:100, None], y[:100], 1, x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 * x.nbytes


def test_new_weights_pair_up_with_new_points_of_any_shape():
    fit = fit_line([0, 1, 2, 3], [1, 3, 2, 6], weights=[1, 2, 1, 2])
    grid = np.array([[1.0, 2], [3, 4]])
    each = [fit.prediction_band(x, weights=x)[1] for x in grid.flat]
    np.testing.assert_allclose(fit.prediction_band(grid, weights=grid)[1], np.reshape(each, (2, 2)))
    with pytest.raises(ValueError, match="x has 3 rows but weights has 2"):
        fit.prediction_band([1, 2, 3], weights=[1, 2])
