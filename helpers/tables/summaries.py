"""Telling totals, means and the like from readings, by their labels and their arithmetic."""

import re
from bisect import bisect
from itertools import islice

import numpy as np
import pandas as pd

_TOTAL = r"(?:grand |sub-? ?)?totals?|sums?|(?:zwischen)?summe|gesamt|[合总小共]计|总和|求和|[Σ∑]"
_WORDS = (
    rf"{_TOTAL}|means?|averages?|avg|median|st(?:d|andard)?\.? ?dev(?:iation)?"
    r"|mittelwert|durchschnitt|moyenne|promedio|平均[值分]?|均值|标准差"
)
_FITTED = (
    r"slope|(?:y-)?intercept|gradient|r\^2|r²|variance|st(?:d|andard)\.? ?err(?:or)?|斜率|截距"
)
_BARE = "(?:sd|std|all|overall)"
_END = r"(?: ?\(.*\))?\W*$"
MENTION = re.compile(rf"(?<![a-z])(?:{_WORDS}|sd$)(?![a-z])|^(?:[Σ∑]|{_BARE}\W*$)", re.I)
SUMMARY = re.compile(rf"(?:{_WORDS}){_END}", re.I)
FITTED = re.compile(rf"(?:{_FITTED}){_END}", re.I)
#: Summaries that can also be labels: Max is a name, and N an element.
STATISTIC = re.compile(
    rf"(?:{_FITTED}|m(?:ax|in)(?:imum)?|n|count|points|range|duration|var|sem?|st?d|r2"
    rf"|highest|lowest|最[大小高低][值分]?){_END}",
    re.IGNORECASE,
)

Columns = list[np.ndarray]


def summary_rows(columns: Columns, n: int, tail: int, by_label: bool = True) -> dict[int, bool]:
    """Say which of `n` rows sum up others, and if for sure. The last `tail` stand below a gap."""
    numbers = [c for c in columns if c.dtype.kind in "if" and (c[0] == c[0] or (c == c).any())]
    labels = [column for column in columns if by_label and column.dtype == object]
    found = _by_label(numbers, labels, n)
    below = range(max((i for i in found if found[i]), default=n) + 1, n)
    if all(any(STATISTIC.fullmatch(str(column[i])) for column in labels) for i in below):
        found |= dict.fromkeys(below, True)  # under a total or a mean, Max is no name
    for column in (c for c in labels if not STATISTIC.fullmatch(str(c[0]))):
        i = n - 1  # a last row named "slope" may be a result, or a place
        while FITTED.fullmatch(str(column[i])) and column[i] not in column[:i]:
            found.setdefault(i, False)
            i -= 1
    last, ends = range(n - tail, n), [c for c in numbers if n > 4 and np.isfinite(c[-1])]
    no_x = ends and np.isnan(numbers[0][-1])
    if not tail:
        summed = ends and all(_share([c], -1, slice(-1), means=False) for c in ends)
        # Where y is a multiple of x, as at x = 1, 2, 3, 4, 10, one coincidence makes both agree.
        if summed and (no_x or np.linalg.matrix_rank(np.nan_to_num([c[-100:] for c in ends])) > 1):
            found.setdefault(n - 1, False)
    elif last.start > 2 and not found.get(last.start):
        above = np.delete(np.arange(n), [*last, *(i for i in found if found[i])])
        shares = [_share(numbers, i, above) for i in last]
        sums = _share(numbers, last.start, above, means=False)
        large = all(c[-1] > 3 * np.abs(c[:-1]).max() > 0 for c in ends)  # as Σx² would be
        unnamed = all(pd.isna(column[last.start]) for column in labels)
        strange = tail == 1 < len(numbers) and ends and (large or no_x) and unnamed
        if len(numbers) > 1 and (sums == 1 or min(shares) == 1):
            found |= dict.fromkeys(last, True)
        elif strange or sums >= 0.5 or shares[0] > 0.5 or (unnamed and min(shares) >= 0.5):
            found = dict.fromkeys(last, False) | found
    return found


def _by_label(numbers: Columns, labels: Columns, n: int) -> dict[int, bool]:
    """Check each row whose label mentions a summary against all readings, and those next to it."""
    rows_of, found = dict[str, list[int]](), dict[int, bool]()
    for column in labels:
        for word in islice(filter(MENTION.search, map(str, pd.unique(column))), 1000):
            rows_of.setdefault(word, []).extend(np.flatnonzero(column == word).tolist())
    if not rows_of:
        return found
    readings = np.delete(np.arange(n), [i for rows in rows_of.values() for i in rows])
    groups = np.split(readings, np.flatnonzero(np.diff(readings) > 1) + 1)
    starts = [group[0] for group in groups if len(group)]
    for word, rows in rows_of.items():
        total, at_an_end, shares = re.search(_TOTAL, word, re.I), rows in ([0], [n - 1]), []
        for i in rows[:10]:
            near = readings, *groups[max((k := bisect(starts, i)) - 1, 0) : k + 1]
            shares.append(max(_share(numbers, i, g) if total or len(g) > 1 else 0 for g in near))
        # "Class average" is an average, but "Total protein" is a protein. And in the middle of a
        # straight line, a reading noted as "mean of two" is the mean of all.
        named = re.search(rf"(?:{_WORDS}|\b{_BARE}){_END}", word, re.I)
        share = shares if total or named or at_an_end or len(rows_of) > 1 else [0]
        if min(share) > 0.5 or (total and SUMMARY.fullmatch(word) and 2 * len(rows) < n):
            found |= dict.fromkeys(rows, True)
        elif 2 * len(readings) > n and (np.mean(share) >= 0.5 or (named and at_an_end)):
            found = dict.fromkeys(rows, False) | found
    return found


def _share(numbers: Columns, row: int, group: slice | np.ndarray, means: bool = True) -> float:
    """Return the share of a row's numbers that are, as rounded, a summary of the group's."""
    agree: list[bool] = []
    for column in (column for column in numbers if np.isfinite(column[row])):
        value, part = column[row], column[group]
        part = part if (known := np.isfinite(part)).all() else part[known]
        found = [part.sum()] if np.count_nonzero(part != 0) > (len(part) > 1) else []
        if means and found and np.ptp(part):
            found += [part.mean(), part.std(), part.std(ddof=1)]
        digits = len(np.format_float_positional(value).partition(".")[2])
        slack = 0.51 * 10.0**-digits if digits else min(0.51, 0.0075 * abs(value))
        agree.append(any(abs(x - value) <= slack + 1e-9 * abs(x) for x in found))
    return sum(agree) / max(len(agree), 1)
