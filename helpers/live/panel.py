"""The widgets of a live figure, and the answers to the view's requests for frames."""

import json
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from helpers.live.controls import Choice, Control, Toggle
from helpers.live.saved import KernelNotice
from helpers.live.scene import Controls, Position, Scene, values_at

LONGEST_BATCH = 0.03  # seconds; with three at most on their way, a cell waits under a tenth


def view_script(host: Path) -> str:
    """Return the view as one JavaScript module, ending with `host`, which calls its ``mount``."""
    here = Path(__file__).parent
    names = "grips", "ahead", "supply", "pointer", "view"
    parts = [*(here / f"{name}.js" for name in names), host]
    style = json.dumps((here / "view.css").read_text(encoding="utf-8"))
    return "\n".join([f"const STYLE = {style};", *(p.read_text(encoding="utf-8") for p in parts)])


class View(anywidget.AnyWidget):
    """The picture. It follows the controls' widgets in the browser, without the kernel."""

    _esm = view_script(Path(__file__).with_name("panel.js"))
    _css = Path(__file__).with_name("panel.css").read_text(encoding="utf-8")
    scene = traitlets.Dict().tag(sync=True)
    links: Any = traitlets.List().tag(sync=True)
    moves = traitlets.Dict().tag(sync=True)
    note = traitlets.Unicode().tag(sync=True)


class Panel:
    """A row of controls above a view. `moved` is given the new position once for each move."""

    def __init__(
        self, scene: Scene, controls: Controls, position: Position, moved: Callable[[Any], None]
    ) -> None:
        self._scene, self._controls, self._moved = scene, controls, moved
        self._position = list(position)
        placed = list(zip(controls.items(), position, strict=True))
        self.inputs = {name: _widget(c, at) for (name, c), at in placed if isinstance(c, Control)}
        self.view = View(
            scene=scene.describe(controls, position),
            moves={name: at for (name, _), at in placed if name not in self.inputs},
            links=[self._link(name) for name in controls],
        )
        row = widgets.HBox(list(self.inputs.values()), _dom_classes=["live-controls"])
        self.box = widgets.VBox([row, self.view, KernelNotice()])
        self._all = [self.box, *self.box.children, *self.inputs.values()]
        self.view.on_msg(self._receive)
        self.view.observe(lambda change: self._take(change.new), "moves")
        for name, widget in self.inputs.items():
            widget.observe(lambda change, n=name: self._take({n: int(change.new)}), _trait(widget))

    def move(self, position: Position) -> None:
        """Put the controls at `position`, which the figure knows of already."""
        self._position = list(position)
        for name, index in zip(self._controls, position, strict=True):
            if widget := self.inputs.get(name):
                setattr(widget, _trait(widget), bool(index) if _trait(widget) == "value" else index)

    def close(self) -> None:
        """Take every widget out of ipywidgets' registry, which would keep it for ever."""
        for widget in self._all:
            close_widget(widget)

    def _link(self, name: str) -> dict[str, str]:
        if name not in self.inputs:
            return {"points": name}
        widget = self.inputs[name]
        return {"model": widget.model_id, "trait": _trait(widget)}

    def _take(self, indices: dict[str, Any]) -> None:
        placed = zip(self._controls, self._position, strict=True)
        position = [indices.get(name, at) for name, at in placed]
        if position != self._position:
            self._position = position
            self._moved(position)

    def _receive(self, view: View, message: dict[str, Any], buffers: list[bytes]) -> None:
        if "path" in message:  # of a drag in the picture; the controls then report nothing new
            for position in message["path"]:
                self._take(dict(zip(self._controls, position, strict=True)))
        else:
            self._answer(view, message)

    def _answer(self, view: View, request: dict[str, Any]) -> None:
        """Draw the requested positions in order until time is up; the view asks again."""
        began = time.perf_counter()
        deadline = began + min(request["budget"] / 1000, LONGEST_BATCH)
        frames = []
        for position in request["positions"]:
            frames.append([position, self._scene.frame(values_at(self._controls, position))])
            if time.perf_counter() >= deadline:
                break
        reply = {"id": request["id"], "ms": 1000 * (time.perf_counter() - began)}
        if request["budget"]:  # Neighbouring frames compress about tenfold.
            view.send(reply, [zlib.compress(json.dumps(frames).encode("ascii"))])
        else:  # The reader is waiting for this one, and unpacking it would only add to the wait.
            view.send(reply | {"frames": frames})


def close_widget(widget: widgets.Widget) -> None:
    """Close a widget along with its layout and style, which are widgets too."""
    for part in [widget, getattr(widget, "layout", None), getattr(widget, "style", None)]:
        if part is not None:
            part.close()


def _trait(widget: widgets.Widget) -> str:
    return "value" if isinstance(widget, widgets.Checkbox) else "index"


def _widget(control: Control, index: int) -> widgets.Widget:
    if isinstance(control, Toggle):
        return widgets.Checkbox(bool(index), description=control.label, indent=False)
    kind = widgets.ToggleButtons if isinstance(control, Choice) else widgets.SelectionSlider
    options = list(zip(control.texts, control.values, strict=True))
    return kind(options=options, index=index, description=control.label)
