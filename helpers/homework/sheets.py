"""Spreadsheets whose cells are text. `read_table` is for measurements, and would read 007 as 7."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from helpers.course import CourseError
from helpers.language import tr

LARGEST = 20_000_000  # bytes

_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]")
# Excel keeps a plain number of up to 11 digits. Other text like these becomes a number or a date.
_PLAIN = re.compile(r"[1-9]\d{0,10}|0")
_CONVERTED = re.compile(
    r"[\d\s.,:/%()$eE+-]*\d[\d\s.,:/%()eE+-]*|true|false"
    r"|[\d\s/-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s/-]*\d[\d\s/-]*",
    re.IGNORECASE,
)


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a workbook or a text file, all of one length. Row 0 is line 1."""
    from helpers.tables.errors import TableError
    from helpers.tables.origin import Origin
    from helpers.tables.sources import SIGNATURES, fetch, text_pages
    from helpers.tables.workbooks import sheet_grid

    if not path.is_file():
        raise CourseError(tr("There is no file {path}.", path=path))
    if path.stat().st_size > LARGEST:
        raise CourseError(tr("{path} is larger than {mb} MB.", path=path, mb=LARGEST // 10**6))
    content = path.read_bytes()
    try:
        if content.startswith(SIGNATURES):
            text, separator = (
                "".join(sheet_grid(content, None, None, Origin()).pages.values()),
                "\t",
            )
        else:
            text = "".join(text_pages(*fetch(content, Origin())))
            separator = max(",;\t，|", key=lambda each: _lines_split(text, each))
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except (TableError, csv.Error) as error:
        message = tr("{path} cannot be read as one table. Save its sheet as CSV UTF-8.", path=path)
        raise CourseError(message) from error
    width = max(map(len, rows), default=0)
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]


def _lines_split(text: str, separator: str) -> tuple[int, bool]:
    """How many lines have the separator outside quotes. In a tie, a comma is part of a name."""
    lines = re.sub(r'"[^"]*"', "", text[:100_000]).splitlines()
    count = sum(separator in line.strip() for line in lines)
    return count, bool(count) and separator in ";\t"


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell, or from turning it into a number or a date.

    >>> [as_text(cell) for cell in ("Ann", "2027001", "007", "=1+1")]
    ['Ann', '2027001', '\\t007', "'=1+1"]
    """
    if _FORMULA.match(cell):
        return f"'{cell}"
    converted = len(cell) < 100 and _CONVERTED.fullmatch(cell) and not _PLAIN.fullmatch(cell)
    return f"\t{cell}" if converted else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`, for a cell that `read_rows` gave."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def as_csv(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """A CSV file with the mark by which Excel knows UTF-8."""
    file = io.StringIO()
    # All text is quoted, for a spreadsheet that splits lines at tabs or semicolons as well.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(cell) if isinstance(cell, str) else _short(cell) for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _short(number: float | None) -> float | None:
    return int(number) if number is not None and number == int(number) else number
