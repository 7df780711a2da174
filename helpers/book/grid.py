"""The controls that a figure has in the book, few enough for every combination to be baked."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from helpers.language import tr
from helpers.live import Drag, LiveFigure, Points, Slider
from helpers.live.controls import Control
from helpers.live.scene import Position, start_of, values_at
from helpers.refusal import Refusal

MOST_FRAMES = 20_000

_COMBINATIONS = {1: 600, 2: 600, 3: 1280, 4: 3200}  # of the stops of so many sliders, or more
_FAVOUR = 2.2  # how many times the others' stops a main slider has
_FOCUS = 40  # stops spread out from this part of a slider's length around its best value


class Grid:
    """A live figure's controls, with the stops that the book keeps of each slider.

    Of a set of `Points` only the last one moves, by a slider for each direction.

    >>> from helpers.plotting.start import darts
    >>> grid = Grid(darts())
    >>> [len(control.values) for control in grid.controls.values()]
    [25, 24]
    """

    def __init__(self, live: LiveFigure) -> None:
        self._live = live
        self.drags = list(live.scene.drags)
        self.controls: dict[str, Control] = {}
        for (name, control), value in zip(live.controls.items(), live.values.values(), strict=True):
            if isinstance(control, Points):
                self._add_point(name, control)
            else:
                self.controls[name] = control.with_stops(range(len(control.values)), value)
        self.controls |= thinned({n: c for n, c in self.controls.items() if isinstance(c, Slider)})
        if (frames := math.prod(len(c.values) for c in self.controls.values())) > MOST_FRAMES:
            message = tr(
                "This figure would need {frames:,} frames in the book, and the most is {most:,}. "
                "Give it fewer controls.",
                frames=frames,
                most=MOST_FRAMES,
            )
            raise Refusal(message)

    def positions(self) -> Iterator[Position]:
        """Yield every combination, with the first control changing fastest."""
        stops = [range(len(control.values)) for control in self.controls.values()]
        return (position[::-1] for position in product(*stops[::-1]))

    def samples(self) -> list[dict[str, Any]]:
        """Return the values at the start, and with each control alone at either end."""
        start = start_of(self.controls)
        ends = [(i, at) for i, c in enumerate(self.controls.values()) for at in (0, -1)]
        return [*map(self.values, [start, *([*start[:i], at, *start[i + 1 :]] for i, at in ends)])]

    def values(self, position: Position) -> dict[str, Any]:
        """Return the arguments of the figure's update at `position`."""
        values = values_at(self.controls, position)
        for name, control in self._live.controls.items():
            if isinstance(control, Points):
                values[name] = points = control.home.copy()
                for row, axis in enumerate("xy"):
                    points[row, -1] = values.pop(f"{name}.{axis}", points[row, -1])
        return values

    def _add_point(self, name: str, points: Points) -> None:
        labels = tr("circled point: x"), tr("circled point: y")
        limits = points.ax.get_xlim(), points.ax.get_ylim()
        keys = {}
        for row in np.flatnonzero(points.free):
            home, key = points.home[row, -1], f"{name}.{'xy'[row]}"
            stops = sorted({*Slider(labels[row], *sorted(limits[row])).values, home})
            # A fit changes most as the point passes the others.
            slider = Slider.over(labels[row], stops, home).keeping(*points.home[row])
            self.controls[key] = slider.around(home)
            keys["xy"[row]] = key
        self.drags.append(Drag(points.ax, **keys))


def thinned(sliders: Mapping[str, Slider]) -> dict[str, Slider]:
    """Share a figure's combinations among its sliders.

    The main ones get the most stops: those that have a best value, or else the first.
    """
    if not sliders:
        return {}
    most = _COMBINATIONS[min(len(sliders), max(_COMBINATIONS))]
    stops = {name: _needed(slider) for name, slider in sliders.items()}
    main = [name for name, slider in sliders.items() if slider.best is not None] or [*sliders][:1]

    def has_room(name: str) -> bool:
        count, size = len(stops[name]), math.prod(map(len, stops.values()))
        return count < len(sliders[name].values) and size // count * (count + 1) <= most

    while growing := [name for name in sliders if has_room(name)]:
        name = min(growing, key=lambda name: len(stops[name]) / (_FAVOUR if name in main else 1))
        stops[name].add(_next_stop(sliders[name], stops[name]))
    return {n: s.with_stops(sorted(stops[n]), s.values[s.start]) for n, s in sliders.items()}


def _needed(slider: Slider) -> set[int]:
    kept = slider.kept if slider.best is None else (slider.best, *slider.kept)
    return {0, len(slider.values) - 1, slider.start, *map(slider.nearest, kept)}


def _next_stop(slider: Slider, stops: set[int]) -> int:
    """Return the stop furthest from the others, in a way that favours round and good values."""
    places = np.arange(len(slider.values), dtype=float)
    if slider.best is not None:
        places = np.arcsinh((places - slider.nearest(slider.best)) * _FOCUS / len(places))
    distances = np.abs(places[:, None] - places[[*stops]]).min(axis=1)
    steps = np.log10(np.abs(np.gradient(slider.values)))
    rounder = np.clip([*map(_roundness, slider.values)] - steps, -1, 2)
    return int(np.argmax(distances * 3.5**rounder))


@cache
def _roundness(value: float) -> float:
    """Return the place of the last digit that is not zero, counting a 5 as half a place more."""
    digits, power = f"{abs(value):.9e}".replace(".", "").split("e")
    digits = digits.rstrip("0")
    return int(power) - len(digits) + digits.endswith("5") / 2 if digits else math.inf
