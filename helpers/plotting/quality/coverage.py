"""How often an interval holds the truth."""

from functools import cache

import numpy as np
from scipy import special

from helpers.fitting.basics.inputs import Floats
from helpers.language import tr
from helpers.live import Choice, Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.quality.counts import DROP, count_chances, drop, intervals
from helpers.plotting.shared.marks import segments
from helpers.plotting.shared.placing import place_dot


def choose_the_cut() -> LiveFigure:
    """Allow a larger drop in ℓ, until the interval holds the true p in 95% of experiments."""
    truth, deepest = 0.3, 4
    # Evenly spaced luck makes so few experiments typical; off centre, no two are mirror images.
    luck = (np.arange(10) + 0.25) / 10
    places = np.arange(1, len(luck) + 1)

    figure, (left, right) = canvas(2, height=3.2, width_ratios=[2, 1], left=0.075, wspace=0.28)
    left_title = label(
        left, tr("ten experiments, each with its own curve ℓ(p)"), tr("drop from the maximum")
    )
    left.set(xlim=(0.4, len(luck) + 0.6), ylim=(deepest, -0.55), xticks=places)
    left.text(0.6, -0.3, tr("each mark is at the true p"), color=style.MUTED)
    right_title = label(right, tr("cut-off"), tr("coverage"))
    right.set(xlim=(0, deepest), ylim=(0, 1.04))
    right.set_yticks([0, 0.25, 0.5, 0.75, 0.95], ["0%", "25%", "50%", "75%", "95%"])
    right.axhline(0.95, **style.GUIDE_LINE)
    cuts = np.linspace(0, 2, 101) ** 2
    right.plot(cuts, special.chdtr(1, 2 * cuts), color=style.FAINT, linewidth=5)
    right.text(3.95, 0.17, tr("steps: exact"), color=style.BEST, ha="right")
    right.text(3.95, 0.08, tr("grey: large n"), color=style.MUTED, ha="right")
    (keepers,) = left.plot([], [], color=style.BEST, linewidth=1.2, alpha=0.5)
    (losers,) = left.plot([], [], color=style.DATA, linewidth=1.5)
    level = left.axhline(1, **style.GUESS_LINE)
    (above,) = left.plot([], [], "o", color=style.BEST, mec="white", markersize=9)
    (below,) = left.plot([], [], "X", color=style.DATA, mec="white", markersize=11)
    (stairs,) = right.plot([], [], color=style.BEST, linewidth=1.4, drawstyle="steps-post")
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    @cache
    def experiments(n: int) -> tuple[Floats, Floats, Floats, Floats]:
        """The ten curves and their marks; then all possible drops in order, and their shares."""
        chances, drops = count_chances(n, truth), drop(np.arange(n + 1), n, truth)
        k = np.searchsorted(chances.cumsum(), luck)[:, None]
        estimate = k / n
        stderr = np.sqrt(estimate * (1 - estimate) / n)
        p = (estimate + stderr * np.append(np.linspace(-4, 4, 33), np.nan)).clip(1e-9, 1 - 1e-9)
        # Each curve has its own place, and neighbours are 6.5 standard errors apart.
        across = places[:, None] + (np.c_[p, np.full(len(luck), truth)] - estimate) / stderr / 6.5
        curves = np.array([across[:, :-1], np.minimum(drop(k, n, p), 9)])
        marks = np.array([across[:, -1], drops[k[:, 0]]])
        order = np.argsort(drops)[: np.sum(drops <= deepest) + 1]
        shares = np.append(0, chances[order].cumsum())
        return curves, marks, np.append(0, drops[order]), shares

    def update(cut: float, n: int) -> str:
        curves, marks, drops, shares = experiments(n)
        kept = marks[1] <= cut
        share = shares[np.searchsorted(drops, cut, side="right") - 1]
        level.set_ydata([cut, cut])
        for lines, dots, which in (keepers, above, kept), (losers, below, ~kept):
            lines.set_data(curves[:, which].reshape(2, -1))
            dots.set_data(marks[:, which])
        stairs.set_data(drops, shares)
        dot.set_data([cut], [share])
        left_title.set_text(tr("{kept} of these 10 intervals contain the true p", kept=kept.sum()))
        right_title.set_text(tr("all experiments: {share:.1%}", share=share))
        return tr(
            "With n = {n:,} and the cut-off {cut}, the interval contains the true p = {p} in "
            "{share:.1%} of experiments. For very large n, this becomes {limit:.1%}.",
            n=n,
            cut=fixed(cut),
            p=truth,
            share=share,
            limit=special.chdtr(1, 2 * cut),
        )

    titles = left_title, right_title
    sizes = [23, 35, 50, 100, 230, 500, 1000, 2300, 5000, 10000]
    return LiveFigure(
        figure,
        update,
        moving=[keepers, losers, level, above, below, stairs, dot, *titles],
        drag=[Drag(left, y="cut"), Drag(right, x="cut")],
        cut=Slider(tr("cut-off"), 0.04, deepest, 0.04, value=0.8).around(DROP),
        n=Slider.over(tr("flights n"), sizes, value=100, format=","),
    )


def ladder() -> LiveFigure:
    """Draw the 95% intervals of 50 experiments, beside their exact coverage at every p."""
    # The same luck serves every method, n and p, so that only the control changes the picture.
    luck = np.random.default_rng(8).random(50)
    names = {"Wald": tr("Wald"), "likelihood": tr("likelihood"), "bootstrap": tr("bootstrap")}
    rungs = np.arange(1, len(luck) + 1)
    grid = np.arange(1, 400) / 400

    figure, (left, right) = canvas(2, height=3.5)
    left_title = label(left, "p", tr("experiment"))
    left.set(xlim=(-0.1, 1.1), ylim=(-1, 56), xticks=np.linspace(0, 1, 6), yticks=[1, 25, 50])
    right_title = label(right, tr("true p"), tr("coverage"))
    right.set(xlim=(0, 1), ylim=(0.6, 1.01))
    right.set_yticks([0.6, 0.7, 0.8, 0.9, 0.95, 1], ["60%", "70%", "80%", "90%", "95%", "100%"])
    right.axhline(0.95, **style.GUIDE_LINE)
    (hits,) = left.plot([], [], color=style.BEST, linewidth=1.4, alpha=0.6)
    (misses,) = left.plot([], [], color=style.DATA, linewidth=2, marker="|", markersize=4)
    (crosses,) = left.plot([], [], "x", color=style.DATA, markersize=4)
    true_line = left.axvline(0.5, ymax=0.92, **style.TRUTH_LINE)
    name = left.text(0.5, 52.5, tr("true p"), color=style.TRUTH, ha="center")
    (shortfall,) = right.fill([0], [0], color=style.DATA, alpha=0.18, linewidth=0)
    right.text(0.5, 0.62, tr("grey: below 95%"), color=style.MUTED, ha="center")
    (curve,) = right.plot([], [], color=style.BEST, linewidth=1.2)
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    @cache
    def table(n: int) -> Floats:
        return count_chances(n, grid[:, None])

    @cache
    def rule(method: str, n: int) -> tuple[Floats, Floats, Floats]:
        low, high = intervals(method, n)
        covers = (low <= grid[:, None]) & (grid[:, None] <= high)
        return low, high, (table(n) * covers).sum(axis=1)

    def update(p: float, n: int, method: str) -> str:
        low, high, coverages = rule(method, n)
        at = round(p * 400) - 1
        p, coverage = grid[at], coverages[at]
        k = np.searchsorted(table(n)[at].cumsum(), luck)
        missed = (p < low[k]) | (high[k] < p)
        for lines, which in (hits, ~missed), (misses, missed):
            counts, rows = k[which], rungs[which]
            lines.set_data(segments(low[counts], high[counts]), segments(rows, rows))
        crosses.set_data(np.full(missed.sum(), 1.07 if p <= 0.5 else -0.07), rungs[missed])
        true_line.set_xdata([p, p])
        name.set_x(p)
        curve.set_data(grid, coverages)
        shortfall.set_xy(np.c_[np.r_[0, grid, 1], np.r_[1, coverages, 1].clip(0, 0.95)])
        place_dot(dot, p, coverage, floor=0.6)
        left_title.set_text(tr("{missed} of 50 intervals miss (×)", missed=missed.sum()))
        right_title.set_text(tr("exact coverage = {coverage:.1%}", coverage=coverage))
        return tr(
            "Interval: {method}. With n = {n} and p = {p}, it misses the true p in {missed} of "
            "these 50 experiments. Its exact coverage is {coverage:.1%}.",
            method=names[method],
            n=n,
            p=fixed(p),
            missed=missed.sum(),
            coverage=coverage,
        )

    return LiveFigure(
        figure,
        update,
        moving=[
            hits,
            misses,
            crosses,
            true_line,
            name,
            shortfall,
            curve,
            dot,
            left_title,
            right_title,
        ],
        drag=[Drag(left, x="p"), Drag(right, x="p")],
        p=Slider(tr("true p"), 0.01, 0.99, 0.01, value=0.3),
        n=Slider.over(tr("flights n"), [15, 23, 35, 50, 75, 100, 150, 230], value=23),
        method=Choice(tr("interval"), names),
    )
