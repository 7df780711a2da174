"""The stops that the book keeps: few enough to bake, and with every value that the text names."""

import math

import numpy as np
import pytest

from helpers import Choice, LiveFigure, Points, Slider, Toggle, canvas
from helpers.book.grid import Grid, thinned


def figure_with(make_controls):
    figure, ax = canvas()
    ax.set(xlim=(0, 10), ylim=(0, 10))
    return LiveFigure(figure, lambda **values: "", **make_controls(ax))


def test_what_fits_is_kept_whole():
    grid = Grid(figure_with(lambda _: {"p": Slider("p", 0, 1, 0.01), "best": Toggle("best")}))
    assert len(set(grid.positions())) == 202
    assert grid.values((33, 1)) == {"p": 0.33, "best": True}


def test_stops_gather_near_the_best_and_hold_the_ends_the_start_and_what_is_kept():
    sliders = {name: Slider(name, 0, 10, 0.01, 0.33).around(7.77).keeping(2.22) for name in "abc"}
    a, b, c = thinned(sliders).values()
    assert 1000 < math.prod(len(slider.values) for slider in (a, b, c)) <= 1280
    assert {0, 0.33, 2.22, 7.77, 10} <= set(a.values) and a.texts[a.start] == "0.33"
    assert sum(6.5 < stop < 9 for stop in a.values) > sum(2.5 < stop < 5 for stop in a.values)


def test_the_figure_starts_where_python_has_put_it():
    live = figure_with(lambda _: {name: Slider(name, 0, 1, 0.01) for name in "pq"})
    live.set(q=0.37)
    assert Grid(live).samples()[0] == {"p": 0, "q": 0.37}


@pytest.mark.parametrize(("along", "corner"), [("xy", [10, 10]), ("x", [10, 4]), ("y", [3, 10])])
def test_the_last_point_moves_as_far_as_it_may(along, corner):
    grid = Grid(figure_with(lambda ax: {"points": Points(ax, [1, 3], [2, 4], along)}))
    assert np.array_equal(grid.samples()[0]["points"], [[1, 3], [2, 4]])
    assert grid.values([-1] * len(along))["points"].T.tolist() == [[1, 2], corner]


def test_too_many_frames_are_refused():
    with pytest.raises(ValueError, match="100,000 frames"):
        Grid(figure_with(lambda _: {name: Choice(name, range(10)) for name in "abcde"}))
