"""A curve as a sum of scaled columns."""

import math

import numpy as np
from numpy.typing import ArrayLike

from helpers.datasets.recipes import stretched_curve, wavy_line
from helpers.fitting.least_squares.linear import fit_line, fit_polynomial
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, Toggle, canvas, label
from helpers.numerals import fixed, in_full, number
from helpers.plotting import style
from helpers.plotting.shared.framing import drawn_rows, padded
from helpers.plotting.shared.given import data_or
from helpers.plotting.shared.marks import segments

MOST_DOTS = 2000


def sum_of_columns(x: ArrayLike | None = None, y: ArrayLike | None = None) -> LiveFigure:
    """Scale the columns 1, x, x² and x³ by hand. The default data are the stretched curve."""
    xs, ys = data_or(stretched_curve, x, y)
    best = fit_polynomial(xs, ys, 3)
    reach = _round_up(np.abs(best.coef).max() or 1)
    sliders = {
        f"w{j}": Slider(name, -reach, reach, reach / 50, share * reach).around(best.coef[j])
        for j, (name, share) in enumerate([("w₀", 0.2), ("w₁", 0.3), ("w₂", -0.3), ("w₃", 0.2)])
    }
    # The chapter first asks for the best w₁ without the cubic term.
    sliders["w1"].keeping(fit_polynomial(xs, ys, 2).coef[1])
    sliders["w3"].keeping(0)
    rows, remark = drawn_rows(len(xs), MOST_DOTS)
    near_one, grid = np.linspace(-1.25, 1.25, 41), np.linspace(*padded(xs, 0.04), 41)
    design, on_grid = (np.vander(at, 4, increasing=True) for at in (xs, grid))

    figure, total = canvas(height=3.5, left=0.57)
    title = label(total, "x", "y")
    total.set(xlim=grid[[0, -1]], ylim=padded(ys, 0.3))
    total.plot(xs[rows], ys[rows], **style.DATA_DOTS)
    (curve,) = total.plot([], [], **style.GUESS_LINE)
    (answer,) = total.plot(grid, best.predict(grid), **style.BEST_LINE)
    least = in_full(best.rss)
    name = total.text(0.03, 0.97, tr("best fit: RSS = {rss}", rss=least), bbox=style.BACKING)
    name.set(color=style.BEST, va="top", transform=total.transAxes)
    margins = {"left": 0.07, "right": 0.46, "bottom": 0.154, "top": 0.903, "hspace": 0.4}
    panels = figure.subplots(2, 2, sharex=True, sharey=True, gridspec_kw=margins).ravel()
    panels[0].set(xlim=(-1.25, 1.25), ylim=(-1.3 * reach, 1.3 * reach), xticks=[-1, 0, 1])
    panels[0].set_yticks([-reach, 0, reach])
    terms = []
    for j, ax in enumerate(panels):
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=9, length=3)
        ax.axhline(0, color=style.FAINT, linewidth=0.8)
        # Every power of 1 is 1, so the height of the handle at x = 1 is the coefficient itself.
        handle = {"linestyle": "-", "markevery": [int(np.abs(near_one - 1).argmin())]}
        terms += ax.plot([], [], **style.GUESS_DOT | style.GUESS_LINE | handle)
        label(ax, "x" if j > 1 else "", title=("w₀", "w₁ x", "w₂ x²", "w₃ x³")[j])

    def update(reveal: bool, **coefficients: float) -> str:
        w = np.array([coefficients[key] for key in sliders])
        for j, term in enumerate(terms):
            term.set_data(near_one, w[j] * near_one**j)
        curve.set_data(grid, on_grid @ w)
        rss = in_full(np.sum((ys - design @ w) ** 2))
        title.set_text(tr("their sum:  RSS = {rss}", rss=rss))
        answer.set_visible(reveal)
        name.set_visible(reveal)
        chosen = ", ".join(s.texts[s.index_of(coefficients[key])] for key, s in sliders.items())
        yours = tr("The coefficients ({w}) give RSS = {rss}.", w=chosen, rss=rss)
        found = ", ".join(map(number, best.coef))
        theirs = tr("The best are ({w}), with RSS = {rss}.", w=found, rss=least)
        return sentences(yours, theirs if reveal else "", remark.strip())

    return LiveFigure(
        figure,
        update,
        moving=[answer, curve, title, name, *terms],
        drag=[Drag(ax, y=key) for ax, key in zip(panels, sliders, strict=True)],
        **sliders,
        reveal=Toggle(tr("show the best fit")),
    )


def hidden_wave(x: ArrayLike | None = None, y: ArrayLike | None = None) -> LiveFigure:
    """Enlarge a line's residuals, and fit sin 2x to them. The default data are the wavy line."""
    xs, ys = data_or(wavy_line, x, y)
    line, wave = fit_line(xs, ys), np.sin(2 * xs)
    reach = max(np.abs(line.residuals).max(), 0.01 * np.ptp(ys)) or 1
    control = Slider(tr("coefficient of sin 2x"), -1.1 * reach, 1.1 * reach, value=reach / 8)
    rows, remark = drawn_rows(len(xs), MOST_DOTS)
    # The strip holds about five waves, and lies around the point that is nearest to x = 0.
    middle = xs[rows][np.abs(xs[rows]).argmin()]
    near, grid = rows[np.abs(xs[rows] - middle) <= 8], middle + np.linspace(-8, 8, 161)
    crest = math.pi * (round(middle / math.pi) + 0.25)

    figure, (left, right) = canvas(2, width_ratios=[2, 3], wspace=0.3)
    label(left, "x", "y", tr("the line:  R² = {share}", share=fixed(line.r_squared, 3)))
    left.axvspan(grid[0], grid[-1], color="#E6E6E6", linewidth=0)
    left.plot(xs[rows], ys[rows], **style.DATA_DOTS | {"markersize": 2.5}, alpha=0.45)
    ends = np.array([xs.min(), xs.max()])
    left.plot(ends, line.predict(ends), **style.BEST_LINE)
    title = label(right, tr("x, in the grey strip"), tr("residual from the line"))
    right.set(xlim=padded(grid, 0.01), ylim=(-1.2 * reach, 1.2 * reach))
    right.plot(xs[near], line.residuals[near], **style.DATA_DOTS)
    (stems,) = right.plot([], [], color=style.MUTED, linewidth=0.7)
    (curve,) = right.plot([], [], **style.GUESS_LINE)
    (handle,) = right.plot([], [], **style.GUESS_DOT)

    def update(coefficient: float) -> str:
        curve.set_data(grid, coefficient * np.sin(2 * grid))
        handle.set_data([crest], [coefficient])
        heights = segments(coefficient * wave[near], line.residuals[near])
        stems.set_data(segments(xs[near], xs[near]), heights)
        shown = {
            "w": control.texts[control.index_of(coefficient)],
            "after": fixed(float(np.mean((line.residuals - coefficient * wave) ** 2))),
        }
        title.set_text(tr("with {w} sin 2x:  RSS/n = {after}", **shown))
        values = tr(
            "For all {n:,} points, the line alone has RSS/n = {before}. "
            "The same line plus {w} sin 2x has RSS/n = {after}.",
            n=len(xs),
            before=fixed(line.sigma2),
            **shown,
        )
        return sentences(values, remark.strip())

    moving = [stems, curve, handle, title]
    return LiveFigure(figure, update, moving, Drag(right, y="coefficient"), coefficient=control)


def _round_up(size: float) -> float:
    """Round up to one significant figure."""
    power = 10.0 ** math.floor(math.log10(size))
    return math.ceil(size / power) * power
