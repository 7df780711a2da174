"""The sampling distribution of a coin's MLE."""

import math

import numpy as np

from helpers.language import tr
from helpers.live import Choice, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.quality.counts import count_chances
from helpers.plotting.shared.marks import segments


def sampling_distribution(target: str = "p") -> LiveFigure:
    """Show every value that the MLE of p, or of p², can take, with its exact probability."""
    figure, (left, right) = canvas(2, height=3.3)
    left_title = label(left, tr("estimate"), tr("probability ÷ the largest"))
    right_title = label(right, tr("error, in standard deviations"), tr("probability ÷ the largest"))
    left.set(xlim=(-0.04, 1.04))
    right.set(xlim=(-4, 4))
    for ax in left, right:
        ax.set(ylim=(-0.16, 1.2), yticks=[0, 0.5, 1])
        ax.axhline(0, color=style.FAINT, linewidth=0.8)
    z = np.linspace(-4, 4, 161)
    right.fill_between(z, np.exp(-(z**2) / 2), color="#E6E6E6", linewidth=0)
    right.text(-3.8, 0.3, tr("normal\ndensity"), color=style.MUTED)
    stems = [ax.plot([], [], color=style.BEST, solid_capstyle="butt")[0] for ax in (left, right)]
    truths = [ax.axvline(0, ymax=0.9, **style.TRUTH_LINE) for ax in (left, right)]
    means = [ax.plot([], [], "^", color=style.BEST, markersize=8)[0] for ax in (left, right)]
    truth_name = left.text(0, 1.09, tr("true value"), color=style.TRUTH, ha="center")
    right.text(0, 1.09, tr("true value"), color=style.TRUTH, ha="center")
    mean_name = left.text(0, -0.08, tr("expectation"), color=style.BEST, va="center")

    def update(n: int, p: float, target: str) -> str:
        power = 1 if target == "p" else 2
        chances, estimates, truth = count_chances(n, p), (np.arange(n + 1) / n) ** power, p**power
        # A sum over the counts would leave rounding error where the bias is exactly zero.
        bias = 0.0 if target == "p" else p * (1 - p) / n
        mean = truth + bias
        spread = math.sqrt(chances @ (estimates - mean) ** 2)
        heights = chances / chances.max()
        seen = heights > 0.002
        views = (0, 1), (truth, spread)
        for lines, marker, (origin, unit) in zip(stems, means, views, strict=True):
            x = (estimates[seen] - origin) / unit
            lines.set_data(segments(x, x), segments(0, heights[seen]))
            lines.set_linewidth(min(5, 18 / math.sqrt(n)))
            marker.set_data([(mean - origin) / unit], [-0.07])
        truths[0].set_xdata([truth, truth])
        truth_name.set_x(max(truth, 0.1))
        mean_name.set(
            x=mean + (0.04 if mean < 0.6 else -0.04), ha="left" if mean < 0.6 else "right"
        )
        shown = {"bias": number(bias, 2), "spread": number(spread, 2)}
        left_title.set_text(tr("bias = {bias},  SD = {spread}", **shown))
        right_title.set_text(tr("magnified:  bias ÷ SD = {ratio}", ratio=fixed(bias / spread)))
        return tr(
            "With n = {n:,}, the MLE of {target} has expectation {mean}. The true value is "
            "{truth}. The bias is {bias}, and the standard deviation (SD) is {spread}.",
            n=n,
            target=target,
            mean=fixed(mean, 4),
            truth=fixed(truth, 4),
            **shown,
        )

    sizes = [2, 3, 4, 5, 7, 10, 15, 23, 35, 50, 70, 100, 150, 230, 350, 500, 700, 1000]
    return LiveFigure(
        figure,
        update,
        moving=[*stems, *truths, *means, truth_name, mean_name, left_title, right_title],
        n=Slider.over(tr("flights n"), sizes, value=5, format=","),
        p=Slider(tr("true p"), 0.1, 0.9, 0.05, value=0.3),
        target=Choice(tr("target"), ["p", "p²"], target),
    )
