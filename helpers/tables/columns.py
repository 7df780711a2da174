"""From a column of written cells to numbers, dates, durations or text."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from datetime import date
from functools import partial
from itertools import compress
from sys import intern
from typing import Any

import numpy as np
import pandas as pd

from helpers.language import sentences, tr, translatable
from helpers.tables import cells
from helpers.tables.cells import CLOCK, EITHER_MARK, NUMBER, PLUS_MINUS
from helpers.tables.errors import VALUES, Answer, TableError, quoted
from helpers.tables.origin import Origin

COMMAS = translatable("Read the commas in column {name} as decimal marks.")


class Column:
    """Pages of cells, each after a newline. A string a cell would take eight times the memory."""

    def __init__(self, name: str, pages: list[str], lines: np.ndarray, origin: Origin) -> None:
        self.name, self.lines, self.origin = name, lines, origin
        self.written = self.pages = pages

    def rewritten(self, change: Callable[[str], str]) -> "Column":
        other = copy(self)
        other.pages = list(map(change, self.pages))
        return other

    def sub(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> "Column":
        return self.rewritten(partial(re.compile(pattern, re.MULTILINE).sub, new))

    def convert(self, read: Callable[[list[str]], Any]) -> np.ndarray:
        return np.concatenate([read(page.split("\n")[1:]) for page in self.pages])

    def sample(self) -> list[str]:
        """Return some filled cells from all parts of the column."""
        pages = (list(filter(None, p.split("\n"))) for p in self.pages[:: len(self.pages) // 5 + 1])
        return [cell for page in pages for cell in page[:: len(page) // 40 + 1]]

    def find(self, pattern: str) -> int:
        """Return the line of the first cell that matches, or 0."""
        row = 0
        for page in self.pages:
            if found := re.search(f"\n(?:{pattern})$", page, re.MULTILINE):
                return int(self.lines[row + page.count("\n", 0, found.start())])
            row += page.count("\n")
        return 0

    def note(self, message: str, **values: object) -> None:
        self.origin.note(message.format(name=quoted(self.name), **values))

    def refuse(self, line: int, why: str, argument: str | None = "text", *choices: Answer) -> None:
        """Raise an error about the cell on a line, unless the line is 0."""
        if not line:
            return
        row = int(np.searchsorted(self.lines, line))
        for page in self.written:
            if row < page.count("\n"):
                break
            row -= page.count("\n")
        place = tr("Line {number}, column {name}: {cell}.")
        if self.origin.sideways:
            place = tr("Column {number}, row {name}: {cell}.")
        cell = quoted(page.split("\n")[row + 1])
        place = place.format(number=line, name=quoted(self.name), cell=cell)
        if argument == "text":
            names = [*self.origin.options["text"], self.name]
            why = sentences(why, tr("If the column holds labels, pass text={names}.", names=names))
            choices = (Answer(tuple(names), tr("keep {name} as text", name=quoted(self.name))),)
        raise TableError(sentences(place, why), argument, choices)


def read_column(column: Column, marks: set[str], separator: str, spare: bool) -> dict[str, Any]:
    """Convert cells to whatever most of them are. Those like 3.5 ± 0.1 give two columns.

    `marks` are the table's decimal marks. A column is `spare` if an x and a y remain without it.
    """
    name, options = column.name, column.origin.options
    why = tr("This formula has no saved value. Open the file in a spreadsheet, and save it.")
    column.refuse(column.find(cells.UNSAVED) if column.origin.sheet else 0, why, None)
    found = column.rewritten(lambda page: page.translate(cells.ASCII))
    found = found.sub(rf"\n(?!\d){cells.MISSING}$", "\n")
    sample = found.sample()
    kinds = Counter(map(cells.kind, sample))
    if any(re.fullmatch(r"\d+:(?:\d|\d{3,})", cell) for cell in sample):
        kinds["clock"] = 0  # 1:100 shows that 1:10 beside it is a ratio
    most = max(cells.VALUE, key=kinds.__getitem__)
    if name in options["text"] or 2 * sum(kinds[kind] for kind in cells.VALUE) < len(sample):
        if kinds["number"] and name not in options["text"]:
            column.note(tr("Kept column {name} as text: most of it is not numbers."))
    elif most == "date":
        return {name: _read_dates(found, sample)}
    elif most == "number":
        return _read_uncertain(found, marks, separator)
    else:
        try:
            return {name: _read_clock(found)}
        except TableError as doubt:
            if not spare or options["clock"]:
                raise
            kept = tr("Kept column {name} as text.", name=quoted(name))
            column.origin.note(sentences(kept, str(doubt)), "clock")
    return {name: column.convert(lambda page: np.array([intern(c) or np.nan for c in page], "O"))}


def _read_uncertain(column: Column, marks: set[str], separator: str) -> dict[str, np.ndarray]:
    """Return the numbers, and a column of their uncertainties if they have any."""
    if not (line := column.find(r".*(?:±|\+/?-).*")):
        return {column.name: _read_numbers(column, marks, separator)[0]}
    both = column.rewritten(cells.unbracketed).sub(PLUS_MINUS, "±")
    marks = marks | set(cells.decimal_marks("±".join(both.sample()).split("±")))
    values, unit = _read_numbers(both.sub("±.*", ""), marks, separator)
    errors, error_unit = _read_numbers(both.sub("^[^±\n]*±?", ""), marks, separator)
    if unit != error_unit and (unit or error_unit == "%"):
        column.refuse(line, tr("Write the uncertainty in the same unit as the value."))
    name = column.origin.uncertainties[column.name] = f"± {column.name}"
    message = tr("The uncertainties of column {name} are in column {errors}.")
    column.note(message, errors=quoted(name))
    return {column.name: values, name: errors}


def _read_numbers(column: Column, marks: set[str], separator: str) -> tuple[np.ndarray, str]:
    """Return the numbers, and the unit that was taken off every one of them."""
    units = Counter(m[0].strip() if (m := cells.AFFIX.search(c)) else "" for c in column.sample())
    wrong = tr("This is not a number written like the others. Correct it, or leave it empty.")
    if unit := max(units, key=units.__getitem__, default=""):
        sign = re.escape(unit)
        column.refuse(column.find(f"(?!-?{sign}|.*{sign}$).+"), wrong)
        column = column.sub(f"(?:^|(?<=^-)){sign} ?| ?{sign}$", "")
        column.note(tr("Took the {unit} off the numbers in column {name}."), unit=quoted(unit))
    mark = _decimal_mark(column, marks, separator)
    column.refuse(column.find(f"(?!{NUMBER[mark]}$).+"), wrong)
    for sign in (sign for sign in ".,' " if any(sign in page for page in column.pages)):
        if sign != mark:
            column.note(
                tr("Read {sign!r} in column {name} as a separator of thousands."), sign=sign
            )
        elif sign == ",":
            column.note(tr(COMMAS))
    table = str.maketrans(mark, ".", ".,' ".replace(mark, ""))

    def read(page: list[str]) -> np.ndarray:
        with suppress(ValueError, OverflowError):
            return np.array(page, np.int64)
        return np.array([cell or "nan" for cell in page], float)

    return column.rewritten(lambda page: page.translate(table)).convert(read), unit


def _decimal_mark(column: Column, marks: set[str], separator: str) -> str:
    """Let the column decide, then the user, then the other columns; otherwise ask."""
    given, find, line = column.origin.options["decimal"], column.find, column.find(EITHER_MARK)
    own = cells.decimal_marks(column.sample())
    if own := own or [a for a, b in (".,", ",.") if find(f"(?!{NUMBER[b]}$){NUMBER[a]}")]:
        # Among 0.5 and 1.5, 1,234 may be a slip of the finger, unless others group thousands too.
        mark = max(".,", key=own.count)
        grouped = f"(?=.*[{'.,'.replace(mark, '')}])"
        if (
            given
            or not (line := find(grouped + EITHER_MARK))
            or find(f"{grouped}(?!{EITHER_MARK}$).*")
        ):
            return mark
    elif not line or given or len(marks) == 1:
        return given or min(marks, default=".")
    elif not marks and separator != ";" and not find(".*,.*"):
        # 1.234 is a decimal, unless a whole number beside it is too bare (5, 1.200) or too large.
        whole = r"[1-9]\d{0,2}" if find(EITHER_MARK + "(?<=0)") else r"\d{3}"
        if separator == "," or not find(whole if find(r"\d\d\.\d{3}") else rf"{whole}|[2-9]\d"):
            return "."
    why = tr(
        "This is ambiguous: the mark can separate decimals or thousands. "
        "Pass decimal='.' if you write one and a half as 1.5, or decimal=',' if you write 1,5."
    )
    column.refuse(line, why, "decimal")
    return "."


def _read_dates(column: Column, sample: list[str]) -> np.ndarray:
    """Rewrite the days and hours as ISO 8601 has them, for pandas to convert."""
    if not all(re.match(r"\d{4}-[^MmC]*$", cell) for cell in sample):
        days = _read_days(column)
        column = column.sub(f"\n{cells.DAY}", lambda m: f"\n{days[m[0][1:]]}").sub(" UTC", "Z")
        column = column.sub(
            r" (\d+)(:[\d:.]+) ?([AaPp])[Mm]$",
            lambda m: f" {int(m[1]) % 12 + 12 * (m[3] in 'Pp')}{m[2]}",
        )
    parse = partial(pd.to_datetime, format="ISO8601", errors="coerce", utc=True, cache=False)
    dates = column.convert(lambda page: parse(np.array(page, "O")).to_numpy("M8[us]"))
    wrong, gaps = column.find(r"\w++"), np.isnat(dates)  # pandas takes 2024 for a date
    if gaps.any() and (bad := gaps & column.convert(lambda page: np.array(page, "O") != "")).any():
        wrong = column.lines[bad.argmax()]
    column.refuse(wrong, tr("This is not a date like the others. Correct it."))
    note_dates(column.name, sample, dates[gaps.argmin()], column.origin)
    return dates


def note_dates(name: str, sample: list[str], first: np.datetime64, origin: Origin) -> None:
    message = tr("Read column {name} as dates: {cell} is {date}.")
    if any(re.search(r":.*[-+Z]", cell) for cell in sample):
        message = tr("Read column {name} as dates in UTC: {cell} is {date}.")
    origin.note(
        message.format(name=quoted(name), cell=quoted(sample[0]), date=first.astype("M8[D]"))
    )


def _read_days(column: Column) -> dict[str, date | None]:
    """Read each written day, in the one order of day, month and year that suits them all."""
    given, dayfirst = column.origin.options["dates"], column.origin.options["dayfirst"]
    orders = ["dmy", "mdy", "ymd"] if dayfirst is None else ["dmy" if dayfirst else "mdy", "ymd"]
    texts = Counter(m[0][1:] for page in column.pages for m in re.finditer(f"\n{cells.DAY}", page))
    latest = date.today().year + 5
    found = {o: [_day(text, o, latest) for text in texts] for o in ([given] if given else orders)}
    good = {order: list(filter(None, days)) for order, days in found.items()}
    fits = [o for o in found if 2 * sum(compress(texts.values(), found[o])) >= texts.total()]
    spans = {order: max(good[order]) - min(good[order]) for order in fits}
    if any(spans.get("ymd", span) >= span for order, span in spans.items() if order != "ymd"):
        good.pop("ymd", None)  # it would stretch what could be days into years
    order, *rivals = (o for o in good if len(good[o]) == max(map(len, good.values())))
    for i, text in enumerate(texts if all(found[order]) else ()):
        if any(found[rival][i] != found[order][i] for rival in rivals):
            line = column.find(re.escape(text) + ".*")
            why = tr("The day or the month could be first. Pass dayfirst=True or dayfirst=False.")
            column.refuse(0 if "ymd" in rivals else line, why, "dayfirst")
            ways = (Answer(o, f"{tr(VALUES['dates'][o])}: {found[o][i]}") for o in (order, *rivals))
            why = tr("The year could be first or last. Pass dates='ymd', 'dmy' or 'mdy'.")
            column.refuse(line, why, "dates", *ways)
    old = [_day(text, order, 1999) for text in texts]  # days may rise only if all are in the 1900s
    is_old = good[order] != sorted(good[order]) and old == sorted(filter(None, old))
    return dict(zip(texts, old if is_old else found[order], strict=True))


def _day(text: str, order: str, latest: int) -> date | None:
    """Read a day, if it exists. `order` and the `latest` year settle what the text leaves open."""
    parts = re.findall(r"\d+|[a-z]+", text.lower())
    if parts[0].isalpha():
        order = "mdy" if parts[2:] else "my"
    elif parts[1].isalpha() or len(parts[0]) == 4:
        order = "dmy" if parts[1].isalpha() else "ymd"
    part = dict(zip(order, parts, strict=False))
    year = int(part["y"]) if part["y"][2:] else latest - (latest - int(part["y"])) % 100
    with suppress(ValueError):
        month = (
            int(part["m"]) if part["m"].isdigit() else cells.MONTHS.index(part["m"][:3]) // 4 + 1
        )
        return date(year, month, int(part.get("d", 1))) if part["y"][1:] else None
    return None


def _read_clock(column: Column) -> np.ndarray:
    """Convert cells such as 0:10:00 to durations. A clock that passes midnight runs on."""
    column.refuse(
        column.find(f"(?!{CLOCK}$).+"), tr("This is not a time like the others. Correct it.")
    )
    short = column.origin.options["clock"]
    if not short and (
        re.search(r"(?i)\bm+(?:in)?:s", column.name) or column.find(r"\d+:\d\d[.,]\d+")
    ):
        short = "m:s"
    elif not short and not re.search(r"(?i)\bh+:m+(?:in)?\b(?!:)", column.name):
        why = tr("This is hours and minutes, or minutes and seconds. Pass clock='h:m' or 'm:s'.")
        column.refuse(column.find(r"-?\d+:\d\d"), why, "clock")

    def seconds(cell: str, clock: re.Pattern[str] = re.compile(CLOCK)) -> float:
        if not (found := clock.fullmatch(cell)):
            return np.nan
        sign, a, b, c, fraction, half = found.groups("")
        whole = 60 * (int(a) % 12 + 12 * (half in "Pp") if half else int(a)) + int(b)
        if c or half or not (fraction or short == "m:s"):
            whole = 60 * whole + int(c or 0)
        return float(f"{sign}{whole}.{fraction[1:]}")

    times = column.convert(lambda page: list(map(seconds, page)))
    known = times[~np.isnan(times)]
    steps = np.diff(known, prepend=known[0])
    message = tr("Read column {name} as durations: {cell} is {seconds:,g} seconds.")
    column.note(message, cell=quoted(column.sample()[0]), seconds=known[0])
    if known.max() < 86400 and steps.min() < 0 and np.all(steps % 86400 < 6 * 3600):
        times[~np.isnan(times)] += 86400 * np.cumsum(steps < 0)
        column.note(tr("The clock passes midnight, so 24 hours were added from there on."))
    return np.round(times * 1e6).astype("m8[us]")
