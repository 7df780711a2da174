"""The likelihood-ratio test of cold flights against warm ones."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import Floats
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.quality.counts import DROP, drop
from helpers.plotting.shared.given import data_or
from helpers.plotting.shared.marks import segments
from helpers.refusal import Refusal


def _flights() -> tuple[ArrayLike, ArrayLike]:
    shuttle = load_dataset("shuttle")
    return shuttle.temperature, shuttle.damage


def cold_and_warm(x: ArrayLike | None = None, y: ArrayLike | None = None) -> LiveFigure:
    """Divide flights at a temperature x, and test one probability of damage y against two.

    >>> cold_and_warm().frame(limit=65).sentence[:57]
    'In the real data, 4 of 4 flights below 65 °F had damage, '
    """
    temperature, outcomes = data_or(_flights, x, y)
    if not np.isin(outcomes, [0, 1]).all():
        raise Refusal(tr("y must be 1 for a flight with damage, and 0 for the others."))
    if not 3 <= np.ptp(temperature) <= 200:
        raise Refusal(tr("The highest temperature must be from 3 to 200 °F above the lowest."))
    rng = np.random.default_rng(1)
    records = [outcomes.astype(int)]
    records += [rng.permutation(records[0]) for _ in range(40)]
    shared = records[0].mean()
    limits = np.arange(np.floor(temperature.min()), np.floor(temperature.max())).astype(int) + 1
    colder = temperature < limits[:, None]
    edges = limits[0] - 3, limits[-1] + 2
    width = edges[1] - edges[0]

    def tests(damage: Floats) -> tuple[Floats, Floats, Floats]:
        """At every dividing line: the counts and sizes of the two groups, and W."""
        k = np.array([colder @ damage, ~colder @ damage])
        n = np.array([colder.sum(axis=1), (~colder).sum(axis=1)])
        return k, n, 2 * drop(k, n, shared).sum(axis=0)

    figure, (left, right) = canvas(2, height=3.5, width_ratios=[5, 4])
    left_title = label(left, tr("launch temperature (°F)"), tr("probability of damage"))
    left.set(xlim=(edges[0], edges[1] + 0.28 * width), ylim=(-0.34, 1.34), yticks=[0, 0.5, 1])
    left.plot(edges, [shared, shared], **style.GUIDE_LINE)
    for y, name in (1.12, tr("damage")), (shared, tr("one p")), (-0.12, tr("no damage")):
        left.text(edges[1] + 0.02 * width, y, name, color=style.MUTED, fontsize=9, va="center")
    right_title = label(right, tr("cold means below (°F)"), tr("W, twice the gain in ℓ"))
    top = max(13, 1.1 * max(tests(record)[2].max() for record in records))
    right.set(xlim=edges, ylim=(0, top))
    right.axhline(2 * DROP, **style.GUIDE_LINE)
    right.set_yticks([0, 2 * DROP, int(top)], ["0", fixed(2 * DROP), str(int(top))])
    right.axhspan(2 * DROP, top, color=style.LIKELIHOOD, alpha=0.07, linewidth=0)
    right.text(
        edges[1], 0.97 * top, tr("reject\none p"), color=style.LIKELIHOOD, ha="right", va="top"
    )
    right.plot(limits, tests(records[0])[2], color=style.FAINT, drawstyle="steps-mid")
    cold = left.axvspan(*edges, color=style.BEST, alpha=0.09, linewidth=0)
    cold_name = left.text(edges[0] + 0.7, 1.21, tr("cold"), color=style.BEST)
    divider = left.axvline(edges[0], **style.GUESS_LINE)
    (levels,) = left.plot([], [], **style.BEST_LINE)
    (dots,) = left.plot([], [], **style.DATA_DOTS | {"markersize": 5})
    (curve,) = right.plot([], [], **style.LIKELIHOOD_LINE, drawstyle="steps-mid")
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    def update(limit: int, shuffle: int) -> str:
        damage, at = records[shuffle], int(limit - limits[0])
        k, n, statistics = tests(damage)
        k, n, w = k[:, at], n[:, at], max(statistics[at], 0)
        # Flights with the same temperature and outcome are stacked away from the middle.
        alike = (temperature == temperature[:, None]) & (damage == damage[:, None])
        dots.set_data(temperature, damage + (2 * damage - 1) * 0.07 * np.tril(alike).sum(axis=1))
        between = limit - 0.5
        cold.set_width(between - edges[0])
        cold_name.set_visible(between > edges[0] + 0.2 * width)
        divider.set_xdata([between, between])
        levels.set_data(segments([edges[0], between], [between, edges[1]]), segments(k / n, k / n))
        curve.set_data(limits, statistics)
        dot.set_data([limit], [w])
        values = {"k": k[0], "n": n[0], "warm_k": k[1], "warm_n": n[1], "w": fixed(w)}
        values |= {"limit": int(limit), "shuffle": shuffle, "largest": fixed(statistics.max())}
        left_title.set_text(tr("cold: {k} of {n},  warm: {warm_k} of {warm_n}", **values))
        if shuffle:
            right_title.set_text(tr("shuffled:  W = {w}", **values))
            counts = tr(
                "In shuffle {shuffle}, {k} of {n} flights below {limit} °F had damage, "
                "and {warm_k} of the other {warm_n}.",
                **values,
            )
        else:
            right_title.set_text(tr("real data:  W = {w}", **values))
            counts = tr(
                "In the real data, {k} of {n} flights below {limit} °F had damage, "
                "and {warm_k} of the other {warm_n}.",
                **values,
            )
        result = tr("W = {w}; the largest W at any dividing line is {largest}.", **values)
        return sentences(counts, result)

    start = int(np.clip(np.median(temperature), limits[0], limits[-1]))
    return LiveFigure(
        figure,
        update,
        moving=[cold, cold_name, divider, levels, dots, curve, dot, left_title, right_title],
        drag=[Drag(left, x="limit"), Drag(right, x="limit")],
        limit=Slider(tr("cold below °F"), int(limits[0]), int(limits[-1]), 1, value=start).keeping(
            *limits[limits % 5 == 0]
        ),
        shuffle=Slider(tr("shuffle"), 0, len(records) - 1, 1, value=0),
    )
