"""Observations in groups: the slope within the groups, and the F test of their means."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import Floats, as_vector, as_xy, check_paired
from helpers.language import tr
from helpers.live import LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.shared.framing import drawn_rows, padded, wrapped
from helpers.plotting.shared.marks import segments
from helpers.refusal import Refusal

MARKERS = "o^sxv+"  # one for each group
Index = NDArray[np.intp]


def _grouped(groups: ArrayLike, y: Floats) -> tuple[list[str], Index]:
    """Return the groups' names in alphabetical order, and each row's place among them."""
    cells = np.asarray(groups, dtype=object).ravel()
    if pd.isna(cells).any():
        raise Refusal(tr("Every row needs a group, but some groups are missing."))
    names, index = np.unique(cells.astype(str), return_inverse=True)
    check_paired(y=(y, y), groups=(groups, index.astype(float)))
    if not 2 <= len(names) <= len(MARKERS):
        raise Refusal(tr("This figure needs from 2 to {most} groups.", most=len(MARKERS)))
    # The chapter passes in its own data, whose labels a reader should see in their language.
    known = {"Adelie": tr("Adelie"), "Chinstrap": tr("Chinstrap"), "Gentoo": tr("Gentoo")}
    known |= {f"treatment {i}": tr("treatment {i}", i=i) for i in (1, 2)}
    known["control"] = tr("control")
    return [known.get(name, name) for name in names.tolist()], index


def _means(values: Floats, index: Index, name: str) -> Floats:
    """Return the mean of each group, of values that must vary within a group."""
    if not any(np.ptp(values[index == group]) for group in np.unique(index)):
        raise Refusal(tr("{name} must vary within at least one group.", name=name))
    return np.bincount(index, values) / np.bincount(index)


def within_groups(
    x: ArrayLike | None = None, y: ArrayLike | None = None, groups: ArrayLike | None = None
) -> LiveFigure:
    """Slide the penguins' species onto one centre, and see one line take the slope within them.

    >>> within_groups().frame(removed=100).sentence
    "With 100% of the differences between the groups' means removed, the slope is 0.200."
    """
    if x is None and y is None and groups is None:
        birds = load_dataset("penguins").dropna()
        x, y, groups = birds.bill_length, birds.bill_depth, birds.species
    if x is None or y is None or groups is None:
        raise Refusal(tr("Give x, y and groups, or none of them to see the chapter's example."))
    points = np.array(as_xy(x, y))
    names, index = _grouped(groups, points[1])
    centres = np.array([_means(points[0], index, "x"), _means(points[1], index, "y")])
    middle = points.mean(axis=1, keepdims=True)
    offsets = centres - middle
    rows, remark = drawn_rows(len(index), 600)

    figure, ax = canvas(height=3.7, right=0.8)
    title = label(ax, tr("bill length (mm)"), tr("bill depth (mm)"))
    reached = np.hstack([points, points - offsets[:, index]])
    span = np.array(padded(reached[0], 0.04))
    ax.set(xlim=span, ylim=padded(reached[1]))
    clouds = [
        ax.plot([], [], marker, color=style.DATA, ms=4, mew=0.8, alpha=0.7, mfc=face)[0]
        for marker, face in zip(MARKERS[: len(names)], [style.DATA, "white"] * 3, strict=False)
    ]
    key = ax.legend(clouds, [""] * len(names), loc=(1.01, 0.3), frameon=False, markerscale=1.7)
    for text, name in zip(key.get_texts(), names, strict=True):
        text.set(text=wrapped(name, 12), parse_math=False)
    (means,) = ax.plot([], [], **style.GUESS_DOT | {"markersize": 12})
    (line,) = ax.plot([], [], **style.BEST_LINE)

    def update(removed: int) -> str:
        moved = points - removed / 100 * offsets[:, index]
        u, v = moved - middle
        slope = u @ v / (u @ u)
        for group, cloud in enumerate(clouds):
            cloud.set_data(moved[:, rows[index[rows] == group]])
        means.set_data(centres - removed / 100 * offsets)
        line.set_data(span, middle[1] + slope * (span - middle[0]))
        shown = fixed(slope, 3) if 0.01 < abs(slope) < 100 else number(slope)
        title.set_text(tr("one line through all the points:  slope = {slope}", slope=shown))
        said = tr(
            "With {removed:.0f}% of the differences between the groups' means removed, "
            "the slope is {slope}.",
            removed=removed,
            slope=shown,
        )
        return said + remark

    control = Slider(tr("differences removed (%)"), 0, 100, 2, value=0)
    return LiveFigure(figure, update, [*clouds, means, line, title], removed=control)


def group_means(y: ArrayLike | None = None, groups: ArrayLike | None = None) -> LiveFigure:
    """Stretch the gaps between the plants' group means, or their noise, and follow the F test.

    >>> group_means().sentence
    'F = 4.85, with 2 and 27 degrees of freedom. The p-value is 0.016.'
    """
    if y is None and groups is None:
        plants = load_dataset("plant_growth")
        y, groups = plants.weight, plants.group
    if y is None or groups is None:
        raise Refusal(tr("Give both y and groups, or neither to see the chapter's example."))
    values = as_vector(y, "y")
    names, index = _grouped(groups, values)
    centre, means = values.mean(), _means(values, index, "y")
    effects, residuals = means - centre, values - means[index]
    degrees = len(names) - 1, len(values) - len(names)
    explained, rss = np.sum(effects[index] ** 2), float(residuals @ residuals)
    rows, remark = drawn_rows(len(index), 600)
    across = index + np.random.default_rng(0).uniform(-0.2, 0.2, len(index))
    places, widest = np.arange(len(names)), 12

    figure, (left, right) = canvas(2, height=3.5, bottom=0.17)
    left_title = label(left, "", tr("weight"))
    furthest = centre + 2 * np.r_[effects[index] + residuals, residuals, effects]
    left.set(xlim=(-0.5, len(names) - 0.5), ylim=padded(furthest))
    left.set_xticks(places, [wrapped(name, 36 // len(names)) for name in names], parse_math=False)
    left.axhline(centre, **style.GUIDE_LINE)
    (dots,) = left.plot([], [], **style.DATA_DOTS)
    (levels,) = left.plot([], [], **style.BEST_LINE)
    right_title = label(right, "F", tr("p-value"))
    grid = widest * np.linspace(0, 1, 101) ** 2
    right.plot(grid, special.fdtrc(*degrees, grid), **style.LIKELIHOOD_LINE)
    right.set(xlim=(0, widest), ylim=(0, 1.03))
    limit = special.fdtri(*degrees, 0.95)
    right.axvspan(min(limit, widest), widest, color=style.LIKELIHOOD, alpha=0.07, linewidth=0)
    right.text(0.98 * widest, 0.9, tr("shaded: p-value < 0.05"), color=style.MUTED, ha="right")
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    def update(gaps: float, noise: float) -> str:
        heights = centre + gaps * effects
        dots.set_data(across[rows], (heights[index] + noise * residuals)[rows])
        levels.set_data(segments(places - 0.35, places + 0.35), segments(heights, heights))
        between, within = gaps**2 * explained, noise**2 * rss
        f = (between / degrees[0]) / (within / degrees[1])
        p_value = special.fdtrc(*degrees, f)
        dot.set(data=([min(f, widest)], [p_value]), marker="o" if f <= widest else ">")
        sums = {"ess": number(between, 4), "rss": number(within, 4)}
        left_title.set_text(tr("ESS = {ess},  RSS = {rss}", **sums))
        shown = {"f": fixed(f), "p": number(p_value, 2)}
        right_title.set_text(tr("F = {f},  p-value = {p}", **shown))
        said = tr(
            "F = {f}, with {first} and {second} degrees of freedom. The p-value is {p}.",
            first=degrees[0],
            second=degrees[1],
            **shown,
        )
        return said + remark

    return LiveFigure(
        figure,
        update,
        [dots, levels, dot, left_title, right_title],
        gaps=Slider(tr("gaps between means ×"), 0, 2, 0.05, value=1),
        noise=Slider(tr("residuals ×"), 0.5, 2, 0.05, value=1),
    )
