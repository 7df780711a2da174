import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from helpers import load_dataset
from helpers.plotting import noise
from tests.plotting.checks import check_figure

TIMES = load_dataset("newcomb").time.to_numpy(float)


def numbers(sentence):
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", sentence.replace("−", "-"))]


def test_losses_and_their_slopes_are_scipys():
    laws = stats.norm, stats.laplace, stats.t(3)
    costs = [law.logpdf(0) - law.logpdf(-5) for law in laws]
    slopes = [(law.logpdf(-5.001) - law.logpdf(-4.999)) / 0.002 for law in laws]
    stated = numbers(noise.density_and_loss().frame(r=-5, nu=3).sentence)
    assert stated == pytest.approx([-5, *costs, 3, *slopes], abs=0.006)


@pytest.mark.parametrize(
    ("name", "law", "shape"),
    [
        ("Gaussian", stats.norm, {}),
        ("Laplace", stats.laplace, {}),
        ("Student t", stats.t, {"f0": 4}),
    ],
)
def test_the_net_pull_is_the_score_and_the_peak_is_the_mle(name, law, shape):
    *df, centre, scale = law.fit(TIMES, **shape)
    score = (law.nnlf((*df, 24.49, scale), TIMES) - law.nnlf((*df, 24.51, scale), TIMES)) / 0.02
    _, left, right, _, peak = numbers(noise.tug_of_war().frame(mu=24.5, noise=name).sentence)
    assert right - left == pytest.approx(score, abs=0.02)
    assert peak == pytest.approx(centre, abs=0.006)


@pytest.mark.parametrize(
    "sample",
    [[1e-9, 3e-9, 4e-9], 1e6 + 1e3 * np.arange(9), np.random.default_rng(0).standard_cauchy(5000)],
    ids=["tiny", "huge", "outliers"],
)
def test_tug_of_war_takes_any_sample(sample):
    check_figure(noise.tug_of_war(sample, "$ 米"))


def test_tug_of_war_refuses_a_sample_with_no_scale():
    with pytest.raises(ValueError, match="no scale"):
        noise.tug_of_war([2, 2, 2, 2, 2, 7])


def test_growing_noise_states_statsmodels_weighted_fit():
    cars = load_dataset("cars")
    fit = sm.WLS(cars.distance, np.c_[cars.speed, cars.speed**2], 1 / cars.speed**2).fit()
    new = fit.get_prediction([[5, 25], [25, 625], [1, 1]], weights=[1 / 25, 1 / 625, 1])
    slow, fast, _ = new.conf_int(obs=True).round()
    stated = numbers(noise.growing_noise().frame(q=1).sentence)
    assert stated == [1, round(fit.llf, 1), *slow, 5, *fast, 25]


def test_the_three_lines_answer_a_dragged_point_as_the_chapter_says():
    near, wide = noise.drag_an_outlier(), noise.drag_an_outlier(wide=True)

    def slopes(live, x, y):
        points = live.controls["points"].home.copy()
        points[:, -1] = x, y
        return numbers(live.frame(points=points).sentence)[:4]

    gaussian, laplace, t, clean = zip(slopes(near, 8, 9), slopes(near, 8, 20), strict=True)
    assert gaussian[1] > 2 * gaussian[0]
    assert laplace[1] == laplace[0]
    assert clean[0] < t[1] < t[0] - 0.1
    grey = near.scene.figure.axes[0].lines[0]
    assert np.polyfit(*grey.get_data(), 1)[0] == pytest.approx(clean[1], abs=0.005)
    assert max(slopes(wide, 20, -4)[:3]) < 0
    check_figure(wide)


@pytest.mark.parametrize(("nu", "higher"), [(1, 0), (1.8, 0), (2, 1)])
def test_both_peaks_are_those_that_scipy_climbs_to(nu, higher):
    calls = load_dataset("phones").calls.to_numpy()[:20]

    def loss(p):
        return stats.t.nnlf((nu, p[1], np.exp(p[2])), calls - p[0] * np.arange(20))

    peaks = [optimize.minimize(loss, start) for start in ([1, 3, 0.5], [11, -40, 3.3])]
    stated = numbers(noise.two_peaks().frame(nu=nu).sentence)
    assert stated[2] == 2
    assert stated[3:7:2] == pytest.approx([peak.x[0] for peak in peaks], rel=0.05)
    assert stated[4:7:2] == pytest.approx([-peak.fun for peak in peaks], abs=0.1)
    assert np.argmax(stated[4:7:2]) == higher


@pytest.mark.parametrize(("nu", "doubted"), [(1, 7), (4, 0)])
def test_the_t_line_through_the_calls_is_scipys(nu, doubted):
    calls = load_dataset("phones").calls.to_numpy()
    peak = optimize.minimize(
        lambda p: stats.t.nnlf((nu, p[1], np.exp(p[2])), calls - p[0] * np.arange(24)), [1, 3, 0.5]
    )
    stated = numbers(noise.wild_years().frame(nu=nu).sentence)
    assert stated[:3] == [nu, round(peak.x[0], 1), doubted]
