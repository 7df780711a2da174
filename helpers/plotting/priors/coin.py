"""A Beta prior for a coin, and the posterior that tosses turn it into."""

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from helpers.fitting.basics.inputs import Floats
from helpers.fitting.other_noise.coin import fit_coin
from helpers.language import tr
from helpers.live import LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style

P = np.linspace(0, 1, 301)
PRIOR_LINE: style.Style = {"color": style.GUESS, "linewidth": 2}


def _density(heads: float, tails: float) -> Floats:
    """The curve p^heads (1 − p)^tails along `P`, scaled to have area 1."""
    return np.exp(xlogy(heads, P) + xlog1py(tails, -P) - betaln(heads + 1, tails + 1))


def prior_times_likelihood(heads: int = 0, tosses: int = 10) -> LiveFigure:
    """Add extra heads and tails to the prior, and watch the MAP leave the MLE.

    >>> prior_times_likelihood().frame(extra_heads=1, extra_tails=1).sentence
    'The prior is Beta(2, 2). The MLE is 0.000. The MAP is 1/12 = 0.083.'
    """
    fit = fit_coin(heads, tosses)
    k, n = fit.heads, fit.tosses

    def shape(heads: float, tails: float) -> Floats:
        curve = _density(heads, tails)
        return curve / curve.max()

    figure, panels = canvas(3, wspace=0.22)
    for ax, name in zip(panels, [tr("prior"), "×  " + tr("likelihood"), ""], strict=True):
        title = label(ax, "p", title=name)
        ax.set(xlim=(-0.04, 1.04), ylim=(0, 1.1), xticks=[0, 0.5, 1], yticks=[])
    panels[0].set_ylabel(tr("height ÷ maximum"))
    (prior,) = panels[0].plot([], [], **PRIOR_LINE)
    panels[1].plot(P, shape(k, n - k), **style.LIKELIHOOD_LINE)
    (posterior,) = panels[2].plot([], [], **style.BEST_LINE)
    (star,) = panels[2].plot([], [], **style.BEST_DOT)

    def update(extra_heads: int, extra_tails: int) -> str:
        all_heads, all_tosses = k + extra_heads, n + extra_heads + extra_tails
        best = all_heads / all_tosses
        prior.set_data(P, shape(extra_heads, extra_tails))
        posterior.set_data(P, shape(all_heads, all_tosses - all_heads))
        star.set_data([best], [1])
        title.set_text(tr("∝  posterior, MAP {best}", best=fixed(best)))
        return tr(
            "The prior is Beta({alpha}, {beta}). The MLE is {mle}. The MAP is {share} = {best}.",
            alpha=extra_heads + 1,
            beta=extra_tails + 1,
            mle=fixed(fit.p, 3),
            share=f"{all_heads}/{all_tosses}",
            best=fixed(best, 3),
        )

    return LiveFigure(
        figure,
        update,
        [prior, posterior, star, title],
        extra_heads=Slider("α − 1", 0, 30, 1, value=0).keeping(*range(6)),
        extra_tails=Slider("β − 1", 0, 30, 1, value=0).keeping(*range(6)),
    )


def two_priors() -> LiveFigure:
    """Show two people the same tosses, 70% of them heads, until their posteriors agree."""
    people = {"A": (2, 18, "-"), "B": (18, 2, "--")}
    figure, ax = canvas()
    title = label(ax, tr("p, the probability of heads"), tr("posterior ÷ its maximum"))
    ax.set(xlim=(0, 1), ylim=(0, 1.2), yticks=[0, 0.5, 1])
    ax.axvline(0.7, ymax=0.85, **style.GUIDE_LINE)
    curves = [ax.plot([], [], color=style.BEST, lw=2, ls=dash)[0] for *_, dash in people.values()]
    names = [
        ax.text(0, 1.04, name, color=style.BEST, ha=side)
        for name, side in zip(people, ["right", "left"], strict=True)
    ]

    def update(n: int) -> str:
        k, best = 7 * n // 10, []
        for curve, name, (heads, tails, _) in zip(curves, names, people.values(), strict=True):
            density = _density(k + heads, n - k + tails)
            curve.set_data(P, density / density.max())
            best.append((k + heads) / (n + heads + tails))
            name.set_x(best[-1] + (0.005 if heads > tails else -0.005))
        title.set_text(tr("after {k:,} heads in {n:,} tosses", k=k, n=n))
        return tr(
            "After {n:,} tosses, the MAP of person A is {a}, and the MAP of person B is {b}.",
            n=n,
            a=fixed(best[0]),
            b=fixed(best[1]),
        )

    stops = [*range(0, 100, 10), *range(100, 500, 50), *range(500, 1000, 100)]
    stops += range(1000, 2001, 250)
    tosses = Slider.over(tr("tosses n"), stops, 0, format=",")
    return LiveFigure(figure, update, [*curves, *names, title], n=tosses)
