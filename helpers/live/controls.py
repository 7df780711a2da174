"""The controls of a live figure. Each is a finite list of values, so its frames can be listed."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from helpers.language import tr
from helpers.refusal import Refusal

MOST_STOPS = 2001


class Control:
    """A list of values and the index to start at. `label` and `texts` are only ever shown."""

    def __init__(self, label: str, values: Iterable[Any], texts: Iterable[str], start: int) -> None:
        self.label = label
        self.values = tuple(values)
        self.texts = tuple(texts)
        self.start = start

    def value_at(self, index: int) -> Any:
        return self.values[index]

    def index_of(self, value: Any) -> int:
        if value not in self.values:
            message = tr(
                "{label!r} offers {values}, not {value!r}.",
                label=self.label,
                values=list(self.values),
                value=value,
            )
            raise Refusal(message)
        return self.values.index(value)

    def with_stops(self, indices: Sequence[int], value: Any) -> Self:
        """Return a copy that has only these stops, and starts at `value`."""
        control = copy(self)
        control.values = tuple(self.values[i] for i in indices)
        control.texts = tuple(self.texts[i] for i in indices)
        control.start = control.index_of(value)
        return control


class Slider(Control):
    """A slider from `low` to `high`, starting at the stop nearest to `value`.

    With no `step`, it takes a round one that gives 50 to 125 stops, whatever the scale.

    >>> Slider("p", 0, 1, 0.25).texts
    ('0.00', '0.25', '0.50', '0.75', '1.00')
    >>> Slider.over("n", [10, 100, 1000], value=100).start
    1
    """

    best: float | None = None
    kept: tuple[float, ...] = ()

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        step: float | None = None,
        value: float | None = None,
    ) -> None:
        if not -math.inf < low < high < math.inf:
            message = tr(
                "Slider {label!r} needs finite ends, low then high: {low}, {high}.",
                label=label,
                low=low,
                high=high,
            )
            raise Refusal(message)
        if step is None:
            step = _round_step((high - low) / 50)
            low, high = math.ceil(low / step) * step, math.floor(high / step) * step
        if not 0 < step <= high - low:
            message = tr(
                "Slider {label!r} needs a step above 0 and within its range: {step}.",
                label=label,
                step=step,
            )
            raise Refusal(message)
        stops = math.floor((high - low) / step + 1e-6) + 1
        _check_stops(label, stops)
        decimals = max(_decimals(number, step) for number in (low, step))
        values = [round(low + i * step, decimals) + 0 for i in range(stops)]
        compact = decimals > 6 or max(abs(low), abs(high)) >= 1e9
        digits = math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1
        self._lay_out(label, values, value, f".{digits}g" if compact else f".{decimals}f")

    @classmethod
    def over(
        cls, label: str, values: Iterable[float], value: float | None = None, format: str = "g"
    ) -> "Slider":
        """Return a slider with the given stops, evenly spaced along its track."""
        stops = np.asarray(list(values)).tolist()
        _check_stops(label, len(stops))
        slider = cls.__new__(cls)
        slider._lay_out(label, stops, value, format)
        return slider

    def around(self, best: float) -> Self:
        """Have the book, which keeps only some of the stops, keep them closest near `best`."""
        self.best = best
        return self

    def keeping(self, *values: float) -> Self:
        """Have the book keep the stops nearest to these values, such as those that the text names.

        >>> Slider("p", 0, 1, 0.01).around(0.7).keeping(1 / 3).nearest(1 / 3)
        33
        """
        self.kept += values
        return self

    def _lay_out(self, label: str, values: list[float], value: float | None, format: str) -> None:
        super().__init__(label, values, (f"{v:{format}}".replace("-", "−") for v in values), 0)
        if value is not None:
            self.start = self.nearest(value)

    def nearest(self, value: float) -> int:
        """Return the index of the stop that is nearest to `value`."""
        return int(np.argmin(np.abs(np.subtract(self.values, value))))

    def index_of(self, value: Any) -> int:
        low, high = min(self.values), max(self.values)
        if not low <= value <= high:
            message = tr(
                "{label!r} runs from {low:g} to {high:g}, not to {value:g}.",
                label=self.label,
                low=low,
                high=high,
                value=value,
            )
            raise Refusal(message)
        return self.nearest(value)


class Choice(Control):
    """A row of buttons, one for each option. A dict maps each option to its button's label.

    >>> Choice("divide by", ["n", "n − 2"], value="n − 2").start
    1
    >>> Choice("noise", {"t": "Student's t", "normal": "Gaussian"}).values
    ('t', 'normal')
    """

    def __init__(self, label: str, options: Iterable[Any], value: Any = None) -> None:
        labels = options.values() if isinstance(options, dict) else None
        options = list(options)
        _check_stops(label, len(options))
        super().__init__(label, options, map(str, labels or options), 0)
        if value is not None:
            self.start = self.index_of(value)


class Toggle(Control):
    """A check box.

    >>> Toggle("show the best fit").values
    (False, True)
    """

    def __init__(self, label: str, value: bool = False) -> None:
        super().__init__(label, [False, True], [tr("off"), tr("on")], int(value))


def _check_stops(label: str, stops: int) -> None:
    if not 2 <= stops <= MOST_STOPS:
        message = tr(
            "{label!r} needs 2 to {most:,} stops, not {stops:,}.",
            label=label,
            most=MOST_STOPS,
            stops=stops,
        )
        raise Refusal(message)


def _round_step(most: float) -> float:
    """Return the largest of 1, 2 and 5 times a power of ten that is at most `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return power * max(m for m in (1, 2, 5) if m == 1 or m * power <= most)


def _decimals(number: float, step: float) -> int:
    """Return the decimal places that show `number` to a small fraction of a step."""
    places = 0
    while abs(round(number, places) - number) > step * 1e-6:
        places += 1
    return places
