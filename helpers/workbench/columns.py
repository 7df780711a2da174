"""From columns of a table to the numbers that a fit takes, with an account of every row."""

import math
import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.fitting.basics.display import Report
from helpers.fitting.basics.inputs import Floats
from helpers.language import ntr, tr
from helpers.plotting.own_data.pairs import Pairs, name_places
from helpers.refusal import Refusal
from helpers.tables.origin import REASONS, Origin, keeps_its_labels, origin_of
from helpers.workbench.coding import Coded, coded, holds_numbers, spellings_in

_SERIAL = re.compile(r"(?i)no\.?|nr\.?|#|id|index|row|trial|run|序号|编号")


@dataclass(frozen=True, eq=False)
class Omission:
    """Rows that were left out for one `reason`, by the `numbers` that the student sees."""

    reason: str
    numbers: NDArray[np.intp]
    counted: str

    def sentence(self, most: int = 5) -> str:
        """Say so, naming `most` unbroken runs of rows at most."""
        rows = name_places(self.numbers, self.counted, most)
        return tr("Left out {rows}: {reason}.", rows=rows, reason=self.reason)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Columns(Pairs, Report):
    """The usable rows of some columns, and `notes` on what was left out or turned into numbers.

    `left_out` counts the table's unused rows. `omissions` also has the file's, such as a total,
    and `other_lines` those that nobody would take for rows, such as a title.
    """

    sigma: Floats | None
    sigma_x: Floats | None
    trials: Floats | None
    x_unit: str | None
    y_unit: str | None
    left_out: int
    omissions: tuple[Omission, ...]
    other_lines: tuple[Omission, ...]
    remarks: tuple[str, ...]
    origin: Origin | None

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out, in brief, and how each column was used."""
        return (*(omission.sentence() for omission in self.omissions), *self.remarks)

    @property
    def rows_in_all(self) -> int:
        """How many rows the student sees, used or not."""
        return len(self.rows) + sum(len(omission.numbers) for omission in self.omissions)

    @property
    def heading(self) -> str:
        """The two names, and how many rows are used."""
        n, names = len(self.rows), {"x": self.x_name, "y": self.y_name}
        if n < self.rows_in_all:
            return tr(
                "{y} against {x}, using {n:,} of {total:,} rows",
                n=n,
                total=self.rows_in_all,
                **names,
            )
        return ntr(
            "{y} against {x}, using {n} row", "{y} against {x}, using all {n:,} rows", n, **names
        )

    def _title(self) -> str:
        return self.heading

    def _table(self) -> list[list[str]]:
        return []

    def _notes(self) -> list[str]:
        return list(self.notes)


def choose_columns(
    table: pd.DataFrame,
    x: str,
    y: str,
    one: Any = None,
    *,
    sigma: str | float | None = None,
    sigma_x: str | float | None = None,
    trials: str | float | None = None,
) -> Columns:
    """Take columns as numbers, leaving out the rows in which any is missing or infinite.

    Dates in x become the time since the earliest. Text with two values becomes 0 and 1.

    Parameters
    ----------
    table, x, y
        A DataFrame, and the names of two of its columns.
    one
        If y has two values, the one that counts as 1. By default it is a word such as "yes", or
        else the later in the alphabet; numbers are left as they are.
    sigma, sigma_x, trials
        The uncertainties of y and x, and the number of trials of which y counts the successes.
        Each is a column's name, or one number for every row.

    Examples
    --------
    >>> table = pd.DataFrame({"dose": [1, 2, None, 4], "cured": ["no", "yes", "no", "Yes"]})
    >>> data = choose_columns(table, x="dose", y="cured")
    >>> data
    cured (1 = yes) against dose, using 3 of 4 rows
    Left out row 2: “dose” has no value.
    In “cured”, “yes” counts as 1 and “no” as 0.
    >>> data.x, data.y
    (array([1., 2., 4.]), array([0., 1., 1.]))
    """
    names = [x, y, *(name for name in (sigma, sigma_x, trials) if isinstance(name, str))]
    for name in names:
        if list(table.columns).count(name) != 1:
            raise Refusal(
                tr(
                    "No one column is called {name!r}. The columns are {names}.",
                    name=name,
                    names=list(table),
                )
            )
    if x == y:
        raise Refusal(tr("x and y are both “{name}”. Choose two different columns.", name=x))
    numbers, counted = row_numbers(table)
    kept, omissions = np.ones(len(table), dtype=bool), []
    for name in names:
        faults = {tr("“{name}” has no value", name=name): table[name].isna()}
        if table[name].dtype.kind == "f":
            faults[tr("“{name}” is infinite", name=name)] = table[name].abs() == np.inf
        for reason, where in faults.items():
            if len(rows := np.flatnonzero(kept & where.to_numpy(bool, na_value=False))):
                kept[rows] = False
                omissions.append(Omission(reason, numbers[rows], counted))
    if not kept.any():
        listed = ", ".join(f"“{name}”" for name in names)
        raise Refusal(tr("No row has a value in each of {names}.", names=listed))
    if table[y].dtype.kind == "M":
        raise Refusal(tr("“{name}” holds dates, which can be x but not y.", name=y))

    units, origin = table.attrs.get("units", {}), origin_of(table)
    across, up = coded(table[x][kept], None, units.get(x)), coded(table[y][kept], one, units.get(y))
    remarks = [remark for remark in (across.remark, up.remark) if remark]
    extras: dict[str, Any] = {"sigma": sigma, "sigma_x": sigma_x, "trials": trials}
    for role, given in extras.items():
        if given is not None:
            column = table[given][kept] if isinstance(given, str) else None
            extras[role] = _sizes(role, given, column, across if role == "sigma_x" else up)
            if (bad := extras[role] < 0 if role == "sigma_x" else extras[role] <= 0).any():
                where = name_places(numbers[kept][bad], counted)
                raise Refusal(
                    tr("“{name}” must be above 0, but is not in {rows}.", name=given, rows=where)
                )
            remarks.append(_remark(role, given))
    in_file, other = (
        _not_in_table(origin, numbers, counted) if origin and counted != "row" else ([], [])
    )
    return Columns(
        x=across.values,
        y=up.values,
        x_name=across.name,
        y_name=up.name,
        x_unit=across.unit,
        y_unit=up.unit,
        rows=np.flatnonzero(kept),
        numbers=numbers[kept],
        counted=counted,
        left_out=int((~kept).sum()),
        omissions=(*omissions, *in_file),
        remarks=tuple(remarks),
        origin=origin,
        other_lines=tuple(other),
        **extras,
    )


def row_numbers(table: pd.DataFrame) -> tuple[NDArray[np.intp], str]:
    """The number that the student sees for each row, and whether it counts lines or rows."""
    if table.index.dtype.kind not in "iu" or not table.index.is_unique:
        return np.arange(len(table)), "row"
    labels = table.index.to_numpy(np.intp)
    if (origin := origin_of(table)) and keeps_its_labels(table):
        return origin.lines[labels], "column" if origin.sideways else "line"
    return labels, "row"


def _not_in_table(
    origin: Origin, used: NDArray[np.intp], counted: str
) -> tuple[list[Omission], list[Omission]]:
    """The file's lines that are not in the table: those that look like its rows, and the rest."""
    removed = np.setdiff1d(origin.lines, used)
    rows = [Omission(tr("taken out of the table before the fit"), removed, counted)]
    other, top, bottom = [], origin.runs[0][0], origin.runs[-1][1]
    for key, runs in origin.left_out.items():
        kind = "column" if key == "columns" else "line"
        inside: list[int] = []
        outside: list[int] = []
        for first, last in runs:
            touches = key != "empty" and top < first <= bottom + 1
            like_rows = kind == counted and (touches or key in ("summary", "hidden"))
            (inside if like_rows else outside).extend(range(first, last + 1))
        reason = tr("not a reading") if key == "columns" else tr(REASONS[key])
        rows.append(Omission(reason, np.array(inside), kind))
        other.append(Omission(reason, np.array(outside), kind))
    return [o for o in rows if len(o.numbers)], [o for o in other if len(o.numbers)]


def check_size(role: str, given: Any) -> None:
    """Refuse an uncertainty, or a number of trials, that is neither a name nor a size."""
    if not isinstance(given, str) and not (isinstance(given, Real) and 0 < float(given) < math.inf):
        raise Refusal(tr("{name} must be a column's name, or a number above 0.", name=role))


def _sizes(role: str, given: Any, column: pd.Series | None, of: Coded) -> Floats:
    """Uncertainties or trials for each row: `column`, or else the number `given`."""
    if column is None:
        check_size(role, given)
        return np.full(len(of.values), float(given))
    if not holds_numbers(column):
        raise Refusal(tr("“{name}” must hold numbers. Choose another column.", name=given))
    sizes = coded(column, None, column.attrs.get("units", {}).get(given))
    if role == "trials" or sizes.unit == of.unit:
        return sizes.values
    if sizes.unit == "%":
        return sizes.values / 100 * np.abs(of.values)
    if sizes.unit and of.unit:
        raise Refusal(
            tr(
                "“{name}” is not in the unit of “{values}”. Give both in one unit.",
                name=sizes.name,
                values=of.name,
            )
        )
    return sizes.values


def _remark(role: str, given: Any) -> str:
    size = f"“{given}”" if isinstance(given, str) else f"{given:g}"
    if role == "trials":
        return tr("y counts the successes out of {size}.", size=size)
    axis = "y" if role == "sigma" else "x"
    return tr(
        "The uncertainty of {axis} is {size}, as one standard deviation.", axis=axis, size=size
    )


def likely_pair(table: pd.DataFrame) -> tuple[str, str]:
    """Guess x and y: the first columns that vary and can be turned into numbers.

    >>> likely_pair(pd.DataFrame({"who": list("abc"), "dose": [1, 2, 3], "ill": list("nyy")}))
    ('dose', 'ill')
    >>> table = pd.DataFrame({"No.": [1, 2, 3], "t": [0, 5, 9], "U": [5, 4, 2]})
    >>> likely_pair(table), likely_pair(table[["No.", "U"]])
    (('t', 'U'), ('No.', 'U'))
    """
    uncertainties = origin.uncertainties.values() if (origin := origin_of(table)) else ()

    def rank(name: str, kinds: str) -> int:
        column = table[name].dropna()
        if column.empty or name in uncertainties or (column == column.iloc[0]).all():
            return 3
        if column.dtype.kind in kinds:
            return 0
        return 1 if len(spellings_in(column.head(1000))) == 2 else 2

    # A column that only counts the rows is x if no other can be.
    names = [name for name in table if not _SERIAL.fullmatch(str(name))]
    names = names if sum(rank(name, "iufmM") < 2 for name in names) > 1 else list(table)
    x = min(names, key=lambda name: rank(name, "iufmM"))
    return x, min(names, key=lambda name: 4 if name == x else rank(name, "iufm"))
