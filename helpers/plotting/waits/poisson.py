"""A Poisson distribution laid over counts."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import Floats, as_vector
from helpers.language import tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.shared.framing import padded
from helpers.refusal import Refusal

LARGEST = 200


def poisson_rate(counts: ArrayLike | None = None) -> LiveFigure:
    """Move the rate λ until the expected frequencies match the observed ones.

    >>> poisson_rate([0, 1, 1, 2]).frame(rate=1).sentence[:32]
    'At λ = 1.00 the model expects 1.'
    """
    if counts is None:
        kicks = load_dataset("horse_kicks")
        counts = np.repeat(kicks.deaths, kicks.corps_years)
    k = as_vector(counts, "counts")
    if np.any(k % 1) or k.min() < 0 or not 0 < k.max() <= LARGEST:
        raise Refusal(tr("Counts must be whole numbers from 0 to {most}, not all 0.", most=LARGEST))
    n, total, constant = len(k), k.sum(), gammaln(k + 1).sum()
    values = np.arange(int(k.max()) + 2)
    observed = np.bincount(k.astype(int), minlength=len(values))
    # Half the usual step, so that the chapter's best rate, 0.61, is a stop.
    low, second, *_, high = Slider(tr("rate λ"), 0.35 * k.mean(), 2 * k.mean()).values
    control = Slider(tr("rate λ"), low, high, (second - low) / 2, value=1.7 * k.mean())
    rates = np.array(control.values)

    def expected(rate: float) -> Floats:
        return n * np.exp(values * np.log(rate) - rate - gammaln(values + 1))

    def loglik(rate: Floats | float) -> Floats:
        return total * np.log(rate) - n * rate - constant

    figure, (left, right) = canvas(2)
    label(left, tr("count k"), tr("how many times"), tr("bars: observed.  dots: expected"))
    left.bar(values, observed, color=style.FAINT, edgecolor=style.DATA, linewidth=0.6)
    left.set(xlim=(-0.6, values[-1] + 0.6))
    left.set(ylim=(0, 1.06 * max(observed.max(), expected(rates[0]).max())))
    left.locator_params(axis="x", integer=True, nbins=7)
    (dots,) = left.plot([], [], **style.GUESS_DOT | {"linestyle": "-"}, lw=1, clip_on=False)
    title = label(right, tr("rate λ"), tr("log-likelihood ℓ"))
    right.plot(rates, loglik(rates), **style.LIKELIHOOD_LINE)
    right.set(xlim=padded(rates), ylim=padded(loglik(rates)))
    (dot,) = right.plot([], [], **style.GUESS_DOT)
    commonest = int(observed.argmax())

    def update(rate: float) -> str:
        dots.set_data(values, expected(rate))
        dot.set_data([rate], [loglik(rate)])
        shown = fixed(float(loglik(rate)))
        title.set_text(f"ℓ = {shown}")
        return tr(
            "At λ = {rate} the model expects {expected} counts of {k}, and we observed {observed}. "
            "The log-likelihood is {loglik}.",
            rate=control.texts[control.index_of(rate)],
            expected=fixed(expected(rate)[commonest], 1),
            k=commonest,
            observed=observed[commonest],
            loglik=shown,
        )

    return LiveFigure(figure, update, [dots, dot, title], Drag(right, x="rate"), rate=control)
