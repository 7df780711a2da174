"""The upper limit of a uniform distribution: its likelihood, and two estimates of it."""

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon, Rectangle
from numpy.typing import ArrayLike

from helpers.fitting.basics.inputs import as_vector
from helpers.language import ntr, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.shared.marks import histogram_outline
from helpers.refusal import Refusal


def uniform_limit(sample: ArrayLike = (1, 2, 3, 8)) -> LiveFigure:
    """Move the limit θ of a uniform density: L rises as θ falls, until a value is left outside.

    >>> uniform_limit([1, 2]).frame(limit=2).sentence
    'At θ = 2.00 every value has density 0.500, so L is 100% of its maximum.'
    """
    x = as_vector(sample, "sample")
    if x.min() < 0 or x.max() == 0:
        raise Refusal(tr("The values must be 0 or more, and not all 0."))
    n, largest = len(x), float(x.max())
    stops = largest * (np.arange(40, 161) / 80)  # the largest value itself is a stop
    control = Slider.over(tr("upper limit θ"), stops, 1.6 * largest, format="#.3g")

    figure, (left, right) = canvas(2)
    label(left, "x", tr("density"), tr("the uniform density from 0 to θ"))
    left.set(xlim=(0, 2.08 * largest), ylim=(0, 2.15 / largest))
    box = Rectangle((0, 0), 0, 0, facecolor=to_rgba(style.GUESS, 0.15), ec=style.GUESS, lw=2.2)
    left.add_artist(box)
    (inside,) = left.plot([], [], **style.DATA_DOTS | {"markersize": 8}, clip_on=False, zorder=4)
    (outside,) = left.plot([], [], "x", color=style.DATA, ms=9, mew=2, clip_on=False, zorder=4)
    title = label(right, tr("upper limit θ"), tr("L ÷ its maximum"))
    right.set(xlim=(0, 2.08 * largest), ylim=(-0.05, 1.08))
    (curve,), (zero,) = (right.plot([], [], **style.LIKELIHOOD_LINE) for _ in range(2))
    (jump,) = right.plot([largest, largest], [0, 1], **style.GUIDE_LINE)
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(limit: float) -> str:
        box.set(width=limit, height=1 / limit)
        inside.set_data(x[x <= limit], 0 * x[x <= limit])
        outside.set_data(x[x > limit], 0 * x[x > limit])
        beyond, shown = int(np.sum(x > limit)), number(limit)
        share = 0.0 if beyond else (largest / limit) ** n
        # Only as far to the left as the reader has gone, or it would show the answer.
        passed = stops[stops >= max(limit, largest)]
        curve.set_data(passed, (largest / passed) ** n)
        zero.set_data([limit, largest], [0, 0])
        for line in zero, jump:
            line.set_visible(beyond > 0)
        dot.set_data([limit], [share])
        title.set_text(tr("{share:.0%} of the maximum", share=share))
        if beyond:
            return ntr(
                "At θ = {limit}, {n} value is impossible. Its density is 0, so L = 0.",
                "At θ = {limit}, {n} values are impossible. Their density is 0, so L = 0.",
                beyond,
                limit=shown,
            )
        return tr(
            "At θ = {limit} every value has density {density}, so L is {share:.0%} of its maximum.",
            limit=shown,
            density=number(1 / limit),
            share=share,
        )

    drag = [Drag(ax, x="limit") for ax in (left, right)]
    moving = [box, inside, outside, curve, zero, jump, dot, title]
    return LiveFigure(figure, update, moving, drag, limit=control)


def maximum_against_moments() -> LiveFigure:
    """Estimate θ = 10 from each of 5,000 uniform samples, by the largest value and by 2x̄."""
    draws = np.random.default_rng(0).uniform(0, 10, (40, 5000))
    rules = np.maximum.accumulate(draws), 2 * draws.cumsum(axis=0) / np.arange(1, 41)[:, None]
    edges = np.linspace(0, 20, 41)

    figure, panels = canvas(2, height=3.2)
    histograms, titles = [], []
    for ax in panels:
        titles.append(label(ax, tr("estimate of θ"), tr("share of the samples")))
        ax.set(xlim=(0, 20), ylim=(0, 0.95))
        histograms.append(ax.add_artist(Polygon([(0, 0)], fc=style.FAINT, ec=style.MUTED)))
        ax.text(10.4, 0.86, tr("true θ"), color=style.TRUTH)
    truths = [ax.axvline(10, **style.TRUTH_LINE, zorder=3) for ax in panels]

    def update(n: int) -> str:
        for histogram, estimates in zip(histograms, rules, strict=True):
            shares = np.histogram(estimates[n - 1], edges)[0] / draws.shape[1]
            histogram.set_xy(histogram_outline(edges, shares))
        errors = [fixed(np.abs(estimates[n - 1] - 10).mean()) for estimates in rules]
        titles[0].set_text(tr("largest value:  average distance {error}", error=errors[0]))
        titles[1].set_text(tr("2 × mean:  average distance {error}", error=errors[1]))
        return tr(
            "With n = {n}, the largest value is {largest} on average, and twice the mean is "
            "{twice}. Their average distances from 10 are {first} and {second}.",
            n=n,
            largest=fixed(rules[0][n - 1].mean(), 1),
            twice=fixed(rules[1][n - 1].mean(), 1),
            first=errors[0],
            second=errors[1],
        )

    size = Slider(tr("sample size n"), 2, len(draws), 1, value=2)
    return LiveFigure(figure, update, [*histograms, *truths, *titles], n=size)
