"""The sigmoid: what its slope means, and how well it fits."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from helpers.fitting.least_squares.linear import fit_line
from helpers.fitting.other_noise.logistic import fit_logistic
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, Toggle, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.logistic.drawing import (
    chance,
    chance_axes,
    draw_outcomes,
    flight_names,
    flights,
)
from helpers.plotting.logistic.hill import contours, loglik
from helpers.plotting.shared.bowl import Bowl
from helpers.plotting.shared.contours import NAME, map_axes, shade_rings
from helpers.plotting.shared.framing import drawn_rows, padded
from helpers.plotting.shared.given import check_spread, data_or, names_or
from helpers.plotting.shared.marks import segments
from helpers.refusal import Refusal

MOST_ROWS = 20_000  # every point of every contour is a pass over the data


def two_scales() -> LiveFigure:
    """Take one step in x, and see it as a change in the log-odds, the odds and the chance."""
    grid = np.linspace(-4.3, 4.3, 87)

    figure, (left, right) = canvas(2, height=3.6, wspace=0.55)
    left_title = label(left, "x", tr("log-odds z = ax + b"))
    left.set(xlim=(-4.3, 4.3), ylim=(-6.6, 6.6), yticks=[-6, -3, 0, 3, 6])
    left.axhline(0, color=style.FAINT, linewidth=0.8)
    odds_axis = left.secondary_yaxis("right")
    names = ["1/100", "1/10", "1", "10", "100"]
    odds_axis.set_yticks(np.log([0.01, 0.1, 1, 10, 100]), names, fontsize=9)
    odds_axis.set_ylabel(tr("odds"), labelpad=-8)
    right_title = chance_axes(right, (-4.3, 4.3), "x", tr("probability p"))
    right.set_ylim(-0.05, 1.05)
    curves = [ax.plot([], [], **style.GUESS_LINE)[0] for ax in (left, right)]
    look: style.Style = {
        "color": style.DATA,
        "marker": "o",
        "lw": 2,
        "markersize": 6,
        "markevery": 2,
    }
    steps = [ax.plot([], [], **look)[0] for ax in (left, right)]

    def update(x: float, a: float, b: float) -> str:
        z = a * np.array([x, x, x + 1]) + b
        for curve, step, scale in zip(curves, steps, (np.asarray, expit), strict=True):
            curve.set_data(grid, scale(a * grid + b))
            step.set_data([x, x + 1, x + 1], scale(z))
        (p, p_next), (odds, odds_next) = expit(z[1:]), np.exp(z[1:])
        factor = fixed(math.exp(a))
        left_title.set_text(tr("z changes by {a}:  odds × {factor}", a=fixed(a, 1), factor=factor))
        right_title.set_text(tr("p changes by {change}", change=fixed(p_next - p, 3)))
        return tr(
            "From x = {x} to {x_next}, the odds go from {odds} to {odds_next}, a factor of "
            "{factor}. The probability goes from {p} to {p_next}.",
            x=fixed(x, 1),
            x_next=fixed(x + 1, 1),
            odds=number(odds),
            odds_next=number(odds_next),
            factor=factor,
            p=chance(p),
            p_next=chance(p_next),
        )

    return LiveFigure(
        figure,
        update,
        [*curves, *steps, left_title, right_title],
        [Drag(left, x="x"), Drag(right, x="x")],
        x=Slider(tr("step from x"), -4, 3, 0.1, value=-1.5).keeping(-0.5),
        a=Slider(tr("slope a"), -1.3, 1.3, 0.1, value=1),
        b=Slider(tr("intercept b"), -1.4, 1.4, 0.1, value=0),
    )


def curve_sliders(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    x_name: str | None = None,
    y_name: str | None = None,
) -> LiveFigure:
    """Move a sigmoid through outcomes of 0 and 1, with its place on a map of ℓ.

    With no data it shows the shuttle flights. If x is far from 0, then b is the log-odds at a
    round x in the middle of the data. It takes up to 20,000 rows.

    >>> live = curve_sliders([-2, -1, 1, 2], [0, 1, 0, 1], "dose (mg)", "probability of a cure")
    >>> live.set(a=0, b=0)
    >>> live.sentence[:49]
    'With a = 0 and b = 0, ℓ = −2.77. The curve expect'
    """
    xs, ys = data_or(flights, x, y)
    usual = flight_names() if x is None else ("x", tr("probability p that y = 1"))
    names = names_or(usual, x_name, y_name)
    check_spread(xs, "x")
    if len(xs) < 3:
        raise Refusal(tr("This figure needs at least 3 rows, and these data have {n}.", n=len(xs)))
    if len(xs) > MOST_ROWS:
        message = tr(
            "This figure takes at most {most:,} rows, and there are {n:,}. "
            "Give it a random sample of them. fit_logistic takes them all.",
            most=MOST_ROWS,
            n=len(xs),
        )
        raise Refusal(message)
    frame = Bowl.of(fit_line(xs, ys))  # the same origin as a line through these data would have
    origin, offsets = frame.origin, xs - frame.origin
    fit = fit_logistic(offsets, ys)
    b_best, a_best = fit.coef
    rows, remark = drawn_rows(len(xs), 150)

    a_reach = max(2 * abs(a_best), 1.5 / frame.x_spread)
    b_reach = math.hypot(3, a_reach * frame.x_mean)
    tilt = math.copysign(0.35, a_best) * a_reach
    b_start = b_best + tilt * frame.x_mean + 1.6
    a_slider = _slider_through(tr("slope a"), a_best, a_reach, a_best - tilt)
    b_slider = _slider_through(tr("intercept b"), b_best, b_reach, b_start)

    margins: style.Style = {"right": 0.965, "top": 0.88, "wspace": 0.33}
    figure, (left, right) = canvas(2, height=3.7, width_ratios=[4, 3], **margins)
    ends = padded(xs, 0.06)
    left_title = chance_axes(left, ends, *names)
    left.axvline(origin, **style.GUIDE_LINE)
    draw_outcomes(left, xs[rows], ys[rows])
    b_name = tr("b, the log-odds at {x}", x=f"{origin:.15g}".replace("-", "−"))
    right_title = map_axes(right, a_slider, b_slider, b_name if origin else tr("intercept b"))
    for title in left_title, right_title:
        title.set_y(1.05)  # clear of the dot, and of an axis's power of ten
    drops = [float(f"{share * len(xs):.0e}") for share in (0.02, 0.085, 0.22, 0.45, 0.9)]
    rings = contours(offsets, ys, drops).transpose(1, 2, 0)
    falls = [number(-drop, 1) for drop in drops]
    shade_rings(right, zip(rings, falls, strict=True), (a_best, b_best), aim=(0.8, 0.15))
    key = tr("contours: ℓ − maximum")
    right.text(0.03, 0.98, key, va="top", transform=right.transAxes, **NAME)

    grid = np.linspace(*ends, 101)
    (stems,) = left.plot([], [], color=style.GUESS, linewidth=1, alpha=0.55)
    (curve,) = left.plot([], [], **style.GUESS_LINE)
    (anchor,) = left.plot([], [], "o", color=style.GUESS, mec="white", markersize=7)
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False, zorder=5)
    best_curve = fit.predict(grid - origin)
    k = 22 + np.abs(best_curve[22:-22] - 0.55).argmin()
    # The name stands on the side where the curve is higher, just beneath it.
    side, room = ("left", 1) if a_best > 0 else ("right", -1)
    look: style.Style = {"color": style.BEST, "ha": side, "va": "top", "bbox": style.BACKING}
    answer = [
        *left.plot(grid, best_curve, **style.BEST_LINE),
        left.text(grid[k + 2 * room], best_curve[k] - 0.03, tr("best fit"), **look),
        *right.plot(a_best, b_best, **style.BEST_DOT, zorder=4),
    ]
    best_text = tr(
        "The best fit has a = {a}, b = {b} and ℓ = {loglik}.",
        a=number(round(a_best / a_reach, 9) * a_reach),
        b=fixed(b_best),
        loglik=fixed(fit.loglik),
    )

    def update(a: float, b: float, best: bool) -> str:
        z = a * offsets + b
        p, height = expit(z), fixed(loglik(z, ys))
        stems.set_data(segments(xs[rows], xs[rows]), segments(ys[rows], p[rows]))
        curve.set_data(grid, expit(a * (grid - origin) + b))
        anchor.set_data([origin], [expit(b)])
        dot.set_data([a], [b])
        for artist in answer:
            artist.set_visible(best)
        ones = {"expected": fixed(p.sum(), 1), "seen": f"{ys.sum():,.0f}"}
        left_title.set_text(tr("rows with y = 1:  {expected} expected,  {seen} seen", **ones))
        right_title.set_text(f"ℓ = {height}")
        yours = tr(
            "With a = {a} and b = {b}, ℓ = {loglik}. "
            "The curve expects {expected} rows with y = 1, and the data have {seen}.",
            a=f"{a:.6g}".replace("-", "−"),
            b=f"{b:.6g}".replace("-", "−"),
            loglik=height,
            **ones,
        )
        return (sentences(yours, best_text) if best else yours) + remark

    return LiveFigure(
        figure,
        update,
        [stems, curve, anchor, *answer, dot, left_title, right_title],
        Drag(right, x="a", y="b"),
        a=a_slider,
        b=b_slider,
        best=Toggle(tr("show the best fit")),
    )


def _slider_through(name: str, best: float, reach: float, start: float) -> Slider:
    """Round stops, and one more at the MLE: with many rows, ℓ's maximum falls between them."""
    stops = Slider(name, best - reach, best + reach).values
    at_best = float(f"{round(best / reach, 9) * reach:.4g}") + 0
    return Slider.over(name, sorted({*stops, at_best}), value=start, format=".4g").around(best)
