"""Where the normal equations break: columns that are alike, and rounding."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from helpers.datasets.recipes import stretched_curve
from helpers.fitting.basics.inputs import Floats
from helpers.fitting.least_squares.linear import fit_polynomial
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, Toggle, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.framing import drawn_rows, padded
from helpers.plotting.shared.given import data_or
from helpers.plotting.shared.levels import Z

MOST_DIGITS = 14  # beyond this, the answer that the solvers are compared with is itself in doubt
VISIBLE = 0.006  # the gap between two cubics that just shows, as a share of the height of the axes


def likelihood_ridge() -> LiveFigure:
    """Make two predictors more alike, and watch the peak of ℓ stretch into a ridge."""
    n, far = 25, 50
    # Uncorrelated columns of mean 0 and variance 1, so that XᵀX = n [[1, c], [c, 1]] exactly.
    # With σ = 1 and the peak at (1, 1), that matrix settles the whole of ℓ.
    draws = np.random.default_rng(1).uniform(size=(n, 2))
    first, other = math.sqrt(n) * np.linalg.qr(draws - draws.mean(axis=0))[0].T
    angle = np.linspace(0, 2 * math.pi, 81)

    figure, (left, right) = canvas(2, height=3.3)
    left_title = label(left, tr("first predictor"), tr("second predictor"))
    left.set(xlim=(-2.6, 2.6), ylim=(-2.6, 2.6))
    (cloud,) = left.plot([], [], **style.DATA_DOTS | {"markersize": 6})
    right_title = label(right, tr("first coefficient w₁"), tr("second coefficient w₂"))
    right.set(xlim=(-1.2, 3.2), ylim=(-1.2, 3.9), yticks=range(-1, 4))
    right.plot([-1.2, 3.2], [3.2, -1.2], **style.GUIDE_LINE)
    key = tr("inner ring: ℓ within 1.92 of its maximum\ndashed line: w₁ + w₂ = 2")
    right.text(3.2, 3.85, key, color=style.LIKELIHOOD, ha="right", va="top", fontsize=9)
    rings = [right.fill([0], [0], facecolor=(style.LIKELIHOOD, 0.13))[0] for _ in range(3)]
    rings[0].set_edgecolor(style.LIKELIHOOD)
    (peak,) = right.plot([1], [1], **style.BEST_DOT)
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(correlation: float, w1: float, w2: float) -> str:
        c, single = correlation, correlation < 1
        cloud.set_data(first, c * first + math.sqrt(1 - c**2) * other)
        across = Z / math.sqrt(2 * n * (1 + c)) * np.cos(angle)
        along = (Z / math.sqrt(2 * n * (1 - c)) if single else far) * np.sin(angle)
        for size, ring in enumerate(rings, 1):
            ring.set_xy(1 + size * np.column_stack([across + along, across - along]))
        peak.set_visible(single)
        dot.set_data([w1], [w2])
        drop = fixed(n / 2 * ((w1 - 1) ** 2 + 2 * c * (w1 - 1) * (w2 - 1) + (w2 - 1) ** 2))
        left_title.set_text(tr("correlation = {c:g}", c=c))
        right_title.set_text(tr("your ℓ is {drop} below the maximum", drop=drop))
        if single:
            reach = Z / math.sqrt(n * (1 - c**2))
            verdict = tr(
                "At correlation {c:g}, the 95% interval for w₁ is {low} to {high}.",
                c=c,
                low=fixed(1 - reach),
                high=fixed(1 + reach),
            )
        else:
            verdict = tr("At correlation 1, there is no single maximum. Any w₁ is possible.")
        yours = tr(
            "At w₁ = {w1} and w₂ = {w2}, ℓ is {drop} below the maximum.",
            w1=fixed(w1, 1),
            w2=fixed(w2, 1),
            drop=drop,
        )
        return sentences(verdict, yours)

    stops = [*np.arange(18) / 20, *np.arange(88, 100) / 100, 0.995, 0.999, 1]
    return LiveFigure(
        figure,
        update,
        moving=[cloud, *rings, peak, dot, left_title, right_title],
        drag=Drag(right, x="w1", y="w2"),
        correlation=Slider.over(tr("correlation"), stops, value=0.7),
        w1=Slider("w₁", -1, 3, 0.1, value=2).keeping(0, 1),
        w2=Slider("w₂", -1, 3, 0.1, value=0).keeping(1, 2),
    )


def normal_equations_against_qr(
    x: ArrayLike | None = None, y: ArrayLike | None = None
) -> LiveFigure:
    """Move the data along the x axis, and count the digits of a cubic that two solvers keep.

    The default data are the stretched curve. The errors are this computer's own, so the sentence
    gives only a verdict on each curve.
    """
    xs, ys = data_or(stretched_curve, x, y)
    shifts = [0, 0.5, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 120, 150, 200, 300, 500]
    shifts += [700, 1000, 1500, 2000]
    grid, (low, high) = np.linspace(*padded(xs, 0.02), 61), padded(ys, 0.25)
    best = fit_polynomial(xs, ys, 3).predict(grid)
    rows, remark = drawn_rows(len(xs), 500)

    @cache
    def race(shift: float, centre: bool) -> tuple[Floats, Floats]:
        """Each solver's cubic on the grid, and its correct digits."""
        origin = (xs + shift).mean() if centre else 0
        moved = xs + shift - origin
        X = np.vander(moved, 4, increasing=True)
        Q, R = np.linalg.qr(X)
        w = np.array([_by_normal_equations(X, ys), np.linalg.solve(R, Q.T @ ys)])
        right_answer = fit_polynomial(moved, ys, 3).coef
        error = np.abs(w - right_answer).max(axis=1) / (np.abs(right_answer).max() or 1)
        curves = w @ np.vander(grid + shift - origin, 4, increasing=True).T
        return curves.clip(*padded([low, high], 2)), -np.log10(error.clip(10.0**-MOST_DIGITS, 1))

    figure, (left, right) = canvas(2, height=3.4)
    left_title = label(left, tr("x − shift"), "y")
    left.set(xlim=padded(xs, 0.04), ylim=(low, high))
    left.plot(xs[rows], ys[rows], **style.DATA_DOTS, alpha=0.45)
    corner = left.transAxes
    left.text(0.03, 0.92, tr("by the normal equations"), color=style.GUESS, transform=corner)
    left.text(0.03, 0.83, tr("by QR"), color=style.BEST, transform=corner)
    right_title = label(right, tr("shift added to x"), tr("correct digits of ŵ"))
    right.set_xscale("symlog", linthresh=1, linscale=0.5)
    right.set(xlim=(-0.2, 2800), ylim=(-0.8, 16.5), yticks=[0, 5, 10, 15])
    right.set_xticks([0, 1, 10, 100, 2000], ["0", "1", "10", "100", "2,000"])
    right.minorticks_off()
    ring = style.GUESS_DOT | {"markersize": 14}  # still shows when the star is on top of it
    looks = (style.GUESS_LINE, ring), (style.BEST_LINE, style.BEST_DOT)
    cubics = [left.plot([], [], **line)[0] for line, _ in looks]
    records = [right.plot([], [], **line)[0] for line, _ in looks]
    dots = [right.plot([], [], **dot, clip_on=False)[0] for _, dot in looks]
    normal_name = right.text(0, 0, tr("normal\nequations"), color=style.GUESS, va="top")
    qr_name = right.text(0, 0, "QR", color=style.BEST)

    def update(shift: float, centre: bool) -> str:
        curves, digits = race(shift, centre)
        history = np.array([race(each, centre)[1] for each in shifts])
        for j in 0, 1:
            cubics[j].set_data(grid, curves[j])
            records[j].set_data(shifts, history[:, j])
            dots[j].set_data([shift], [digits[j]])
        normal_name.set_position((0.5, 12.8) if centre else (0.4, 5.5))
        qr_name.set_position((200, 14.8 if centre else 10.8))
        first, last = (fixed(end + shift, 1) for end in (xs.min(), xs.max()))
        left_title.set_text(tr("x is from {first} to {last}", first=first, last=last))
        normal, qr = digits.astype(int)
        right_title.set_text(tr("correct digits: {normal}, or {qr} by QR", normal=normal, qr=qr))
        normal_fits, qr_fits = np.abs(curves - best).max(axis=1) < VISIBLE * (high - low)
        return sentences(
            tr("The shift is {shift:,g}.", shift=shift),
            tr("The shifted x is then centred.") if centre else "",
            tr("The normal equations give the right curve.")
            if normal_fits
            else tr("The normal equations give a wrong curve."),
            tr("QR gives the right curve.") if qr_fits else tr("QR gives a wrong curve."),
            remark.strip(),
        )

    return LiveFigure(
        figure,
        update,
        moving=[*cubics, *records, *dots, normal_name, qr_name, left_title, right_title],
        drag=Drag(right, x="shift"),
        shift=Slider.over(tr("shift"), shifts, value=2000, format=",g"),
        centre=Toggle(tr("centre x first")),
    )


def _by_normal_equations(X: Floats, y: Floats) -> Floats:
    try:
        return np.linalg.solve(X.T @ X, X.T @ y).astype(float)
    except np.linalg.LinAlgError:  # rounding can make XᵀX exactly singular: no digit is right
        return np.zeros(X.shape[1])
