"""Two normal densities over one histogram: moved by hand, by EM, and into a spike."""

import math

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import Floats, as_vector
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.shared.framing import padded
from helpers.refusal import Refusal

GROUP_LINE: style.Style = {"color": style.MUTED, "linewidth": 1.2}


def _sample(values: ArrayLike | None) -> Floats:
    y = as_vector(load_dataset("old_faithful").wait if values is None else values, "values")
    if len(np.unique(y)) < 5:
        raise Refusal(tr("A mixture of two groups needs at least 5 different values."))
    return y


def _weighted(y: Floats, share: float, means: ArrayLike, sigmas: ArrayLike) -> Floats:
    """Each group's share times its density, in a row for each group."""
    mu, sigma = np.reshape(means, (2, 1)), np.reshape(sigmas, (-1, 1))
    density = np.exp(-(((y - mu) / sigma) ** 2) / 2) / (math.sqrt(2 * math.pi) * sigma)
    return np.array([[share], [1 - share]]) * density


def _loglik(y: Floats, share: float, means: ArrayLike, sigmas: ArrayLike) -> float:
    with np.errstate(divide="ignore"):
        return float(np.log(_weighted(y, share, means, sigmas).sum(axis=0)).sum())


def _histogram(ax: Axes, y: Floats) -> Floats:
    """Draw the data, and return the places at which to draw a density over them."""
    # Bins of a round width hold equal numbers of the values that a rounded measurement can take.
    width = float(f"{np.ptp(y) / 18:.0e}")
    edges = y.min() + width * np.arange(-1 / 6, np.ptp(y) / width + 1)
    heights = np.histogram(y, edges, density=True)[0]
    ax.stairs(heights, edges, fill=True, color=style.FAINT)
    ax.set(xlim=padded(y, 0.15), ylim=(0, 1.45 * heights.max()))
    return np.linspace(*ax.get_xlim(), 141)


def mixture_by_hand(values: ArrayLike | None = None, sigma: float = 6) -> LiveFigure:
    """Move two means and a share, with both standard deviations held at `sigma`."""
    y = _sample(values)
    figure, ax = canvas()
    title = label(ax, tr("wait (minutes)"), tr("density"))
    grid = _histogram(ax, y)
    groups = [ax.plot([], [], **GROUP_LINE)[0] for _ in range(2)]
    (total,) = ax.plot([], [], **style.GUESS_LINE)

    def update(first: float, second: float, share: float) -> str:
        parts = _weighted(grid, share, [first, second], sigma)
        for line, part in zip(groups, parts, strict=True):
            line.set_data(grid, part)
        total.set_data(grid, parts.sum(axis=0))
        loglik = fixed(_loglik(y, share, [first, second], sigma), 1)
        title.set_text(f"ℓ = {loglik}")
        return tr(
            "With means {first:g} and {second:g}, and {share:.0%} of the waits in group 1, "
            "ℓ = {loglik}.",
            first=first,
            second=second,
            share=share,
            loglik=loglik,
        )

    low, high = float(y.min()), float(y.max())
    # Either group may be the short one, so each slider keeps both of its best values.
    share, (short, long), _ = _em_path(y, 100)[-1]
    return LiveFigure(
        figure,
        update,
        [*groups, total, title],
        first=Slider("μ₁", low, high, value=0.65 * low + 0.35 * high).around(short).keeping(long),
        second=Slider("μ₂", low, high, value=0.1 * low + 0.9 * high).around(long).keeping(short),
        share=Slider(tr("share p"), 0.04, 0.96, 0.02, value=0.5).around(share).keeping(1 - share),
    )


def _em_path(y: Floats, steps: int) -> list[tuple[float, Floats, Floats]]:
    """The parameters before each step, from a poor start: both means are among the large values."""
    path = [(0.5, np.quantile(y, [0.5, 0.9]), np.full(2, y.std()))]
    for _ in range(steps):
        parts = _weighted(y, *path[-1])
        weights = parts / parts.sum(axis=0)
        sizes = weights.sum(axis=1)
        means = weights @ y / sizes
        variances = (weights * (y - means[:, None]) ** 2).sum(axis=1) / sizes
        path.append((sizes[0] / len(y), means, np.sqrt(variances)))
    return path


def em_steps(values: ArrayLike | None = None) -> LiveFigure:
    """Take EM's steps one at a time, and watch ℓ, which never falls."""
    y = _sample(values)
    path = _em_path(y, 40)
    logliks = np.array([_loglik(y, *parameters) for parameters in path])

    figure, (left, right) = canvas(2, width_ratios=[3, 2])
    left_title = label(left, tr("wait (minutes)"), tr("density"))
    grid = _histogram(left, y)
    groups = [left.plot([], [], **GROUP_LINE)[0] for _ in range(2)]
    (total,) = left.plot([], [], **style.GUESS_LINE)
    right_title = label(right, tr("step"), tr("log-likelihood ℓ"))
    right.set(xlim=(-2, len(path) + 1), ylim=padded(logliks))
    (climb,) = right.plot([], [], **style.LIKELIHOOD_LINE)
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(step: int) -> str:
        parts = _weighted(grid, *path[step])
        for line, part in zip(groups, parts, strict=True):
            line.set_data(grid, part)
        total.set_data(grid, parts.sum(axis=0))
        climb.set_data(np.arange(step + 1), logliks[: step + 1])
        dot.set_data([step], [logliks[step]])
        share, (first, second), _ = path[step]
        shown = {"first": number(first), "second": number(second), "share": fixed(share)}
        left_title.set_text("μ₁ = {first},  μ₂ = {second},  p = {share}".format(**shown))
        right_title.set_text(f"ℓ = {fixed(logliks[step])}")
        return tr(
            "After step {step} the means are {first} and {second}, p = {share} and ℓ = {loglik}.",
            step=step,
            loglik=fixed(logliks[step]),
            **shown,
        )

    moving = [*groups, total, climb, dot, left_title, right_title]
    steps = Slider(tr("step"), 0, len(path) - 1, 1, value=0)
    return LiveFigure(figure, update, moving, Drag(right, x="step"), step=steps)


def narrow_spike(values: ArrayLike | None = None) -> LiveFigure:
    """Put group 1 on the smallest value alone, and make it narrower until ℓ beats a good fit."""
    y = _sample(values)
    good = _loglik(y, *_em_path(y, 100)[-1])
    powers, share = np.arange(41), 1 / len(y)
    means = [y.min(), y.mean()]
    rest = np.log(_weighted(y, share, means, y.std())[1])
    sigmas = 10.0 ** -powers[:, None]
    spike = np.log(share / (math.sqrt(2 * math.pi) * sigmas)) - ((y - y.min()) / sigmas) ** 2 / 2
    logliks = np.logaddexp(spike, rest).sum(axis=1)

    figure, (left, right) = canvas(2, width_ratios=[3, 2])
    left_title = label(left, tr("wait (minutes)"), tr("density"))
    grid, top = _histogram(left, y), left.get_ylim()[1]
    (total,) = left.plot([], [], **style.GUESS_LINE)
    right_title = label(right, "σ₁", tr("log-likelihood ℓ"))
    right.set(xlim=(-2, 42), ylim=padded([*logliks, good]))
    right.set_xticks([0, 20, 40], ["1", "10⁻²⁰", "10⁻⁴⁰"])
    right.axhline(good, **style.BEST_LINE)
    right.annotate(
        tr("the fit from EM"), (-1, good), (0, 4), textcoords="offset points", color=style.BEST
    )
    (climb,) = right.plot([], [], **style.LIKELIHOOD_LINE)
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(power: int) -> str:
        sigma = 10.0**-power
        near = y.min() + max(sigma, 1e-6) * np.linspace(-6, 6, 49)
        at = np.sort(np.concatenate([grid, near, [y.min()]]))
        density = _weighted(at, share, means, [sigma, y.std()]).sum(axis=0)
        total.set_data(at, np.minimum(density, 1.1 * top))
        climb.set_data(powers[: power + 1], logliks[: power + 1])
        dot.set_data([power], [logliks[power]])
        left_title.set_text(f"σ₁ = {number(sigma, 1)}")
        right_title.set_text(f"ℓ = {fixed(logliks[power], 1)}")
        state = tr(
            "With σ₁ = {sigma}, ℓ = {loglik}. The fit from EM has ℓ = {good}.",
            sigma=number(sigma, 1),
            loglik=fixed(logliks[power], 1),
            good=fixed(good, 1),
        )
        return sentences(state, tr("The spike is higher.") if logliks[power] > good else "")

    control = Slider(tr("times that σ₁ is divided by 10"), 0, 40, 1, value=0)
    moving = [total, climb, dot, left_title, right_title]
    return LiveFigure(figure, update, moving, Drag(right, x="power"), power=control)
