from inspect import signature
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_svg import RendererSVG

from helpers import LiveFigure, canvas

TEXT = ["self", "gc", "x", "y", "s", "prop", "angle", "ismath", "mtext"]


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("_draw_text_as_path", TEXT),
        ("_get_style", ["self", "gc", "rgbFace"]),
        ("_get_clip_attrs", ["self", "gc"]),
        ("_convert_path", ["self", "path", "transform", "clip", "simplify", "sketch"]),
        ("_make_id", ["self", "type", "content"]),
    ],
)
def test_matplotlib_still_has_the_private_methods_that_svg_py_uses(name, parameters):
    assert list(signature(getattr(RendererSVG, name)).parameters) == parameters


def drawn(draw):
    """The elements of a frame, in a figure whose axes fill it and count in points."""
    figure, ax = canvas(height=2, left=0, right=1, bottom=0, top=1)
    ax.set(xlim=(0, figure.get_figwidth() * 72), ylim=(0, 144))
    svg = LiveFigure(figure, lambda: "", draw(ax)).frame().svg
    return ElementTree.fromstring(f"<svg>{svg}</svg>")


@pytest.mark.parametrize("unseen", [float("nan"), float("inf"), -1e7])
def test_markers_are_where_their_visible_data_are(unseen):
    svg = drawn(lambda ax: ax.plot([10, unseen, 30], [4, 5, 44], "o", color="red", alpha=0.5))
    line, marker = svg.find("polyline"), svg.find("marker")
    assert line.get("points").split()[1:-1] == ["10.0,140.0", "30.0,100.0"]
    assert line.get("marker-mid") == f"url(#{marker.get('id')})"
    assert "fill: #ff0000; fill-opacity: 0.5" in marker.find("path").get("style")


def test_text_stays_text_and_is_anchored_on_its_own_side():
    words = '<b> & "x"'
    text = drawn(lambda ax: ax.text(200, 44, words, ha="right", weight="bold")).find("text")
    start = float(text.get("transform").removeprefix("translate(").split()[0])
    assert (text.text, text.get("text-anchor"), text.get("font-weight")) == (words, "end", "700")
    assert start + float(text.get("dx")) == pytest.approx(200, abs=0.11)
