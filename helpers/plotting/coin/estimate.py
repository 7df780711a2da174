"""The estimate k / n: where it lies on the likelihood, and how it changes with the data."""

import math

import numpy as np

from helpers.fitting.basics.inputs import as_number
from helpers.fitting.other_noise.coin import CoinFit, coin_loglik, fit_coin
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.coin.curve import LikelihoodScale, counts, p_axes, relative_likelihood, score
from helpers.plotting.shared.placing import place_dot
from helpers.refusal import Refusal


def p_slider(heads: int = 7, tosses: int = 10, fair: float | None = None) -> LiveFigure:
    """Move a guess at p along L and ℓ, with the tangent. Past 100 tosses it zooms in.

    A dashed line marks `fair`, the p that you would expect, if it is in view.

    >>> live = p_slider(7, 10)
    >>> live.set(p=0.5)
    >>> live.sentence[:71]
    'We see 7 heads in 10. The guess p = 0.50 gives L = 0.117 and ℓ = −2.14.'
    """
    fit = fit_coin(heads, tosses)
    if fair is not None and not 0 <= (fair := as_number(fair, "fair")) <= 1:
        raise Refusal(
            tr("fair is a probability, so it must be from 0 to 1, not {fair:g}.", fair=fair)
        )
    p_control, n_control, k_control = _sliders_for(fit)
    low, high = p_control.values[0], p_control.values[-1]
    floor = -13 if fit.tosses <= 100 else fit.loglik - 24
    places = max(2, math.ceil(-math.log10(p_control.values[1] - low) - 1e-9))

    figure, (left, right) = canvas(2, left=0.125)
    left_title = p_axes(left, tr("likelihood L(p)"), low, high)
    scale = LikelihoodScale(left)
    right_title = label(right, tr("p, the probability of heads"), tr("log-likelihood ℓ(p)"))
    right.set(xlim=(low, high), ylim=(floor, -0.06 * floor))
    for ax in left, right:
        ax.locator_params(axis="x", nbins=6 if places <= 4 else 4)
        if fair is not None and low <= fair <= high:
            ax.axvline(fair, ymax=0.9, **style.GUIDE_LINE)
            ax.text(
                fair,
                0.93,
                tr("fair"),
                color=style.MUTED,
                ha="center",
                transform=ax.get_xaxis_transform(),
            )
    (curve,) = left.plot([], [], **style.LIKELIHOOD_LINE)
    (stem,) = left.plot([], [], color=style.GUESS, linewidth=1)
    (dot,) = left.plot([], [], **style.GUESS_DOT, clip_on=False)
    (log_curve,) = right.plot([], [], **style.LIKELIHOOD_LINE)
    (tangent,) = right.plot([], [], **style.GUESS_LINE)
    (log_dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)
    grid = np.linspace(low, high, 151).clip(1e-12, 1 - 1e-12)

    def update(p: float, n: int, k: int) -> str:
        capped = tr("There cannot be more heads than tosses, so k is {n:,}.", n=n) if k > n else ""
        k = min(k, n)
        peak, here, *rest = coin_loglik([k / n, p, *grid], k, n)
        logs = np.array(rest)
        slope = score(p, k, n)
        curve.set_data(grid, np.exp(logs - peak))
        scale.show(math.exp(peak))
        stem.set_data([p, p], [0, np.exp(here - peak)])
        dot.set_data([p], [np.exp(here - peak)])
        log_curve.set_data(grid, np.maximum(logs, 3 * floor))
        place_dot(log_dot, p, here, floor)
        tangent.set_visible(here >= floor)
        if here >= floor:
            reach = 0.2 / math.hypot(1 / (high - low), 0.75 * slope / floor)
            tangent.set_data([p - reach, p + reach], [here - slope * reach, here + slope * reach])
        shown = {"L": number(math.exp(here)), "loglik": fixed(here), "slope": fixed(slope, 1)}
        left_title.set_text(tr("{k:,} in {n:,}:  L = {L}", k=k, n=n, **shown))
        right_title.set_text(tr("ℓ = {loglik},  slope = {slope}", **shown))
        if abs(p - k / n) < 1e-9:
            advice = tr("This is the maximum.")
        elif p < k / n:
            advice = tr("A larger p is better.")
        else:
            advice = tr("A smaller p is better.")
        values = tr(
            "The guess p = {p} gives L = {L} and ℓ = {loglik}. The slope of ℓ is {slope}.",
            p=fixed(p, places),
            **shown,
        )
        return sentences(capped, counts(k, n), values, advice)

    return LiveFigure(
        figure,
        update,
        moving=[
            curve,
            stem,
            dot,
            log_curve,
            tangent,
            log_dot,
            left_title,
            right_title,
            *scale.moving,
        ],
        drag=[Drag(left, x="p"), Drag(right, x="p")],
        p=p_control.around(fit.p).keeping(fit.p if fair is None else fair),
        n=n_control,
        k=k_control,
    )


def toss_again() -> LiveFigure:
    """Repeat the experiment with a coin whose p is known, and watch the estimates scatter."""
    # The same draws serve every n and p, so a slider changes the coin and not the luck.
    draws = np.random.default_rng(3).random((100, 1000))

    figure, (left, right) = canvas(2, left=0.125)
    left_title = p_axes(left, tr("likelihood L(p)"))
    scale = LikelihoodScale(left)
    (curve,) = left.plot([], [], **style.LIKELIHOOD_LINE)
    (peak,) = left.plot([], [], **style.BEST_DOT | {"markersize": 17}, clip_on=False)
    truths = [ax.axvline(0.5, ymax=0.91, **style.TRUTH_LINE) for ax in (left, right)]
    name = right.text(0.5, 104, tr("true p"), color=style.TRUTH, ha="center")
    right_title = label(right, tr("estimate k / n"), tr("experiment"))
    right.set(xlim=(-0.03, 1.03), ylim=(-3, 112), xticks=np.linspace(0, 1, 6))
    (earlier,) = right.plot(
        [], [], **style.DATA_DOTS | {"color": style.BEST, "markersize": 5}, alpha=0.7
    )
    (latest,) = right.plot([], [], **style.BEST_DOT | {"markersize": 17})

    def update(experiment: int, n: int, p: float) -> str:
        heads = (draws[:experiment, :n] < p).sum(axis=1)
        k, estimates = int(heads[-1]), heads / n
        curve.set_data(*relative_likelihood(k, n))
        peak.set_data([k / n], [1])
        scale.show(math.exp(coin_loglik(k / n, k, n)))
        for line in truths:
            line.set_xdata([p, p])
        name.set_x(p)
        earlier.set_data(estimates[:-1], np.arange(1, experiment))
        latest.set_data([k / n], [experiment])
        error = fixed(math.sqrt(np.mean((estimates - p) ** 2)), 3)
        left_title.set_text(
            tr("{k} in {n:,}:  estimate = {estimate}", k=k, n=n, estimate=fixed(k / n, 3))
        )
        right_title.set_text(tr("typical error = {error}", error=error))
        so_far = tr(
            "Up to experiment {experiment}, the estimates have mean {mean} and typical error "
            "{error}. The true p is {p}.",
            experiment=experiment,
            mean=fixed(estimates.mean(), 3),
            error=error,
            p=fixed(p),
        )
        return sentences(counts(k, n), so_far)

    return LiveFigure(
        figure,
        update,
        moving=[
            curve,
            peak,
            *truths,
            name,
            earlier,
            latest,
            left_title,
            right_title,
            *scale.moving,
        ],
        drag=Drag(right, y="experiment"),
        experiment=Slider(tr("experiment"), 1, 100, 1, value=30),
        n=Slider.over(tr("tosses n"), [10, 20, 40, 100, 160, 250, 500, 1000], format=","),
        p=Slider(tr("true p"), 0.1, 0.9, 0.05, value=0.65),
    )


def _sliders_for(fit: CoinFit) -> tuple[Slider, Slider, Slider]:
    """Return sliders for p, n and k that start at the data and keep the maximum in view."""
    k, n = fit.heads, fit.tosses
    if n <= 100:
        return (
            Slider(tr("guess p"), 0, 1, 0.01, value=0.4 if fit.p > 0.55 else fit.p + 0.3),
            Slider(tr("tosses n"), 1, 2 * n, 1, value=n),
            Slider(tr("heads k"), 0, 2 * n, 1, value=k),
        )
    spread = max(fit.stderr, 2 / n)
    low, high = max(fit.p - 6.5 * spread, 0), min(fit.p + 6.5 * spread, 1)
    start = fit.p + spread * (2 if fit.p < 0.1 else -2)
    nudges = np.linspace(-3, 3, 41) * spread
    tosses = np.round(n * (1 + nudges / max(fit.p, 6 * spread))).astype(int)
    heads = np.round(k + n * nudges).astype(int).clip(0, n)
    return (
        Slider(tr("guess p"), low, high, value=start),
        Slider.over(tr("tosses n"), np.unique(tosses), value=n, format=","),
        Slider.over(tr("heads k"), np.unique(heads), value=k, format=","),
    )
