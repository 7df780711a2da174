"""Inside a chapter's kernel: show each figure as a store of frames, in a wide and a narrow form."""

import hashlib
import json
import zlib
from base64 import b64encode
from typing import Any

from IPython import get_ipython
from matplotlib.figure import Figure
from nbformat import NotebookNode

from helpers.book import FIGURE
from helpers.book.grid import Grid
from helpers.book.narrow import narrowed
from helpers.course.pictures import compact
from helpers.language import tr
from helpers.live import Choice, LiveFigure, Points, Toggle
from helpers.live.controls import Control
from helpers.live.scene import Scene, start_of

_COLOURS = 256


def install() -> None:
    """Bake every figure that this kernel shows."""
    shell: Any = get_ipython()
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type(LiveFigure, lambda live: {FIGURE: bake(live)})
    formatter.for_type(Figure, lambda figure: {FIGURE: bake(_without_controls(figure))})
    formatter.for_type_by_name("helpers.workbench.panel", "Workbench", _panel)


def frame_files(notebook: NotebookNode) -> dict[str, bytes]:
    """Return the files that the figures of an executed notebook load, by name."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    figures = (output.get("data", {}).get(FIGURE, {}) for output in outputs)
    return {name: text.encode() for each in figures for name, text in each.get("files", {}).items()}


def bake(live: LiveFigure) -> dict[str, Any]:
    """Return what a page needs to show `live`, and the files of frames that it will load."""
    grid, files = Grid(live), {}

    def layout(scene: Scene) -> dict[str, Any]:
        if not grid.controls:
            return {"png": compact(scene.still({})[0], _COLOURS), "width": scene.width}
        packed = _pack(scene, grid, live)
        # Named after its content, so that a browser never pairs a new page with old frames.
        name = f"frames-{hashlib.sha256(packed.encode()).hexdigest()[:16]}.js"
        files[name] = f'document.currentScript.frames = "{packed}";\n'
        return _describe(scene, grid, live) | {"file": name}

    wide, sides = layout(live.scene), _left_sides(live.scene)
    with narrowed(live.scene, grid.samples()) as scene:
        narrow, stacked = layout(scene), _left_sides(scene) < sides
    where = tr("On a narrow screen, the left panel is above and the right panel is below.")
    controls = grid.controls.values()
    return {
        "sentence": live.sentence,
        "points": any(isinstance(control, Points) for control in live.controls.values()),
        "follows": bool(live.note) and not live.game,
        "controls": [{"kind": _kind(c), "label": c.label, "texts": c.texts} for c in controls],
        "stacked": where if stacked else "",
        "wide": wide,
        "narrow": narrow,
        "files": files,
    }


def _panel(bench: Any) -> dict[str, Any]:
    """Of the workbench, only the figure can work with no kernel."""
    if bench.figure is None:
        return bench._repr_mimebundle_()[0]
    return {FIGURE: bake(bench.figure) | {"panel": True}}


def _without_controls(figure: Figure) -> LiveFigure:
    return LiveFigure(figure, lambda: str(figure.get_label() or figure))


def _left_sides(scene: Scene) -> int:
    """Count the columns of panels."""
    return len({round(ax.get_position(original=True).x0, 1) for ax in scene.figure.axes})


def _describe(scene: Scene, grid: Grid, live: LiveFigure) -> dict[str, Any]:
    """Describe the scene as if the grid's controls were its own."""
    described = scene.describe(live.controls, start_of(live.controls))
    start = start_of(grid.controls)
    silent = tr("This figure is still loading. If nothing changes, load the page again.")
    return described | {
        "background": compact(described["background"], _COLOURS),
        "start": start,
        "first": [start, scene.frame(grid.values(start))],
        "words": described["words"] | {"silent": silent},
        # Told of no stops, the view asks for the current frame alone and never looks ahead.
        "stops": [0] * len(start),
        "zones": [drag.describe(grid.controls) for drag in grid.drags],
        "points": [],
    }


def _kind(control: Control) -> str:
    if isinstance(control, Toggle):
        return "toggle"
    return "choice" if isinstance(control, Choice) else "slider"


def _pack(scene: Scene, grid: Grid, live: LiveFigure) -> str:
    """Draw every frame. Most lines of SVG come again in others, so each is stored once."""
    lines: dict[str, int] = {}
    frames, turns = {}, {}
    for position in grid.positions():
        key, values = ",".join(map(str, position)), grid.values(position)
        svg, *said = scene.frame(values)
        frames[key] = [[lines.setdefault(line, len(lines)) for line in svg.split("\n")], *said]
        if live.game:
            turns[key] = live.game(**values)._asdict()
    text = json.dumps({"lines": [*lines], "frames": frames, "turns": turns}, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode("ascii"))).decode("ascii")
