"""Three probabilities: how scores make them, and how far they are from the data's shares."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from scipy.special import softmax

from helpers.language import sentences, tr
from helpers.live import LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.marks import segments

CLASSES = np.array([1, 2, 3])


def softmax_bars() -> LiveFigure:
    """Move three scores, one at a time or all together, and see their softmax."""
    figure, (left, right) = canvas(2, height=3.1)
    label(left, tr("class"), tr("score z"))
    label(right, tr("class"), tr("probability p"))
    left.set(xlim=(0.4, 3.6), xticks=CLASSES, ylim=(-6.5, 7.5))
    right.set(xlim=(0.4, 3.6), xticks=CLASSES, ylim=(0, 1.12))
    left.axhline(0, **style.GUIDE_LINE)
    score_bars, probability_bars = _bars(left, style.GUESS), _bars(right, style.GUESS)
    values = [right.text(j, 0, "", ha="center", va="bottom") for j in CLASSES]

    def update(z1: float, z2: float, shift: float) -> str:
        z = np.array([z1, z2, 0]) + shift
        p = softmax(z)
        score_bars.set_data(segments(CLASSES, CLASSES), segments(0, z))
        probability_bars.set_data(segments(CLASSES, CLASSES), segments(0, p))
        for value, height in zip(values, p, strict=True):
            value.set(y=height + 0.02, text=fixed(height, 3))
        return tr(
            "The scores ({scores}) give the probabilities ({probabilities}).",
            scores=", ".join(fixed(score, 1) for score in z),
            probabilities=", ".join(fixed(height, 3) for height in p),
        )

    return LiveFigure(
        figure,
        update,
        [score_bars, probability_bars, *values],
        z1=Slider(tr("score of class 1"), -3, 3, 0.1, value=2),
        z2=Slider(tr("score of class 2"), -3, 3, 0.1, value=1),
        shift=Slider(tr("add to all scores"), -3, 3, 0.1, value=0),
    )


def cross_entropy_bars() -> LiveFigure:
    """Match three probabilities to the shares 0.5, 0.3 and 0.2: only the KL divergence can go."""
    shares = np.array([0.5, 0.3, 0.2])
    entropy = -shares @ np.log(shares)

    figure, (left, right) = canvas(2, height=3.2, width_ratios=[3, 2])
    label(left, tr("class"), tr("probability"))
    left.set(xlim=(0.4, 3.6), xticks=CLASSES, ylim=(0, 1.05))
    (dots,) = left.plot(CLASSES, shares, **style.DATA_DOTS | {"markersize": 9}, zorder=4)
    left.text(0.5, 0.97, tr("dots: the data's shares q"))
    left.text(0.5, 0.88, tr("bars: your p"), color=style.GUESS)
    model_bars = _bars(left, style.GUESS)
    title = label(right, y=tr("average loss"))
    right.set(xlim=(-0.5, 2), xticks=[], ylim=(0, 2.5))
    _bars(right, style.FAINT).set_data([0, 0], [0, entropy])
    right.text(0.4, entropy / 2, tr("entropy\n{value}", value=fixed(entropy, 3)), va="center")
    gap = _bars(right, style.LIKELIHOOD)
    gap_name = right.text(0.4, 0, "", color=style.LIKELIHOOD, va="center")

    def update(p1: float, p2: float) -> str:
        p = np.array([p1, p2, 1 - p1 - p2])
        loss = -shares @ np.log(p)
        model_bars.set_data(segments(CLASSES, CLASSES), segments(0, p))
        gap.set_data([0, 0], [entropy, loss])
        shown = {"loss": fixed(loss, 3), "kl": fixed(loss - entropy, 3)}
        gap_name.set(y=(entropy + loss) / 2, text=tr("KL divergence\n{kl}", kl=shown["kl"]))
        title.set_text(tr("cross-entropy {loss}", loss=shown["loss"]))
        numbers = tr(
            "With p = ({p}), the cross-entropy is {loss} and the KL divergence is {kl}.",
            p=", ".join(map(fixed, p)),
            **shown,
        )
        return sentences(numbers, tr("This is the minimum.")) if np.allclose(p, shares) else numbers

    return LiveFigure(
        figure,
        update,
        # The dots are listed so that they stay above the bars.
        [model_bars, dots, gap, gap_name, title],
        p1=Slider(tr("p of class 1"), 0.05, 0.6, 0.01, value=0.2).around(shares[0]),
        p2=Slider(tr("p of class 2"), 0.05, 0.38, 0.01, value=0.15).around(shares[1]),
    )


def _bars(ax: Axes, colour: str) -> Line2D:
    return ax.plot([], [], color=colour, linewidth=34, solid_capstyle="butt")[0]
