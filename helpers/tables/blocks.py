"""Finding the rectangular blocks of readings in a grid, and the names that sit on each."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from helpers.tables.cells import COMMENT, SHORT, UNIT, kind
from helpers.tables.grid import Row
from helpers.tables.origin import runs_of
from helpers.tables.summaries import FITTED, MENTION, STATISTIC, SUMMARY

_BRACKETED = re.compile(r"[(\[（].*[)\]）]")
_WITH_UNIT = re.compile(rf"(?:{_BRACKETED.pattern}|(?:/| in) ?{UNIT.pattern})\W*$")
_CLOSING = re.compile(r"(?:end|notes?|source)\b|备注|注[:：]", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
#: Only the blocks of the first rank that a file has are read.
_READINGS, _LIST, _SETTINGS = range(3)


@dataclass
class Block:
    """A table. It also holds each line between its `rows` that the grid passed over."""

    head: list[Row]  #: its names, then perhaps its units
    rows: list[Row]
    values: set[int]  #: the columns that hold mostly numbers, dates or times
    span: range = range(2**31)  #: the columns that it may use
    rank: int = _READINGS
    turned: list[Row] = field(default_factory=list)  #: if it ran sideways, the file's own rows

    @property
    def names(self) -> dict[int, str]:
        """The names as typed, with their units."""
        names, units = [*map(_uncommented, self.head), dict[int, str](), {}][:2]
        for j, unit in units.items():
            if kind(unit) in ("word", "typo") and j < self.head[0].length:
                unit = unit if _BRACKETED.fullmatch(unit) else f"({unit})"
                names[j] = f"{names.get(j, '')} {unit}".strip()
        return names


def find_blocks(rows: list[Row], named: int | None) -> list[Block]:
    """Return each way to read a table from the rows. `named` is the user's `header_line`."""
    found = _stacked([row for row in rows if row.line >= (named or 0)], named)
    found = [b for b in found if not named or (b.head and b.head[0].line == named)]
    return [block for block in found if block.rank == min(other.rank for other in found)]


def _stacked(rows: list[Row], named: int | None) -> list[Block]:
    """Return the blocks of each band in turn. Runs with the same columns are also given joined."""
    bands = [(band, block) for band in _bands(rows, named) if (block := _block_in(band, named))]
    for (_, above), (band, block) in reversed(list(pairwise(bands))):
        above.rank = _SETTINGS if _is_preamble(above, block, not band[0].gap) else _READINGS
    series: list[list[Block]] = [[]]
    for band, block in bands:
        runs_on = series[-1] and _continues(series[-1][0], block)
        parts = [block] if block.rank else _beside(band, block, named)
        if parts := parts or ([] if runs_on else _turn(band, block, named)):
            series += [*([part] for part in parts), []]
        elif runs_on:
            series[-1].append(replace(block, head=series[-1][0].head))
        else:
            series.append([_ranked(block)])
    for runs in (runs for runs in series if len(runs) > 1):
        runs.append(replace(runs[0], rows=[row for run in runs for row in run.rows]))
    return [block for runs in series for block in runs]


def _bands(rows: list[Row], named: int | None) -> list[list[Row]]:
    """Start a band at each new heading, and where the rows after a gap are of another sort."""
    bands, recent, is_total = [list[Row]()], list[Row](), False
    for n, row in enumerate(rows):
        # A total does not look like the readings, unless every row is labelled so.
        is_total = (
            not is_total and bool(row.values) and any(map(MENTION.search, row.pick(row.words)))
        )
        top, values = bands[-1][:20], _values_in(recent)
        could_name = row.words & values and not row.values and values <= {*row.cells}
        if could_name and row.cells in (r.cells for r in top):
            continue  # the names or units again, as on a new page
        if row.values:
            starts = (
                recent and (row.gap or row.comments) and not is_total and _differs(row, top, recent)
            )
        else:
            starts = recent and _is_heading(row, recent, _values_in(rows[n + 1 : n + 5]))
        if starts:
            bands.append([])
            recent = []
        bands[-1].append(row)
        if row.values and row.line != named and not is_total:
            recent = [*recent[-3:], row]
    return bands


def _values_in(rows: list[Row]) -> set[int]:
    return {j for row in rows for j in row.values}


def _is_heading(row: Row, recent: list[Row], below: set[int]) -> bool:
    """Tell a line of words that ends the `recent` readings from a reading that is spoilt."""
    values = _values_in(recent)
    typed = set(row.pick(row.words & (values | below)))
    if len(typed) == 1 < len(values) and below == values and row.words & recent[-1].words:
        return False  # as "Bo,absent," is, between Ann and Cy
    if row.words and row.gap:
        return bool(typed) or row.words == row.cells.keys()  # "D,NA,NA" is a reading
    if len(recent) == 1 < len(values) and recent[0].label and _are_units(row, values):
        return False  # the line above is no reading, but names such as t,1,2
    if len(row.words & below) > 1:
        return len(typed) > 1  # names, unless it is "overload, overload"
    if len(values) == 1 and row.words & values:  # "broken" may stand for the row's only number
        return " " in row.label and not below  # a closing remark
    return bool(typed)


def _differs(row: Row, top: list[Row], recent: list[Row]) -> bool:
    """Say whether a row has new names, or values where the band has none, or the reverse."""
    names, old_names = ([r.cells for r in _commented_head(first, row)] for first in (row, top[0]))
    width = max(r.length if len(recent) == 1 else max(r.cells) + 1 for r in top + recent)
    values = _values_in(recent)
    return bool(
        (row.gap and names and old_names and names != old_names)
        or max(row.values) >= width
        or any(row.start in row.values & r.words - values for r in recent)
        or (row.label and row.start in values)
        or (row.gap and _is_assigned(recent[-1]) > _is_assigned(row))
        or (
            row.gap
            and top[0].values
            and row.values != recent[-1].values
            and max(row.cells) >= width
        )
    )


def _is_assigned(row: Row) -> bool:
    return row.label.endswith((":", "=", "："))


def _block_in(band: list[Row], named: int | None) -> Block | None:
    """Return the band's table, without its titles and closing lines."""
    rows = [row for row in band if row.line != named]
    values = _value_columns([row for row in rows if not FITTED.fullmatch(row.label)])
    if not (values := values or _value_columns(rows)):
        return None
    sound = (r for r in rows if 2 * len(r.values & values) > len(values) and not r.words & values)
    sound = (row for row in sound if _is_assigned(row) <= _is_assigned(rows[-1]))
    first = next(sound, None) or max(rows, key=lambda row: len(row.values & values))
    above = rows[: rows.index(first)]
    head = _head(band, values, first, named)
    titles = [n for n, row in enumerate(above, 1) if _is_title(row, first, values)]
    over_settings = titles and above[titles[-1] - 1].values
    if head and not named and over_settings and max(values) >= head[0].length:
        head = []  # it is too short for names
    if head:  # under names, all is data but a remark
        remarks = [r for r in above if len(r.cells) == 1 < len(values) and r.words & values]
        body = [row for row in rows if row.line > head[-1].line and row not in remarks]
    else:
        body = rows[max(titles, default=0) :]
    if len(body) > 1 and _is_count(body, values, bool(head)):
        del body[0]
    body = [row for row in _without_footer(body, values) if not _is_aside(row, values)]
    if body and not head and named is None:
        head = _commented_head(body[0], first)
    return Block(head, body, values) if body else None


def _is_title(row: Row, first: Row, values: set[int]) -> bool:
    spoilt = row.values and re.search(r"\d[.,]\d", row.label)  # as "about 1.5" is
    misfit = (row.start in row.words & values and not spoilt) or values.isdisjoint(row.cells)
    return misfit or _is_assigned(row) > _is_assigned(first)


def _value_columns(rows: list[Row]) -> set[int]:
    """Return the columns that hold mostly values, from their first value down."""
    lines, words = dict[int, list[int]](), Counter[int]()
    for row in rows:
        for j in row.values:
            lines.setdefault(j, []).append(row.line)
        words.update(row.words & lines.keys())
    longest = max(lines.values(), key=len, default=[])
    least = 1 if len(longest) < 3 else 2
    # A column that ends before the longest begins belongs to the settings above.
    return {
        j for j, at in lines.items() if len(at) >= max(words[j], least) and at[-1] >= longest[0]
    }


def _is_count(body: list[Row], values: set[int], has_names: bool) -> bool:
    """Say whether the first row only tells how many follow, as some instruments write."""
    cells = [cell for cell in body[0].cells.values() if cell != SHORT]
    counts = str(body[-1].line - body[1].line + 1) in cells
    alone = body[0].length - (SHORT in body[0].cells.values()) == 1
    return len(cells) < len(values) and ((counts and alone) if has_names else (counts or alone))


def _is_aside(row: Row, values: set[int]) -> bool:
    """Say whether a total's label, or the # that strikes a row out, stands among the numbers."""
    return any(MENTION.search(w) or re.match(r"[#%] ?\d", w) for w in row.pick(row.words & values))


def _without_footer(body: list[Row], values: set[int]) -> list[Row]:
    """Take results, statistics and remarks off the end."""
    end, top = len(body), body[0]
    for n in range(len(body) - 1, 0, -1):
        row, label = body[n], body[n].label
        maybe = STATISTIC.fullmatch(label) or _is_aside(row, values) or values.isdisjoint(row.cells)
        constant = row.gap and len(row.cells) == 2 and _WITH_UNIT.search(label)
        if (
            _is_assigned(row) > _is_assigned(top)
            or (constant and not _WITH_UNIT.search(top.label))
            or (FITTED.fullmatch(label) and not values <= row.cells.keys())
            or (SUMMARY.fullmatch(label) and all(label not in r.cells.values() for r in body[:n]))
        ):
            end = n
        elif not (label and maybe):
            break
        elif row.gap or row.start in values or row.length == 1 or _CLOSING.match(label):
            end = n  # "Max" may be a name, but not where it is set apart from the labels
    return body[:end]


def _head(band: list[Row], values: set[int], first: Row, named: int | None) -> list[Row]:
    """Return the line of names above the `first` reading, then the line of any units."""
    if named == 0 or band[0].line == named:
        return band[: 2 if _are_units(band[1], values) else 1] if named else []
    n = band.index(first)
    above = pairwise([Row(0, []), *band[:n]])
    found = [row for up, row in above if _could_name(row, up, values) or _are_units(row, values)]
    commented = _commented_head(first, first) if named is None else []
    touches = commented and commented[-1].line == first.line - 1
    if touches and all(row.line < commented[0].line - 1 for row in found):
        return commented
    while len(found) > 1:
        names, last = found[-2:]
        # N and m are units, but also names: the line above must be a full one, and adjoin them.
        adjoins = last.line == names.line + 1 and values <= {*names.cells}
        if _are_units(last, values) and (
            adjoins or any(map(_BRACKETED.fullmatch, last.cells.values()))
        ):
            return [names, last]
        if not (adjoins and _is_spoilt(last, names, band[n:], values)):
            break
        found.pop()
    complete = found and len(found[-1].cells) == first.length
    return [first] if not complete and _is_numbered(first, band[n + 1 : n + 10]) else found[-1:]


def _are_units(row: Row, values: set[int]) -> bool:
    """Say whether a row holds units, or dashes for none, over the columns of values."""
    if not (cells := [cell for cell in row.pick(values) if kind(cell) != "missing"]):
        return set(row.cells.values()) == {"-"} and not row.gap
    known = 2 * sum(bool(UNIT.fullmatch(cell)) or cell[0] == "±" for cell in cells) > len(cells)
    return (known or any(map(_BRACKETED.fullmatch, cells))) and not row.values & values


def _could_name(row: Row, above: Row, values: set[int]) -> bool:
    """Tell names from a title, which is one cell or a word and a number, and from a typo."""
    if not row.values:
        lone = len(values) == 1 or min(values) not in row.cells
        return bool(row.words & values) and (len(row.words) > 1 or lone)
    if row.values & values and (
        len(values) < 3 or (len(above.words) > 1 and above.line == row.line - 1)
    ):
        return False
    distinct = len(set(row.cells.values())) > 2
    return distinct and values <= {*row.cells} and min(values) in row.words  # as in t,10,20


def _is_numbered(row: Row, below: list[Row]) -> bool:
    """Say whether a row of numbers names its columns: by years, or as trials 1, 2, 3."""
    cells = row.pick(range(1, row.length))
    if len(cells) < 2 or 0 in row.values or not below:
        return False
    counts = [str(j) for j in range(row.length)]
    if row.start and (cells == counts[:-1] or (len(cells) > 2 and cells == counts[1:])):
        return not any(other.start for other in below)
    others = (cell for other in below for j, cell in other.cells.items() if j)
    years = all(map(_YEAR.fullmatch, cells)) and not any(map(_YEAR.fullmatch, others))
    return years and cells == sorted(set(cells))


def _is_spoilt(row: Row, above: Row, below: list[Row], values: set[int]) -> bool:
    """Say whether what looks like names may be a row such as "A,oops" under the real ones."""
    if row.length == 1:  # the line above may as well be a title, so only "about 1.5" tells
        return bool(re.search(r"\d[.,]\d", row.label))
    labels = row.cells.keys() - values
    if not labels or any(map(_WITH_UNIT.search, row.cells.values())):
        return False
    if row.cells.keys() != above.words:
        return row.words < above.words and not values <= row.words
    recurs = any(other.pick(labels) == row.pick(labels) for other in below)
    return recurs or (len(values) == 1 and not _is_assigned(above))


def _commented_head(row: Row, reading: Row) -> list[Row]:
    """Return the names and units that NumPy and gnuplot write as the last comments above a row."""
    widths = range(max(reading.cells) + 1, reading.length + 1)
    near = [comment for comment in row.comments[-8:] if COMMENT.match(comment.label)]
    found = [r for r in near if any(r.words >= {*range(n)} and n not in r.cells for n in widths)]
    last = _uncommented(found[-1]).values() if found else ()
    return (
        found[-2:]
        if all(_BRACKETED.fullmatch(c) or UNIT.fullmatch(c) for c in last)
        else found[-1:]
    )


def _uncommented(row: Row) -> dict[int, str]:
    first = row.cells.get(0, "")
    return row.cells | (
        {0: re.sub(r"^(?:#+|//) *(?=.)", "", first)} if COMMENT.match(first) else {}
    )


def _continues(above: Block, block: Block) -> bool:
    return above.values == block.values and block.names in ({}, above.names) and not above.rank


def _is_preamble(above: Block, block: Block, touches: bool) -> bool:
    """Say whether a block is only the settings of the next. Readings would be set apart."""
    if _continues(above, block) or (len(block.rows) < 2 and not block.rank):
        return _is_assigned(above.rows[-1]) and not above.head
    if len(above.rows) == 1 and above.values != block.values:
        return touches or bool(above.rows[0].words)
    unlike = len(above.values) == 1 or bool(block.rank) or not block.rows[0].label
    return touches and unlike and all(row.label for row in above.rows)


def _ranked(block: Block) -> Block:
    """Mark a block of settings or results, and cut off any that touch a table's left side."""
    rows, names, values = block.rows, block.names, block.values
    edge = min(row.start for row in rows[-3:])
    if not names and len(rows) > 4 and rows[0].label and min(rows[0].values, default=edge) < edge:
        return replace(block, span=range(edge, max(row.length for row in rows)))
    over, labels = [names[j] for j in values if j in names], [row.label for row in rows]
    if len(rows) == 1 and all(MENTION.search(name) or STATISTIC.fullmatch(name) for name in over):
        return replace(block, rank=_SETTINGS)
    if not all(labels) or 2 * len(set(labels)) <= len(labels):
        return block
    # Each row starts with a word of its own. Readings are alike, and have names over every value.
    kinds = {kind(row.cells.get(min(values), "")) for row in rows}
    mixed = {"date", "number"} <= kinds or sum(bool(row.words & values) for row in rows) > 1
    titled = re.search(
        r"(?i)^\W*(?:parameter|setting|key|property|参数)|:", " ".join(names.values())
    )
    if (
        mixed
        or any(map(_is_assigned, rows))
        or (len(values) == 1 and (titled or sum(bool(row.values) for row in rows) == 1))
    ):
        return replace(block, rank=_SETTINGS)
    unnamed = len(over) < len(values) or max(_values_in(rows)) > max(names)
    return replace(block, rank=_LIST if unnamed else _READINGS)


def _beside(band: list[Row], whole: Block, named: int | None) -> list[Block]:
    """Return the blocks between a band's empty columns, or nothing if they make one table."""
    first = next(n for n, row in enumerate(band) if row.values)
    rows = (row for row in band[max(first - 1, 0) :] if row.values or len(row.words) > 1)
    runs, found = runs_of(sorted({j for row in rows for j in row.cells})), list[Block]()
    for span in [range(a, b + 1) for a, b in runs] if 1 < len(runs) <= 100 else []:
        cut = [Row(row.line, [""] * span.start + row.pick(span), row.gap) for row in band]
        found += [
            replace(b, span=min(b.span, span, key=len)) for b in _stacked(_filled(cut), named)
        ]
    tops = {(block.turned or block.head or block.rows)[0].line for block in found}
    starts = {(block.turned or block.rows)[0].line for block in found}
    ends = {(block.turned or block.rows)[-1].line for block in found if len(block.span) > 1}
    names = [tuple(block.names.values()) for block in found if block.head and not block.turned]
    level = (len(tops) == 1 or len(starts) == 1) and all(end >= max(ends) - 1 for end in ends)
    all_turned = len(found) > 1 and all(block.turned for block in found)
    if not level or len(set(names)) < len(names) or all_turned:
        return found
    return [*found, whole] if len(ends) > 1 else []  # a column of differences is one row short


def _filled(rows: list[Row]) -> list[Row]:
    for above, row in pairwise(rows):
        row.gap |= not above.cells
    return [row for row in rows if row.cells]


def _turn(band: list[Row], upright: Block, named: int | None) -> list[Block]:
    """If names may run down the side, return the band turned; and upright too, if in doubt."""
    series, across = [row for row in band if len(row.values) > 1], len(upright.values)
    labels = [row.label for row in series]
    if named is not None or across < 3 or not 0 < len(series) <= 20 or not all(labels):
        return []
    top = upright.head[0] if upright.head else Row(0, [])
    has_typo = 0 < 2 * len(top.words & upright.values) < across
    has_names = 2 * len(upright.values & {*top.cells}) > across and not has_typo
    has_names &= not re.match("(?i)year|jahr|年", top.label)
    units, wide = sum(bool(_WITH_UNIT.search(label)) for label in labels), across > len(series)
    # What one varies only rises or only falls. S1, S2 and S3 are samples, and not quantities.
    cells = (cell.replace(",", ".") for cell in series[0].cells.values())
    steps = [a < b for a, b in pairwise(float(c) for c in cells if re.fullmatch(r"-?\d+\.?\d*", c))]
    stepped = len(steps) > 2 and len(set(steps)) == 1
    samples = len(labels) > 1 and len({label.rstrip("0123456789") for label in labels}) == 1
    quantities = len(set(labels)) == len(labels) and not samples
    hinted = 3 * units >= len(labels) or (stepped and quantities)
    possible = wide and units == len(upright.rows) if has_names else hinted or (wide and quantities)
    if not possible:
        return []
    start = min(top.line, series[0].line) if has_names else series[0].line
    rows = [
        row for row in band if row in series or (row.line >= start and len(row.cells) >= across)
    ]
    columns = range(max(row.length for row in rows))
    turned = _filled([Row(j + 1, [row.cells.get(j, "") for row in rows]) for j in columns])
    blocks = filter(None, (_block_in(part, None) for part in _bands(turned, None)))
    found = [replace(block, turned=rows, rank=_READINGS if rows[1:] else _LIST) for block in blocks]
    sure = not rows[1:] or (wide and hinted and not has_names)
    return found if sure or not found else [*found, upright]
