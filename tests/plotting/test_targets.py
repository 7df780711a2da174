"""Each value that a chapter tells the reader to set, or to find, is a stop in the book.

A row is a figure as its chapter calls it, then settings, each with what the figure must say there.
"""

from functools import partial

import numpy as np
import pytest

from helpers.book.grid import Grid
from helpers.plotting import (
    classes,
    coin,
    degree,
    error_bars,
    geometry,
    likelihood,
    logistic,
    mixtures,
    noise,
    optimizers,
    polynomial,
    priors,
    quality,
    regression,
    start,
    variance,
    waits,
)
from tests.plotting.checks import built


def at(says="", **values):
    return says, values


def circled(says, x, y=None, **values):
    return at(says, **values, **{"points.x": x}, **({} if y is None else {"points.y": y}))


def each(name, values, **others):
    return [at(**{name: value}, **others) for value in values]


TARGETS = [
    (start.darts, at("You have found it", across=4, up=1)),
    (likelihood.table_cut_both_ways, at("1.63", k=4)),
    (likelihood.density_above_one, at("2.66", sigma=0.15), at("0.261", sigma=0.15, width=0.1)),
    (likelihood.bell_over_sample, at("1.00 times", mu=900, sigma=108)),
    (likelihood.sinking_product, at("L(0.5) = 0 ", n=1080), at("L(0.5) = 8", n=1060)),
    (coin.p_slider, at("This is the maximum", p=0.7), at("This is the maximum", p=0.5, k=5)),
    (partial(coin.p_slider, 0, 10), at("is −10.0. This is the maximum", p=0)),
    (
        partial(coin.p_slider, 106_602, 315_672, fair=1 / 3),
        at("ℓ = −6.5", p=0.3376),
        at("ℓ = −19.", p=0.3334),
    ),
    (coin.toss_again, at("0.143", experiment=100, n=10), at("0.016", experiment=100, n=1000)),
    (coin.narrowing_peak, at("0.522", n=10), at("0.057", n=1000)),
    (coin.peak_at_the_wall, at("−0.09", k=1), at("0.00 to 0.17", k=0), at(k=10, n=100)),
    (coin.matching_parabola, *each("n", [10, 1000])),
    (regression.residual_squares, at("RSS = 11,", a=3.9, b=-18), at("RSS = 11,", a=4, b=-20)),
    (regression.sideways_bells, at("= 0.00017", a=2, b=1), at("= 0.0029", a=1.3, b=1.2)),
    (regression.line_sliders, at("RSS = 11,", a=3.9, b=-18)),
    (regression.sigma_rescales, *each("sigma", [10, 20, 40])),
    (regression.maximum_or_saddle, at("a maximum", c=0), at("level", c=2), at("saddle", c=4)),
    (regression.drag_a_point, at("slope 0.23"), circled("slope 0.7", x=3.8, y=0)),
    (variance.sigma_slider, at("best position", sigma=78)),
    (partial(variance.closer_than_the_truth, "mean"), *each("n", [3, 30], sample=300)),
    (variance.closer_than_the_truth, at("300 of 300", sample=300, n=30)),
    (variance.four_residual_plots, at("RSS/n 0.00", left_out=10), at("no slope", left_out=11)),
    (variance.run_after_run, at(n=3), at("does not contain", n=100)),
    (variance.many_samples, at("0.400", n=5), at("0.667", n=5, divisor="n − 2"), at(n=30)),
    (
        polynomial.sum_of_columns,
        at(w1=3, w3=0),
        at(w1=3, w3=-2.5),
        at("RSS = 9.", w0=-0.6, w1=4.7, w2=2.1, w3=-2.5),
    ),
    (polynomial.degree_slider, at(degree=0), at("5.48", degree=9), at("5.23", degree=20)),
    (polynomial.hidden_wave, *each("coefficient", [0, 2, 4])),
    (polynomial.likelihood_ridge, at(correlation=0), at("0.00 below", correlation=1)),
    (polynomial.normal_equations_against_qr, *each("shift", [30, 300, 1000, 2000])),
    (degree.two_errors, at("0.095", degree=4), at("3.4", degree=15), at(degree=0, n=100)),
    (degree.many_samples, *each("degree", [1, 4, 13])),
    (degree.one_fold_at_a_time, *each("fold", range(1, 6)), at("choose 3", fold=4, degree=6)),
    (degree.beyond_the_data, at("218", at=60, degree=1), at("46,165", at=60, degree=5)),
    (optimizers.by_hand, at("within 2%", V=2.12, K=0.64)),
    (optimizers.steps_on_a_parabola, *each("rate", [0.1, 0.5, 0.9, 1, 1.1])),
    (optimizers.learning_rate, at("Every step", rate=0.11), at("rose", rate=0.12), at(rate=0.15)),
    (optimizers.newton_parabola, at("minimum", w=1.25), at("maximum", w=-0.5)),
    (optimizers.three_paths, at(step=12), at("Newton: over", step=12, V=1.5, K=1.5)),
    (optimizers.wrong_peak, at("is the global", start=1.95), at("local", start=1.93)),
    (optimizers.top_rate_gap, at("9.8", gap=0), at("inside", gap=52)),
    (quality.sampling_distribution, at("0.195", n=2, target="p²"), at(n=1000)),
    (quality.parabola, at("impossible", k=1), at(k=1, times=100)),
    (quality.choose_the_cut, at("95.", cut=1.92, n=100), at("95.", cut=1.92, n=10_000)),
    (quality.ladder, at(p=0.01, n=23, method="bootstrap")),
    (quality.cold_and_warm, at("4 of 4", limit=65), at(limit=70)),
    (noise.density_and_loss, at("18.00", r=6), at(r=6, nu=300)),
    (
        noise.tug_of_war,
        at("39.", mu=26.2),
        at(mu=27, noise="Laplace"),
        at(mu=27.5, noise="Student t"),
    ),
    (noise.drag_an_outlier, circled("0.30 with Laplace", x=8, y=20)),
    (partial(noise.drag_an_outlier, wide=True), circled("and −0.", x=20, y=-4)),
    (noise.wild_years, at("3.2", nu=4), at("1.1", nu=1)),
    (noise.two_peaks, *each("a", [1.1, 11]), *each("nu", [1, 1.6, 1.8, 2]), at(last=1973)),
    (noise.growing_noise, at("−22", q=0), at(q=1)),
    (logistic.two_scales, at("0.38 to 0.62", x=-0.5), *each("x", [-4, 3])),
    (logistic.curve_sliders, at("−10.16. The curve expects 7.0", a=-0.2322, b=-1.208)),
    (logistic.runaway_peak, circled("best slope is", x=5.2), circled("do not overlap", x=4.4, a=5)),
    (logistic.forecast, *each("temperature", [31, 70])),
    (logistic.ceiling, at("−1.65", c=0.5)),
    (error_bars.mean_slider, at("best position", mu=43)),
    (error_bars.chi2_distribution, at("0.29", n=5, observed=5), at("0.025", n=2, observed=5)),
    (error_bars.scale_the_bars, at("0.015", factor=0.5), at("0.062", weights="relative")),
    (error_bars.error_ellipse, at("0.60"), at("0.17", covariance=True), at(factor=8)),
    (waits.poisson_rate, at(rate=0.61)),
    (waits.uniform_limit, at("100%", limit=8), at("impossible", limit=7)),
    (waits.maximum_against_moments, *each("n", [2, 40])),
    (waits.end_of_study, at(end=10)),
    (geometry.projection, at("RSS = 6.00", w0=1, w1=2), *each("tilt", [0, 90])),
    (geometry.within_groups, at("0.200", removed=100)),
    (geometry.slope_estimators, at(share=0, noise="uniform")),
    (geometry.group_means, at("19.38", gaps=2), at("4.85", gaps=2, noise=2)),
    (priors.prior_times_likelihood, at("5/20", extra_heads=5, extra_tails=5)),
    (priors.two_priors, at("0.73", n=100), at(n=800), at("0.69", n=1000)),
    (priors.ridge_and_lasso, at("lasso gives w = 0.00", penalty=4)),
    (priors.shrink_averages, at("0.021", extra=200), at(extra=1000)),
    (classes.softmax_bars, at("0.665", shift=3), at(z1=3)),
    (classes.cross_entropy_bars, at("1.030", p1=0.5, p2=0.3)),
    (classes.minibatch_descent, at("0.185", epoch=2, batch="20"), at("0.196", epoch=20)),
    (
        classes.context_length,
        at("5.78", context=3, extra=0.1),
        at("14.25", context=5, extra=0.001),
    ),
    (
        mixtures.mixture_by_hand,
        at("−1,034.", first=55, second=80, share=0.36),
        at("−1,034.", first=80, second=55, share=0.64),
    ),
    (mixtures.em_steps, *each("step", range(10))),
    (mixtures.narrow_spike, at("The spike is higher", power=29)),
    (mixtures.correlation_ellipse, at(correlation=0.9), at(correlation=0.98)),
]


@pytest.mark.parametrize("row", TARGETS, ids=lambda row: getattr(row[0], "func", row[0]).__name__)
def test_what_the_text_names_can_be_reached(row):
    make, *targets = row
    grid = Grid(live := built(make))
    for says, values in targets:
        assert values.keys() <= grid.controls.keys()
        position = []
        for name, control in grid.controls.items():
            wanted = values.get(name, control.values[control.start])
            position.append(control.index_of(wanted))
            assert control.value_at(position[-1]) == pytest.approx(wanted), (name, control.values)
        assert says in live.scene.update(**grid.values(position))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_game_can_be_played_well(seed):
    """Within 0.5 of the maximum is "good", and within 0.05 is "excellent"."""
    grid = Grid(live := regression.line_game(seed))
    peak = float(live.frame(reveal=True).sentence.split()[-1].rstrip(".").replace("−", "-"))
    gaps = peak - np.array([live.game(**grid.values(p)).score for p in grid.positions() if p[2]])
    assert (gaps < 0.5).sum() >= 5 and gaps.min() < 0.05
