import numpy as np
import pytest
from scipy import stats
from sklearn.mixture import GaussianMixture

from helpers import load_dataset
from helpers.plotting import mixtures, style
from tests.plotting.checks import drawn

GEYSER = load_dataset("old_faithful")
WAITS = GEYSER.wait.to_numpy()


def test_mixture_by_hand_draws_scipys_densities():
    live, at = mixtures.mixture_by_hand(), {"first": 55, "second": 80, "share": 0.36}

    def density(y):
        return 0.36 * stats.norm.pdf(y, 55, 6) + 0.64 * stats.norm.pdf(y, 80, 6)

    ((y, total),) = drawn(live, style.GUESS, **at)
    assert total == pytest.approx(density(y))
    assert drawn(live, style.MUTED, **at)[0][1] == pytest.approx(0.36 * stats.norm.pdf(y, 55, 6))
    assert f"−{-np.log(density(WAITS)).sum():,.1f}" in live.frame(**at).sentence


def test_em_never_falls_and_ends_at_scikit_learns_fit():
    live = mixtures.em_steps()
    theirs = GaussianMixture(2, tol=1e-10, max_iter=500, random_state=0).fit(WAITS[:, None])
    ((y, total),) = drawn(live, style.GUESS, step=40)
    assert total == pytest.approx(np.exp(theirs.score_samples(y[:, None])), abs=1e-4)
    ((_, logliks),) = drawn(live, style.LIKELIHOOD, 1, step=40)
    assert (np.diff(logliks) > 0).all()
    assert logliks[-1] == pytest.approx(-1034.00, abs=0.01)


@pytest.mark.parametrize(("power", "beats"), [(0, False), (2, False), (40, True)])
def test_a_narrow_spike_beats_the_good_fit(power, beats):
    live = mixtures.narrow_spike()
    spike = stats.norm.pdf(WAITS, WAITS.min(), 10.0**-power) / 272
    loglik = np.log(spike + stats.norm.pdf(WAITS, WAITS.mean(), WAITS.std()) * 271 / 272).sum()
    assert drawn(live, style.GUESS, 1, power=power)[0][1] == pytest.approx([loglik])
    assert ("spike is higher" in live.frame(power=power).sentence) == beats


def test_the_ellipses_are_contours_of_scipys_density():
    live, points = mixtures.correlation_ellipse(), GEYSER.to_numpy()
    spread = np.diag(points.std(axis=0))
    law = stats.multivariate_normal(points.mean(axis=0), spread @ [[1, 0.6], [0.6, 1]] @ spread)
    (rings,) = drawn(live, style.GUESS, correlation=0.6)
    drops = law.logpdf(law.mean) - law.logpdf(rings.T[~np.isnan(rings[0])])
    assert drops == pytest.approx(np.repeat([0.5, 2], 61))
    loglik = law.logpdf(points).sum()
    (curve,) = drawn(live, style.LIKELIHOOD, 1, correlation=0.6)
    assert curve[:, -1] == pytest.approx([0.6, loglik]) and curve[0].max() == 0.6
