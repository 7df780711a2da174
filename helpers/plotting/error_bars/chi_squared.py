"""χ² for measurements of one quantity: where it is least, and how large it should be there."""

import numpy as np
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike
from scipy.special import chdtrc, gammaln, xlogy

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import as_vector
from helpers.fitting.least_squares.linear import fit_polynomial
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.shared.framing import padded
from helpers.plotting.shared.marks import histogram_outline, segments
from helpers.refusal import Refusal


def mean_slider(values: ArrayLike | None = None, sigma: ArrayLike | None = None) -> LiveFigure:
    """Move a level line through measurements with error bars. The default is the chapter's G.

    >>> mean_slider([20, 25], [1, 2]).frame(mu=21).sentence
    "At μ = 21.0, χ² = 5.0. This is the slider's best position."
    """
    if (values is None) != (sigma is None):
        raise Refusal(tr("Give both values and sigma, or neither to see the chapter's example."))
    if values is None:
        table = load_dataset("gravitation")
        values, sigma = (table.G - 6.67) * 10_000, table.sigma * 10_000
    y = as_vector(values, "values")
    places = np.arange(1, len(y) + 1)
    fit = fit_polynomial(places, y, 0, sigma=sigma)
    assert fit.sigma is not None
    bars, best = fit.sigma, float(fit.coef[0])
    low, high = float((y - bars).min()), float((y + bars).max())
    control = Slider(tr("guess μ"), low, high, value=low + (high - low) / 4)
    grid = np.array(control.values)
    curve = (((y - grid[:, None]) / bars) ** 2).sum(axis=1)

    figure, (left, right) = canvas(2, height=3.4, width_ratios=[3, 2], wspace=0.36)
    left_title = label(left, tr("measurement number"), tr("measured value"))
    left.set(xlim=(0.3, len(y) + 0.7), ylim=padded([low, high], 0.04))
    left.xaxis.get_major_locator().set_params(integer=True)
    left.plot(segments(places, places), segments(y - bars, y + bars), color=style.MUTED)
    left.plot(places, y, **style.DATA_DOTS)
    (level,) = left.plot([], [], **style.GUESS_LINE)
    right_title = label(right, "μ", "χ²")
    right.plot(grid, curve, **style.LIKELIHOOD_LINE)
    right.set(xlim=padded(grid, 0.04), ylim=(0, 1.05 * curve.max()))
    right.locator_params(nbins=4)
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    def update(mu: float) -> str:
        stop = control.index_of(mu)
        level.set_data(left.get_xlim(), [mu, mu])
        dot.set_data([mu], [curve[stop]])
        shown = {"mu": control.texts[stop], "chi2": fixed(curve[stop], 1)}
        left_title.set_text(f"μ = {shown['mu']}")
        right_title.set_text(f"χ² = {shown['chi2']}")
        if stop == control.index_of(best):
            advice = tr("This is the slider's best position.")
        else:
            advice = tr("A larger μ is better.") if mu < best else tr("A smaller μ is better.")
        return sentences(tr("At μ = {mu}, χ² = {chi2}.", **shown), advice)

    drag = [Drag(left, y="mu"), Drag(right, x="mu")]
    return LiveFigure(figure, update, [level, dot, left_title, right_title], drag, mu=control)


def chi2_distribution() -> LiveFigure:
    """Fit a mean to each of 10,000 samples with correct error bars, and collect the least χ²."""
    rng = np.random.default_rng(12)
    bars = rng.uniform(0.5, 2, 20)
    y = bars * rng.standard_normal((10_000, len(bars)))
    # Column n − 1 is the least χ² of the first n measurements: Σωy² − (Σωy)² / Σω.
    least = ((y / bars) ** 2).cumsum(1) - (y / bars**2).cumsum(1) ** 2 / (bars**-2).cumsum()
    least.sort(axis=0)
    edges, grid = np.linspace(0, 40, 81), np.linspace(0.1, 40, 200)

    figure, ax = canvas(height=3.3)
    title = label(ax, tr("χ² at the best fit"), tr("density"))
    ax.set(xlim=(0, 40), ylim=(0, 0.3))
    histogram = ax.add_artist(Polygon([(0, 0)], facecolor=style.FAINT))
    tail = ax.add_artist(Polygon([(0, 0)], facecolor=style.GUESS, alpha=0.55))
    (density,) = ax.plot([], [], **style.TRUTH_LINE)
    (cut,) = ax.plot([], [], **style.GUESS_LINE)
    ax.text(39.5, 0.28, tr("grey: 10,000 simulations"), color=style.MUTED, ha="right")
    ax.text(39.5, 0.255, tr("dotted: the χ² distribution"), color=style.TRUTH, ha="right")

    def update(n: int, observed: float) -> str:
        values, half = least[:, n - 1], (n - 1) / 2
        heights = np.diff(np.searchsorted(values, edges)) / (len(values) * edges[1])
        corners = histogram_outline(edges, heights)
        histogram.set_xy(corners)
        tail.set_xy(np.vstack([(observed, 0), corners[corners[:, 0] >= observed]]))
        density.set_data(grid, np.exp(xlogy(half - 1, grid / 2) - grid / 2 - gammaln(half)) / 2)
        cut.set_data([observed] * 2, [0, 0.23])
        p = number(chdtrc(n - 1, observed), 2)
        title.set_text(tr("average χ² = {mean},  p-value = {p}", mean=fixed(values.mean(), 1), p=p))
        return tr(
            "With {n} measurements, χ² is {observed:g} or more in {count:,} of the 10,000 "
            "simulations. The χ² distribution gives the probability {p}.",
            n=n,
            observed=observed,
            count=int((values >= observed).sum()),
            p=p,
        )

    return LiveFigure(
        figure,
        update,
        [histogram, tail, density, cut, title],
        Drag(ax, x="observed"),
        n=Slider(tr("measurements n"), 2, len(bars), 1, value=5).keeping(*range(2, 11)),
        observed=Slider(tr("your χ²"), 0.5, 39.5, 0.5, value=5),
    )
