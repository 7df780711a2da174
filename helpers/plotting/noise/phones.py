"""Belgium's telephone calls: lines through a record with several outliers."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from numpy.typing import ArrayLike

from helpers.datasets.bundled import load_dataset
from helpers.fitting.basics.inputs import Floats, as_xy
from helpers.fitting.least_squares.linear import fit_line
from helpers.fitting.other_noise.robust import fit_robust
from helpers.language import sentences, tr, translatable
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.noise.laws import GAUSSIAN, LAPLACE, LINES, T, log_density, named_lines
from helpers.plotting.shared.framing import padded
from helpers.plotting.shared.given import data_or
from helpers.plotting.shared.placing import margin_names, place_dot, stack
from helpers.refusal import Refusal

_RING = 6  # points across


def wild_years(year: ArrayLike | None = None, calls: ArrayLike | None = None) -> LiveFigure:
    """Make the t's tails heavier, until its line ignores the outliers."""
    x, y = data_or(_phone_calls, year, calls)
    figure, ax = canvas(height=3.3, right=0.81)
    title, ends = _draw_record(ax, x, y)
    ax.set_ylim(padded(y, 0.15))
    note = tr("an empty dot has almost\nno weight in the t fit")
    ax.text(0.03, 0.95, note, color=style.MUTED, va="top", transform=ax.transAxes)
    others = fit_line(x, y), fit_robust(x, y)
    for fit, noise in zip(others, (GAUSSIAN, LAPLACE), strict=True):
        ax.plot(ends, fit.predict(ends), **LINES[noise])
    (line,) = ax.plot([], [], **LINES[T] | {"linewidth": 2.6})
    fillings = ax.scatter(x, y, color=style.DATA, linewidths=0, zorder=3)
    names = margin_names(ax, named_lines())

    def update(nu: float) -> str:
        fit = fit_robust(x, y, "t", nu)
        if not fit.scale:
            raise Refusal(tr("Most points lie exactly on one line, so the noise has no scale."))
        weights = (nu + 1) / (nu + (fit.residuals / fit.scale) ** 2)
        normal, laplace, t = (fixed(each.coef[1], 1) for each in (*others, fit))
        line.set_data(ends, fit.predict(ends))
        fillings.set_sizes(_RING**2 * weights * nu / (nu + 1))
        stack(ax, names, [float(each.predict(ends[1])) for each in (*others, fit)])
        slopes = {"normal": normal, "laplace": laplace, "t": t}
        title.set_text(tr("slopes:  normal {normal},  Laplace {laplace},  t {t}", **slopes))
        return tr(
            "With ν = {nu:g}, the t line has slope {t}. It gives {count} of the {n} years a "
            "weight below 0.1.",
            nu=nu,
            t=t,
            count=int(np.sum(weights < 0.1)),
            n=len(x),
        )

    stops = [1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 10, 30]
    return LiveFigure(
        figure, update, [line, fillings, *names, title], nu=Slider.over(tr("ν of the t"), stops, 4)
    )


def two_peaks() -> LiveFigure:
    """Move along the t likelihood of the phone calls' slope, with the record cut short."""
    figure, (left, right) = canvas(2, height=3.6, width_ratios=[8, 6], wspace=0.5)
    year, calls = _phone_calls()
    left_title, ends = _draw_record(left, year, calls)
    slopes = np.unique([float(f"{a:.2g}") for a in np.geomspace(0.4, 20, 90)])

    @cache
    def profile(nu: float, last: int) -> tuple[Floats, Floats, Floats]:
        known = year <= last
        return _t_profile(calls[known] - np.outer(slopes, year[known] - ends[0]), nu)

    right_title = label(right, tr("slope a (millions a year)"), tr("ℓ(a) − its maximum"))
    left.set_ylim(-50, 260)
    right.set(xscale="log", xlim=(0.4, 20), ylim=(-32, 3))
    right.set_xticks([0.5, 1, 2, 5, 10, 20], ["0.5", "1", "2", "5", "10", "20"])
    right.minorticks_off()
    (band,) = left.fill([0], [0], color=style.GUESS, alpha=0.16, linewidth=0)
    (guess,) = left.plot([], [], **style.GUESS_LINE)
    (best,) = left.plot([], [], **style.BEST_LINE)
    (dots,) = left.plot([], [], **style.DATA_DOTS | {"markersize": _RING})
    names = margin_names(left, {tr("yours"): style.GUESS_LINE, tr("best"): style.BEST_LINE})
    (curve,) = right.plot([], [], **style.LIKELIHOOD_LINE)
    (star,) = right.plot([], [], **style.BEST_DOT)
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    def update(a: float, nu: float, last: int) -> str:
        loglik, starts, scales = profile(nu, last)
        here, top = int(np.searchsorted(slopes, a)), int(loglik.argmax())
        drop = loglik - loglik[top]
        yours, highest = (starts[i] + slopes[i] * (ends - ends[0]) for i in (here, top))
        guess.set_data(ends, yours)
        best.set_data(ends, highest)
        edges = np.r_[yours - scales[here], yours[::-1] + scales[here]]
        band.set_xy(np.column_stack([np.r_[ends, ends[::-1]], edges]))
        stack(left, names, [yours[1], highest[1]])
        dots.set_data(year[year <= last], calls[year <= last])
        curve.set_data(slopes, drop)
        star.set_data([slopes[top]], [0])
        place_dot(dot, a, drop[here], floor=-32)
        peaks = 1 + np.flatnonzero(np.diff(np.sign(np.diff(loglik))) < 0)
        left_title.set_text(tr("your line needs s = {scale}", scale=fixed(scales[here], 1)))
        right_title.set_text(tr("local maxima: {count}", count=len(peaks)))
        maximum = translatable("There is a local maximum near a = {a:g}, with ℓ = {loglik}.")
        return sentences(
            *(tr(maximum, a=slopes[i], loglik=fixed(loglik[i], 1)) for i in peaks),
            tr("Your slope of {a:g} has ℓ = {loglik}.", a=a, loglik=fixed(loglik[here], 1)),
        )

    return LiveFigure(
        figure,
        update,
        moving=[band, guess, best, dots, *names, curve, star, dot, left_title, right_title],
        drag=Drag(right, x="a"),
        a=Slider.over(tr("guess slope a"), slopes, value=11).keeping(1.1),
        nu=Slider.over(
            tr("ν of the t"), [1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 4, 6, 10, 30], value=1
        ).keeping(1.2, 1.4, 1.6, 1.8, 2),
        last=Slider.over(tr("last year"), range(1965, 1974), value=1969, format="d"),
    )


def _phone_calls() -> tuple[Floats, Floats]:
    phones = load_dataset("phones")
    return as_xy(phones.year, phones.calls)


def _draw_record(ax: Axes, year: Floats, calls: Floats) -> tuple[Text, Floats]:
    """Draw a ring for each year, and return the title and the two ends of the x axis."""
    ends = np.array(padded(year, 0.04))
    ax.set_xlim(*ends)
    ax.locator_params("x", nbins=4, steps=[1, 2, 5, 10])
    ax.plot(year, calls, "o", color=style.MUTED, markersize=_RING, mfc="white", mew=0.8, zorder=3)
    return label(ax, tr("year"), tr("calls (millions)")), ends


def _t_profile(samples: Floats, nu: float) -> tuple[Floats, Floats, Floats]:
    """Return ℓ at its peak, and the centre and scale there, for each row as a sample with t noise.

    With ν ≥ 1 a plain sample has only one peak, so reweighting cannot find a wrong one.
    """
    centre = np.median(samples, axis=1, keepdims=True)
    squares = (samples - centre) ** 2
    scale2 = np.median(squares, axis=1, keepdims=True)
    for _ in range(30):
        weights = 1 / (nu * scale2 + squares)
        weights /= weights.sum(axis=1, keepdims=True)
        centre = (weights * samples).sum(axis=1, keepdims=True)
        squares = (samples - centre) ** 2
        scale2 = (weights * squares).sum(axis=1, keepdims=True)
    scale = np.sqrt(scale2)
    return log_density(T, samples - centre, scale, nu).sum(axis=1), centre[:, 0], scale[:, 0]
