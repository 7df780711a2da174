"""Two 95% intervals for a coin, and the parabola that connects them."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from helpers.fitting.other_noise.coin import coin_loglik, fit_coin
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.coin.curve import counts, p_axes, relative_likelihood, score
from helpers.plotting.shared.levels import CUT, Z


def narrowing_peak() -> LiveFigure:
    """Keep 70% heads and raise the number of tosses: the likelihood interval gets narrower."""
    sizes = np.unique(np.round(np.logspace(0, 3, 61)).astype(int)) * 10
    fits = {int(n): fit_coin(7 * n // 10, n) for n in sizes}
    intervals = {n: fit.interval() for n, fit in fits.items()}
    widths = {n: high - low for n, (low, high) in intervals.items()}

    figure, (left, right) = canvas(2, width_ratios=[3, 2])
    left_title = _cut_axes(left, 0, 1)
    left.plot(*relative_likelihood(7, 10), color=style.FAINT)
    left.text(0.52, 0.65, tr("7 in 10"), color=style.MUTED, ha="right", fontsize=9)
    (curve,) = left.plot([], [], **style.LIKELIHOOD_LINE)
    (bar,) = left.plot([], [], color=style.BEST, linewidth=5, solid_capstyle="butt")
    right_title = label(right, tr("tosses n"), tr("width of the interval"))
    right.plot(sizes, list(widths.values()), color=style.BEST)
    right.set(xscale="log", yscale="log", xlim=(7, 14000), ylim=(0.01, 1))
    right.set_xticks([10, 100, 1000, 10000], ["10", "100", "1,000", "10,000"])
    right.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    right.minorticks_off()
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(n: int) -> str:
        fit, (low, high) = fits[n], intervals[n]
        curve.set_data(*relative_likelihood(fit.heads, n))
        bar.set_data([low, high], [CUT, CUT])
        dot.set_data([n], [widths[n]])
        shown = {"L": number(math.exp(fit.loglik)), "width": fixed(widths[n], 3)}
        left_title.set_text(tr("{k:,} in {n:,}:  maximum of L = {L}", k=fit.heads, n=n, **shown))
        right_title.set_text(tr("width = {width}", **shown))
        interval = tr(
            "The maximum is L = {L}, at p = 0.7. The likelihood interval is {low} to {high}, "
            "so its width is {width}.",
            low=fixed(low, 3),
            high=fixed(high, 3),
            **shown,
        )
        return sentences(counts(fit.heads, n), interval)

    return LiveFigure(
        figure,
        update,
        moving=[curve, bar, dot, left_title, right_title],
        drag=Drag(right, x="n"),
        n=Slider.over(tr("tosses n"), sizes, format=","),
    )


def peak_at_the_wall() -> LiveFigure:
    """Take the heads down to none, and compare the two intervals at the boundary."""
    figure, ax = canvas()
    title = _cut_axes(ax, -0.25, 1.25)
    ax.set(ylim=(-0.2, 1.08), xticks=np.linspace(0, 1, 6), yticks=[0, 0.5, 1])
    for low, high in (-0.25, 0), (1, 1.25):
        ax.axvspan(low, high, color="#EEEEEE", linewidth=0)
        name = ax.text((low + high) / 2, 0.7, tr("impossible\nvalues of p"), color=style.MUTED)
        name.set(ha="center", va="center", rotation=90)
    ax.axhline(0, color=style.FAINT, linewidth=0.8)
    (curve,) = ax.plot([], [], **style.LIKELIHOOD_LINE)
    (peak,) = ax.plot([], [], **style.BEST_DOT)
    (bar,) = ax.plot([], [], color=style.BEST, linewidth=5, solid_capstyle="butt")
    (rule,) = ax.plot([], [], color=style.DATA, marker="|", markersize=8, mew=1.5)
    bar_name = ax.text(0, CUT + 0.04, tr("likelihood interval"), color=style.BEST)
    rule_name = ax.text(0, -0.1, tr("± 1.96 standard errors"), va="center")

    def update(k: int, n: int) -> str:
        fit = fit_coin(k, n)
        low, high = fit.interval()
        ends = fit.p - Z * fit.stderr, fit.p + Z * fit.stderr
        curve.set_data(*relative_likelihood(k, n))
        peak.set_data([fit.p], [1])
        bar.set_data([low, high], [CUT, CUT])
        rule.set_data(ends, [-0.1, -0.1])
        # Each name stands on the side that has room for it.
        for name, (start, end) in (bar_name, (low, high)), (rule_name, ends):
            on_right = fit.p <= 0.5
            name.set(x=end + 0.02 if on_right else start - 0.02, ha="left" if on_right else "right")
        slope = fixed(score(fit.p, k, n), 1)
        title.set_text(
            tr("{k} in {n}:  the slope of ℓ at the maximum is {slope}", k=k, n=n, slope=slope)
        )
        intervals = tr(
            "The MLE is {p}. The likelihood interval is {low} to {high}. "
            "The MLE ± 1.96 standard errors is {start} to {end}.",
            p=fixed(fit.p),
            low=fixed(low),
            high=fixed(high),
            start=fixed(ends[0]),
            end=fixed(ends[1]),
        )
        return sentences(counts(k, n), intervals)

    return LiveFigure(
        figure,
        update,
        moving=[curve, peak, bar, rule, bar_name, rule_name, title],
        k=Slider(tr("heads k"), 0, 10, 1, value=3),
        n=Slider(tr("tosses n"), 10, 100, 1),
    )


def matching_parabola() -> LiveFigure:
    """Keep 70% heads and raise the number of tosses: ℓ gets closer to its Taylor parabola."""
    figure, ax = canvas()
    title = label(
        ax, tr("distance of p from the MLE, in standard errors"), tr("ℓ(p) minus its maximum")
    )
    ax.set(xlim=(-3, 3), ylim=(-4.5, 0.4))
    ax.axhline(math.log(CUT), **style.GUIDE_LINE)
    ax.text(0, math.log(CUT) + 0.12, tr("a drop of 1.92"), color=style.MUTED, ha="center")
    steps = np.linspace(-3, 3, 151)
    ax.plot(steps, -(steps**2) / 2, **style.BEST_LINE)
    ax.text(-2.3, -3.9, tr("parabola"), color=style.BEST)
    ax.text(-1.5, -0.6, "ℓ(p)", color=style.LIKELIHOOD, ha="right")
    (curve,) = ax.plot([], [], **style.LIKELIHOOD_LINE)

    def update(n: int) -> str:
        fit = fit_coin(7 * n // 10, n)
        possible = steps[fit.p + steps * fit.stderr < 1]
        curve.set_data(
            possible, coin_loglik(fit.p + possible * fit.stderr, fit.heads, n) - fit.loglik
        )
        title.set_text(
            tr("{k:,} in {n:,}:  SE = {error}", k=fit.heads, n=n, error=number(fit.stderr))
        )
        below, above = np.abs(np.subtract(fit.interval(), fit.p)) / fit.stderr
        drops = tr(
            "ℓ drops by 1.92 at {below} standard errors below the MLE, and at {above} above it. "
            "For the parabola, both numbers are 1.96.",
            below=fixed(below),
            above=fixed(above),
        )
        return sentences(counts(fit.heads, n), drops)

    sizes = [10, 20, 30, 50, 100, 200, 500, 1000, 10000]
    return LiveFigure(
        figure, update, [curve, title], n=Slider.over(tr("tosses n"), sizes, format=",")
    )


def _cut_axes(ax: Axes, low: float, high: float) -> Text:
    """Set up axes for L / max L, with the level that bounds a 95% interval. Return their title."""
    title = p_axes(ax, tr("L(p) ÷ its maximum"), low, high)
    ax.axhline(CUT, **style.GUIDE_LINE)
    ax.text(low + 0.02, CUT - 0.03, fixed(CUT, 3), color=style.MUTED, va="top", fontsize=9)
    return title
