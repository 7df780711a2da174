"""The quick way for a CSV file that is one block from end to end: pandas reads it unaided."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables import sources
from helpers.tables.body import CODE, as_page, empty_rows, finished, parse
from helpers.tables.cells import COMMENT, kind
from helpers.tables.columns import Column, note_dates, read_column
from helpers.tables.grid import ASIDE, Row, split_cells
from helpers.tables.origin import Origin
from helpers.tables.summaries import MENTION, STATISTIC, summary_rows

_ONES = str.maketrans("023456789", "111111111")


def read_plain(content: bytes, encoding: str, origin: Origin) -> pd.DataFrame:
    """Return the table, or raise a ValueError if anything in the file needs a closer look."""
    file = io.BytesIO(content)
    head, *top = b"".join(file.readline(10**5) for _ in range(22)).decode(encoding).split("\n")
    names, first = (Row(0, split_cells(line, ",")) for line in (head, *top[:1]))
    _require(1 < len(names.words) == names.length and not re.search("^[<%{]|[\t;|，；]", head))
    _require(len(first.cells) > 1 and b"\0" not in content and not COMMENT.match(head))
    is_long = "".join(top[20:]).strip(",\r")
    _require(is_long or not first.label)  # a few labels may be the names of a sideways table
    _require(not any(map(CODE.fullmatch, re.split('[,"\r]', ",".join(top)))))
    most = sources.LIMITS["cells"]
    _require(len(content) < most or names.length * content.count(b"\n") <= most)
    iso = [j for j in first.values if re.fullmatch(r"\d{4}-\d\d-\d\d[ T\d:.]*", first.cells[j])]
    times = {j for j in first.values if kind(first.cells[j]) != "number" and j not in iso}
    parts: dict[str, list[Any]] = {name: [] for name in names.cells.values()}
    flags = {j: str for j in first.words if first.cells[j].lower() in ("true", "false")}
    told = {"encoding": re.sub("(?i)-sig", "", encoding), "parse_dates": iso or False}
    file.seek(0)
    start, count = file.readline(), 0
    while page := file.read(sources.PAGE) + file.readline():
        # pandas would make an index of whatever the first row has beyond the names.
        _require(len(split_cells(io.BytesIO(page).readline().decode(encoding), ",")) <= len(parts))
        _require(not iso or (b"now" not in page and b"today" not in page))  # dates, to pandas
        page = page.rstrip(b",\r\n") if file.tell() == len(content) else page
        table = parse(start + page, dtype=flags or None, **told)
        found = [np.asarray(column.array) for _, column in table.items()]
        _require(table.columns.tolist() == list(parts))
        for j, (cells, part) in enumerate(zip(found, parts.values(), strict=True)):
            _require(cells.dtype.kind in ("M" if j in iso else "O" if j in times else "ifO"))
            _require(cells.dtype != object or j in times or _are_labels(cells))
            part.append(as_page(cells) if j in times else cells)
        count += len(table)
    last = Row(0, [str(cells[-1]) for cells in found])
    _require(first.values and last.values and not STATISTIC.fullmatch(last.label))
    lines, columns = np.arange(2, count + 2, dtype=np.int32), dict[str, Any]()
    whole = not times and len(table) == count and all(found[j].dtype == "M8[us]" for j in iso)
    for j, name in names.cells.items():
        if j in times:
            columns |= read_column(Column(name, parts.pop(name), lines, origin), set(), ",", False)
        else:  # if some pages are labels, the others must not be numbers
            words = any(part.dtype == object for part in parts[name])
            _require(not words or all(p.dtype == object or np.isnan(p).all() for p in parts[name]))
            columns[name] = found[j] if whole else np.concatenate(parts.pop(name))
        if j in iso:
            columns[name] = columns[name].astype("M8[us]", copy=False)
            note_dates(name, [first.cells[j]], columns[name][0], origin)
    _require(not len(empty_rows(columns.values())))
    _require(not summary_rows(list(columns.values()), count, 0, by_label=False))
    return finished(columns, lines, origin, table if whole else None)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _are_labels(cells: np.ndarray) -> bool:
    """Say whether cells could only be the labels of readings, just as they are typed."""
    distinct = [cell for cell in pd.unique(cells) if type(cell) is str]
    shapes = set("\0".join(distinct).translate(_ONES).split("\0"))  # S12 is like S34
    odd = re.compile(r"^\s|[\s:=：]$|[\r\n\t\ufeff]").search, MENTION.search, ASIDE.match
    return {"word"} == {*map(kind, shapes)} - {"missing"} and not any(
        f(s) for s in shapes for f in odd
    )
