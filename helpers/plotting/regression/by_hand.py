"""Fit a line by hand: by its squares alone, and then beside the contours of ℓ."""

import math

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.fitting.least_squares.linear import fit_line
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, Toggle, canvas, label
from helpers.numerals import down_to, fixed, in_full, number
from helpers.plotting import style
from helpers.plotting.regression.drawing import (
    MOST_SQUARES,
    Squares,
    axis_names,
    draw_best,
    draw_best_dot,
    shade_contours,
)
from helpers.plotting.shared.bowl import Bowl
from helpers.plotting.shared.contours import map_axes
from helpers.plotting.shared.framing import drawn_rows, padded, wrapped
from helpers.plotting.shared.given import data_or, stopping_distances


class _HandLine:
    """The reader's line: its sliders, its panel of residual squares, and what to say about it.

    If x is far from 0, as years are, the second slider is not b but c, the line's height at a
    round x in the middle of the data.
    """

    def __init__(self, ax: Axes, bowl: Bowl, x_name: str, y_name: str) -> None:
        self._bowl, fit, origin, (a_best, b_best) = bowl, bowl.fit, bowl.origin, bowl.best
        # The sliders reach as far as the eye needs, which with many rows is many standard errors.
        spread = np.std(fit.y) if math.isfinite(fit.r_squared) else abs(bowl.y_mean) or 1
        self.unit = 0.6 * float(spread)
        a_reach = self.unit / bowl.x_spread
        b_reach = math.hypot(self.unit, a_reach * bowl.x_mean)
        tilt = math.copysign(0.55, a_best) * a_reach
        b_start = b_best + tilt * bowl.x_mean + 0.5 * self.unit
        self.b_key, b_label = ("c", tr("height c")) if origin else ("b", tr("intercept b"))
        self.origin_text = f"{origin:.15g}".replace("-", "−")
        self.a = Slider(tr("slope a"), a_best - a_reach, a_best + a_reach, value=a_best - tilt)
        self.b = Slider(b_label, b_best - b_reach, b_best + b_reach, value=b_start)
        self.controls = {
            "a": self.a.around(a_best),
            self.b_key: self.b.around(b_best),
            "best": Toggle(tr("show the best fit")),
        }

        self._title = label(ax, x_name, y_name)
        self._title.set_y(1.05)  # clear of an axis's power of ten
        ax.set_xlim(padded([fit.x.min(), fit.x.max(), origin], 0.06))
        ax.set_ylim(padded([fit.y.min(), fit.y.max(), b_best, b_start], 0.1))
        ax.axvline(origin, **style.GUIDE_LINE)
        rows, self._remark = drawn_rows(fit.n, MOST_SQUARES)
        self._squares = Squares(ax, fit.x[rows], fit.y[rows], origin, rising=a_best >= 0)
        self._answer = draw_best(ax, bowl)
        self.artists = [*self._squares.artists, *self._answer, self._title]

    def excess(self, a: float, b: float) -> float:
        """How far this line's RSS is above the least, without a perfect fit's rounding error."""
        fit, excess = self._bowl.fit, self._bowl.excess(a, b)
        return 0 if fit.rss == 0 and excess < fit.n * (1e-6 * self.unit) ** 2 else excess

    def move(self, a: float, b: float, best: bool, about_loglik: str = "") -> str:
        """Draw the line, and return the figure's sentences."""
        self._squares.move(a, b)
        for artist in self._answer:
            artist.set_visible(best)
        rss = in_full(self._bowl.fit.rss + self.excess(a, b))
        self._title.set_text(tr("sum of the areas:  RSS = {rss}", rss=rss))
        yours = tr("The line {line} has RSS = {rss}.", line=self._equation(a, b), rss=rss)
        answer = self._about_the_best() if best else ""
        return sentences(yours, about_loglik, answer, self._remark.strip())

    def _equation(self, a: float, b: float, finer: int = 1) -> str:
        a_step, b_step = ((s.values[1] - s.values[0]) / finer for s in (self.a, self.b))
        variable = f"(x − {self.origin_text})".replace("− −", "+ ") if self._bowl.origin else "x"
        size = down_to(abs(b), b_step)
        return f"y = {down_to(a, a_step)}{variable} {'−' if b < 0 and size != '0' else '+'} {size}"

    def _about_the_best(self) -> str:
        fit, line = self._bowl.fit, self._equation(*self._bowl.best, finer=10)
        best = tr("The best line is {line}, with RSS = {rss}.", line=line, rss=in_full(fit.rss))
        if not self._bowl.origin:
            return best
        b = fit.b if abs(fit.b) > (self.b.values[1] - self.b.values[0]) / 1e3 else 0
        return sentences(best, tr("Its intercept is b = {b}.", b=number(b, 4)))


def residual_squares(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    x_name: str | None = None,
    y_name: str | None = None,
) -> LiveFigure:
    """Move a line through the data, with a square on each residual. The default is the cars.

    >>> live = residual_squares([0, 1, 2, 3], [1, 3, 2, 6])
    >>> live.set(a=1, b=2)
    >>> live.sentence
    'The line y = 1.00x + 2.00 has RSS = 6.00.'
    """
    x_name, y_name = (wrapped(name, 32) for name in axis_names(x, x_name, y_name))
    figure, ax = canvas(height=3.7, **_margins(x_name, y_name))
    line = _HandLine(ax, Bowl.of(fit_line(*data_or(stopping_distances, x, y))), x_name, y_name)

    def update(a: float, best: bool, **second: float) -> str:
        return line.move(a, second[line.b_key], best)

    return LiveFigure(figure, update, line.artists, (), **line.controls)


def line_sliders(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    x_name: str | None = None,
    y_name: str | None = None,
) -> LiveFigure:
    """Move a line through the data, with its residual squares and its place on the contours of ℓ.

    With no data it shows the stopping distances. σ² is held at its MLE, so that the maximum is
    the log-likelihood that `fit_line` reports. If x is far from 0, as years are, the second
    slider is not b but c, the line's height at a round x in the middle of the data.

    >>> live = line_sliders([0, 1, 2, 3], [1, 3, 2, 6], "dose (mg)", "response")
    >>> live.set(a=1, b=2)
    >>> live.sentence
    'The line y = 1.00x + 2.00 has RSS = 6.00. With σ = 1.02, it has ℓ = −6.63.'
    """
    x_name, y_name = (wrapped(name, 32) for name in axis_names(x, x_name, y_name))
    fit = fit_line(*data_or(stopping_distances, x, y))
    bowl, margins = Bowl.of(fit), _margins(x_name, y_name)
    figure, (left, right) = canvas(2, height=3.7, width_ratios=[4, 3], wspace=0.33, **margins)
    line = _HandLine(left, bowl, x_name, y_name)
    b_name = tr("height c at x = {x}", x=line.origin_text) if bowl.origin else tr("intercept b")
    title = map_axes(right, line.a, line.b, b_name)
    title.set_y(1.05)
    shade_contours(right, bowl, line.unit)
    star = draw_best_dot(right, bowl)
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False, zorder=5)

    def update(a: float, best: bool, **second: float) -> str:
        b = second[line.b_key]
        dot.set_data([a], [b])
        star.set_visible(best)
        if fit.rss == 0:
            title.set_text(tr("ℓ has no maximum"))
            endless = tr("One line fits perfectly, so ℓ has no maximum: it grows as σ goes to 0.")
            return line.move(a, b, best, endless)
        loglik = _loglik_text(bowl.loglik(line.excess(a, b), fit.sigma2))
        title.set_text(tr("log-likelihood ℓ = {loglik}", loglik=loglik))
        sigma = number(math.sqrt(fit.sigma2))
        about = tr("With σ = {sigma}, it has ℓ = {loglik}.", sigma=sigma, loglik=loglik)
        if best:
            gap = _loglik_text(line.excess(a, b) / (2 * fit.sigma2))
            about = sentences(about, tr("That is {gap} below the maximum.", gap=gap))
        return line.move(a, b, best, about)

    drag = Drag(right, x="a", y=line.b_key)
    return LiveFigure(figure, update, [*line.artists, star, dot, title], drag, **line.controls)


def _margins(x_name: str, y_name: str) -> style.Style:
    left, bottom = 0.115 + 0.025 * y_name.count("\n"), 0.146 + 0.05 * x_name.count("\n")
    return {"left": left, "bottom": bottom, "right": 0.965, "top": 0.88}


def _loglik_text(value: float) -> str:
    return fixed(value) if abs(value) < 1e4 else in_full(value)
