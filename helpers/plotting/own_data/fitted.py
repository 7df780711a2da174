"""A fit over its data, with its bands."""

from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers.fitting.least_squares.regression import LinearFit
from helpers.fitting.other_noise.logistic import LogisticFit
from helpers.fitting.other_noise.robust import RobustFit
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas
from helpers.plotting import style
from helpers.plotting.own_data.drawing import (
    MOST_DOTS,
    draw_bars,
    draw_data,
    draw_dots,
    share_x,
    span,
    to_within,
)
from helpers.plotting.own_data.pairs import AnyFit, Pairs, has_intervals, matched, or_example
from helpers.plotting.shared.framing import drawn_rows, padded
from helpers.plotting.shared.placing import stack
from helpers.refusal import Refusal


def bands(fit: AnyFit | None = None, data: Pairs | None = None) -> LiveFigure:
    """Read the fit, and its confidence and prediction intervals, at any x.

    `data` is what `choose_columns` returns. With no arguments it shows the stopping distances.

    >>> bands().sentence[:36]
    'At x = 20.0 the fit is 61.1, with a '
    """
    fit, data = or_example(fit, data)
    low, high = float(data.x.min()), float(data.x.max())
    if low == high:
        raise Refusal(tr("Every x is the same, so there is no curve to draw."))
    slider = Slider(tr("read at x"), low, high, value=low + 0.76 * (high - low))
    texts = dict(zip(slider.values, slider.texts, strict=True))

    figure, ax = canvas(height=3.9, left=0.13, right=0.8, bottom=0.195)
    title, remark = _draw_fit(ax, fit, data)
    (wide,) = ax.plot([], [], color=style.GUESS, linewidth=1.2, marker="_", markersize=10)
    (narrow,) = ax.plot([], [], color=style.GUESS, linewidth=7, solid_capstyle="butt")
    (dot,) = ax.plot([], [], "o", color="white", mec=style.GUESS, markersize=4.5)

    def update(x: float) -> str:
        centre, mean = float(fit.predict(x)), fit.confidence_band(x)
        value = to_within(centre, mean[1] - mean[0])
        dot.set_data([x], [centre])
        narrow.set_data([x, x], mean)
        title.set_text(tr("at x = {x}:  fit = {value}", x=texts[x], value=value))
        if isinstance(fit, LogisticFit):
            said = tr(
                "At x = {x} the probability of a 1 is {value}, with a 95% confidence interval of "
                "{mean}.",
                x=texts[x],
                value=value,
                mean=span(*mean),
            )
            return sentences(said, remark)
        new = _prediction_band(fit, x)
        wide.set_data([x, x], new)
        said = tr(
            "At x = {x} the fit is {value}, with a 95% confidence interval of {mean}. The 95% "
            "prediction interval for one new y is {new}.",
            x=texts[x],
            value=value,
            mean=span(*mean),
            new=span(*new),
        )
        return sentences(said, remark)

    return LiveFigure(figure, update, [wide, narrow, dot, title], Drag(ax, x="x"), x=slider)


def report_figure(fit: AnyFit, data: Pairs) -> Figure:
    """Return a still figure for a report: the fit and its bands, above the residuals."""
    fit, data = matched(fit, data)
    margins: style.Style = {"left": 0.13, "right": 0.8, "bottom": 0.15, "hspace": 0.1}
    figure, (top, bottom) = canvas(rows=2, height=5.2, height_ratios=[3, 1], **margins)
    title, remark = _draw_fit(top, fit, data)
    title.set(text=remark, fontsize=9, color=style.MUTED, y=1.04)
    shown, _ = drawn_rows(len(data.x), MOST_DOTS)
    share_x(top, bottom, tr("residual"))
    bottom.axhline(0, **style.GUIDE_LINE)
    if isinstance(fit, LinearFit) and fit.sigma is not None and fit.weights is not None:
        # An error in x counts here as the error in y that it causes.
        draw_bars(bottom, data.x[shown], fit.residuals[shown], 0, fit.weights[shown] ** -0.5)
    draw_dots(bottom, data.x[shown], fit.residuals[shown])
    # A notebook shows a Matplotlib figure by itself only after pyplot has been used.
    alt = tr("The fit of {y} against {x}, and its residuals", x=data.x_name, y=data.y_name)
    figure.set_label(alt)
    figure._repr_png_ = partial(_picture, figure)  # type: ignore[attr-defined]
    return figure


def _picture(figure: Figure) -> tuple[bytes, dict[str, Any]]:
    png = BytesIO()
    figure.savefig(png, format="png", dpi=150)
    return png.getvalue(), {"width": round(100 * figure.get_figwidth()), "alt": figure.get_label()}


def _draw_fit(ax: Axes, fit: AnyFit, data: Pairs) -> tuple[Text, str]:
    """Draw the data, the fit and its bands, with their names in the right margin."""
    grid = np.linspace(data.x.min(), data.x.max(), 400)
    curve, drawn = fit.predict(grid), []
    if has_intervals(fit):
        drawn.append((fit.confidence_band(grid), 0.3, tr("95% confidence\nband")))
        if not isinstance(fit, LogisticFit):
            drawn.append((_prediction_band(fit, grid), 0.1, tr("95% prediction\nband")))
    title, remark = draw_data(ax, fit, data, np.ravel(drawn[-1][0] if drawn else curve), x_room=60)
    ax.axhline(0, color=style.FAINT, linewidth=0.8, zorder=1)
    ax.plot(grid, curve, **style.BEST_LINE)[0].set(linewidth=1.5, zorder=1.5)  # under the bars
    for band, alpha, _ in drawn:
        ax.fill_between(grid, *band, color=style.BEST, alpha=alpha, linewidth=0, zorder=1)

    ends = {tr("fit"): curve[-1]} | {name: band[1][-1] for band, _, name in drawn}
    heights = np.clip(list(ends.values()), *padded(ax.get_ylim(), -0.001))
    look: style.Style = {
        "textcoords": ax.get_yaxis_transform(),
        "va": "center",
        "color": style.BEST,
        "fontsize": 9,
        "arrowprops": {"arrowstyle": "-", "color": style.BEST, "lw": 0.6, "relpos": (0, 0.5)},
    }
    names = [
        ax.annotate(name, (grid[-1], height), (1.03, height), **look)
        for name, height in zip(ends, heights, strict=True)
    ]
    stack(ax, names, heights, lines=2.2)
    return title, remark


def _prediction_band(fit: LinearFit | RobustFit, x: Any) -> tuple[Any, Any]:
    """For a new y that is as precise as the data beside it."""
    if isinstance(fit, LinearFit) and fit.weights is not None:
        return fit.prediction_band(x, sigma=fit.sigma_near(x))
    return fit.prediction_band(x)
