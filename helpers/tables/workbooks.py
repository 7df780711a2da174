"""From a sheet of a workbook to tab-separated lines, one for each of its rows."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum
from xlrd import open_workbook

from helpers.language import tr
from helpers.tables.blocks import find_blocks
from helpers.tables.cells import EITHER_MARK, UNSAVED
from helpers.tables.errors import Answer, TableError, quoted
from helpers.tables.grid import Grid, join_cells
from helpers.tables.origin import Origin
from helpers.tables.sources import check_size

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


#: A row as the file stores it: its sheet, its lines, whether it is hidden, how far its cells
#: reach, and the columns in which a formula has no saved value.
Stored = tuple[str, range, bool, int, list[int]]


def sheet_grid(content: bytes, sheet: str | None, named: int | None, origin: Origin) -> Grid:
    """Return the grid of the named sheet, or of the only visible one that holds data."""
    with _reading():
        hidden, unsaved = _survey(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names, grids = book.sheet_names, {}
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in shown if sheet is None else {sheet} & set(names):
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            for i, j in unsaved[name]:
                rows += [[] for _ in range(i - len(rows))]
                rows[i - 1] += [""] * (j - len(rows[i - 1]))
                rows[i - 1][j - 1] = UNSAVED
            text = "".join(join_cells(list(map(_spell, row))) + "\n" for row in rows)
            grids[name] = Grid([text or "\n"], "\t").survey(named, hidden[name])
    blocks = {name: find_blocks(grid.rows, named) for name, grid in grids.items()}
    full = [name for name in grids if any(b.head or len(b.rows) > 1 for b in blocks[name])]
    if len(full) > 1 or not grids:
        message = tr("Several sheets hold data: {names}. Choose one, as in sheet={first!r}.")
        if not grids:
            message, full = tr("There is no sheet {sheet!r}. The sheets are {names}."), names
        message = message.format(names=", ".join(map(quoted, full)), first=full[0], sheet=sheet)
        raise TableError(message, "sheet", [Answer(name, name) for name in full])
    origin.sheet = name = next(iter(full or grids))
    if len(names) > 1:
        origin.note(tr("Read the sheet {name}, one of {n}.", name=quoted(name), n=len(names)))
    return grids[name]


@contextmanager
def _reading() -> Iterator[None]:
    """Reword the errors, of many types, that a damaged file raises in the libraries."""
    try:
        yield
    except TableError:
        raise
    except Exception as error:
        message = tr("This is no workbook, or it is damaged or locked. Save it as .xlsx or as CSV.")
        raise TableError(message) from error


def _survey(content: bytes) -> tuple[dict[str, list[int]], dict[str, list[tuple[int, int]]]]:
    """Return what calamine does not tell: each sheet's hidden rows, and formulas with no value.

    It also checks sizes first, because calamine fills the whole rectangle up to the farthest cell.
    """
    if content.startswith(b"PK"):
        archive = ZipFile(io.BytesIO(content))
        check_size(sum(member.file_size for member in archive.infolist()))
        rows = _ods_rows(archive) if "content.xml" in archive.namelist() else _xlsx_rows(archive)
    else:
        rows = _xls_rows(content)
    hidden, unsaved = defaultdict[str, list[int]](list), defaultdict[str, list[Any]](list)
    widths = defaultdict[str, int](int)
    for name, lines, is_hidden, reach, formulas in filter(lambda row: row[3], rows):
        widths[name] = max(widths[name], reach)
        check_size(lines[-1] * widths[name], "workbook cells")
        hidden[name] += lines if is_hidden else []
        unsaved[name] += [(lines[0], j) for j in formulas]
    return hidden, unsaved


def _xls_rows(content: bytes) -> Iterator[Stored]:
    for sheet in open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO()):
        for i, row in sheet.rowinfo_map.items():
            yield sheet.name, range(i + 1, i + 2), row.hidden, int(i < sheet.nrows), []


def _xlsx_rows(archive: ZipFile) -> Iterator[Stored]:
    def column(cell: Element) -> int:
        letters = cell.get("r", "A").rstrip("0123456789")
        return sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(letters)))

    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        line, path = 0, next(paths[v] for key, v in sheet.items() if key.endswith("}id"))
        for _, row in iterparse(archive.open(path[1:] if path[0] == "/" else f"xl/{path}")):
            if row.tag.endswith("}row"):
                line, cells = int(row.get("r", line + 1)), [cell for cell in row if len(cell)]
                formulas = (c for c in cells if c[0].tag.endswith("}f") and c.get("t") != "str")
                bare = [column(cell) for cell in formulas if not cell.findtext("{*}v")]
                reach = column(cells[-1]) if cells else 0
                hidden = row.get("hidden") in ("1", "true")
                yield sheet.get("name", ""), range(line, line + 1), hidden, reach, bare
                row.clear()


def _ods_rows(archive: ZipFile) -> Iterator[Stored]:
    for event, part in iterparse(archive.open("content.xml"), ("start", "end")):
        if (event, part.tag) == ("start", f"{_ODS}table"):
            name, lines = part.get(f"{_ODS}name", ""), range(1)
        elif (event, part.tag) == ("end", f"{_ODS}table-row"):
            lines = range(lines.stop, lines.stop + int(part.get(f"{_ODS}number-rows-repeated", 1)))
            ends = accumulate(int(cell.get(f"{_ODS}number-columns-repeated", 1)) for cell in part)
            cells = {j: " ".join(cell.keys()) for j, cell in zip(ends, part, strict=True)}
            bare = [j for j, keys in cells.items() if "}formula" in keys and "}value" not in keys]
            reach = max([0, *bare, *(j for j, keys in cells.items() if "}value" in keys)])
            yield name, lines, part.get(f"{_ODS}visibility", "visible") != "visible", reach, bare
            part.clear()


def _spell(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value.days < 0 else ""
        clock = f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
        return clock.removesuffix(".000000")
    if isinstance(value, float):  # one more zero stops a stored 1.234 from looking like 1234
        return (
            f"{value}0" if re.fullmatch(EITHER_MARK, str(value)) else str(value).removesuffix(".0")
        )
    return " ".join(str(value).splitlines()).strip()
