"""A figure as a pure function from control values to pictures."""

import threading
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from io import BytesIO
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.language import tr
from helpers.live.axes import choose_fonts
from helpers.live.controls import Control
from helpers.live.dragging import Drag, Points
from helpers.live.svg import draw_layer
from helpers.refusal import WrongType

PIXELS_PER_INCH = 114  # on the page; bitmaps have twice as many, for a high-density screen

Controls = Mapping[str, Control | Points]
Position = Sequence[Any]
"""For each control in turn, the index of its value, or for `Points` the moves so far."""


class Frame(NamedTuple):
    """The moving artists as SVG, and a sentence that states their numbers or what went wrong."""

    svg: str
    sentence: str
    failed: bool = False


def values_at(controls: Controls, position: Position) -> dict[str, Any]:
    """Return the keyword arguments of an update at `position`."""
    pairs = zip(controls.items(), position, strict=True)
    return {name: control.value_at(index) for (name, control), index in pairs}


def start_of(controls: Controls) -> list[Any]:
    """Return the position that a figure starts at and resets to."""
    return [control.start for control in controls.values()]


class Scene:
    """Draws the fixed parts of a figure once, and the moving ones for each frame."""

    def __init__(
        self,
        figure: Figure,
        update: Callable[..., str],
        moving: Iterable[Artist],
        drags: Iterable[Drag],
        values: Mapping[str, Any],
    ) -> None:
        self.figure = figure
        self.moving = sorted(moving, key=lambda artist: artist.get_zorder())
        self.drags = list(drags)
        self.size = (figure.get_size_inches() * 72).tolist()
        self.width = round(figure.get_figwidth() * PIXELS_PER_INCH)
        self.redraws = False
        """Whether an update has changed a fixed part, after which frames hold everything."""
        self.update = update
        # An editor may deliver widget messages on a second thread, while cells run on the first.
        self._lock = threading.Lock()
        self._canvas = FigureCanvasAgg(figure)
        for artist in self.moving:
            artist.set_animated(True)

        self._sentence(values)
        choose_fonts(figure)
        figure.set_dpi(2 * PIXELS_PER_INCH)
        fixed = self._draw_fixed()
        self._background = _png(fixed)
        # The first still is drawn on top of these pixels. Few figures need a second.
        self._unused: RendererAgg | None = fixed
        # From here on the axes stand still, as the background does.
        figure.set_layout_engine("none")
        figure.set_dpi(72)

    def frame(self, values: Mapping[str, Any]) -> Frame:
        """Return the frame for these values. An error in the update becomes its sentence."""
        with self._lock:
            try:
                sentence = self._move(values)
                artists = [self.figure, *self.moving] if self.redraws else self.moving
                return Frame(draw_layer(artists, *self.size), sentence)
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                sentence = tr("The figure cannot be drawn here. {cause}", cause=cause)
                return Frame("", sentence, failed=True)

    def still(self, values: Mapping[str, Any]) -> tuple[str, str]:
        """Return the whole picture as a PNG in base 64, and its sentence."""
        with self._lock:
            sentence = self._move(values)
            self.figure.set_dpi(2 * PIXELS_PER_INCH)
            try:
                renderer, self._unused = self._unused, None
                if renderer is None or self.redraws:
                    renderer = self._draw_fixed()
                for artist in self.moving:
                    artist.draw(renderer)
                png = _png(renderer)
                # Each text remembers its renderer, and a notebook's history each figure that it
                # has shown. So the pixels, 5 MB of them, would stay as long as the kernel.
                RendererAgg.__init__(renderer, 1, 1, renderer.dpi)
                return png, sentence
            finally:
                self.figure.set_dpi(72)

    def describe(self, controls: Controls, position: Position) -> dict[str, Any]:
        """Return all that the view needs to show the figure at `position`."""
        listed = list(controls.values())
        return {
            "size": self.size,
            "width": self.width,
            "background": self._background,
            "start": start_of(controls),
            "stops": [len(c.values) if isinstance(c, Control) else 0 for c in listed],
            "zones": [drag.describe(controls) for drag in self.drags],
            "points": [
                {"control": i, **c.describe()}
                for i, c in enumerate(listed)
                if isinstance(c, Points)
            ],
            "first": [position, self.frame(values_at(controls, position))],
            "words": {
                "reset": tr("Reset"),
                "preview": tr("A preview from a nearby position. The exact numbers are coming."),
                "touch": tr("To drag in the picture, start sideways, or hold the point first."),
                "silent": tr(
                    "Python is not answering. If no cell is still running, "
                    "choose Run ▸ Run All Cells."
                ),
            },
        }

    def _move(self, values: Mapping[str, Any]) -> str:
        # Moving artists are animated, so only a change to a fixed one makes the figure stale.
        self.figure.stale = False
        try:
            return self._sentence(values)
        finally:
            self.redraws |= self.figure.stale
            for artist in [self.figure] if self.redraws else self.moving:
                choose_fonts(artist)

    def _sentence(self, values: Mapping[str, Any]) -> str:
        sentence = self.update(**values)
        if not isinstance(sentence, str):
            message = tr(
                "A figure's update must return a sentence that states its current numbers, "
                "but it returned {kind}.",
                kind=type(sentence).__name__,
            )
            raise WrongType(message)
        return sentence

    def _draw_fixed(self) -> RendererAgg:
        renderer = RendererAgg(*self._canvas.get_width_height(), self.figure.dpi)
        self.figure.draw(renderer)
        return renderer


def _png(renderer: RendererAgg) -> str:
    pixels, out = renderer.buffer_rgba(), BytesIO()
    image = Image.frombuffer("RGBA", pixels.shape[1::-1], pixels).convert("RGB")
    image.save(out, "PNG", compress_type=zlib.Z_RLE)  # a chart is mostly runs of one colour
    return b64encode(out.getvalue()).decode("ascii")
