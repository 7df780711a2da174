"""Reading a student's own table, and saying what was left out."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.language import ntr, sentences, tr
from helpers.tables.blocks import Block, find_blocks
from helpers.tables.body import finished, read_body
from helpers.tables.cells import NUMBER, SHORT
from helpers.tables.errors import VALUES, Answer, TableError, quoted
from helpers.tables.grid import Grid, text_grid
from helpers.tables.origin import REASONS, Origin, runs_of, spans
from helpers.tables.plain import read_plain
from helpers.tables.sources import SIGNATURES, Source, fetch, text_pages
from helpers.tables.summaries import MENTION, summary_rows
from helpers.tables.workbooks import sheet_grid


def read_table(
    path: Source,
    *,
    sheet: str | None = None,
    block: int | None = None,
    header_line: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    dayfirst: bool | None = None,
    dates: str | None = None,
    clock: str | None = None,
    summaries: str | None = None,
    text: Sequence[str] = (),
) -> pd.DataFrame:
    r"""Read a table as spreadsheets, instruments and people write them.

    `path` is a local file's name, its bytes, an open file, or pasted text of more than one line.
    ``attrs["notes"]`` of the result says what was skipped or interpreted. The other arguments are
    rarely needed: where a table is ambiguous, a `TableError` names the one to pass.

    Parameters
    ----------
    sheet, block
        The name of a workbook's sheet; and which table, counted from 1, where there are several.
    header_line
        The line that holds the names, counted from 1; or 0 if there is none.
    separator, decimal, encoding
        A tab, ";", "|", "," or " "; "." or ","; and a name such as "cp1251".
    dayfirst, dates, clock
        Whether 01/02/2024 is 1 February; "ymd", "dmy" or "mdy" for 24-03-01; "h:m" or "m:s".
    summaries
        "skip" or "keep", for rows that may be totals or means.
    text
        The names of columns to keep as text, even if they are mostly numbers.

    Examples
    --------
    >>> table = read_table("Pendulum\nlength;period\n0,25;1,01\n1,00;2,02\n")
    >>> table
       length  period
    0    0.25    1.01
    1    1.00    2.02
    >>> table.attrs["notes"][0]
    "Skipped line 1 (above the table): 'Pendulum'."
    """
    options = {name: value for name, value in locals().items() if name != "path"}
    options["text"] = [text] if isinstance(text, str) else list(text)
    for name, allowed in VALUES.items():
        if name != "encoding" and (value := options[name]) not in [None, *allowed]:
            message = tr("{name} must be one of {allowed}, not {value!r}.")
            raise TableError(message.format(name=name, allowed=list(allowed), value=value), name)
    if header_line is not None and (not isinstance(header_line, int) or header_line < 0):
        raise TableError(tr("header_line must be a line's number, or 0."), "header_line")
    try:
        return _read(path, Origin(options=options))
    except (csv.Error, pd.errors.ParserError) as error:
        raise TableError(tr("This text cannot be split into cells. Save it as CSV.")) from error


def _read(path: Source, origin: Origin) -> pd.DataFrame:
    """Go from the file to a grid of cells, from the grid to one block, and from that to a table."""
    (content, encoding), options = fetch(path, origin), origin.options
    if content.startswith(SIGNATURES):
        grid = sheet_grid(content, options["sheet"], options["header_line"], origin)
        blocks = find_blocks(grid.rows, options["header_line"])
    else:
        if all(value in (None, []) for name, value in options.items() if name != "encoding"):
            with suppress(ValueError, LookupError, csv.Error):
                return read_plain(content, encoding, replace(origin, notes=[*origin.notes]))
        pages = list(text_pages(content, encoding)) or ["\n"]
        del content
        grid, blocks = _survey(pages, origin)
    block = _choose(grid, blocks, origin)
    notes, origin.notes = origin.notes, []
    columns, lines = read_body(grid, block, origin)
    if unknown := [name for name in options["text"] if name not in columns]:
        message = tr("There is no column {name!r}. The columns are {names}.")
        raise TableError(message.format(name=unknown[0], names=list(columns)))
    if sums := _summaries(block, columns, lines, origin):
        columns = {name: np.delete(column, sums) for name, column in columns.items()}
    notes, origin.notes = origin.notes + notes, []
    _note_layout(grid, block, lines, lines[sums], origin)
    origin.notes += notes
    typed = set(block.names.values())
    columns = {name: c for name, c in columns.items() if name in typed or not pd.isna(c).all()}
    return finished(columns, np.delete(lines, sums), origin)


def _survey(pages: list[str], origin: Origin) -> tuple[Grid, list[Block]]:
    """Return the grid of a text file, and the blocks in it."""
    named, separator, decimal = map(origin.options.get, ("header_line", "separator", "decimal"))
    # A spreadsheet that opened a CSV file as one column saves each line in quotation marks.
    if wrapped := re.fullmatch(r'(?:"[^",\n]*,[^"\n]*"\n)++', pages[0]):
        pages[:] = [page.replace('"', "") for page in pages]
    grid = text_grid(pages, separator, named)
    blocks = find_blocks(grid.rows, named)
    if separator or grid.separator != "," or len(blocks) != 1 or blocks[0].head:
        return grid, blocks
    # With no names to count the columns by, a line like 12,5 may be one number.
    lines = [grid.seen[row.line].strip() for row in blocks[0].rows if row.values]
    marks = [mark for mark in NUMBER if all(re.fullmatch(NUMBER[mark], line) for line in lines)]
    if decimal in marks:
        grid = text_grid(list(grid.pages.values()), "\t", named)
        return grid, find_blocks(grid.rows, named)
    padded = any(line.endswith(",") for line in grid.seen.values())  # so commas part cells
    if marks and not decimal and not padded and (split := [s for s in lines if "," in s]):
        message = tr(
            "{line} could be one number or two. "
            "Pass decimal={mark!r} for one, or separator=',' for two."
        ).format(line=quoted(split[0]), mark=marks[-1])
        if wrapped or blocks[0].rows[0].line > 1 or split != lines:
            two = Answer(".,".replace(marks[-1], ""), tr("two numbers"))
            raise TableError(message, "decimal", [Answer(marks[-1], tr("one number")), two])
        origin.note(sentences(tr("Split the lines at commas."), message), "decimal")
    return grid, blocks


def _choose(grid: Grid, blocks: list[Block], origin: Origin) -> Block:
    """Return the only block, or the one that the user chose."""
    if not blocks:
        start = next((line for line in grid.seen.values() if line.strip(",;\t ")), "")
        message = tr("No rows of numbers were found. The text begins {text}.", text=quoted(start))
        raise TableError(message if start else tr("The table is empty."))
    number = origin.options["block"]
    if number not in range(1, len(blocks) + 1) and (number is not None or len(blocks) > 1):
        choices = [_describe(block, k, grid) for k, block in enumerate(blocks, 1)]
        message = tr("Choose which table to read, with block= and its number:")
        raise TableError("\n".join([message, *(c.label for c in choices[:30])]), "block", choices)
    block = blocks[int(number or 1) - 1]
    origin.block, origin.sideways = int(number) if blocks[1:] else None, bool(block.turned)
    return block


def _describe(block: Block, number: int, grid: Grid) -> Answer:
    """Give a block's place, size and names, with a preview."""
    rows, names = block.turned or block.rows, block.names
    columns = sorted({j for row in block.rows for j in row.cells if j in block.span})
    unseen = (
        0 if block.turned else sum(i not in grid.seen for i in range(rows[0].line, rows[-1].line))
    )
    label = tr("{number}: lines {lines}, from column {start}; size {rows:,} × {columns}; {names}")
    if block.turned:
        label = tr("{number}: lines {lines}, read sideways; size {rows:,} × {columns}; {names}")
    label = label.format(
        number=number, lines=f"{rows[0].line}–{rows[-1].line}", start=columns[0] + 1,
        rows=len(block.rows) + unseen, columns=len(columns),
        names=", ".join(map(quoted, list(names.values())[:8])) or tr("no names"),
    )  # fmt: skip
    top = [names.get(j, "") for j in columns[:8]]
    return Answer(number, label, [top, *(row.pick(columns[:8]) for row in block.rows[:3])])


def _summaries(
    block: Block, columns: dict[str, Any], lines: np.ndarray, origin: Origin
) -> list[int]:
    """Return the rows to leave out as totals or means, or ask about one that is in doubt."""
    gaps = [row.line for row in block.rows[1:] if row.gap and not block.turned]
    tail = int((lines[-5:] >= gaps[-1]).sum()) if gaps else 0  # the rows below the last gap
    tail = tail if tail < 5 and (len(gaps) == 1 or 2 * len(gaps) < len(lines)) else 0
    found = summary_rows(list(columns.values()), len(lines), tail)
    answer = origin.options["summaries"]
    if not answer and (doubtful := [i for i, sure in found.items() if not sure]):
        message = tr(
            "Line {line} may be a total or a mean, and not a reading. "
            "Pass summaries='skip' to leave it out, or summaries='keep' to keep it."
        )
        raise TableError(message.format(line=lines[min(doubtful)]), "summaries")
    origin.offered += ["summaries"] if found else []
    return [] if answer == "keep" else sorted(found)


def _note_layout(
    grid: Grid, block: Block, lines: np.ndarray, sums: np.ndarray, origin: Origin
) -> None:
    """Say where the table lies. `lines` are those that were read, with the `sums` among them."""
    head = [row.line for row in block.head]
    if block.turned:
        filled = {j + 1 for row in block.turned for j in row.cells}
        skipped = sorted(filled - {*head, *lines} | {*sums})
        head, lines, sums = [], np.array([row.line for row in block.turned]), sums[:0]
        origin.note(
            tr("Lines {lines} run sideways, so each was read as a column.", lines=spans(lines))
        )
        if skipped:
            origin.left_out["columns"] = runs_of(skipped)
            origin.note(tr("Skipped these columns of the file: {list}.", list=spans(skipped)))
    unused = np.ones(next(reversed(grid.pages)).stop, bool)
    unused[lines] = unused[[0, *head]] = False
    unused[sums] = True
    why, left_out = grid.asides | dict.fromkeys(sums.tolist(), "summary"), dict[str, list[int]]()
    empty = grid.seen.keys() - {r.line for r in grid.rows if any(j in block.span for j in r.cells)}
    for i in np.flatnonzero(unused).tolist():
        if not lines[0] < i < lines[-1]:
            usual = "" if i in empty and i not in why else "above" if i < lines[0] else "below"
        elif i in empty or i not in grid.seen:
            usual = "empty"
        else:
            usual = "summary" if MENTION.search(grid.seen[i]) else "within"
        reason = usual if usual == "above" and why.get(i) == "comment" else why.get(i, usual)
        left_out.setdefault(reason, []).append(i)
    for reason in filter(left_out.__contains__, REASONS):
        origin.left_out[reason] = runs_of(skipped := left_out[reason])
        shown = (grid.seen.get(i, "").strip(f"{grid.separator}{SHORT} ") for i in skipped[:5])
        text, n = ", ".join(map(quoted, filter(None, shown))), len(skipped)
        fields = {"list": spans(skipped), "why": tr(REASONS[reason]), "text": text}
        bare = ntr("Skipped line {list} ({why}).", "Skipped lines {list} ({why}).", n, **fields)
        full = ntr(
            "Skipped line {list} ({why}): {text}.",
            "Skipped lines {list} ({why}): {text}.",
            n,
            **fields,
        )
        origin.note(full if text else bare, "header_line" if reason == "above" else "")
    if any(j not in block.span for row in grid.rows for j in row.cells):
        message = tr("Read only columns {list}, and not what stands beside them.")
        origin.note(message.format(list=spans([j + 1 for j in block.span])))
    if not block.head:
        origin.note(tr("No line of names was found, so the columns are numbered."), "header_line")
    elif block.head[0].values:
        message = tr("Read line {line} as names. If it is data, pass header_line=0.")
        origin.note(message.format(line=block.head[0].line), "header_line")
    if len(head) == 2:
        origin.note(tr("Read line {line} as units, which join the names.", line=head[1]))
