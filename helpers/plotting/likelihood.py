"""The figures of chapter 1: what a likelihood is, for counts and for measurements."""

import math

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Polygon, Rectangle
from numpy.typing import ArrayLike

from helpers.fitting.basics.inputs import Floats, as_vector
from helpers.fitting.least_squares.normal import normal_loglik
from helpers.fitting.other_noise.coin import coin_loglik
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, canvas, label
from helpers.numerals import fixed, number
from helpers.plotting import style
from helpers.plotting.shared.framing import drawn_rows
from helpers.plotting.shared.given import as_name, check_spread
from helpers.plotting.shared.marks import segments
from helpers.plotting.shared.meter import Meter
from helpers.refusal import Refusal

FIRST_RUNS = (850, 740, 900, 1070, 930)  # Michelson's, in km/s above 299,000


def table_cut_both_ways() -> LiveFigure:
    """Tabulate P(k heads in 5 tosses): a column adds up to 1, and a row is a likelihood."""
    n = 5
    counts, columns, grid = np.arange(n + 1), np.arange(11) / 10, np.linspace(0, 1, 101)
    curves = np.exp([coin_loglik(grid, k, n) for k in counts])
    table = curves[:, ::10]
    nodes, weights = np.polynomial.legendre.leggauss(n)  # exact for a polynomial of this degree
    areas = np.exp([coin_loglik((nodes + 1) / 2, k, n) for k in counts]) @ weights / 2

    figure, ((above, corner), (middle, beside)) = canvas(
        2, 2, height=3.9, width_ratios=[3, 1], height_ratios=[3, 4], wspace=0.1, hspace=0.12
    )
    corner.remove()
    across, down = (-0.05, 1.05), (-0.5, n + 0.5)
    shades = LinearSegmentedColormap.from_list("shades", ["white", style.FAINT])
    middle.imshow(table, cmap=shades, vmax=0.6, origin="lower", extent=across + down, aspect="auto")
    for (k, j), chance in np.ndenumerate(table):
        middle.text(columns[j], k, fixed(chance), ha="center", va="center", fontsize=9)
    middle.set(xticks=columns, yticks=counts)
    label(middle, tr("p, the probability of heads"), tr("heads k"))
    row = middle.add_patch(Rectangle((across[0], 0), 1.1, 1, ec=style.LIKELIHOOD))
    column = middle.add_patch(Rectangle((0, down[0]), 0.1, n + 1, ec=style.GUESS))
    for frame in row, column:
        frame.set(fill=False, linewidth=2, clip_on=False)

    above.set(xlim=across, ylim=(0, 1.05), xticks=[], yticks=[0, 0.5, 1])
    row_title = label(above, y=tr("likelihood L(p)"))
    row_title.set_color(style.LIKELIHOOD)
    shade = above.add_patch(Polygon([(0, 0)], color=style.LIKELIHOOD, alpha=0.15, linewidth=0))
    (curve,) = above.plot([], [], **style.LIKELIHOOD_LINE)
    (dot,) = above.plot([], [], **style.GUESS_DOT, clip_on=False)

    beside.set(xlim=(0, 1.05), ylim=down, xticks=[0, 0.5, 1], yticks=counts)
    beside.tick_params(labelleft=False)
    column_title = label(beside, tr("probability of k"))
    column_title.set_color(style.GUESS)
    (bars,) = beside.plot([], [], color=style.GUESS, linewidth=12, solid_capstyle="butt")

    def update(p: float, k: int) -> str:
        chances = table[:, round(10 * p)]
        row.set_y(k - 0.5)
        column.set_x(p - 0.05)
        curve.set_data(grid, curves[k])
        shade.set_xy(_under(grid, curves[k]))
        dot.set_data([p], [chances[k]])
        bars.set_data(segments(0, chances), segments(counts, counts))
        shown = {"p": fixed(p, 1), "k": k, "area": fixed(areas[k], 3)}
        shown |= {"column": fixed(chances.sum()), "row": fixed(table[k].sum())}
        row_title.set_text(tr("The row k = {k}:  sum = {row},  area = {area}", **shown))
        column_title.set_text(tr("The column p = {p}:\nsum = {column}", **shown))
        return tr(
            "With p = {p}, the probability of k = {k} is {probability}. This column adds up to "
            "{column}. This row adds up to {row}, and the area under its curve is {area}.",
            probability=fixed(chances[k], 3),
            **shown,
        )

    return LiveFigure(
        figure,
        update,
        moving=[row, column, shade, curve, dot, bars, row_title, column_title],
        drag=[Drag(middle, x="p", y="k"), Drag(above, x="p"), Drag(beside, y="k")],
        p=Slider(tr("guess p"), 0, 1, 0.1, value=0.4),
        k=Slider(tr("heads k"), 0, n, 1, value=4),
    )


def density_above_one() -> LiveFigure:
    """Narrow a normal density: its height passes 1, and the area over a window never does."""
    figure, ax = canvas()
    title = label(ax, tr("error x in a measured length (mm)"), tr("density (per mm)"))
    ax.set(xlim=(-1.6, 1.6), ylim=(0, 2.8))
    ax.axhline(1, **style.GUIDE_LINE)
    ax.text(-1.57, 1.07, tr("height 1"), color=style.MUTED)
    strip = ax.add_patch(Polygon([(0, 0)], color=style.GUESS, alpha=0.35, linewidth=0))
    (curve,) = ax.plot([], [], **style.GUESS_LINE)
    (dot,) = ax.plot([], [], **style.GUESS_DOT, clip_on=False)
    grid = np.linspace(-1.6, 1.6, 201)

    def update(sigma: float, x: float, width: float) -> str:
        half_width = width / 2
        low, high = x - half_width, x + half_width
        window = np.linspace(low, high, 61)
        height = float(_density(x, 0, sigma))
        # Measured in the right-hand tail, where erfc loses no digits to cancellation.
        near, far = (math.erfc((abs(x) + h) / sigma / 2**0.5) for h in (-half_width, half_width))
        area = number((near - far) / 2)
        curve.set_data(grid, _density(grid, 0, sigma))
        strip.set_xy(_under(window, _density(window, 0, sigma)))
        dot.set_data([x], [height])
        shown = {"height": number(height), "area": area}
        title.set_text(tr("height at the dot = {height} per mm,    shaded area = {area}", **shown))
        return tr(
            "With σ = {sigma} mm, the density at {x} mm is {height} per mm. "
            "The probability of an error between {low} and {high} mm is {area}.",
            sigma=fixed(sigma),
            x=fixed(x),
            low=fixed(low),
            high=fixed(high),
            **shown,
        )

    return LiveFigure(
        figure,
        update,
        moving=[strip, curve, dot, title],
        drag=Drag(ax, x="x"),
        sigma=Slider(tr("spread σ"), 0.15, 1, 0.01, value=0.3),
        x=Slider(tr("position x"), -1.1, 1.1, 0.05, value=0),
        width=Slider(tr("range width"), 0.1, 1, 0.1, value=0.8),
    )


def bell_over_sample(sample: ArrayLike = FIRST_RUNS, name: str | None = None) -> LiveFigure:
    """Slide and widen a normal density over a sample, and multiply its heights at the data.

    >>> live = bell_over_sample([1, 3, 2, 6])
    >>> live.set(mu=3, sigma=2)
    >>> live.sentence[:72]
    'With μ = 3.0 and σ = 2.00, the product of the 4 heights is L = 0.000275.'
    """
    values = as_vector(sample, "sample")
    if values.min() == values.max():
        raise Refusal(tr("This figure needs a sample with at least two different values."))
    check_spread(values, "sample")
    centre, spread = float(values.mean()), float(values.std())
    peak = normal_loglik(centre, spread**2, values)
    rows, remark = drawn_rows(len(values), 10)
    shown = np.sort(values[rows])
    reach = max(3 * spread, 1.1 * np.abs(shown - centre).max())
    mu_control = Slider(
        tr("mean μ"), centre - 2 * spread, centre + 2 * spread, value=centre - spread
    ).around(centre)
    sigma_control = Slider(tr("spread σ"), 0.45 * spread, 2.5 * spread, value=0.8 * spread)
    sigma_control.around(spread)
    tallest = float(_density(0, 0, sigma_control.values[0]))

    margins: style.Style = {"left": 0.12, "right": 0.87, "top": 0.86, "wspace": 0.1}
    figure, (ax, side) = canvas(2, height=3.3, width_ratios=[12, 1], **margins)
    title = label(ax, tr("measurement") if name is None else as_name(name, "name"), tr("density"))
    title.set(color=style.LIKELIHOOD, y=1.06)  # clear of the axis's power of ten
    ax.set(xlim=(centre - reach, centre + reach), ylim=(0, 1.08 * tallest))
    ax.ticklabel_format(axis="y", scilimits=(-4, 5))
    (stems,) = ax.plot([], [], color=style.LIKELIHOOD, linewidth=3, solid_capstyle="butt")
    (curve,) = ax.plot([], [], **style.GUESS_LINE)
    (handle,) = ax.plot([], [], **style.GUESS_DOT)
    (dots,) = ax.plot(shown, 0 * shown, **style.DATA_DOTS | {"markersize": 8}, clip_on=False)
    meter = Meter(side, powers=1 if len(values) <= 10 else 3)
    z = np.array([-50, *np.linspace(-4, 4, 81), 50])  # the far points carry the tails to the edges

    def update(mu: float, sigma: float) -> str:
        heights = _density(shown, mu, sigma)
        curve.set_data(mu + sigma * z, _density(z, 0, 1) / sigma)
        handle.set_data([mu], [_density(mu, mu, sigma)])
        stems.set_data(segments(shown, shown), segments(0, heights))
        loglik = normal_loglik(mu, sigma**2, values)
        meter.show(peak - loglik)
        factors = [number(height, 2) for height in heights]
        title.set_text("L = " + " × ".join(factors if len(values) <= 5 else [*factors[:4], "…"]))
        product = tr(
            "With μ = {mu} and σ = {sigma}, the product of the {n:,} heights is L = {likelihood}. "
            "The largest possible L is {ratio} times as large.",
            mu=mu_control.texts[mu_control.index_of(mu)],
            sigma=sigma_control.texts[sigma_control.index_of(sigma)],
            n=len(values),
            likelihood=_from_log(loglik),
            ratio=_from_log(peak - loglik),
        )
        return sentences(product, remark)

    return LiveFigure(
        figure,
        update,
        moving=[stems, curve, handle, dots, meter.level, title],
        drag=Drag(ax, x="mu"),
        mu=mu_control,
        sigma=sigma_control,
    )


def sinking_product() -> LiveFigure:
    """Compare a guess with a fair coin over more and more tosses, until the product underflows."""
    floor, depth = math.log10(math.ulp(0)), -620  # powers of ten: the least float, and the axis
    figure, (left, right) = canvas(2, height=3.3, left=0.115, wspace=0.36)
    left_title = label(left, tr("p, the probability of heads"), tr("product L(p)"))
    left.set(xlim=(0, 1), ylim=(depth, 25))
    left.set_yticks([0, -100, -200, -300], ["1", "10⁻¹⁰⁰", "10⁻²⁰⁰", "10⁻³⁰⁰"])
    left.axhspan(depth, floor, color="#EEEEEE", linewidth=0)
    left.text(0.5, -595, tr("stored as 0"), color=style.MUTED, ha="center")
    right_title = label(right, tr("p, the probability of heads"), tr("sum of logs ℓ(p)"))
    right.set(xlim=(0, 1), ylim=(depth * math.log(10), 25 * math.log(10)))
    (lost,) = left.plot([], [], **style.GUIDE_LINE)
    curves = [ax.plot([], [], **style.LIKELIHOOD_LINE)[0] for ax in (left, right)]
    stars = [ax.plot([], [], **style.BEST_DOT)[0] for ax in (left, right)]
    dots = [ax.plot([], [], **style.GUESS_DOT)[0] for ax in (left, right)]
    grid = np.linspace(0, 1, 201)[1:-1]

    def update(n: int, p: float) -> str:
        coins = np.append(grid, [0.5, p])
        product = coins ** (n // 2) * (1 - coins) ** (n // 2)
        log_sum = n // 2 * (np.log(coins) + np.log(1 - coins))
        # A logarithmic axis has no zero, so a product that has underflowed lies on the floor.
        stored = np.log10(np.maximum(product, math.ulp(0)))
        lost.set_data(grid, log_sum[:-2] / math.log(10))
        for curve, star, dot, heights in zip(curves, stars, dots, (stored, log_sum), strict=True):
            curve.set_data(grid, heights[:-2])
            star.set_data([0.5], heights[-2:-1])
            dot.set_data([p], heights[-1:])
        (fair, bent), (log_fair, log_bent) = product[-2:], log_sum[-2:]
        ratio = number(fair / bent) if bent else f"{number(fair)} ÷ 0"
        gap, guess = fixed(log_fair - log_bent, 1), fixed(p)
        left_title.set_text(f"L(0.5) ÷ L({guess}) = {ratio}")
        right_title.set_text(f"ℓ(0.5) − ℓ({guess}) = {gap}")
        products = tr(
            "For {n:,} tosses, multiplying gives L(0.5) = {fair} and L({p}) = {guess}.",
            n=n,
            p=guess,
            fair=number(fair),
            guess=number(bent),
        )
        sums = tr(
            "Adding logs gives ℓ(0.5) = {fair} and ℓ({p}) = {guess}.",
            p=guess,
            fair=fixed(log_fair, 1),
            guess=fixed(log_bent, 1),
        )
        return sentences(products, "" if bent else tr("We cannot divide by 0."), sums)

    return LiveFigure(
        figure,
        update,
        moving=[lost, *curves, *stars, *dots, left_title, right_title],
        drag=[Drag(left, x="p"), Drag(right, x="p")],
        n=Slider(tr("tosses n"), 20, 1400, 20, value=600).around(1080).keeping(1060),
        p=Slider(tr("guess p"), 0.2, 0.8, 0.01, value=0.3).keeping(0.5),
    )


def _density(x: ArrayLike, mu: float, sigma: float) -> Floats:
    return np.exp(-((np.subtract(x, mu) / sigma) ** 2) / 2) / (sigma * math.sqrt(2 * math.pi))


def _under(x: Floats, y: Floats) -> Floats:
    """Return the corners of the region between a curve and the axis."""
    return np.column_stack([[x[0], *x, x[-1]], [0, *y, 0]])


def _from_log(log_value: float) -> str:
    """Write a number that is known by its logarithm, and may be beyond the range of a float.

    >>> _from_log(0), _from_log(-1000)
    ('1.00', 'exp(−1,000)')
    """
    return number(math.exp(log_value)) if abs(log_value) < 700 else f"exp({fixed(log_value, 0)})"
