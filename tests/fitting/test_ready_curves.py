import math

import numpy as np
import pytest
from scipy.optimize import curve_fit

from helpers import fit_curve, load_dataset
from helpers.fitting.searches.ready import QUANTITY_LABELS, READY_CURVES
from tests.fitting.curve_problems import (
    CURVES,
    NOISE,
    TRUTHS,
    T,
    covers,
    data,
    reaches_the_best_fit,
)


@pytest.mark.parametrize("key", READY_CURVES)
def test_each_curve_matches_scipy_started_at_the_truth(key):
    x, y = data(key)
    fit, (coef, covariance) = fit_curve(key, x, y), curve_fit(CURVES[key][0], T, y, TRUTHS[key])
    assert fit.coef == pytest.approx(coef, rel=1e-5)
    assert fit.covariance == pytest.approx(covariance, rel=1e-3, abs=1e-9)
    assert fit.names == READY_CURVES[key].names
    assert f"y = {READY_CURVES[key].formula}" in repr(fit)
    assert "95% likelihood interval" in repr(fit)
    assert f"{fit.names[0]} ({READY_CURVES[key].meanings[0]})" in repr(fit)
    assert set(fit.quantities) <= set(QUANTITY_LABELS)


@pytest.mark.parametrize("key", READY_CURVES)
def test_random_problems_in_random_units_reach_the_best_fit(key):
    assert all(reaches_the_best_fit(key, seed) for seed in range(10))


def test_intervals_cover():
    rng = np.random.default_rng(1)
    covered = [covers(key, rng, 0.8) for key in READY_CURVES for _ in range(20)]
    assert np.concatenate(covered).mean() == pytest.approx(0.8, abs=0.06)


def test_the_quantities_are_what_their_names_say():
    fits = {key: fit_curve(key, *data(key)) for key in READY_CURVES}
    value = {k: q.value for fit in fits.values() for k, q in fit.quantities.items()}

    def share(key, x):
        return (fits[key].predict(x) - fits[key].coef[-1]) / fits[key].coef[0]

    assert share("exponential", [value["half_life"], value["time_constant"]]) == pytest.approx(
        [0.5, 1 / math.e]
    )
    assert share("peak", value["centre"] + value["fwhm"] / 2) == pytest.approx(0.5)
    assert share("peak", np.arange(-1, 2, 0.01)).sum() / 100 * fits["peak"].coef[
        0
    ] == pytest.approx(value["area"])
    assert share("wave", T + value["period"]) == pytest.approx(share("wave", T))
    assert 1 / value["frequency"] == pytest.approx(2 * math.pi / 20, rel=1e-2)
    assert share("sigmoid", value["midpoint"] + value["rise_width"] / 2) == pytest.approx(0.1)
    saturation = fits["saturation"]
    assert saturation.predict(value["half_saturation"]) == pytest.approx(saturation.coef[0] / 2)
    growth = fit_curve("exponential", -T, data("exponential")[1])
    doubling = growth.quantities["doubling_time"]
    assert doubling.value == pytest.approx(value["half_life"])
    assert doubling.stderr / doubling.value == pytest.approx(growth.stderr[1] / growth.coef[1])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("sign", [1, -1])
def test_a_nearly_straight_exponential_has_no_longest_doubling_time(seed, sign):
    t = np.linspace(0, 10, 20)
    y = 2 + t / 2 + np.random.default_rng(seed).normal(0.004 * t**2, 0.15)
    fit = fit_curve("exponential", sign * t, y)
    rates = np.linspace(-0.1, 0.1, 1000)
    rss = np.array([np.polyfit(np.exp(b * t), y, 1, full=True)[1][0] for b in rates])
    rates = rates[rss < fit.rss * (1 + fit.critical_value() ** 2 / fit.df)]
    time = next(iter(fit.quantities.values()))
    low, high = time.interval()
    assert low == pytest.approx(math.log(2) / np.abs(rates).max(), rel=0.02)
    assert high == pytest.approx(math.log(2) / rates[0] if rates[0] > 0 else math.inf, rel=0.03)
    assert "±" not in repr(fit)
    assert "likelihood interval" in repr(time)


def test_the_tail_of_a_peak_does_not_bound_its_width_or_its_area():
    x, y = data("exponential", np.random.default_rng(5).normal(0, 0.1, 40))
    fit = fit_curve("peak", x, y)
    limit = fit.rss * (1 + fit.critical_value() ** 2 / fit.df)

    def rss_at_width(s):
        logs = -((x - np.linspace(-6, -1, 1000)[:, None] * s**2) ** 2) / 2 / s**2
        return min(np.polyfit(np.exp(row - row[0]), y, 1, full=True)[1][0] for row in logs)

    def rss_at_area(area):
        m, s = np.meshgrid(np.linspace(-0.6, -0.1, 200), np.linspace(0.25, 0.45, 200))
        height = area / s / math.sqrt(2 * math.pi)
        curves = CURVES["peak"][0](x[:, None, None], height, m, s, 0)
        return len(x) * (y[:, None, None] - curves).var(axis=0).min()

    width, area = fit.interval()[2], fit.quantities["area"].interval()
    assert [rss_at_width(width[0]), rss_at_area(area[0])] == pytest.approx([limit] * 2, rel=1e-3)
    assert max(map(rss_at_width, [1, 10, 100])) < limit
    assert width[1] == area[1] == math.inf


def test_a_dip_that_may_be_one_low_point_has_an_area_of_at_most_0():
    y = [3.27, 3.12, 3.31, 3.25, 3.13, 2.63, 3.09, 3.26]
    fit = fit_curve("peak", np.linspace(0, 1, 8), y)
    assert np.var(np.delete(y, 5)) * 7 < fit.rss * (1 + fit.critical_value() ** 2 / fit.df)
    assert fit.quantities["area"].interval()[1] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("errors", [{}, {"sigma": 0.4}, {"sigma": 0.4, "sigma_x": 0.01}])
def test_the_interval_of_an_area_is_that_of_a_peak_written_with_its_area(errors):
    def peak(x, area, m, s, c):
        return CURVES["peak"][0](x, area / s / math.sqrt(2 * math.pi), m, s, c)

    x, y = data("peak", 20 * NOISE)
    area = fit_curve("peak", x, y, **errors).quantities["area"]
    peer = fit_curve(peak, x, y, [-0.5, 0.4, 0.1, 1], **errors)
    assert area.interval(0.9) == pytest.approx(peer.interval(0.9, "profile")[0], rel=1e-4)


@pytest.mark.parametrize("key", ["exponential", "wave", "peak", "sigmoid"])
@pytest.mark.parametrize(("span", "share"), [(600, 1e-4), (10, 1e-4), (10, 0.01), (1, 0.01)])
def test_clock_times_may_have_errors(key, span, share):
    for seed in range(3):
        y = data(key, np.random.default_rng(seed).normal(0, 0.02, 40))[1]
        near, far = (
            fit_curve(key, origin + span * T, y, sigma=0.02, sigma_x=share * span)
            for origin in (0, 1.7e9)
        )
        assert far.chi2 == pytest.approx(near.chi2, abs=0.01)


def test_saturation_matches_bates_and_watts():
    table = load_dataset("puromycin").query("state == 'treated'")
    fit = fit_curve("saturation", table.concentration, table.rate)
    assert fit.coef == pytest.approx([212.7, 0.06412], rel=1e-3)


@pytest.mark.parametrize("key", ["exponential", "wave", "peak", "sigmoid"])
@pytest.mark.parametrize(("unit", "origin"), [(20, 2000), (3600, 1.7e9)])
def test_years_and_clock_times_give_the_same_curve(key, unit, origin):
    y = data(key)[1]
    near, far = fit_curve(key, T, y), fit_curve(key, origin + unit * T, y)
    np.testing.assert_allclose(
        far.confidence_band(origin + unit / 3), near.confidence_band(1 / 3), 1e-5
    )
    assert far.origin == 0 or f"(x − {origin:.0f})" in far.formula
    j = {"exponential": -1, "wave": 0, "peak": 0, "sigmoid": 0}[key]
    np.testing.assert_allclose(far.interval()[j], near.interval()[j], 1e-4)
    wanted, scaled = (next(iter(fit.quantities.values())) for fit in (near, far))
    assert scaled.stderr == pytest.approx(unit * wanted.stderr, rel=1e-3)


@pytest.mark.parametrize("key", ["wave", "peak"])
def test_a_fine_feature_among_many_rows(key):
    rng = np.random.default_rng(2)
    x, truth = rng.random(5000), {"wave": [1, 3000, 0, 0], "peak": [3, 0.7, 0.001, 0]}[key]
    fit = fit_curve(key, x, CURVES[key][0](x, *truth) + rng.normal(size=5000))
    assert (np.abs(fit.coef - truth) < 4 * fit.stderr).all()


def test_bounds_choose_between_two_peaks():
    peak = CURVES["peak"][0]
    y = peak(T, 2, 0.25, 0.05, 0) + peak(T, 1.5, 0.75, 0.05, 0) + NOISE
    assert fit_curve("peak", T, y).coef[1] == pytest.approx(0.25, abs=0.01)
    bounds = [(0, None), (0.6, 1), None, None]
    assert fit_curve("peak", T, y, bounds=bounds).coef[1] == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("key", READY_CURVES)
def test_perfect_data_and_error_bars(key):
    exact = fit_curve(key, *data(key, 0))
    assert exact.coef == pytest.approx(TRUTHS[key])
    assert "perfect" in repr(exact)
    fit = fit_curve(key, *data(key), sigma=0.02, sigma_x=1e-6)
    assert fit.chi2 == pytest.approx(fit_curve(key, *data(key)).rss / 0.02**2, rel=1e-4)
    assert fit.quantities


@pytest.mark.parametrize(
    ("key", "x", "y", "message"),
    [
        ("power", T - 0.01, T, "negative in row 0"),
        ("peak", T.round(), T, "at least 4 different values"),
        ("wave", np.c_[T, T], T, "one column of x"),
        ("sigmoid", T, T > 0.5, "do not fix the curve"),
        ("saturation", T, T**2, "do not fix the curve"),
        ("exponential", T, 0 * T, "do not fix the curve"),
    ],
)
def test_what_has_no_best_fit_is_explained(key, x, y, message):
    with pytest.raises(ValueError, match=message):
        fit_curve(key, x, y)
