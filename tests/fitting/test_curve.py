import json
import math
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy import arctan, cos, exp, pi, sin
from scipy import stats
from scipy.integrate import odeint, solve_ivp
from scipy.optimize import curve_fit, least_squares

from helpers import fit_curve, fit_line, wavy_line
from tests.pseudo import english_in

NIST = json.loads(Path(__file__).with_name("nist_nonlinear.json").read_text(encoding="utf-8"))


def rise(x, a, b):
    return a * (1 - exp(-b * x))


def decay(t, amount, rate):
    return amount * exp(-rate * t)


def peak(x, height, centre, width):
    return height * exp(-(((x - centre) / width) ** 2))


def rational(x, *b):
    top = len(b) // 2 + 1
    return np.polyval(b[:top][::-1], x) / np.polyval((1, *b[top:])[::-1], x)


def enso(x, mean, *b):
    cycles = [(12, *b[:2]), b[2:5], b[5:]]
    return mean + sum(c * cos(2 * pi * x / t) + s * sin(2 * pi * x / t) for t, c, s in cycles)


MODELS = {
    "Bennett5": lambda x, a, b, c: a * (b + x) ** (-1 / c),
    "BoxBOD": rise,
    "Chwirut": lambda x, a, b, c: exp(-a * x) / (b + c * x),
    "DanWood": lambda x, a, b: a * x**b,
    "ENSO": enso,
    "Eckerle4": lambda x, a, b, c: a / b * exp(-0.5 * ((x - c) / b) ** 2),
    "Gauss": lambda x, *b: decay(x, *b[:2]) + peak(x, *b[2:5]) + peak(x, *b[5:]),
    "Hahn1": rational,
    "Kirby2": rational,
    "Lanczos": lambda x, *b: decay(x, *b[:2]) + decay(x, *b[2:4]) + decay(x, *b[4:]),
    "MGH09": lambda x, a, b, c, d: a * (x**2 + x * b) / (x**2 + x * c + d),
    "MGH10": lambda x, a, b, c: a * exp(b / (x + c)),
    "MGH17": lambda x, a, b, c, d, e: a + decay(x, b, d) + decay(x, c, e),
    "Misra1a": rise,
    "Misra1b": lambda x, a, b: a * (1 - (1 + b * x / 2) ** -2),
    "Misra1c": lambda x, a, b: a * (1 - (1 + 2 * b * x) ** -0.5),
    "Misra1d": lambda x, a, b: a * b * x / (1 + b * x),
    "Nelson": lambda x, a, b, c: a - b * x[:, 0] * exp(-c * x[:, 1]),
    "Rat42": lambda x, a, b, c: a / (1 + exp(b - c * x)),
    "Rat43": lambda x, a, b, c, d: a / (1 + exp(b - c * x)) ** (1 / d),
    "Roszman1": lambda x, a, b, c, d: a - b * x - arctan(c / (x - d)) / pi,
    "Thurber": rational,
}
X = np.linspace(0, 4, 25)
NOISE = np.random.default_rng(0).normal(0, 0.1, 25)
Y = decay(X, 5, 0.5) + NOISE


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("name", NIST["problems"])
def test_nist_certified_values(name, start):
    problem = NIST["problems"][name]
    y = np.log(problem["y"]) if name == "Nelson" else problem["y"]
    fit = fit_curve(
        MODELS.get(name) or MODELS[name[:-1]], problem["x"], y, problem["starts"][start]
    )
    np.testing.assert_allclose(fit.coef, problem["coef"], rtol=1e-4)
    # Lanczos1 has no noise but the rounding of its 13 digits, which floats barely resolve.
    np.testing.assert_allclose(fit.stderr, problem["stderr"], 1e-2 if name == "Lanczos1" else 1e-3)


def test_a_straight_line_matches_the_linear_fit_in_every_respect():
    weights = 1 + X
    curve = fit_curve(lambda x, b, a: a * x + b, X, Y, [0, 0], weights=weights)
    line = fit_line(X, Y, weights=weights)
    for name in [
        "coef",
        "stderr",
        "loglik",
        "aic",
        "sigma2",
        "r_squared",
        "residuals",
        "fitted",
        "leverage",
        "x",
        "y",
    ]:
        assert getattr(curve, name) == pytest.approx(getattr(line, name), rel=1e-6), name
    for band, options in [("confidence_band", {}), ("prediction_band", {"weights": 2})]:
        ours, theirs = (getattr(fit, band)([0, 9], **options) for fit in (curve, line))
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)


def test_agrees_with_scipy_and_takes_names_from_the_model():
    fit = fit_curve(decay, pd.Series(X), pd.Series(Y), [1, 1])
    coef, covariance = curve_fit(decay, X, Y)
    assert fit.coef == pytest.approx(coef, rel=1e-6)
    assert fit.covariance == pytest.approx(covariance, rel=1e-4)
    assert fit.predict(2) == pytest.approx(decay(2, *coef))
    assert fit.names == ("amount", "rate")
    assert "amount" in repr(fit)


@pytest.mark.parametrize(
    ("x_unit", "origin", "y_unit"), [(1e-9, 0, 1e-20), (1e9, 0, 1e20), (1, 1.7e9, 1), (1, -2, 1)]
)
def test_units_and_origin_do_not_matter(x_unit, origin, y_unit):
    y, units, shift = peak(X, 3, 2, 1) + NOISE, np.array([y_unit, x_unit, x_unit]), [0, origin, 0]
    plain = fit_curve(peak, X, y, [1, 1.5, 2])
    moved = fit_curve(peak, X * x_unit + origin, y * y_unit, units * [1, 1.5, 2] + shift)
    assert (moved.coef - shift) / units == pytest.approx(plain.coef, rel=1e-5)
    assert moved.stderr / units == pytest.approx(plain.stderr, rel=1e-4)


def test_growth_over_calendar_years():
    years = 2000 + 2 * X
    y = exp(0.05 * (years - 2000)) + NOISE / 10
    far, near = (fit_curve(decay, t, y, [1, 0]) for t in (years, years - 2000))
    assert far.predict(2010) == pytest.approx(near.predict(10))


def test_a_false_minimum_beyond_a_pole_is_not_returned():
    x = np.arange(8.0)
    model, y = (lambda x, top, half: top * x / (half + x)), 2 * x + 0.1 * x**2
    best = curve_fit(model, x, y, [-50, -25])[0]  # whose pole is well clear of the data
    assert fit_curve(model, x, y, [1, 1]).coef == pytest.approx(best, rel=1e-4)


def test_an_estimate_of_zero_has_the_right_standard_error():
    x, y = np.array([-2.0, -1, 0, 1, 2]), [1, 3, 2, 3, 1]
    fit = fit_curve(lambda x, b, a: a * x + b, x, y, [1, 1])
    assert fit.stderr == pytest.approx(fit_line(x, y).stderr)


def test_a_perfect_fit_says_that_the_likelihood_is_unbounded():
    fit = fit_curve(decay, X, decay(X, 5, 0.5), [1, 1])
    assert fit.coef == pytest.approx([5, 0.5])
    assert fit.loglik == np.inf
    assert "unbounded" in repr(fit)


def test_intervals_cover():
    samples = decay(X, 5, 0.5) + np.random.default_rng(1).normal(0, 0.2, (500, 25))
    ends = np.array([fit_curve(decay, X, y, [4, 1]).interval(0.9) for y in samples])
    covered = (ends[..., 0] < [5, 0.5]) & (ends[..., 1] > [5, 0.5])
    assert covered.mean(axis=0) == pytest.approx(0.9, abs=0.035)


@pytest.mark.parametrize(
    ("model", "start", "message"),
    [
        (lambda x, a, b: a * b * x, [1, 2], "cannot be told apart near a = .*, b ="),
        (lambda x, a, b, c: a * exp(b - c * x), [1, 2, 1], "cannot be told apart"),
        (lambda x, a, b, c: a * exp(-(b + c) * x), [1, 2, 0.01], "cannot be told apart"),
        (lambda x, a, b: a * x, [1, 2], "b = 2 the curve does not change"),
        (lambda x, a: 9 + exp(a) + 0 * x, [0], "not converged|does not change"),
        (lambda x, a, b: a + np.sqrt(b) * x, [1, 1], "not converged|does not change"),
        (lambda x, a: a * np.log(x), [1], "NaN or infinity in row 0"),
        (decay, [1], r"start has 1 value\(s\), but the model takes \(t, amount, rate\)"),
        (lambda x, w: w[0] * x, [1, 2], "one argument for each value"),
        (lambda x, a: a * math.log(x), [1], "NaN or infinity in row 0"),
        (lambda x, a: a * x["time"], [1], "given x as a NumPy array"),
        (lambda x, a: None, [1], "must return real numbers"),
        (lambda x, a: a * x[1:], [1], "one value for each of the 25 rows"),
        (rational, np.ones(27), "27 parameters but only 25"),
        (lambda x, a: a * x, [1], "worse than a level line"),
        ("gauss", None, 'or one of .*"peak"'),
        (decay, [], "start is empty"),
        (Y, [1], "must be the model"),
    ],
)
def test_what_cannot_be_fitted_is_explained(model, start, message):
    with pytest.raises(ValueError, match=message):
        fit_curve(model, X, Y, start)


def test_the_diagnosis_notices_a_wrong_model():
    assert fit_curve(decay, X, Y, [1, 1]).diagnose().ok
    assert not fit_curve(decay, X, Y + sin(2 * X), [1, 1]).diagnose().ok


@pytest.mark.parametrize(
    "model",
    [
        lambda t, amount, rate: amount * math.exp(-rate * t),
        lambda t, amount, rate: decay(t, amount, rate) if t > 0 else amount,
        lambda t, amount, rate: decay(t, amount, math.sqrt(rate) ** 2),  # raises below 0
    ],
)
def test_a_model_written_in_plain_python(model):
    fit, reference = fit_curve(model, X, Y, [1, 30]), fit_curve(decay, X, Y, [1, 1])
    assert fit.coef == pytest.approx(reference.coef, rel=1e-6)
    np.testing.assert_allclose(fit.confidence_band([1, 5]), reference.confidence_band([1, 5]), 1e-5)


@pytest.mark.parametrize("unit", [1e-6, 1e-9, 1e-12])
def test_perfect_data_far_smaller_than_the_start(unit):
    s = np.array([1, 2, 5, 10, 20, 50, 100]) * 1e-6
    fit = fit_curve(lambda s, top, half: top * s / (half + s), s, unit * s / (8e-6 + s), [1, 1])
    np.testing.assert_allclose(fit.coef, [unit, 8e-6])


def logistic_growth(t, first, rate):
    return 9 / (1 + (9 / first - 1) * exp(-rate * (t - 3)))


def by_odeint(t, first, rate):
    return odeint(lambda n, _: rate * n * (1 - n / 9), first, t)[:, 0]


def by_solve_ivp(t, first, rate):
    span, options = (t[0], t[-1]), {"t_eval": t, "rtol": 1e-9, "atol": 1e-9}
    return solve_ivp(lambda _, n: rate * n * (1 - n / 9), span, [first], **options).y[0]


@pytest.mark.parametrize(
    ("whole", "plain", "new"),
    [
        (lambda t, a, b: a * exp(b * (t - t[0])), lambda t, a, b: a * exp(b * (t - 3)), [9, 1, 4]),
        (lambda t, a, b: a + b * (t - t.mean()), lambda t, a, b: a + b * (t - 5), [9, 1, 4.1]),
        (lambda t, a, b: a * (t / t.max()) ** b, lambda t, a, b: a * (t / 7) ** b, [6, 1, 4.1]),
        (by_odeint, logistic_growth, [9, 4.1, 4.1, 3.5]),
        (by_solve_ivp, logistic_growth, [9, 4.1, 4.1, 3.5]),
    ],
)
def test_a_model_that_uses_the_whole_of_x_predicts_the_curve_that_was_fitted(whole, plain, new):
    t = X + 3
    y = plain(t, 1, 0.8) + NOISE / 5
    fit, reference = fit_curve(whole, t, y, [1.2, 0.7]), fit_curve(plain, t, y, [1.2, 0.7])
    assert fit.predict(t[10:]) == pytest.approx(fit.fitted[10:], rel=1e-5)
    assert fit.predict(t[7]) == pytest.approx(fit.fitted[7], rel=1e-5)
    for band in "confidence_band", "prediction_band":
        np.testing.assert_allclose(getattr(fit, band)(new), getattr(reference, band)(new), 1e-4)


@pytest.mark.parametrize(
    "model",
    [
        lambda t, a, b: a * exp(b * t / t.max()),
        lambda t, a, b: a + b * np.cumsum(t),
        lambda t, a, b: a * exp(b * t) + NOISE,
        by_odeint,
    ],
)
def test_a_prediction_that_would_move_the_curve_is_refused(model, capfd):
    fit = fit_curve(model, X, model(X, 1, 0.8) + NOISE / 5, [1, 1])
    assert fit.predict(X) == pytest.approx(fit.fitted, abs=1e-4)
    with pytest.raises(ValueError, match="uses the whole of x"):
        fit.predict([-1, 0.3, 9])
    assert capfd.readouterr() == ("", "")


def test_a_solver_with_a_loose_tolerance_still_predicts():
    def growth(t, first, rate):
        return solve_ivp(lambda _, n: rate * n * (1 - n / 9), t[[0, -1]], [first], t_eval=t).y[0]

    y = logistic_growth(X + 3, 1, 0.8) + NOISE
    fit, exact = (fit_curve(model, X + 3, y, [1, 1]) for model in (growth, logistic_growth))
    assert fit.predict([4, 9]) == pytest.approx(exact.predict([4, 9]), rel=3e-3)


def test_a_solver_too_rough_for_the_data_is_told_so_and_the_advice_works():
    def growth(t, first, rate, **options):
        span, options = t[[0, -1]], options | {"t_eval": t}
        return solve_ivp(lambda _, n: rate * n * (1 - n / 9), span, [first], **options).y[0]

    y = logistic_growth(X + 3, 1, 0.8) + NOISE / 300
    with pytest.raises(ValueError, match="rtol=1e-9"):
        fit_curve(growth, X + 3, y, [1, 1]).predict(12)
    fit = fit_curve(partial(growth, rtol=1e-9, atol=1e-12), X + 3, y, [1, 1])
    assert fit.predict(12) == pytest.approx(logistic_growth(12, 1, 0.8), rel=1e-4)


def test_a_wide_search_gives_a_differential_equation_no_wild_values():
    rates = []

    def model(t, amount, rate):
        rates.append(rate)
        return amount * exp(-rate * np.abs(np.diff(t, prepend=0)).cumsum())  # needs t in order

    fit = fit_curve(model, X, Y + sin(2 * X) / 2, [5, 0.5])
    assert fit.coef == pytest.approx(curve_fit(decay, X, Y + sin(2 * X) / 2)[0], rel=1e-4)
    assert 0 < min(rates) < 0.3 and 2 < max(rates) < 30


def test_many_rows_give_the_same_answer_as_scipy():
    x = np.linspace(0, 4, 6000)
    y = decay(x, 5, 0.5) + np.random.default_rng(0).normal(0, 0.1, 6000)
    for model in decay, lambda _, amount, rate: decay(x, amount, rate):
        assert fit_curve(model, x, y, [1, 1]).coef == pytest.approx(curve_fit(decay, x, y)[0])


@pytest.mark.parametrize("start", [0.3, 1.5, 4])
@pytest.mark.parametrize(
    ("model", "others"),
    [
        (lambda x, w: sin(w * x), []),
        (lambda x, w, a, phase, level: a * sin(w * x + phase) + level, [1, 0, 0]),
    ],
)
def test_a_wave_is_found_from_a_poor_start(model, others, start):
    x = np.linspace(0, 40, 120)
    y = sin(2.3 * x) + np.random.default_rng(0).normal(0, 0.2, 120)
    assert fit_curve(model, x, y, [start, *others]).coef[0] == pytest.approx(2.3, abs=0.01)


@pytest.mark.parametrize(("seed", "start"), [(18, 0.5), (35, 10), (22, 10)])
def test_a_period_is_neither_an_alias_nor_negative(seed, start):
    def wave(x, height, period, phase, level):
        return height * sin(2 * pi * x / period + phase) + level

    rng, x = np.random.default_rng(seed), np.linspace(0, 10, 60)
    period = rng.uniform(1, 4)
    y = wave(x, 2, period, rng.uniform(-3, 3), 1) + rng.normal(0, 0.3, 60)
    assert fit_curve(wave, x, y, [1, start, 0, 0]).coef[1] == pytest.approx(period, rel=0.05)


def test_a_wave_faster_than_the_rows_is_kept_if_the_start_asks_for_it():
    x = np.arange(60.0)
    y = sin(7 * x) + np.random.default_rng(1).normal(0, 1, 60)
    assert fit_curve(lambda x, w: sin(w * x), x, y, [7.01]).coef == pytest.approx([7], abs=0.02)


def test_a_fit_with_every_parameter_on_a_bound_prints_nothing(capfd):
    assert fit_curve(decay, X, Y, bounds=[(0, 4.5), (0.55, 1)]).at_bound.all()
    assert capfd.readouterr() == ("", "")


def test_a_lesser_minimum_is_left_even_if_a_trend_makes_it_look_good():
    fit = fit_curve(lambda x, a, b, c, w: a * x + b + c * sin(w * x), *wavy_line(), [1, 3, 1, 1.9])
    assert fit.coef[3] == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize("start", [[1, 1, 1], None])
@pytest.mark.parametrize(
    ("model", "truth", "x"),
    [
        (lambda x, a, b, c: a * exp(-b * x) + c, [400, 0.1, 3], np.arange(30.0, 59)),
        (lambda x, a, b, c: a * exp(-b * x) + c, [-9, 2e-4, 3], np.linspace(900, 2e4, 29)),
        (lambda x, a, b, c: a * exp(b * x) + c, [2, 2e-3, 3], np.linspace(0, 600, 29)),
        (peak, [5, 656, 3], np.linspace(640, 670, 29)),
    ],
)
def test_a_start_that_is_nowhere_near_the_data(model, truth, x, start):
    y = model(x, *truth) + np.random.default_rng(0).normal(0, 0.1, 29)
    expected = curve_fit(model, x, y, truth)[0]
    assert fit_curve(model, x, y, start).coef == pytest.approx(expected, rel=1e-4)


def test_a_sound_model_is_not_blamed_for_data_that_lack_its_shape():
    y = np.r_[9, np.tile([-0.1, 0.1], 12)]
    with pytest.raises(ValueError, match="not converged") as refusal:
        fit_curve(lambda x, a, b, c: a * exp(-b * x) + c, X, y, [1, 1, 1])
    assert "Remove" not in str(refusal.value)


def test_known_errors_are_not_rescaled():
    sigma = 0.1 + X / 10
    fit = fit_curve(decay, X, Y, sigma=sigma)
    coef, covariance = curve_fit(decay, X, Y, sigma=sigma, absolute_sigma=True)
    assert fit.coef == pytest.approx(coef, rel=1e-6)
    assert fit.covariance == pytest.approx(covariance, rel=1e-4)
    chi2 = (((Y - decay(X, *coef)) / sigma) ** 2).sum()
    assert (fit.chi2, fit.df, fit.p_value) == pytest.approx((chi2, 23, stats.chi2.sf(chi2, 23)))


def test_errors_in_x_match_a_search_over_every_true_x():
    def misfit(amount, rate, *true_x):
        return np.r_[(Y - decay(np.array(true_x), amount, rate)) / 0.1, (X - true_x) / 0.2]

    fit = fit_curve(decay, X, Y, [1, 1], sigma=0.1, sigma_x=0.2)
    best = least_squares(lambda c: misfit(*c), [5, 0.5, *X], ftol=1e-14)
    assert fit.coef == pytest.approx(best.x[:2], rel=1e-5)
    assert fit.chi2 == pytest.approx(2 * best.cost)
    assert fit.covariance == pytest.approx(np.linalg.inv(best.jac.T @ best.jac)[:2, :2], rel=1e-3)
    for end in fit.interval(method="profile")[1]:
        held = least_squares(lambda c, end=end: misfit(c[0], end, *c[1:]), [5, *X], ftol=1e-14)
        assert 2 * held.cost - fit.chi2 == pytest.approx(stats.chi2.ppf(0.95, 1), rel=1e-3)


@pytest.mark.parametrize("errors", [{}, {"sigma": 0.1, "sigma_x": 2}])
@pytest.mark.parametrize("unit", [10, 100])
def test_terms_that_cancel_at_clock_times(unit, errors):
    x = 1.7e9 + unit * X
    fit, line = fit_curve(lambda x, b, a: a * x + b, x, Y, **errors), fit_line(x, Y, **errors)
    np.testing.assert_allclose([fit.coef, fit.stderr], [line.coef, line.stderr], 1e-3)


def test_profile_intervals_are_where_an_f_test_rejects():
    x, y = X[:8], Y[:8] + 3 * NOISE[8:16]
    fit = fit_curve(decay, x, y, [1, 1])
    for end in fit.interval(method="profile")[1]:
        rss = np.linalg.lstsq(exp(-end * x)[:, None], y)[1][0]
        assert (rss / fit.rss - 1) * 6 == pytest.approx(stats.f.ppf(0.95, 1, 6), rel=1e-4)
    assert fit.profile("rate").loglik.max() == pytest.approx(fit.loglik, abs=0.01)
    line = fit_curve(lambda x, b, a: a * x + b, X, Y)
    np.testing.assert_allclose(line.interval(method="profile"), fit_line(X, Y).interval(), 1e-5)


@pytest.mark.parametrize(
    ("start", "errors"),
    [(None, {}), ([1, 1, 0.5], {}), ([1, 1, 3], {"sigma": 0.1, "sigma_x": 0.05})],
)
def test_an_estimate_on_a_bound(start, errors):
    bounds = [None, (0, None), (0.5, None)]
    fit = fit_curve(lambda t, a, b, c: decay(t, a, b) + c, X, Y, start, bounds, **errors)
    held = fit_curve(decay, X, Y - 0.5, [1, 1], **errors)
    assert fit.at_bound.tolist() == [False, False, True]
    assert fit.coef == pytest.approx([*held.coef, 0.5], rel=1e-5)
    assert fit.stderr == pytest.approx([*held.stderr, np.nan], rel=1e-4, nan_ok=True)
    assert 0.5 == fit.interval()[2, 0] < fit.interval()[2, 1] < 0.7
    assert "on the boundary for c" in repr(fit)
    np.testing.assert_allclose(fit.confidence_band(9), np.add(held.confidence_band(9), 0.5), 1e-4)
    assert fit.diagnose().ok == held.diagnose().ok


def test_every_estimate_on_a_bound():
    fit = fit_curve(lambda t, rate: decay(t, 5, rate), X, Y, 0.6, (0.55, 1))
    assert (fit.coef[0], fit.interval()[0, 0]) == (0.55, 0.55)
    assert fit.predict(2) == pytest.approx(decay(2, 5, 0.55))
    assert "on the boundary for rate" in repr(fit)


def test_bounds_that_are_not_met_change_nothing():
    bounded, free = (fit_curve(decay, X, Y, [0, 9], b) for b in ([(0, 9)] * 2, None))
    assert bounded.coef == pytest.approx(free.coef, rel=1e-6)
    np.testing.assert_allclose(bounded.interval(), free.interval(method="profile"), 1e-5)


def test_everything_shown_is_translated(pseudo_language):
    shown = [repr(fit_curve("exponential", X, Y, bounds=[None, None, (0.2, 1)]))]
    for model in "gauss", lambda x, a: a * x, lambda x, a, b: a * b * x, lambda x, a: x[1:]:
        with pytest.raises(ValueError) as refusal:
            fit_curve(model, X, Y)
        shown.append(str(refusal.value))
    assert not english_in(" ".join(shown))
