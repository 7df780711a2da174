"""The figure of the start page: maximum likelihood before it has a name."""

import math

import numpy as np
from matplotlib.patches import Circle

from helpers.language import tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.marks import segments
from helpers.plotting.shared.meter import Meter

DARTS = np.array([[-5, -1, 2, 4, 7, 9, 12], [3, -5, 7, -2, 4, -4, 4]])  # invented, in cm
SPREAD = 5  # the standard deviation of a throw in each direction, in cm


def darts() -> LiveFigure:
    """Guess where seven darts were aimed, and see how well the guess explains them.

    >>> darts().frame(across=4, up=1).sentence[:46]
    'You have found it: no aim explains the 7 darts'
    """
    figure, (wall, side) = canvas(2, height=2.5, width_ratios=[12, 1], wspace=0.1, right=0.87)
    title = label(wall, tr("across (cm)"), tr("up (cm)"))
    wall.set(xlim=(-25, 25), ylim=(-8, 8), aspect="equal")
    wall.spines[:].set_visible(True)
    look: style.Style = {"fc": (style.GUESS, 0.09), "ec": (style.GUESS, 0.45), "lw": 0.8}
    rings = [wall.add_artist(Circle((0, 0), share * SPREAD, **look)) for share in (0.45, 0.9, 1.35)]
    (misses,) = wall.plot([], [], color=style.GUESS, linewidth=1)
    (holes,) = wall.plot(*DARTS, **style.DATA_DOTS | {"markersize": 6})
    (aim,) = wall.plot([], [], **style.GUESS_DOT | {"markersize": 13}, clip_on=False)
    (star,) = wall.plot(*DARTS.mean(axis=1), **style.BEST_DOT | {"markersize": 22})
    meter = Meter(side, powers=3)
    best = _loglik(*DARTS.mean(axis=1))

    def update(across: float, up: float) -> str:
        misses.set_data(segments(across, DARTS[0]), segments(up, DARTS[1]))
        aim.set_data([across], [up])
        for ring in rings:
            ring.set(center=(across, up))
        behind = best - _loglik(across, up)
        factor = math.exp(behind)
        found, close = behind < 1e-9, factor < 1.8
        meter.show(behind)
        star.set_visible(close)
        title.set_text(
            tr("The star is the best guess") if close else tr("Where was the thrower aiming?")
        )
        place = f"({fixed(across, 1)}, {fixed(up, 1)})"
        if found:
            return tr(
                "You have found it: no aim explains the 7 darts as well as {place}.", place=place
            )
        if factor > 1e9:
            return tr(
                "Your guess is {place}. The best guess is over a billion times better.", place=place
            )
        return tr(
            "Your guess is {place}. The best guess explains the darts {times} times as well.",
            place=place,
            times=_rounded(factor),
        )

    return LiveFigure(
        figure,
        update,
        moving=[*rings, misses, holes, aim, star, meter.level, title],
        drag=Drag(wall, x="across", y="up"),
        across=Slider(tr("across"), -25, 25, 0.5, value=-6).around(DARTS[0].mean()),
        up=Slider(tr("up"), -7, 7, 0.5, value=-1).around(DARTS[1].mean()),
    )


def _loglik(across: float, up: float) -> float:
    """Return ℓ up to a constant, for throws that scatter normally around the aim."""
    return -float(np.sum((DARTS[0] - across) ** 2 + (DARTS[1] - up) ** 2)) / (2 * SPREAD**2)


def _rounded(factor: float) -> str:
    """Write three significant figures with no powers of ten, which a newcomer may not read."""
    return f"{float(f'{factor:.3g}'):,.10g}"
