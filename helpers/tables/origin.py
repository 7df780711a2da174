"""Where a table's rows stand in the student's file, and what was left out."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.language import translatable

#: Why a line is not a row. Each label goes through `tr` when it is shown.
REASONS = {
    "above": translatable("above the table"),
    "below": translatable("below the table"),
    "within": translatable("not a reading"),
    "empty": translatable("empty"),
    "comment": translatable("a comment or a ruled line"),
    "summary": translatable("a total or another summary"),
    "hidden": translatable("hidden in the workbook"),
    "columns": translatable("columns, not lines, that a sideways table does not use"),
}


@dataclass
class Origin:
    """What `read_table` records about a table. Lines and blocks are counted from 1."""

    file: str | None = None  #: None for bytes and pasted text
    sheet: str | None = None
    block: int | None = None  #: None unless there were several
    sideways: bool = False  #: if so, `runs` and `lines` count the file's columns
    runs: list[list[int]] = field(default_factory=list)  #: the rows' lines, as `runs_of` gives them
    left_out: dict[str, list[list[int]]] = field(default_factory=dict)  #: by the keys of `REASONS`
    uncertainties: dict[str, str] = field(default_factory=dict)  #: from a column to its errors
    notes: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)  #: the arguments that the notes suggest
    options: dict[str, Any] = field(default_factory=dict)  #: the arguments, while it is being read

    def note(self, text: str, offered: str = "") -> None:
        """Record a sentence, and any argument that it suggests."""
        self.notes.append(text)
        self.offered += [offered] if offered else []

    @property
    def lines(self) -> np.ndarray:
        """The line of each row, by the row's label in the table's index."""
        return np.concatenate([np.arange(first, last + 1) for first, last in self.runs])


def origin_of(table: pd.DataFrame) -> Origin | None:
    """Return the origin of a table that `read_table` gave, or None for any other."""
    # It is kept as text, since pandas copies attrs at every step and saves them as JSON.
    stored = table.attrs.get("origin")
    return Origin(**json.loads(stored)) if stored else None


def fingerprints_of(columns: Iterable[np.ndarray]) -> str:
    """Return a record by which `keeps_its_labels` knows the rows of a table that was just read."""
    # If the first numbers tell a short table's rows apart, the others are free to be changed later.
    keys = [column for column in columns if column.dtype != object]
    if keys and len(keys[0]) == len(np.unique(keys[0][:10_000])):
        keys = keys[:1]
    return f"{len(keys)}:{b64encode(_hashes(keys).data).decode()}"


def keeps_its_labels(table: pd.DataFrame) -> bool:
    """Whether each row still has the label that `read_table` gave it.

    pandas keeps attrs when a table is sorted and labelled afresh, so only the values can tell.
    """
    labels, stored = table.index, table.attrs.get("fingerprints")
    if not stored or not table.size or labels.dtype.kind not in "iu":
        return False
    width, text = stored.split(":")
    known = np.frombuffer(b64decode(text), "<u2")
    keys = [c for _, held in table.items() if (c := np.asarray(held)).dtype != object][: int(width)]
    inside = keys and labels.min() >= 0 and labels.max() < len(known)
    return bool(inside) and np.array_equal(known[labels], _hashes(keys))


def _hashes(columns: list[np.ndarray]) -> np.ndarray:
    """Return two bytes for each row, so one moved row in 65,536 looks unmoved."""
    hashes = np.zeros(max(map(len, columns), default=0), "<u2")
    for start in range(0, len(hashes), 50_000):  # a part at a time, to save memory
        part, mixed = slice(start, start + 50_000), np.zeros(1, np.uint64)
        for bits in (column[part].astype(float).view(np.uint64) for column in columns):
            mixed = (mixed + (bits ^ bits >> 32)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[part] = mixed >> 48
    return hashes


def runs_of(numbers: Sequence[int] | np.ndarray) -> list[list[int]]:
    """Return the first and last of each unbroken run in some rising numbers."""
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return [[int(numbers[0]), int(numbers[-1])]]
    numbers = np.asarray(numbers)
    ends = np.flatnonzero(numbers[1:] - numbers[:-1] > 1)
    return numbers[np.transpose([[0, *(ends + 1).tolist()], [*ends.tolist(), -1]])].tolist()


def spans(numbers: Sequence[int] | np.ndarray) -> str:
    """Write rising numbers briefly, as in 2–4, 7."""
    runs = runs_of(numbers)
    parts = [str(a) if a == b else f"{a}–{b}" for a, b in runs[:8]]
    return ", ".join([*parts, "…"] if runs[8:] else parts)
