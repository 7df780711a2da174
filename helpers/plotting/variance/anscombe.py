"""Four data sets with one line and one variance, which only their residuals tell apart."""

import numpy as np

from helpers.datasets.bundled import load_dataset
from helpers.fitting.least_squares.linear import fit_line
from helpers.language import sentences, tr
from helpers.live import LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.marks import segments


def four_residual_plots() -> LiveFigure:
    """Set Anscombe's four data sets over their residuals, and leave out each point in turn."""
    table, names = load_dataset("anscombe"), ["I", "II", "III", "IV"]
    sets = [np.array([table[f"x{k}"], table[f"y{k}"]], float) for k in "1234"]
    xs, ys = np.stack([points[:, np.lexsort(points[::-1])] for points in sets], axis=1)
    # The four sets stand side by side in each of two axes, which build much faster than eight.
    ends, ticks, shifts = np.array([2, 21]), [5, 10, 15, 20], 21 * np.arange(4)[:, None]
    places = xs + shifts

    figure, (top, bottom) = canvas(rows=2, height=3.9, hspace=0.08, left=0.085, top=0.88)
    label(top, y="y")
    label(bottom, "x", tr("residual"))
    top.set(ylim=(2, 14), xticks=[], yticks=[4, 8, 12])
    bottom.set(ylim=(-3, 4), yticks=[-2, 0, 2])
    bottom.set_xticks((ticks + shifts).ravel(), ticks * 4)
    for ax in top, bottom:
        ax.set_xlim(ends[0], ends[1] + shifts.max())
        ax.spines[:].set_visible(False)
        for left, right in ends + shifts:
            ax.axvspan(left, right, color="#F2F2F2", linewidth=0)
    dotted = style.DATA_DOTS | {"markersize": 5.5}
    top.plot(places.ravel(), ys.ravel(), **dotted)
    across = segments(*(ends + shifts).T)
    bottom.plot(across, 0 * across, **style.BEST_LINE | {"linewidth": 1})
    (lines,) = top.plot([], [], **style.BEST_LINE | {"linewidth": 1.5})
    (crosses,) = top.plot([], [], "x", color=style.GUESS, markersize=12, mew=2.5)
    (dots,) = bottom.plot([], [], **dotted)
    titles = [
        top.text(middle, 14.6, "", ha="center", fontsize=9)
        for middle in (ends + shifts).mean(axis=1)
    ]

    def update(left_out: int) -> str:
        kept, results = np.arange(1, 12) != left_out, []
        heights, residuals = np.full((4, 2), np.nan), np.full(xs.shape, np.nan)
        for k, (name, x, y) in enumerate(zip(names, xs[:, kept], ys[:, kept], strict=True)):
            if np.ptp(x) == 0:
                titles[k].set_text(tr("{name}:  no line", name=name))
                results.append(tr("Set {name} has only one x left, so it has no slope.", name=name))
                continue
            fit = fit_line(x, y)
            heights[k], residuals[k, kept] = fit.a * ends + fit.b, fit.residuals
            titles[k].set_text(f"{name}:\nRSS/n = {fixed(fit.sigma2)}")
            shown = {"name": name, "a": fixed(fit.a), "variance": fixed(fit.sigma2)}
            results.append(tr("Set {name} has slope {a} and RSS/n {variance}.", **shown))
        lines.set_data(across, segments(*heights.T))
        crosses.set_data(places[:, ~kept].ravel(), ys[:, ~kept].ravel())
        dots.set_data(places.ravel(), residuals.ravel())
        if left_out:
            return sentences(tr("Point {point} is removed.", point=left_out), *results)
        return sentences(tr("All 11 points are used."), *results)

    return LiveFigure(
        figure,
        update,
        [lines, crosses, dots, *titles],
        left_out=Slider(tr("remove point"), 0, 11, 1, value=0),
    )
