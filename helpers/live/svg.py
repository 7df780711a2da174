"""Draw a few Matplotlib artists as a small piece of SVG.

This is the one module that uses private Matplotlib methods. tests/live/test_svg.py names them.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from io import StringIO
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, weight_dict
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from helpers.live.axes import has_chinese

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}
_FLIP = Affine2D().scale(1, -1)
_PLACES = re.compile(r'<path d="[^"]*|" x="[^"]*" y="[^"]*')
_TENTHS = re.compile(r"(\.\d)\d+")
_HUNDREDTHS = re.compile(r"(\.\d\d)\d+")
_ZEROS = str.maketrans("123456789", "0" * 9)


def draw_layer(artists: Iterable[Artist], width: float, height: float) -> str:
    """Return the SVG elements for `artists`, whose figure is at 72 dots an inch."""
    out = StringIO()
    renderer = _Layer(width, height, out)
    # The view supplies the <svg> element, and the line joins of Matplotlib's <style>.
    start = out.tell()
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    body = out.getvalue()[start:].removesuffix("</svg>\n")
    # Cut places to a tenth of a point, which no eye sees: half as much crosses the network.
    return _PLACES.sub(lambda places: "".join(_TENTHS.split(places[0])).replace("\n", ""), body)


def measuring_renderer(figure: Figure) -> RendererSVG:
    """Return a renderer that gives texts the sizes that they have in a frame."""
    return _Layer(*figure.bbox.size, StringIO())


def text_width(text: str, font: FontProperties) -> float:
    """Return the width of one line of plain text, in points."""
    return _measure(text.translate(_ZEROS), font.copy(), False)[0]


class _Layer(RendererSVG):
    """Writes text as text without touching ``rcParams``, which a running cell shares."""

    def __init__(self, width: float, height: float, out: StringIO) -> None:
        self._out = out
        self._ids: dict[str, int] = {}
        super().__init__(width, height, out, metadata=_NO_METADATA)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        svg: Any = self
        if ismath:
            svg._draw_text_as_path(gc, x, y, s, prop, angle, ismath, mtext)
            return
        alpha = gc.get_alpha() if gc.get_forced_alpha() else gc.get_rgb()[3]
        paint = f'fill="{to_hex(gc.get_rgb()[:3])}" opacity="{alpha:.3g}"'
        place = f'transform="translate({x:.1f} {y:.1f}) rotate({-angle:.1f})"'
        if has_chinese(s):
            # The reader's machine may have no font for these, so they travel as outlines.
            font = prop.copy()
            shapes, widths = zip(*(_glyph(character, font) for character in s), strict=True)
            glyphs = zip(map(self._define, shapes), accumulate(widths, initial=0), strict=False)
            uses = "".join(f'<use href="#{name}" x="{at:.1f}"/>' for name, at in glyphs)
            self._out.write(f"<g {paint} {place}>{uses}</g>\n")
            return
        # Anchored on the side that it is aligned by, in case the reader's font is another width.
        anchor, share = _ANCHORS[mtext.get_horizontalalignment() if mtext else "left"]
        self._out.write(
            f'<text {paint} {place} dx="{share * text_width(s, prop):.1f}" text-anchor="{anchor}" '
            f'font-size="{prop.get_size():g}" font-style="{prop.get_style()}" '
            f'font-weight="{weight_dict.get(str(prop.get_weight()), prop.get_weight())}">'
            f"{escape(s, quote=False)}</text>\n"
        )

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Any,
        path: Path,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        # Matplotlib works out the style again for each marker, which is slow for a crowd of them.
        svg: Any = self
        places = trans.transform(path.vertices)
        # Beside a marker that is very far outside the figure, Firefox cuts the others.
        places = places[(np.abs(places) < 2 * (self.width + self.height)).all(axis=1)].tolist()
        if not places:
            return
        shape = svg._convert_path(marker_path, marker_trans + _FLIP, simplify=False)
        shape = _HUNDREDTHS.sub(r"\1", shape).replace("\n", "")
        name = self._make_id("m", len(self._ids))
        clip = svg._get_clip_attrs(gc).get("clip-path", "none")
        # A browser shows a crowd far sooner as one element. Its two ends get no marker.
        ends_twice = [places[0], *places, places[-1]]
        points = " ".join(f"{x:.1f},{self.height - y:.1f}" for x, y in ends_twice)
        self._out.write(
            f'<marker id="{name}" overflow="visible">'
            f'<path d="{shape}" style="{svg._get_style(gc, rgbFace)}"/></marker>'
            f'<polyline points="{points}" fill="none" marker-mid="url(#{name})" '
            f'clip-path="{clip}"/>\n'
        )

    def _define(self, attributes: str) -> str:
        """Write a character's outline, once in a frame, and return its id."""
        new = attributes not in self._ids
        name = self._make_id("s", attributes)
        if new:
            self._out.write(f'<defs><path id="{name}" {attributes}/></defs>\n')
        return name

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        # Digits are all of one width, so a readout is measured once and not in every frame.
        return _measure(s if ismath else s.translate(_ZEROS), prop.copy(), ismath)

    def _make_id(self, type: str, content: object) -> str:
        # Short ids that repeat from frame to frame compress well. Each layer has its own
        # shadow root, so they cannot collide across figures.
        return type + str(self._ids.setdefault(str(content), len(self._ids)))

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Skip the group around each artist: nothing refers to it."""

    def close_group(self, s: str) -> None:
        """See `open_group`."""


_measure = lru_cache(maxsize=2048)(text_to_path.get_text_width_height_descent)


@lru_cache(maxsize=2048)
def _glyph(character: str, font: FontProperties) -> tuple[str, float]:
    """Return the attributes of a character's outline, and how far it moves the pen."""
    vertices, codes = text_to_path.get_text_path(font, character)
    steps = []
    if len(vertices):
        for points, code in Path(vertices, codes).iter_segments(_FLIP, simplify=False):
            numbers = " ".join(f"{number:.0f}" for number in points)
            steps.append("Z" if code == Path.CLOSEPOLY else " MLQC"[code] + numbers)
    scale = font.get_size_in_points() / text_to_path.FONT_SCALE
    advance = text_width(f"|{character}|", font) - text_width("||", font)
    return f'd="{"".join(steps)}" transform="scale({scale:g})"', advance
