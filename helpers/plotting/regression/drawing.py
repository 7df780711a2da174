"""Residual squares, and the map of ℓ over slopes and intercepts."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from helpers.fitting.basics.inputs import Floats
from helpers.language import tr
from helpers.numerals import number
from helpers.plotting import style
from helpers.plotting.shared.bowl import Bowl
from helpers.plotting.shared.contours import NAME, shade_rings
from helpers.plotting.shared.framing import drawn_rows, padded
from helpers.plotting.shared.given import names_or

MOST_SQUARES = 150
LAYERS = 5


def axis_names(x: ArrayLike | None, x_name: str | None, y_name: str | None) -> tuple[str, str]:
    """Return the names that were given. With no data, the usual ones are those of the cars."""
    cars = tr("speed x (mph)"), tr("stopping distance y (ft)")
    return names_or(cars if x is None else ("x", "y"), x_name, y_name)


class Squares:
    """The data and the reader's line, with a square on each residual. Set the limits first."""

    def __init__(self, ax: Axes, x: Floats, y: Floats, origin: float, rising: bool) -> None:
        order = np.argsort(x, kind="stable")
        self._x, self._y, self._origin = x[order], y[order], origin
        left, right = ax.get_xlim()
        self._along = np.array([left, origin, right])
        self._ax, self._side = ax, -1 if rising else 1
        ax.plot(x, y, **style.DATA_DOTS)[0].set_markersize(5)
        # One path is tinted only once however often it overlaps itself, and a path for each square
        # is slow. Neighbours go to different layers, so that their overlaps show darker.
        look: style.Style = {"fc": (style.GUESS, 0.11), "ec": (style.GUESS, 0.3), "lw": 0.4}
        self._layers = [PathPatch(Path([(0, 0)]), **look) for _ in x[:LAYERS]]
        (self._line,) = ax.plot([], [], **style.GUESS_LINE, marker="o", markevery=[1], ms=6)
        self.artists = [*map(ax.add_artist, self._layers), self._line]

    def move(self, a: float, b: float) -> None:
        x, y = self._x, self._y
        fitted = a * (x - self._origin) + b
        # The run of x that is as long on screen as one unit of y. The book resizes the axes.
        across = self._ax.bbox.height / self._ax.bbox.width / self._ax.get_data_ratio()
        far = x + (y - fitted) * across * self._side
        corners = np.array([[x, x, far, far, x], [y, fitted, fitted, y, y]]).transpose(0, 2, 1)
        for k, layer in enumerate(self._layers):
            layer.set_path(outlines(*corners[:, k::LAYERS]))
        self._line.set_data(self._along, a * (self._along - self._origin) + b)


def shade_contours(ax: Axes, bowl: Bowl, unit: float) -> None:
    """Draw contours at round falls of ℓ from its peak, or at round RSS for a perfect fit."""
    per_level = 2 * bowl.fit.sigma2 or 1.0
    key = tr("contours:\nℓ − maximum") if bowl.fit.rss else tr("contours: RSS")
    at, side = (0.97, "right") if bowl.x_mean >= 0 else (0.03, "left")  # off the ridge
    ax.text(at, 0.98, key, ha=side, va="top", transform=ax.transAxes, **NAME)
    rings = []
    for share in 0.08, 0.4, 1.1, 4, 12:
        level = float(f"{share * bowl.fit.n * unit**2 / per_level:.0e}")
        name = number(-level if bowl.fit.rss else level, 1)
        rings.append((bowl.contours(level * per_level)[:, 0, :-1].T, name))
    shade_rings(ax, rings, bowl.best, aim=(0.62 if bowl.x_mean >= 0 else 0.38, 0.1))


def draw_best(data: Axes, bowl: Bowl) -> list[Artist]:
    """Draw the best line with its name."""
    a, b = bowl.best
    ends, span = np.array(data.get_xlim()), np.ptp(data.get_ylim())
    # The name stands just above or below the line, as far as it can be from any point.
    at = np.linspace(*padded(ends, -0.16), 20).repeat(2)
    clearance = np.tile([-1, 1], 20) * (0.05 * span + 0.1 * abs(a) * np.ptp(ends))
    height = np.clip(a * (at - bowl.origin) + b + clearance, *padded(data.get_ylim(), -0.05))
    rows, _ = drawn_rows(bowl.fit.n, MOST_SQUARES)
    across = (bowl.fit.x[rows, None] - at) / np.ptp(ends)
    up = (bowl.fit.y[rows, None] - height) / span
    k = np.hypot(across / 2, up).min(axis=0).argmax()
    look: style.Style = {"color": style.BEST, "ha": "center", "va": "center", "bbox": style.BACKING}
    return [
        *data.plot(ends, a * (ends - bowl.origin) + b, **style.BEST_LINE),
        data.text(at[k], height[k], tr("best fit"), **look),
    ]


def draw_best_dot(parameters: Axes, bowl: Bowl) -> Artist:
    """Mark the best slope and intercept."""
    return parameters.plot(*bowl.best, **style.BEST_DOT, zorder=4)[0]


def outlines(x: Floats, y: Floats) -> Path:
    """Join many outlines, one to a row, into one path: it draws far faster than many."""
    x, y = np.broadcast_arrays(x, y)
    codes = np.full(x.shape, Path.LINETO)
    codes[:, 0] = Path.MOVETO
    return Path(np.column_stack([x.ravel(), y.ravel()]), codes.ravel())
