"""The loss of a residual under each noise, and what that does to a line."""

import math

import numpy as np

from helpers.fitting.basics.inputs import Floats
from helpers.fitting.least_squares.linear import fit_line
from helpers.fitting.other_noise.robust import fit_robust
from helpers.language import tr
from helpers.live import Drag, LiveFigure, Points, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.noise.laws import (
    GAUSSIAN,
    LAPLACE,
    LINES,
    NU,
    T,
    log_density,
    named_lines,
    noise_names,
)
from helpers.plotting.shared.placing import margin_names, stack


def density_and_loss() -> LiveFigure:
    """Move one residual along three densities of scale 1, and along the losses that they set.

    >>> density_and_loss().frame(r=4).sentence[:64]
    'At r = 4.0 the loss is 8.00 for normal noise, 4.00 for Laplace n'
    """
    grid = np.linspace(-6, 6, 121)

    figure, (left, right) = canvas(2, height=3.4, right=0.86, wspace=0.3)
    label(left, tr("residual r"), tr("density f(r)"))
    title = label(right, tr("residual r"), tr("loss, minus the loss at r = 0"))
    left.set(xlim=(-6, 6), ylim=(0, 0.54), xticks=range(-6, 7, 3))
    right.set(xlim=(-6, 6), ylim=(0, 19), xticks=range(-6, 7, 3))
    # Each name's height, and the residual at which its leader meets the curve.
    leads = {GAUSSIAN: (0.36, -0.6), LAPLACE: (0.48, -0.06), T: (0.25, -0.75)}
    for noise, (height, _) in leads.items():
        name, colour = noise_names()[noise], LINES[noise]["color"]
        left.text(-2.15, height, name, color=colour, ha="right", va="center")
    lines = {
        noise: [
            *left.plot([], [], color=style.MUTED, linewidth=0.7),
            *(ax.plot([], [], **look)[0] for ax in (left, right)),
        ]
        for noise, look in LINES.items()
    }

    def draw(noise: str, nu: float) -> None:
        (leader, density, loss), (height, at) = lines[noise], leads[noise]
        curve = log_density(noise, grid, 1, nu)
        leader.set_data([-2.1, at], [height, math.exp(np.interp(at, grid, curve))])
        density.set_data(grid, np.exp(curve))
        loss.set_data(grid, curve.max() - curve)

    for noise in LINES:
        draw(noise, NU)
    guides = [ax.axvline(0, color=style.GUESS, linewidth=1, clip_on=False) for ax in (left, right)]
    small_dot = style.GUESS_DOT | {"markersize": 7}
    dots = [ax.plot([], [], **small_dot, clip_on=False)[0] for ax in (left, right)]
    names = margin_names(right, named_lines())

    def update(r: float, nu: float) -> str:
        draw(T, nu)
        places = np.array([0, r, grid[-1]])
        top, here, end = np.transpose([log_density(noise, places, 1, nu) for noise in LINES])
        costs = top - here
        for guide, dot, values in zip(guides, dots, (np.exp(here), costs), strict=True):
            guide.set_xdata([r, r])
            dot.set_data([r] * 3, values)
        stack(right, names, top - end)
        losses = ",  ".join(fixed(cost, 1) for cost in costs)
        title.set_text(tr("losses:  {losses}", losses=losses))
        return tr(
            "At r = {r} the loss is {normal} for normal noise, {laplace} for Laplace noise, "
            "and {t} for t noise with ν = {nu:g}.",
            r=fixed(r, 1),
            normal=fixed(costs[0]),
            laplace=fixed(costs[1]),
            t=fixed(costs[2]),
            nu=nu,
        )

    return LiveFigure(
        figure,
        update,
        moving=[*lines[T], *guides, *dots, *names, title],
        drag=[Drag(left, x="r"), Drag(right, x="r")],
        r=Slider(tr("residual r"), -6, 6, 0.1, value=3).keeping(0),
        nu=Slider.over(
            tr("ν of the t"), [1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 300], 1
        ),
    )


def drag_an_outlier(wide: bool = False) -> LiveFigure:
    """Drag a point, and watch the lines that Gaussian, Laplace and t noise fit.

    `wide` leaves room on the right, where a point has enough leverage to move all three lines.
    """
    x, y = [1, 2.1, 2.9, 4, 5.1, 5.9, 7, 8], [2.9, 1.7, 4.1, 2.7, 5, 3.3, 4.7, 9]
    ends = np.array([0, 20 if wide else 9])
    looks = {tr("the other 7"): style.WITHOUT_LINE} | named_lines()

    figure, ax = canvas(height=3.9, right=0.86, top=0.88)
    title = label(ax, "x", "y")
    title.set_y(1.05)  # clear of a point that is dragged to the top
    ax.set(xlim=ends, ylim=(-4 if wide else 0, 20))
    lines = [ax.plot([], [], **look)[0] for look in looks.values()]
    (dots,) = ax.plot([], [], **style.DATA_DOTS | {"markersize": 7}, clip_on=False)
    (ring,) = ax.plot([], [], "o", color=style.GUESS, ms=14, mfc="none", mew=2, clip_on=False)
    names = margin_names(ax, looks)

    def update(points: Floats) -> str:
        x, y = points
        dots.set_data(x, y)
        ring.set_data(x[-1:], y[-1:])
        spread_out = bool(np.ptp(x[:-1]) > 1e-6)
        for artist in *lines, *names, title:
            artist.set_visible(spread_out)
        if not spread_out:
            return tr(
                "The other 7 points have the same x, so they have no slope. Move one sideways."
            )
        squares, rest = fit_line(x, y), fit_line(x[:-1], y[:-1])
        coefs = rest.coef, squares.coef, fit_robust(x, y).coef, fit_robust(x, y, "t", NU).coef
        for line, (b, a) in zip(lines, coefs, strict=True):
            line.set_data(ends, a * ends + b)
        stack(ax, names, [a * ends[1] + b for b, a in coefs])
        without, normal, laplace, t = (fixed(a) for _, a in coefs)
        slopes = {"normal": normal, "laplace": laplace, "t": t}
        title.set_text(tr("slopes:  normal {normal},  Laplace {laplace},  t {t}", **slopes))
        return tr(
            "The slope is {normal} with normal noise, {laplace} with Laplace noise and {t} with "
            "t noise. Least squares without the circled point gives {without}.",
            without=without,
            **slopes,
        )

    moving = [*lines, dots, ring, *names, title]
    return LiveFigure(figure, update, moving, points=Points(ax, x, y))
