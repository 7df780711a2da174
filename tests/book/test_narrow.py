"""The layout for a phone."""

import pytest

from helpers import LiveFigure, Toggle, canvas
from helpers.book.grid import Grid
from helpers.book.narrow import narrowed
from helpers.live import label
from tests.plotting.checks import clashes


def two_panels(title):
    figure, (left, right) = canvas(2)
    readout = label(left, "x", "y")
    label(right, title, title)
    right.tick_params(labelleft=False)

    def update(long):
        readout.set_text(title if long else "short")
        return "1"

    return LiveFigure(figure, update, readout, long=Toggle("long"))


@pytest.mark.parametrize("title", ["a long name, " * 6, "这个名字很长，" * 6])
def test_panels_are_stacked_and_long_names_are_broken(title):
    live = two_panels(title)
    samples = Grid(live).samples()
    with narrowed(live.scene, samples) as scene:
        assert not list(clashes(scene, samples))
        upper, lower = scene.figure.axes
        assert upper.bbox.y0 > lower.bbox.y1 and lower.get_yticklabels()
        assert "\n" in upper.get_title() and not scene.redraws


def test_twin_axes_stay_together():
    figure, (left, right) = canvas(2, right=0.9)
    (twin := right.twinx()).set_ylabel("odds")
    with narrowed(LiveFigure(figure, lambda: "1").scene, [{}]) as scene:
        assert not list(clashes(scene, [{}]))
        assert twin.bbox.bounds == right.bbox.bounds and left.bbox.y0 > right.bbox.y1


def test_the_figure_is_given_back_as_it_was():
    live = two_panels("a long name, " * 6)
    before = live.scene.still({"long": True}), live.frame(long=True)
    with narrowed(live.scene, Grid(live).samples()) as scene:
        scene.frame({"long": True})
    assert (live.scene.still({"long": True}), live.frame(long=True)) == before
    assert not live.scene.redraws
