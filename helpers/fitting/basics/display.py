"""Tables of estimates, as text and HTML that read the same on every computer."""

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from helpers.language import tr
from helpers.numerals import brief, fixed, spelled, times_ten

_MOST_DIGITS = 12  # beyond these, another computer may print others


def estimates_table(heading: str, rows: Iterable[tuple[str, float, float, Any]]) -> list[list[str]]:
    """A header, and the cells of each (name, estimate, error, interval). `heading` is the last."""
    return [["", tr("estimate"), tr("std. error"), heading]] + [
        [name, *estimate_cells(value, error, *ends)] for name, value, error, ends in rows
    ]


def estimate_cells(value: float, error: float, low: float, high: float) -> list[str]:
    """An estimate, its standard error and its interval, all to the error's third figure.

    If the error is 0 or NaN, a quarter of the interval stands in for it. Very large and very
    small numbers share one power of ten.

    >>> estimate_cells(0.71564, 0.1349, 0.4311, 1.0002)
    ['0.716', '0.135', '0.431 to 1.000']
    >>> estimate_cells(1.602e-19, 3e-21, 1.543e-19, 1.661e-19)
    ['1.6020×10⁻¹⁹', '0.0300×10⁻¹⁹', '1.5430×10⁻¹⁹ to 1.6610×10⁻¹⁹']
    """
    scales = error, (high - low) / 4, (value - low) / 2, (high - value) / 2
    scale = next((scale for scale in scales if 0 < scale < math.inf), None)
    if scale is None or not math.isfinite(value):
        return [brief(value), brief(error), tr("{low} to {high}", low=brief(low), high=brief(high))]
    first = _exponent(max(abs(value), scale))
    wanted = _exponent(scale) - 2
    last = max(wanted, first + 1 - _MOST_DIGITS)
    power = first if first < -4 or (first > 5 and last > 0) else 0
    places = power - last

    def show(x: float) -> str:
        if not math.isfinite(x) or abs(x) > 1e15 * 10.0**last:
            return brief(x, digits=3)
        # Twice, for the same reason as in `brief`.
        rounded = round(round(float(x) / 10.0**power, places + 4), places)
        return fixed(rounded, max(places, 0)) + times_ten(power)

    shown = show(error) if last == wanted else brief(error, digits=3)
    return [show(value), shown, tr("{low} to {high}", low=show(low), high=show(high))]


def _exponent(size: float) -> int:
    """The power of ten of the first figure, after rounding to three: 0.09999 counts as 0.100."""
    return int(f"{size:.2e}".partition("e")[2])


def place(names: Iterable[str], values: Iterable[float]) -> str:
    """Parameters and their values, for a message.

    >>> place(["a", "b"], [1 / 3, 2])
    'a = 0.3333, b = 2'
    """
    pairs = zip(names, values, strict=True)
    return ", ".join(f"{name} = {brief(value, digits=4)}" for name, value in pairs)


def escape(text: str) -> str:
    """Make text show as typed in a notebook's HTML.

    MathJax looks for delimiters within one element, so each gets an element of its own.

    >>> escape("<b> in $")
    '&lt;b&gt; in <span>$</span>'
    """
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _width(text: str) -> int:
    """The columns that text fills in a terminal, where a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


class Report:
    """Base of frozen dataclasses that print as a title, a table and notes.

    Their arrays are read-only.
    """

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                fields[name] = view = value.view()
                view.setflags(write=False)

    def _title(self) -> str:
        raise NotImplementedError

    def _table(self) -> Sequence[Sequence[str]]:
        """The header, then the rows."""
        raise NotImplementedError

    def _notes(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        return self._text(str)

    def __str__(self) -> str:
        # What `print` writes may go to a file or a pipe, which on Windows has no ² or no σ.
        return self._text(spelled)

    def _text(self, spell: Callable[[str], str]) -> str:
        table = [[spell(cell) for cell in row] for row in self._table()]
        widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
        rows = []
        for row in table:
            gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
            rows.append("  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]))
        return "\n".join([spell(self._title()), *rows, *map(spell, self._notes())])

    def _repr_html_(self) -> str:
        rows = "".join(
            "<tr>"
            + "".join(
                f"<td>{escape(cell)}</td>" if i and j else f"<th>{escape(cell)}</th>"
                for j, cell in enumerate(row)
            )
            + "</tr>"
            for i, row in enumerate(self._table())
        )
        table = f'<table style="margin-left:0">{rows}</table>' if rows else ""
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<div><p><b>{escape(self._title())}</b></p>{table}{notes}</div>"
