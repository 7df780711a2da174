"""The enzyme's curve over its data: fitted by hand, and with the drug's effect held fixed."""

import numpy as np
from matplotlib.axes import Axes

from helpers.datasets.enzyme import saturation
from helpers.fitting.basics.inputs import Floats
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.optimizers.enzyme import Enzyme, draw_map, enzymes
from helpers.plotting.shared.levels import Z
from helpers.plotting.shared.marks import segments


def by_hand() -> LiveFigure:
    """Move the enzyme's curve over its data, with an arrow on the map that points downhill."""
    treated, untreated = enzymes()
    x, y = treated
    least = treated.rss(treated.best())
    figure, (left, right) = canvas(2, height=3, width_ratios=[7, 5])
    left_title = label(
        left, tr("concentration x (tenths of a ppm)"), tr("rate y (100 counts/min²)")
    )
    left.set(xlim=(-0.2, 11.6), ylim=(0, 3.6))
    _draw_groups(left, treated, untreated, style.MUTED)
    right_title = draw_map(right)
    grid = 11.6 * np.linspace(0, 1, 50) ** 3
    (curve,) = left.plot([], [], **style.GUESS_LINE)
    (misses,) = left.plot([], [], color=style.GUESS, linewidth=1, alpha=0.55)
    (guides,) = left.plot([], [], **style.GUIDE_LINE)
    top = left.text(3.6, 0, "V", color=style.GUESS, va="bottom")
    half = left.text(0, 0.05, "K", color=style.GUESS)
    (arrow,) = right.plot([], [], **style.GUESS_LINE, clip_on=False)
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False)

    def update(V: float, K: float) -> str:
        w = np.array([V, K])
        rss, slopes = treated.rss(w), treated.gradient(w)
        curve.set_data(grid, saturation(grid, V, K))
        misses.set_data(segments(x, x), segments(y, saturation(x, V, K)))
        guides.set_data([0, 11.6, np.nan, 0, K, K], [V, V, np.nan, V / 2, V / 2, 0])
        top.set_y(V + 0.02)
        half.set_x(K + 0.15)
        dot.set_data([V], [K])
        # As complex numbers, the arrow's barbs are its shaft turned and shortened.
        shaft = -0.3 * complex(*slopes) / np.hypot(*slopes)
        outline = complex(V, K) + shaft * np.array([0, 1, 0.75 + 0.15j, np.nan, 1, 0.75 - 0.15j])
        arrow.set_data(outline.real, outline.imag)
        left_title.set_text(f"RSS = {number(rss)}")
        right_title.set_text(tr("gradient = ({V}, {K})", V=fixed(slopes[0]), K=fixed(slopes[1])))
        advice = [tr("You are within 2% of the smallest RSS.")]
        if rss > 1.02 * least:
            advice = [
                tr("A larger {name} lowers the RSS.", name=name)
                if slope < 0
                else tr("A smaller {name} lowers the RSS.", name=name)
                for name, slope in zip("VK", slopes, strict=True)
            ]
        return sentences(
            tr("V = {V} and K = {K} give RSS = {rss}.", V=fixed(V), K=fixed(K), rss=number(rss)),
            *advice,
        )

    return LiveFigure(
        figure,
        update,
        moving=[guides, misses, curve, top, half, arrow, dot, left_title, right_title],
        drag=Drag(right, x="V", y="K"),
        V=Slider(tr("top rate V"), 1, 3.2, 0.02, value=2.8).around(treated.best()[0]),
        K=Slider(tr("half-rate K"), 0.1, 2, 0.02, value=0.4).around(treated.best()[1]),
    )


def top_rate_gap() -> LiveFigure:
    """Hold the drug's effect on the top rate at a chosen value, and refit everything else."""
    treated, untreated = (Enzyme(x / 10, 100 * y) for x, y in enzymes())
    control = Slider(tr("gap in top rates"), 0, 100, 2, value=0)
    gaps, cut = np.array(control.values), Z**2 / 2
    best_gap = 100 * (enzymes()[0].best() - enzymes()[1].best())[0]
    coefs, logliks = _fits_with(np.append(gaps, best_gap), treated, untreated)
    drops = logliks[-1] - logliks[:-1]
    signed_root = np.sign(gaps - best_gap) * np.sqrt(drops)  # nearly straight, so it interpolates
    low, high = np.interp(np.sqrt(cut) * np.array([-1, 1]), signed_root, gaps)

    figure, (left, right) = canvas(2, width_ratios=[4, 3])
    left_title = label(left, tr("concentration (ppm)"), tr("rate (counts/min²)"))
    left.set(xlim=(-0.02, 1.45), ylim=(0, 260))
    _draw_groups(left, treated, untreated, style.DATA)
    right_title = label(
        right, tr("gap in top rates (counts/min²)"), tr("profile ℓ minus its maximum")
    )
    right.set(xlim=(-4, 104), ylim=(-1.08 * drops.max(), 0.8))
    right.plot(gaps, -drops, **style.LIKELIHOOD_LINE)
    right.axhline(-cut, **style.GUIDE_LINE)
    right.plot([low, high], [-cut, -cut], color=style.BEST, linewidth=5, solid_capstyle="butt")
    right.text(best_gap, -cut - 0.6, tr("95%\ninterval"), color=style.BEST, ha="center", va="top")
    right.plot(best_gap, 0, **style.BEST_DOT)
    grid = 1.16 * np.linspace(0, 1, 50) ** 3
    (upper,) = left.plot([], [], **style.GUESS_LINE)
    (lower,) = left.plot([], [], **style.GUESS_LINE | {"linewidth": 1.2})
    (bracket,) = left.plot([], [], color=style.GUESS, linewidth=1.5, marker="_", ms=9, mew=1.5)
    name = left.text(1.28, 0, tr("gap"), color=style.GUESS, va="center")
    (dot,) = right.plot([], [], **style.GUESS_DOT)

    def update(gap: int) -> str:
        at = control.values.index(gap)
        (V, K0, K1), drop = coefs[at], drops[at]
        upper.set_data(grid, saturation(grid, V + gap, K1))
        lower.set_data(grid, saturation(grid, V, K0))
        bracket.set_data([1.23, 1.23], [V, V + gap])
        name.set_y(V + gap / 2)
        dot.set_data([gap], [-drop])
        left_title.set_text(
            tr("top rates {high} and {low}", high=fixed(V + gap, 0), low=fixed(V, 0))
        )
        right_title.set_text(tr("{drop} below the maximum", drop=fixed(drop, 1)))
        ends = {"low": fixed(low, 0), "high": fixed(high, 0)}
        return sentences(
            tr(
                "With a gap of {gap}, the best curves have ℓ {drop} below its maximum.",
                gap=gap,
                drop=fixed(drop, 1),
            ),
            tr("That gap is inside the 95% interval, {low} to {high}.", **ends)
            if drop < cut
            else tr("That gap is outside the 95% interval, {low} to {high}.", **ends),
        )

    return LiveFigure(
        figure,
        update,
        moving=[upper, lower, bracket, name, dot, left_title, right_title],
        drag=Drag(right, x="gap"),
        gap=control,
    )


def _fits_with(gaps: Floats, treated: Enzyme, untreated: Enzyme) -> tuple[Floats, Floats]:
    """Return the best V, untreated K and treated K for each gap, and ℓ up to a constant."""
    x, y = np.hstack([treated, untreated])
    drug = np.arange(len(x)) < len(treated.x)
    coefs = np.tile([170, 0.05, 0.06], (len(gaps), 1))
    for _ in range(30):  # Gauss–Newton, for all the gaps at once
        V, K0, K1 = coefs.T[:, :, None]
        top, K = V + gaps[:, None] * drug, K0 * ~drug + K1 * drug
        residuals, by_K = y - saturation(x, top, K), -top * x / (K + x) ** 2
        slopes = np.stack([x / (K + x), by_K * ~drug, by_K * drug], axis=1)
        coefs += np.linalg.solve(slopes @ slopes.swapaxes(1, 2), slopes @ residuals[..., None])[
            ..., 0
        ]
    return coefs, -len(x) / 2 * np.log((residuals**2).sum(axis=1))


def _draw_groups(ax: Axes, treated: Enzyme, untreated: Enzyme, second: str) -> None:
    """Draw both groups, and name them in the one corner that no curve reaches."""
    dots: style.Style = style.DATA_DOTS | {"markersize": 5}
    hollow: style.Style = dots | {"color": second, "mfc": "white", "mew": 0.9}
    ax.plot(*untreated, **hollow)
    ax.plot(*treated, **dots)
    ax.text(0.62, 0.12, tr("● treated"), color=style.DATA, transform=ax.transAxes)
    ax.text(0.62, 0.04, tr("○ untreated"), color=second, transform=ax.transAxes)
