import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from helpers import choose_columns, fit_line, fit_logistic, fit_polynomial, fit_robust, load_dataset
from helpers.plotting import own_data
from tests.plotting.checks import check_figure

CARS = choose_columns(load_dataset("cars"), "speed", "distance")
SHUTTLE = choose_columns(load_dataset("shuttle"), "temperature", "damage")


def test_the_bands_are_those_of_statsmodels():
    reference = sm.OLS(CARS.y, sm.add_constant(CARS.x)).fit().get_prediction([1, 24])
    sentence = own_data.bands().frame(x=24).sentence
    assert "{:.1f} to {:.1f}".format(*reference.conf_int()[0]) in sentence
    assert "{:.1f} to {:.0f}".format(*reference.conf_int(obs=True)[0]) in sentence


def test_a_polynomials_other_coefficients_are_refitted_as_one_slides():
    fit = fit_polynomial(CARS.x, CARS.y, 2)
    rest = CARS.y - (fit.coef[1] + 2 * fit.stderr[1]) * CARS.x
    rss = sm.OLS(rest, sm.add_constant(CARS.x**2)).fit().ssr
    sentence = own_data.coefficient_slider(fit, CARS).frame(z=2.0, coefficient="x").sentence
    assert f"ℓ is {50 / 2 * np.log(rss / fit.rss):.2f} below" in sentence


@pytest.mark.parametrize("n", [23, 20_000])
@pytest.mark.parametrize("j", [0, 1])
def test_the_logistic_hill_is_the_profile_of_statsmodels(n, j):
    rows = np.arange(n) % 23
    data = choose_columns(load_dataset("shuttle").iloc[rows], "temperature", "damage")
    fit, columns = fit_logistic(data.x, data.y), sm.add_constant(data.x)
    live = own_data.coefficient_slider(fit, data)
    offset = (fit.coef[j] - 2.4 * fit.stderr[j]) * columns[:, j]
    rest = sm.GLM(data.y, columns[:, 1 - j], sm.families.Binomial(), offset=offset).fit()
    sentence = live.frame(z=-2.4, coefficient=fit.names[j]).sentence
    fall = float(sentence.partition("ℓ is ")[2].split()[0])
    # Both are rounded to two places, and the long table's hill is also interpolated.
    assert fall == pytest.approx(fit.loglik - rest.llf, abs=0.005 if n == 23 else 0.01)


def test_the_laplace_hill_refits_the_median_and_the_scale():
    fit = fit_robust(CARS.x, CARS.y)
    rest = CARS.y - (fit.coef[1] + 2 * fit.stderr[1]) * CARS.x
    fall = fit.loglik - stats.laplace.logpdf(rest, *stats.laplace.fit(rest)).sum()
    assert f"ℓ is {fall:.2f} below" in own_data.coefficient_slider(fit, CARS).frame(z=2.0).sentence


def test_the_t_hill_refits_the_intercept_and_the_scale():
    fit = fit_robust(CARS.x, CARS.y, noise="t")
    rest = CARS.y - (fit.coef[1] + 2 * fit.stderr[1]) * CARS.x
    least = optimize.minimize(lambda p: -stats.t.logpdf(rest, 4, *p).sum(), [rest.mean(), 12]).fun
    sentence = own_data.coefficient_slider(fit, CARS).frame(z=2.0).sentence
    assert f"ℓ is {fit.loglik + least:.2f} below" in sentence


def test_a_long_table_is_sampled_but_its_wild_row_is_drawn_and_named():
    x = np.arange(50_000.0)
    table = pd.DataFrame({"x": x, "y": np.random.default_rng(0).normal(x)})
    table.loc[[3, 31_415], "y"] = np.nan, 0
    data = choose_columns(table, "x", "y")
    live = own_data.residual_plots(fit_line(data.x, data.y), data)
    assert live.sentence.startswith("Row 31415 ")
    assert "a random 2,000 of the 49,999 rows" in live.sentence
    drawn = max((line.get_xdata() for line in live.scene.figure.axes[0].lines), key=len)
    assert len(drawn) <= 2020
    assert 31_415 in drawn


@pytest.mark.parametrize("make", ["bands", "coefficient_slider", "residual_plots"])
def test_figures_hold_awkward_scales_and_names(make):
    x = 1.7e9 + 1000.0 * np.arange(30)
    names = ["载荷 $x_1$ <b> 50% " * 3, "a long name, with $\\frac$ and 'quotes' in it " * 2]
    y = np.random.default_rng(0).normal(np.arange(30) ** 2, 30) * -1e-9
    data = choose_columns(pd.DataFrame(dict(zip(names, [x, y], strict=True))), *names)
    check_figure(getattr(own_data, make)(fit_polynomial(x, y, 2), data))
    check_figure(getattr(own_data, make)(fit_logistic(SHUTTLE.x, SHUTTLE.y), SHUTTLE))


def test_a_fit_to_other_data_is_refused():
    swapped = choose_columns(load_dataset("cars"), "distance", "speed")
    flipped = choose_columns(load_dataset("shuttle"), "temperature", "damage", one=0)
    for fit, data in [
        (fit_line(CARS.x, CARS.y), SHUTTLE),
        (fit_line(CARS.x, CARS.y), swapped),
        (fit_logistic(SHUTTLE.x, SHUTTLE.y), flipped),
    ]:
        with pytest.raises(ValueError, match="that it was fitted to"):
            own_data.bands(fit, data)


def test_a_polynomial_through_the_origin_is_not_profiled_as_if_it_had_an_intercept():
    with pytest.raises(ValueError, match="with their intercepts"):
        own_data.coefficient_slider(fit_polynomial(CARS.x, CARS.y, 2, intercept=False), CARS)


def test_the_residual_band_opens_with_a_funnel_and_a_shuffle_closes_it():
    x = np.linspace(1, 10, 1500)
    data = choose_columns(
        pd.DataFrame({"x": x, "y": np.random.default_rng(0).normal(0, x)}), "x", "y"
    )
    live = own_data.residual_plots(fit_line(data.x, data.y), data, shuffle=True)
    check_figure(live)
    ax = live.scene.figure.axes[0]
    across, up = ax.collections[0].get_paths()[0].vertices.T
    for at in 4, 7:
        assert up[abs(across - at) < 0.15].max() == pytest.approx(2 * at, rel=0.15)
    live.frame(shuffle=1)
    shuffled = next(line for line in ax.lines if line.get_animated()).get_ydata()
    assert shuffled[-41:-1] == pytest.approx(2 * np.sqrt(np.mean(x**2)), rel=0.2)
