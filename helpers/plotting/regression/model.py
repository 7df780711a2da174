"""What the noise model does: it scores each point, sets the scale of ℓ, and trusts outliers."""

import dataclasses
import math

import numpy as np
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from numpy.typing import ArrayLike

from helpers.fitting.basics.inputs import Floats
from helpers.fitting.least_squares.linear import fit_line
from helpers.fitting.least_squares.normal import gaussian_loglik
from helpers.language import tr
from helpers.live import LiveFigure, Points, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.regression.drawing import axis_names, outlines
from helpers.plotting.shared.bowl import Bowl
from helpers.plotting.shared.contours import SHADED
from helpers.plotting.shared.framing import padded
from helpers.plotting.shared.given import data_or, stopping_distances
from helpers.plotting.shared.marks import segments
from helpers.plotting.shared.placing import margin_names, stack
from helpers.refusal import Refusal


def sideways_bells() -> LiveFigure:
    """Draw a normal density on the line at each x of the four-point table, and read off L."""
    x, y = np.arange(4.0), np.array([1.0, 3, 2, 6])
    z = np.linspace(-3.2, 3.2, 41)
    ends = np.array([-0.3, 4])

    figure, ax = canvas(height=3.5, top=0.84)
    title = label(ax, "x", "y")
    title.set_y(1.09)  # above the row of densities
    ax.set(xlim=ends, ylim=(-2.5, 9.5), xticks=x, yticks=[-2, 0, 2, 4, 6, 8])
    ax.vlines(x, -2.5, 9.5, color=style.FAINT, linewidth=0.8)
    bells = ax.add_artist(PathPatch(Path([(0, 0)]), **SHADED | {"lw": 1.4}))
    (line,) = ax.plot([], [], **style.GUESS_LINE)
    (centres,) = ax.plot([], [], color=style.GUESS, linewidth=1, marker="o", markevery=3, ms=5)
    (bars,) = ax.plot([], [], color=style.LIKELIHOOD, linewidth=4, solid_capstyle="butt")
    (dots,) = ax.plot(x, y, **style.DATA_DOTS | {"markersize": 7})
    heights = [ax.text(at, 9.8, "", color=style.LIKELIHOOD, ha="center") for at in x]

    def update(a: float, b: float, sigma: float) -> str:
        mean, sigma2 = a * x + b, np.array(sigma**2)
        density = np.exp(gaussian_loglik((y - mean) ** 2, 1, sigma2))
        outline = np.exp(gaussian_loglik((sigma * z) ** 2, 1, sigma2))
        bells.set_path(outlines(x[:, None] + outline, mean[:, None] + sigma * z))
        line.set_data(ends, a * ends + b)
        centres.set_data(segments(x, x + outline.max()), segments(mean, mean))
        bars.set_data(segments(x, x + density), segments(y, y))
        shown = [number(value, 2) for value in density]
        for k, text in enumerate(heights):
            text.set_text(f"×  {shown[k]}" if k else shown[k])
        product = number(density.prod(), 2)
        title.set_text(tr("the product of the densities:  L = {product}", product=product))
        return tr(
            "With a = {a}, b = {b} and σ = {sigma}, the likelihood is L = {factors} = {product}.",
            a=fixed(a, 1),
            b=fixed(b, 1),
            sigma=fixed(sigma, 1),
            factors=" × ".join(shown),
            product=product,
        )

    return LiveFigure(
        figure,
        update,
        [bells, line, centres, bars, dots, *heights, title],
        a=Slider(tr("slope a"), -0.5, 2.5, 0.1, value=1).around(1.4).keeping(1.3, 2),
        b=Slider(tr("intercept b"), -1, 4, 0.1, value=2).around(0.9).keeping(1, 1.2),
        sigma=Slider(tr("noise σ"), 0.5, 3, 0.1, value=1),
    )


def sigma_rescales(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    x_name: str | None = None,
    y_name: str | None = None,
) -> LiveFigure:
    """Change σ: the contours of ℓ grow, and their centre stays. The default is the cars."""
    fit = fit_line(*data_or(stopping_distances, x, y))
    if fit.rss == 0:
        raise Refusal(tr("One line fits these points perfectly. This figure needs some noise."))
    bowl = dataclasses.replace(Bowl.of(fit), origin=0.0, x_mean=float(fit.x.mean()))
    # The two other lines and the axes are measured in standard errors, to suit any data.
    noise = math.sqrt(fit.sigma2)
    lift = noise / math.sqrt(fit.n)
    tilt = lift / bowl.x_spread
    rivals = {
        name: (fit.a + turn * tilt, fit.b + up * lift - turn * tilt * bowl.x_mean)
        for name, turn, up in [("A", -3.3, 0.2), ("B", 3.8, 5.3)]
    }
    excess = np.array([bowl.excess(*line) for line in rivals.values()])
    ends, b_error = np.array(padded(fit.x, 0.06)), math.hypot(lift, tilt * bowl.x_mean)
    best = fit.a * ends + fit.b
    control = Slider(tr("noise σ"), 0.5 * noise, 2.7 * noise, value=1.33 * noise)

    figure, (left, right) = canvas(2, height=3.4, wspace=0.5)
    left_title = label(left, *axis_names(x, x_name, y_name))
    left.set(xlim=ends, ylim=padded([*fit.y, *best], 0.1))
    band = left.add_patch(Polygon([(0, 0)], color=style.BEST, alpha=0.13, linewidth=0))
    left.plot(fit.x, fit.y, **style.DATA_DOTS)
    left.plot(ends, best, **style.BEST_LINE)
    looks = {tr("best"): style.BEST_LINE} | dict.fromkeys(rivals, style.GUESS_LINE)
    heights = [best[1], *(a * ends[1] + b for a, b in rivals.values())]
    stack(left, margin_names(left, looks), heights)
    label(right, tr("slope a"), tr("intercept b"), tr("contours: 0.5, 2, 4.5 below the maximum"))
    right.title.set(x=1, ha="right")
    right.set_xlim(fit.a - 8.7 * tilt, fit.a + 8.7 * tilt)
    right.set_ylim(fit.b - 8.7 * b_error, fit.b + 8.7 * b_error)
    rings = [right.add_patch(Polygon([(0, 0)], **SHADED)) for _ in range(3)]
    marks = right.plot(*bowl.best, **style.BEST_DOT)
    marks += right.plot(*np.transpose([*rivals.values()]), **style.GUESS_DOT)
    names = []
    for a, b in rivals.values():
        left.plot(ends, a * ends + b, color=style.GUESS, linewidth=1.5)
        names.append(right.text(a, b + b_error, "", color=style.GUESS, bbox=style.BACKING))

    def update(sigma: float) -> str:
        band.set_xy(
            np.column_stack([[*ends, *ends[::-1]], [*(best - sigma), *(best + sigma)[::-1]]])
        )
        contours = bowl.contours(2 * sigma**2 * np.array([0.5, 2, 4.5]))
        for ring, points in zip(rings, contours[:, :, :-1].transpose(1, 2, 0), strict=True):
            ring.set_xy(points)
        behind = [fixed(gap, 1) for gap in excess / (2 * sigma**2)]
        for text, name, gap in zip(names, rivals, behind, strict=True):
            text.set_text(f"{name}: −{gap}")
        shown = control.texts[control.index_of(sigma)]
        left_title.set_text(tr("the best line ± {sigma}", sigma=shown))
        return tr(
            "With σ = {sigma}, the maximum of ℓ is at a = {a}, b = {b}. "
            "Line A is {first} below the maximum, and line B is {second} below it.",
            sigma=shown,
            a=number(fit.a),
            b=number(fit.b),
            first=behind[0],
            second=behind[1],
        )

    return LiveFigure(figure, update, [band, *rings, *marks, *names, left_title], sigma=control)


def drag_a_point() -> LiveFigure:
    """Drag any of nine points, and watch the least-squares line follow."""
    x, y = [1, 2, 3, 3.8, 4.6, 5.4, 6.2, 7, 9], [2.4, 2.2, 3.9, 3.5, 5.2, 4.8, 6.3, 6.2, 2]
    ends = np.array([0, 10])

    figure, ax = canvas(height=3.4, right=0.84)
    title = label(ax, "x", "y")
    ax.set(xlim=ends, ylim=(0, 10))
    (stems,) = ax.plot([], [], color=style.BEST, linewidth=0.8)
    (without,) = ax.plot([], [], **style.WITHOUT_LINE)
    (line,) = ax.plot([], [], **style.BEST_LINE)
    (centre,) = ax.plot([], [], "+", color=style.BEST, markersize=16, mew=2)
    (dots,) = ax.plot([], [], **style.DATA_DOTS | {"markersize": 7}, clip_on=False)
    (ring,) = ax.plot([], [], "o", color=style.GUESS, ms=14, mfc="none", mew=2, clip_on=False)
    looks = {tr("best fit"): style.BEST_LINE, tr("without the\ncircled point"): style.WITHOUT_LINE}
    names = margin_names(ax, looks)

    def update(points: Floats) -> str:
        x, y = points
        dots.set_data(x, y)
        ring.set_data(x[-1:], y[-1:])
        centre.set_data([x.mean()], [y.mean()])
        spread_out = bool(np.ptp(x[:-1]) > 1e-6)
        for artist in stems, without, line, *names, title:
            artist.set_visible(spread_out)
        if not spread_out:
            return tr("The 8 other points have the same x, so they give no slope. Move one.")
        fit, rest = fit_line(x, y), fit_line(x[:-1], y[:-1])
        line.set_data(ends, fit.a * ends + fit.b)
        without.set_data(ends, rest.a * ends + rest.b)
        stems.set_data(segments(x, x), segments(y, fit.fitted))
        stack(ax, names, [10 * fit.a + fit.b, 10 * rest.a + rest.b], lines=2)
        title.set_text(tr("slope = {a},  intercept = {b}", a=fixed(fit.a), b=fixed(fit.b)))
        return tr(
            "The best line has slope {a} and passes through the mean point ({x}, {y}). "
            "Without the circled point, the slope would be {without}.",
            a=fixed(fit.a),
            x=fixed(x.mean(), 1),
            y=fixed(y.mean(), 1),
            without=fixed(rest.a),
        )

    moving = [stems, without, line, centre, dots, ring, *names, title]
    return LiveFigure(figure, update, moving, points=Points(ax, x, y))
