import math

import numpy as np
import pytest
from scipy import stats

from helpers import load_dataset
from helpers.plotting import likelihood
from tests.plotting.checks import check_figure


def test_a_column_sums_to_one_and_a_row_does_not():
    sentence = likelihood.table_cut_both_ways().frame(p=0.7, k=2).sentence
    assert f"probability {stats.binom.pmf(2, 5, 0.7):.3f}" in sentence
    assert "sums to 1.000" in sentence
    assert f"row sums to {stats.binom.pmf(2, 5, np.linspace(0, 1, 11)).sum():.2f}" in sentence
    assert f"area is {1 / 6:.3f}" in sentence


@pytest.mark.parametrize("x", [-0.25, 0, 0.05])
def test_density_and_area_are_scipys(x):
    sentence, bell = (
        likelihood.density_above_one().frame(sigma=0.2, x=x, width=0.2).sentence,
        stats.norm(0, 0.2),
    )
    assert f"is {bell.pdf(x):#.3g} per mm" in sentence
    assert f"is {bell.cdf(x + 0.1) - bell.cdf(x - 0.1):.3f}." in sentence


def test_the_bell_multiplies_its_heights_at_michelsons_first_runs():
    runs = load_dataset("michelson").speed[:5]
    mantissa = stats.norm.pdf(runs, 900, 108).prod() * 1e14
    sentence = likelihood.bell_over_sample().frame(mu=900, sigma=108).sentence
    assert f"L = {mantissa:.2f}×10⁻¹⁴" in sentence
    assert "gives 1.00 times as much" in sentence


def test_the_bell_lists_its_heights_and_meters_their_product():
    runs = np.sort(likelihood.FIRST_RUNS)
    heights, best = stats.norm.pdf(runs, 900, 200), stats.norm.pdf(runs, runs.mean(), runs.std())
    live = likelihood.bell_over_sample()
    assert " × ".join(f"{height:.4f}" for height in heights) in live.frame(mu=900, sigma=200).svg
    (level,) = live.scene.figure.axes[1].patches
    assert level.get_height() == pytest.approx(3 + np.log10(heights.prod() / best.prod()))


@pytest.mark.parametrize(
    "sample",
    [[1, 2], [-3e-9, 1e-9, 2e-9], np.random.default_rng(0).normal(5e6, 2e5, 5000)],
    ids=["two", "tiny", "many"],
)
def test_the_bell_takes_any_sample(sample):
    check_figure(likelihood.bell_over_sample(sample, name="价格 ($)"))


@pytest.mark.parametrize(
    ("sample", "cause"), [([0.1, 0.1, 0.1], "two different values"), ([1e200, 2e200], "units")]
)
def test_a_sample_that_no_bell_can_show_is_refused(sample, cause):
    with pytest.raises(ValueError, match=cause):
        likelihood.bell_over_sample(sample)


def test_the_product_underflows_and_its_logarithm_does_not():
    live = likelihood.sinking_product()
    assert "L(0.5) = 9.33×10⁻³⁰²" in live.frame(n=1000).sentence
    sunk = live.frame(n=1080, p=0.4).sentence
    assert "L(0.5) = 0 and L(0.40) = 0, so the ratio is lost." in sunk
    assert f"ℓ(0.40) = −{-540 * math.log(0.4 * 0.6):.1f}" in sunk
    assert f"ℓ(0.5) = −{1080 * math.log(2):.1f}" in sunk
