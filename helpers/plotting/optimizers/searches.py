"""The paths that optimisers take across the enzyme's map."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from helpers.fitting import optimizers
from helpers.fitting.basics.inputs import Floats
from helpers.language import sentences, tr, translatable
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.optimizers.enzyme import Enzyme, draw_map, enzymes, shade_valley
from helpers.plotting.shared.placing import stack

_ARRIVED, _LOST = 1e-8, 100  # the distances from the minimum between which a search is reported


class _Method(NamedTuple):
    name: str
    look: style.Style
    search: Callable[[Enzyme, tuple[float, float], int], Floats]


_METHODS = [
    _Method(
        translatable("gradient descent"),
        {"color": "#222222", "marker": "o"},
        lambda runs, start, steps: optimizers.gradient_descent(runs.gradient, start, 0.05, steps),
    ),
    _Method(
        translatable("Newton"),
        {"color": "#B0306E", "marker": "s"},
        lambda runs, start, steps: optimizers.newton(runs.gradient, runs.hessian, start, steps),
    ),
    _Method(
        translatable("Gauss–Newton"),
        {"color": "#00798C", "marker": "D"},
        lambda runs, start, steps: optimizers.gauss_newton(
            runs.residuals, runs.jacobian, start, steps
        ),
    ),
    _Method(
        "BFGS",
        {"color": "#9A6700", "marker": "^"},
        lambda runs, start, steps: optimizers.bfgs(runs.rss, runs.gradient, start, steps),
    ),
]


def learning_rate() -> LiveFigure:
    """Run gradient descent for 40 steps, at rates from too small to too large.

    >>> learning_rate().frame(rate=0.05).sentence
    'After 40 steps at η = 0.050, RSS is 0.00035 above its minimum. Every step lowered it.'
    """
    enzyme, steps = enzymes()[0], 40
    best, start = enzyme.best(), (1.5, 1.5)
    least, sharpest = enzyme.rss(best), np.linalg.eigvalsh(enzyme.hessian(best))[-1]
    figure, (left, right) = canvas(2, height=3, width_ratios=[5, 7])
    draw_map(left)
    left.text(start[0] - 0.03, start[1] + 0.08, tr("start"), color=style.GUESS, ha="center")
    right_title = label(right, tr("step"), tr("RSS minus its minimum"))
    _powers_of_ten(right, every=2)
    right.set_xlim(0, steps)
    look: style.Style = {"color": style.GUESS, "linewidth": 1.3}
    (trail,) = left.plot([], [], **look, marker="o", markersize=3.5, mew=0)
    (star,) = left.plot(*best, **style.BEST_DOT)
    (chart,) = right.plot([], [], **style.GUESS_LINE)

    def update(rate: float) -> str:
        path = optimizers.gradient_descent(enzyme.gradient, start, rate, steps)
        excess = enzyme.rss_at(*path.T) - least
        trail.set(data=path.T, markevery=_clear_of_the_last(path))
        chart.set_data(np.arange(len(path)), np.log10(excess.clip(1e-12)))
        right_title.set_text(
            tr("η × largest curvature = {product}", product=fixed(rate * sharpest))
        )
        rises = np.flatnonzero(np.diff(excess) > 0) + 1
        return sentences(
            tr(
                "After {steps} steps at η = {rate}, RSS is {excess} above its minimum.",
                steps=steps,
                rate=fixed(rate, 3),
                excess=number(excess[-1], 2),
            ),
            tr("It first rose at step {step}.", step=rises[0])
            if rises.size
            else tr("Every step lowered it."),
        )

    return LiveFigure(
        figure,
        update,
        moving=[trail, star, chart, right_title],
        rate=Slider(tr("learning rate η"), 0.005, 0.25, 0.005, value=0.05),
    )


def three_paths() -> LiveFigure:
    """Compare gradient descent, Newton and Gauss–Newton, from a start that the reader drags."""
    return _race(_METHODS[:3])


def four_paths() -> LiveFigure:
    """Compare BFGS with the other three optimisers, from a start that the reader drags."""
    return _race(_METHODS)


def _race(methods: list[_Method]) -> LiveFigure:
    enzyme, most = enzymes()[0], 12
    best = enzyme.best()
    figure, maps = canvas(len(methods), height=4.1, bottom=0.585, wspace=0.07)
    chart = figure.add_axes((maps[0].get_position().x0, 0.115, 0.72, 0.335))
    label(chart, tr("step"), tr("distance left"))
    chart.spines[["top", "right"]].set_visible(False)
    chart.tick_params(labelsize=9, length=3)
    chart.set(xlim=(0, most), xticks=range(0, most + 1, 2))
    _powers_of_ten(chart, every=4)
    chart.axhline(math.log10(_ARRIVED), **style.GUIDE_LINE)
    chart.text(0.15, -7.6, tr("finish"), color=style.MUTED, fontsize=9)
    trails, starts, curves, names = [], [], [], []
    for ax, (name, look, _) in zip(maps, methods, strict=True):
        shade_valley(ax)
        first = ax is maps[0]
        label(ax, "V", "K" if first else "", tr(name)).set(color=look["color"], weight="bold")
        if not first:
            ax.sharey(maps[0])
        ax.set(xticks=[1, 2, 3], yticks=[0, 1, 2])
        ax.tick_params(left=first, labelleft=first)
        ax.xaxis.labelpad = 0
        ax.plot(*best, **style.BEST_DOT)
        trails += ax.plot([], [], **look, linewidth=1.7, markersize=5, mew=0)
        starts += ax.plot([], [], **style.GUESS_DOT, clip_on=False)
        curves += chart.plot([], [], **look, linewidth=2, markevery=[-1], mew=0, clip_on=False)
        names.append(chart.text(0, 0, tr(name), color=look["color"], va="center", fontsize=9))

    def update(step: int, V: float, K: float) -> str:
        searches = [method.search(enzyme, (V, K), step) for method in methods]
        # A search that has ended stays where it is.
        paths = np.array([path.take(range(step + 1), axis=0, mode="clip") for path in searches])
        distances = np.linalg.norm(paths - best, axis=2)
        heights = np.log10(distances.clip(_ARRIVED, 3 * _LOST))
        for i, path in enumerate(paths):
            # Marks would pile up on the star. The chart tells the end of the story.
            trails[i].set_markevery(
                [at for at in _clear_of_the_last(path) if distances[i, at] > 0.1]
            )
            trails[i].set_data(path.T)
            starts[i].set_data([V], [K])
            # A curve ends where it arrives, which shows the order of finishing.
            shown = heights[i, : 1 + np.sum(distances[i] > _ARRIVED)]
            curves[i].set_data(np.arange(len(shown)), shown)
            names[i].set_x(step + 0.25)
        stack(chart, names, heights[:, -1].clip(min=-5.6))  # clear of the finishing line
        return sentences(
            tr(
                "From ({V}, {K}), these distances are left at step {step}.",
                V=fixed(V),
                K=fixed(K),
                step=step,
            ),
            *map(_standing, methods, distances[:, -1]),
        )

    return LiveFigure(
        figure,
        update,
        moving=[*trails, *starts, *curves, *names],
        drag=[*(Drag(ax, x="V", y="K") for ax in maps), Drag(chart, x="step")],
        step=Slider(tr("step"), 1, most, 1, value=4),
        V=Slider(tr("starting V"), 1, 3.2, 0.05, value=2.8).keeping(1.5),
        K=Slider(tr("starting K"), 0.1, 2, 0.05, value=0.4).keeping(1.5),
    )


def _powers_of_ten(ax: Axes, every: int) -> None:
    """Label an axis that holds base-10 logarithms."""
    names = ["10⁻⁸", "10⁻⁶", "10⁻⁴", "0.01", "1", "100"]
    ax.set_ylim(-9, 2.6)
    ax.set_yticks(range(-8, 3, every), names[:: every // 2])


def _clear_of_the_last(path: Floats) -> list[int]:
    """Return the steps to mark on the map, so that no mark touches the one before."""
    places, marks = path.tolist(), [0]
    for at, place in enumerate(places):
        if math.dist(place, places[marks[-1]]) > 0.05:
            marks.append(at)
    return marks


def _standing(method: _Method, distance: float) -> str:
    name = tr(method.name)
    if distance < _ARRIVED:
        return tr("For {method}: under 10⁻⁸.", method=name)
    if distance < _LOST:
        return tr("For {method}: {distance}.", method=name, distance=number(distance, 2))
    return tr("For {method}: over {distance}.", method=name, distance=_LOST)
