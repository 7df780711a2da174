from inspect import signature

import pytest
from matplotlib.backends.backend_svg import RendererSVG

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
