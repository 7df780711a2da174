"""Inside a chapter's kernel: show each live figure as a store of frames, not as widgets."""

import json
import math
import zlib
from base64 import b64decode, b64encode
from functools import cache
from io import BytesIO
from typing import Any

from IPython import get_ipython
from nbformat import NotebookNode
from PIL import Image

from helpers.book import FIGURE
from helpers.book.grid import coarsen, combinations, lines
from helpers.live import Choice, LiveFigure, Toggle
from helpers.live.controls import Control
from helpers.live.scene import Frame, start_of

_PAGE = 2_750_000  # characters for all of a page's figures, which leaves room for its text
_LEAST = 200_000  # characters for a figure, however much those before it took
_MOST_FRAMES = 3000  # for a figure: about six seconds of drawing


def install(expected: int = 8) -> None:
    """Bake every figure that this kernel shows, sharing a page among `expected` of them."""
    sizes: list[int] = []

    def show(live: LiveFigure) -> dict[str, Any]:
        share = (_PAGE - sum(sizes)) // max(expected - len(sizes), 1)
        baked = bake(live, max(share, _LEAST))
        sizes.append(len(json.dumps(baked)))
        return {FIGURE: baked}

    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(LiveFigure, show)


def frame_files(notebook: NotebookNode) -> dict[str, bytes]:
    """Return the files that the figures of an executed notebook load, by name."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    figures = (output.get("data", {}).get(FIGURE, {}) for output in outputs)
    return {name: text.encode() for each in figures for name, text in each.get("files", {}).items()}


def bake(live: LiveFigure, room: int) -> dict[str, Any]:
    """Return what a page needs to show `live`, in about `room` characters at most."""
    values = live.values
    # Points stay where they are: every place that they could be dragged to would need a frame.
    named = {name: c for name, c in live.controls.items() if isinstance(c, Control)}
    baked: dict[str, Any] = {
        "sentence": live.sentence,
        "points": len(named) < len(live.controls),
        "follows": bool(live.note),
    }
    if not named:
        return baked | {"still": _shrink(live.scene.still(values)[0]), "width": live.scene.width}

    controls = list(named.values())
    start = [control.index_of(values[name]) for name, control in named.items()]

    @cache
    def frame(position: tuple[int, ...]) -> Frame:
        moved = zip(named, controls, position, strict=True)
        return live.scene.frame(values | {name: c.value_at(at) for name, c, at in moved})

    scene = _describe(live, named, start)
    scene["first"] = [start, frame(tuple(start))]
    zones = [zone["tracks"] for zone in scene["zones"] if len(zone["tracks"]) > 1]
    paired = [track["control"] for tracks in zones for track in tracks]
    along = list(lines(controls, start))
    room -= len(json.dumps(scene))

    # The lines give a first idea of what a frame costs, and each grid that is too large a better.
    positions, grid = along, None
    frames = _pack({position: frame(position) for position in positions})
    most = float(_MOST_FRAMES)
    while grid is None or len(frames) > room:
        most = min(most, 0.95 * len(positions) * room / len(frames) - len(along))
        if (coarser := coarsen(controls, start, max(most, 1), paired)) == grid:
            break
        grid = coarser
        positions = list(dict.fromkeys([*combinations(grid), *along]))
        frames = _pack({position: frame(position) for position in positions})

    return baked | {
        "scene": scene,
        "controls": [
            {"kind": _kind(c), "label": c.label, "texts": list(c.texts)} for c in controls
        ],
        "grid": grid,
        "coarse": len(positions) < math.prod(len(control.values) for control in controls),
        "frames": frames,
    }


def _describe(live: LiveFigure, named: dict[str, Control], start: list[int]) -> dict[str, Any]:
    """Describe the scene as if `named` were its only controls."""
    scene = live.scene.describe(live.controls, start_of(live.controls))
    return scene | {
        "background": _shrink(scene["background"]),
        "start": start,
        # Told of no stops, the view asks for the current frame alone and never looks ahead.
        "stops": [0] * len(named),
        "zones": [drag.describe(named) for drag in live.scene.drags],
        "points": [],
    }


def _kind(control: Control) -> str:
    if isinstance(control, Toggle):
        return "toggle"
    return "choice" if isinstance(control, Choice) else "slider"


def _pack(frames: dict[tuple[int, ...], Frame]) -> str:
    keyed = {",".join(map(str, position)): frame for position, frame in frames.items()}
    text = json.dumps(keyed, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode("ascii"))).decode("ascii")


def _shrink(png: str) -> str:
    """Redraw a PNG in 256 colours, which are plenty for a chart and take a third of the room."""
    image = Image.open(BytesIO(b64decode(png))).quantize(method=Image.Quantize.MAXCOVERAGE)
    out = BytesIO()
    image.save(out, "PNG")
    return b64encode(out.getvalue()).decode("ascii")
