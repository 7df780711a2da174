"""From a block to its columns, and from those to a table."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import compress
from statistics import multimode
from typing import Any

import numpy as np
import pandas as pd

from helpers.language import tr
from helpers.tables.blocks import Block
from helpers.tables.cells import BLANK, SHORT, decimal_marks
from helpers.tables.columns import COMMAS, Column, read_column
from helpers.tables.errors import TableError, quoted
from helpers.tables.grid import Grid, join_cells, split_cells
from helpers.tables.origin import Origin, fingerprints_of, runs_of, spans

#: Digits that a number may not keep: leading zeros, or more than an integer holds.
CODE = re.compile(r"0\d+|\d{19,}")


def read_body(grid: Grid, block: Block, origin: Origin) -> tuple[dict[str, Any], np.ndarray]:
    """Return the columns by their names, and the line of each row."""
    if block.turned:
        lines = {row.line: join_cells(row.pick(range(row.length))) for row in block.rows}
        grid = Grid(["".join(lines.get(j, "") + "\n" for j in range(1, max(lines) + 1))], "\t")
    names, options = _name_columns(block, origin), origin.options
    samples = {j: [row.cells.get(j, "") for row in block.rows[:500]] for j in names}
    marks = set(decimal_marks(cell for sample in samples.values() for cell in sample))
    if origin.sheet and "." in marks:
        marks = set()  # stored numbers say nothing of how their owner types those kept as text
    mark = min(marks, default="." if grid.separator == "," else "")
    mark = mark if len(marks) < 2 and options["decimal"] in (None, mark) else ""
    texts = {j for j in names if names[j] in options["text"]}
    parts, numbers = _parse(grid, block, list(names), texts, mark)
    grid.pages = dict.fromkeys(grid.pages, "")  # to make room
    columns: dict[str, Any] = {}
    for j, name in names.items():
        if isinstance(parts[j][0], str):
            column = Column(name, parts.pop(j), numbers, origin)
            columns |= read_column(column, marks, grid.separator, len(block.values) > 2)
        else:
            columns[name] = np.concatenate(parts.pop(j))
            if "," in "".join(samples[j]):
                origin.note(tr(COMMAS, name=quoted(name)))
        codes = list(filter(CODE.fullmatch, samples[j]))
        if codes and columns[name].dtype.kind in "if":
            message = tr(
                "Read cells such as {cell} as numbers. To keep every digit, pass text={names}."
            )
            origin.note(message.format(cell=quoted(codes[0]), names=[name]), "text")
    return columns, numbers


def _name_columns(block: Block, origin: Origin) -> dict[int, str]:
    """Give each column a name of its own. Code refers to these, so they are never translated."""
    typed, lengths = block.names, [row.length for row in block.rows]
    width = block.head[0].length if block.head else max(lengths[0], *multimode(lengths))
    for row in (row for row in block.rows if max(row.values, default=0) >= width):
        message = tr(
            "Line {line} has more values than the table's {n} columns. "
            "Remove the stray separator, or give every column a name."
        )
        raise TableError(message.format(line=row.line, n=width))
    names, given = dict[str, int](), set(typed.values())
    for j in block.span[: max(width, *lengths) - block.span.start]:
        name = stem = typed.get(j, f"column {j + 1 - block.span.start}")
        copy = 1
        while name in names or (name != typed.get(j) and name in given):
            name = f"{stem} ({(copy := copy + 1)})"
        if j in typed and name != stem:
            message = tr("Column {number} repeats a name, so it is called {name}.")
            origin.note(message.format(number=j + 1, name=quoted(name)))
        names[name] = j
    return {j: name for name, j in names.items()}


def _parse(
    grid: Grid, block: Block, wanted: list[int], texts: set[int], mark: str
) -> tuple[dict[int, list[Any]], np.ndarray]:
    """Return each column's pages, as arrays or else as text, and the line of each row.

    The columns `texts` are not numbers, and nor are decimals unless their `mark` is known.
    """
    parts, lines = {j: list[Any]() for j in wanted}, list[np.ndarray]()
    width = max(wanted[-1] + 1, *(row.length for row in grid.rows + block.rows))
    for numbers, page in _pages(grid, block):
        # An extra first row fixes the width, and stops pandas from converting text or TRUE.
        top = grid.separator.join("x" if j in texts else "0" for j in range(width))
        text, signs = f"{top}\n{page}".encode(), {"sep": grid.separator, "decimal": mark or "."}
        table = parse(text, header=None, skipinitialspace=True, **signs)
        if len(table) != len(numbers) + 1:
            raise TableError(tr('A quotation mark (") is opened and not closed, which joins rows.'))
        found = {j: np.asarray(table[j].array)[1:] for j in wanted}
        sorts = "if" if mark else "i"
        if new := {j for j in wanted if found[j].dtype.kind not in sorts} - texts:
            return _parse(grid, block, wanted, texts | new, mark)
        rows, span = empty_rows(found.values()), slice(wanted[0], wanted[-1] + 1)
        written = page.split("\n") if len(rows) else []  # a row of NA, NA is not empty
        empty = [i for i in rows if not any(split_cells(written[i], grid.separator)[span])]
        lines.append(np.delete(numbers, empty))
        for j in wanted:
            cells = np.delete(found[j], empty)
            parts[j].append(as_page(cells) if j in texts else cells)
    return parts, np.concatenate(lines)


def parse(text: bytes, **options: Any) -> pd.DataFrame:
    """Return a row for each line."""
    # pandas 2 keeps 17 digits, leading zeros included, so it reads tiny numbers as 0.
    if pd.__version__.startswith("2.") and b"00000" in text:
        options["float_precision"] = "round_trip"
    options |= {"na_values": BLANK, "keep_default_na": False, "skip_blank_lines": False}
    return pd.read_csv(io.BytesIO(text), low_memory=False, **options)


def empty_rows(columns: Iterable[np.ndarray]) -> np.ndarray:
    first, *others = sorted(columns, key=lambda column: column.dtype == object)
    rows = np.flatnonzero(first != first)
    for column in others:
        rows = rows[column[rows] != column[rows]]
    return rows


def as_page(cells: np.ndarray) -> str:
    """Join the cells of a column, as a `Column` holds them."""
    return "\n".join(["", *map(str.strip, np.where(cells == cells, cells, ""))])


def finished(
    columns: dict[str, Any], lines: np.ndarray, origin: Origin, table: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return the table of some columns, with its notes and its origin."""
    empty = tr("Column {name} has no value on these lines: {list}.")
    if origin.sideways:
        empty = tr("Row {name} has no value in these columns: {list}.")
    for name, column in columns.items():
        if (gaps := column != column).any():
            origin.note(empty.format(name=quoted(name), list=spans(lines[gaps])))
        if column.dtype == float and (gaps := np.isinf(column)).any():
            message = tr("Column {name} is infinite on these lines: {list}.")
            origin.note(message.format(name=quoted(name), list=spans(lines[gaps])))
    if table is None:  # a copy gathers the columns into one array, and a long table has no room
        table = pd.DataFrame(columns, copy=len(lines) < 10**4)
    stored = json.dumps(vars(origin) | {"runs": runs_of(lines), "options": {}})
    table.attrs = {"notes": origin.notes, "origin": stored}
    table.attrs["fingerprints"] = fingerprints_of(columns.values())
    return table


def _pages(grid: Grid, block: Block) -> Iterator[tuple[np.ndarray, str]]:
    """Yield the block's lines, a page at a time, with their numbers."""
    first, last = block.rows[0].line, block.rows[-1].line
    others = list({*grid.seen, *grid.asides} - {row.line for row in block.rows})
    for span, page in grid.pages.items():
        numbers = np.arange(span.start, span.stop, dtype=np.int32)
        if others or first > span.start or last < span.stop - 1:
            kept = (first <= numbers) & (numbers <= last) & ~np.isin(numbers, others)
            page, numbers = (
                "\n".join([*compress(page.split("\n"), kept.tolist()), ""]),
                numbers[kept],
            )
        if SHORT in page:
            message = tr(
                "Line {line} lacks a value, and its spaces do not show which. Write NA in the gap."
            )
            raise TableError(message.format(line=numbers[page.count("\n", 0, page.index(SHORT))]))
        if len(numbers):
            yield numbers, page
