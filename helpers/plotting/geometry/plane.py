"""Three observations as one point in space, above the plane of all lines' fitted values."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.fitting.basics.inputs import Floats
from helpers.language import sentences, tr
from helpers.live import LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.marks import segments


def projection() -> LiveFigure:
    """Move Xw in its plane until it is closest to y = (4, 3, 8), and look from any side.

    >>> projection().frame(w0=1, w1=2).sentence[:40]
    'Xw = (3.0, 5.0, 7.0), and RSS = 6.00. Th'
    """
    x, y = np.array([1.0, 2, 3]), np.array([4.0, 3, 8])
    X = np.column_stack([np.ones(3), x])
    best = X @ np.linalg.lstsq(X, y, rcond=None)[0]
    # Two directions in the plane and one straight up, so that the plane looks like a floor.
    along, up = best / np.linalg.norm(best), (y - best) / np.linalg.norm(y - best)
    floor = np.array([along, np.cross(up, along)])
    centre, radius = 0.65 * best, 6.6
    angles = np.linspace(0, 2 * np.pi, 49)
    rim = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ floor
    offsets = np.linspace(-0.75, 0.75, 7)
    chords = [np.column_stack([offsets, side * np.sqrt(1 - offsets**2)]) for side in (-1, 1)]
    grid = [centre + radius * np.vstack([ends, ends[:, ::-1]]) @ floor for ends in chords]
    tips = 5 * np.eye(3)

    figure, (left, right) = canvas(2, height=3.9, width_ratios=[2.2, 1], left=0.01, wspace=0.2)
    left_title = label(left)
    left.set(xlim=(-10, 10), ylim=(-6.9, 6.9), aspect="equal")
    left.set_axis_off()
    left.text(-9.8, 6.1, tr("■ the data y"), color=style.DATA)
    left.text(9.8, 6.1, tr("● your Xw"), color=style.GUESS, ha="right")
    left.text(-9.8, -6.7, tr("plane: every Xw"), color=style.BEST)
    left.text(9.8, -6.7, tr("axes: observations"), color=style.MUTED, ha="right")
    (plane,) = left.fill([0], [0], fc=(style.BEST, 0.12), ec=style.BEST, linewidth=1)
    (mesh,) = left.plot([], [], color=style.BEST, linewidth=0.5, alpha=0.3)
    (axes,) = left.plot([], [], color=style.MUTED, linewidth=0.9)
    numbers = [left.text(0, 0, n, color=style.MUTED, ha="center", va="center") for n in "123"]
    (to_data,) = left.plot([], [], color=style.DATA, marker="s", ms=8, markevery=[1])
    (to_guess,) = left.plot([], [], **style.GUESS_LINE)
    gap: style.Style = {"color": style.LIKELIHOOD, "linewidth": 2, "linestyle": (0, (2, 1))}
    (residual,) = left.plot([], [], **gap)
    (corner,) = left.plot([], [], color=style.DATA, linewidth=1)
    (dot,) = left.plot([], [], **style.GUESS_DOT)

    right_title = label(right, "x", "y")
    right.set(xlim=(0.6, 3.4), ylim=(-1.5, 11), xticks=x)
    right.plot(x, y, **style.DATA_DOTS | {"markersize": 7})
    (line,) = right.plot([], [], **style.GUESS_LINE)
    (residuals,) = right.plot([], [], **gap)

    def update(w0: float, w1: float, turn: float, tilt: float) -> str:
        a, b = np.radians([turn, tilt])
        across, away = np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]) @ floor
        screen = np.array([across, np.cos(b) * up + np.sin(b) * away])

        def seen(points: ArrayLike) -> Floats:
            return screen @ (np.array(points) - centre).T

        origin, fitted = np.zeros(3), X @ [w0, w1]
        r = y - fitted
        plane.set_xy(seen(rim).T)
        mesh.set_data(*map(segments, *map(seen, grid)))
        axes.set_data(*map(segments, seen(origin), seen(tips)))
        places = seen(1.1 * tips).T
        for i, name in enumerate(numbers):
            apart = np.linalg.norm(places[:i] - places[i], axis=1) > 0.9
            name.set(position=places[i], visible=apart.all() and (abs(places[i]) < [9, 5.6]).all())
        to_data.set_data(seen([origin, y]))
        to_guess.set_data(seen([origin, fitted]))
        residual.set_data(seen([fitted, y]))
        dot.set_data(seen([fitted]))
        closest = bool(np.allclose(fitted, best))
        corner.set_data(seen(best + 0.6 * np.array([-along, up - along, up])))
        corner.set_visible(closest)
        line.set_data(x, fitted)
        residuals.set_data(segments(x, x), segments(fitted, y))
        products = {"ones": fixed(r.sum(), 1), "x": fixed(r @ x, 1)}
        left_title.set_text(tr("dot products of r:  {ones} with the ones,  {x} with x", **products))
        right_title.set_text(tr("RSS = {rss}", rss=fixed(r @ r)))
        return sentences(
            tr(
                "Xw = ({fitted}), and RSS = {rss}.",
                fitted=", ".join(fixed(value, 1) for value in fitted),
                rss=fixed(r @ r),
            ),
            tr("The residual vector is perpendicular to the plane.")
            if closest
            else tr("The residual vector is not perpendicular to the plane."),
        )

    space = plane, mesh, axes, *numbers, to_data, to_guess, residual, corner, dot
    return LiveFigure(
        figure,
        update,
        [*space, line, residuals, left_title, right_title],
        w0=Slider(tr("intercept w₀"), -1, 3, 0.25, value=2.5).around(1),
        w1=Slider(tr("slope w₁"), 0, 2.5, 0.1, value=0.5).around(2),
        turn=Slider(tr("turn (degrees)"), -175, 180, 5, value=20).keeping(*range(-135, 180, 45)),
        tilt=Slider(tr("tilt (degrees)"), 0, 90, 5, value=10).keeping(45),
    )
