"""A game: find the MLE of a line with the contours hidden."""

import math

import numpy as np
from matplotlib.patches import Polygon

from helpers.fitting.basics.inputs import as_whole
from helpers.fitting.least_squares.linear import fit_line
from helpers.language import sentences, tr
from helpers.live import Drag, LiveFigure, Slider, Toggle, Turn, canvas, label
from helpers.numerals import fixed
from helpers.plotting import style
from helpers.plotting.regression.drawing import Squares, draw_best, draw_best_dot
from helpers.plotting.shared.bowl import Bowl
from helpers.plotting.shared.contours import SHADED, map_axes
from helpers.plotting.shared.framing import padded


def line_game(seed: int = 0) -> LiveFigure:
    """Find the line by hand with no contours, then show the MLE. Each seed gives new data.

    The result is the best ℓ reached before the first reveal.
    """
    rng = np.random.default_rng(as_whole(seed, "seed"))
    x, sigma2 = rng.uniform(0.5, 9.5, 20), 1.5**2
    true_slope = rng.choice([-1, 1]) * rng.uniform(0.8, 1.3)
    y = true_slope * (x - 5) + rng.normal(rng.uniform(9, 11), math.sqrt(sigma2), len(x))
    bowl = Bowl.of(fit_line(x, y))
    # The same ranges for every puzzle, so that their middle gives nothing away.
    a_slider = Slider(tr("slope a"), -2, 2, 0.02, 0)
    b_slider = Slider(tr("intercept b"), 0, 20, 0.1, 8)

    figure, (left, right) = canvas(2, height=3.4, width_ratios=[4, 3])
    left_title = label(left, "x", "y")
    left.set(xlim=(-0.3, 10), ylim=padded([0, 20, y.min(), y.max()], 0.02))
    squares = Squares(left, x, y, origin=0, rising=true_slope > 0)
    right_title = map_axes(right, a_slider, b_slider, tr("intercept b"))
    for title in left_title, right_title:
        title.set_y(1.02)  # clear of the dot at the top of its range
    rings = bowl.contours(2 * sigma2 * np.array([2, 10, 30, 100]))[:, :, :-1].transpose(1, 2, 0)
    answer = [right.add_artist(Polygon(ring, **SHADED)) for ring in rings]
    answer += [*draw_best(left, bowl), draw_best_dot(right, bowl)]
    hidden = tr("The contours are hidden.\nDrag here to try a line.")
    cover = right.text(0, 3, hidden, color=style.MUTED, ha="center", va="center")
    (dot,) = right.plot([], [], **style.GUESS_DOT, clip_on=False, zorder=5)

    def loglik(a: float, b: float) -> float:
        return bowl.loglik(bowl.excess(a, b), sigma2)

    peak = loglik(*bowl.best)

    def shown(a: float, b: float) -> dict[str, str]:
        return {"a": fixed(a), "b": fixed(b, 1), "loglik": fixed(loglik(a, b))}

    mle = tr(
        "The MLE is a = {a}, b = {b}, with ℓ = {loglik}.",
        a=fixed(bowl.best[0], 3),
        b=fixed(bowl.best[1]),
        loglik=fixed(peak),
    )

    def update(a: float, b: float, reveal: bool) -> str:
        squares.move(a, b)
        dot.set_data([a], [b])
        cover.set_visible(not reveal)
        for artist in answer:
            artist.set_visible(reveal)
        left_title.set_text(f"a = {fixed(a)},  b = {fixed(b, 1)}")
        right_title.set_text(f"ℓ = {fixed(loglik(a, b))}")
        yours = tr("The line a = {a}, b = {b} has ℓ = {loglik}.", **shown(a, b))
        return sentences(yours, mle) if reveal else yours

    def turn(a: float, b: float, reveal: bool) -> Turn:
        so_far = tr("Your best so far: ℓ = {loglik}, at a = {a}, b = {b}.", **shown(a, b))
        result = tr(
            "Your result: ℓ = {loglik}, at a = {a}, b = {b}. That is {gap} below the maximum. "
            "The game is over. Change the seed to play again.",
            gap=fixed(peak - loglik(a, b)),
            **shown(a, b),
        )
        return Turn(loglik(a, b), reveal, so_far, result)

    return LiveFigure(
        figure,
        update,
        [*squares.artists, dot, *answer, cover, left_title, right_title],
        Drag(right, x="a", y="b"),
        a=a_slider.around(bowl.best[0]),
        b=b_slider.around(bowl.best[1]),
        reveal=Toggle(tr("show the MLE")),
    ).keep_score(turn)
