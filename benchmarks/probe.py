"""Measure one figure in a notebook that is open in the browser. `probe.js` holds the clock."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from tests.browser.lab import Notebook


@dataclass(frozen=True)
class Effort:
    """How often each thing is measured, and for how long a drag lasts."""

    appearances: int
    presses: int
    seconds: float


@dataclass(frozen=True)
class Timings:
    """Delays in milliseconds and rates in frames a second; None where a figure has no such move."""

    delay: float
    first_rate: float
    rate: float
    first_move: float | None
    second: float | None
    kernel_wait: float | None
    page_wait: float | None


class Probe:
    def __init__(self, notebook: Notebook) -> None:
        self.page = notebook.page
        files = (Path(__file__).with_name(name) for name in ("probe.js", "hand.js"))
        script = "\n".join(path.read_text(encoding="utf-8") for path in files)
        self.page.evaluate(f"() => {{{script}}}")
        self.idle_cell = np.median([self._call("trivialCell") for _ in range(3)], axis=0)
        """What a trivial cell takes when nothing else is going on."""

    def measure(self, cell: int, way: str, effort: Effort) -> Timings | None:
        """Run a cell and measure its figure, or return None if it shows none with a control."""
        meetings = []
        for _ in range(effort.appearances):
            meetings.append(self._call("firstMoves", cell, way, effort.seconds))
            if not meetings[-1]:
                return None
        waits = [meeting["wait"] for meeting in meetings if meeting["wait"]]
        longest = np.maximum(np.max(waits, axis=0) - self.idle_cell, 0) if waits else [None, None]
        return Timings(
            delay=float(median(self._press(n) for n in range(effort.presses))),
            first_rate=float(median(meeting["rate"] for meeting in meetings)),
            rate=self._call("laterRate", effort.seconds),
            first_move=_median(meeting["firstMove"] for meeting in meetings),
            second=_median(meeting["second"] for meeting in meetings),
            kernel_wait=longest[0],
            page_wait=longest[1],
        )

    def draggable(self, cell: int) -> list[str]:
        """Run a cell, and return what its figure has to drag: "dot", "point", both or neither."""
        return self._call("draggable") if self._call("meet", cell, "live") else []

    def gesture(self, gesture: dict[str, Any]) -> dict[str, Any]:
        """Drag in that figure. `hand.js` says what goes in and comes out."""
        return self._call("gesture", gesture)

    def queue(self, source: str) -> None:
        """Run code that shows no figure, without waiting a round trip for it."""
        self._call("queue", source)

    def _press(self, n: int) -> float:
        # Uneven pauses keep the presses from falling in step with the screen.
        self.page.wait_for_timeout(25 + 7 * n % 17)
        self.page.keyboard.press(self._call("figure.nextKey", n))
        return self._call("figure.pressed")

    def _call(self, name: str, *arguments: object) -> Any:
        return self.page.evaluate(f"args => window.probe.{name}(...args)", list(arguments))


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(median(known)) if known else None
