"""The two-dimensional normal distribution, as its contours over a scatter of points."""

import math

import numpy as np
from numpy.typing import ArrayLike

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import Floats
from helpers.language import tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.framing import padded
from helpers.plotting.shared.given import data_or
from helpers.refusal import Refusal


def _eruptions() -> tuple[ArrayLike, ArrayLike]:
    geyser = load_dataset("old_faithful")
    return geyser.duration, geyser.wait


def correlation_ellipse(x: ArrayLike | None = None, y: ArrayLike | None = None) -> LiveFigure:
    """Turn a two-dimensional normal by its correlation, with its means and variances at the MLE."""
    points = np.array(data_or(_eruptions, x, y))
    centre, spread = points.mean(axis=1, keepdims=True), points.std(axis=1, keepdims=True)
    if not spread.all():
        raise Refusal(tr("Both x and y must vary."))
    n, observed = points.shape[1], np.mean(np.prod((points - centre) / spread, axis=0))
    angles = np.append(np.linspace(0, 2 * np.pi, 61), np.nan)
    control = Slider(tr("correlation"), -0.5, 0.98, 0.02, value=0)
    stops = np.array(control.values)

    def loglik(rho: Floats | float) -> Floats:
        rest = 1 - np.square(rho)
        return -n * (
            np.log(2 * np.pi * spread.prod() * np.sqrt(rest)) + (1 - rho * observed) / rest
        )

    figure, (left, right) = canvas(2, height=3.3)
    label(left, tr("eruption x (minutes)"), tr("wait y (minutes)"))
    left.plot(*points, **style.DATA_DOTS | {"markersize": 2.5})
    box = centre + 2.3 * spread * np.array([-1, 1])
    left.set(xlim=box[0], ylim=box[1])
    (rings,) = left.plot([], [], **style.GUESS_LINE)
    title = label(right, tr("correlation"), tr("log-likelihood ℓ"))
    (curve,) = right.plot([], [], **style.LIKELIHOOD_LINE)
    right.set(xlim=padded(stops), ylim=padded(loglik(stops)))
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(correlation: float) -> str:
        ring = np.array([np.cos(angles), np.cos(angles - math.acos(correlation))])
        rings.set_data(*(centre + spread * np.hstack([ring, 2 * ring])))
        # Only as far as the reader has gone from the start, or it would show the answer.
        passed = np.linspace(0, correlation, 50)
        curve.set_data(passed, loglik(passed))
        dot.set_data([correlation], [loglik(correlation)])
        shown = fixed(float(loglik(correlation)), 1)
        title.set_text(f"ℓ = {shown}")
        return tr("With correlation {value}, ℓ = {loglik}.", value=fixed(correlation), loglik=shown)

    drag = Drag(right, x="correlation")
    return LiveFigure(figure, update, [rings, curve, dot, title], drag, correlation=control)
