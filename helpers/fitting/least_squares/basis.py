"""Design matrices that are centred and scaled, and the way back to the user's coefficients.

A fit is solved, and predicts, in the basis. Only the coefficients that it reports are
converted, so x in years or Unix seconds costs no accuracy.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.fitting.basics.inputs import EPS, Floats, as_new_points
from helpers.fitting.basics.labels import Column, as_new_predictors
from helpers.fitting.least_squares.solver import DependentColumns, Solution, solve
from helpers.language import ntr, sentences, tr
from helpers.numerals import superscript
from helpers.refusal import Refusal

MAX_DEGREE = 100
_MAX_EXPONENT = 250  # of ten, in a conversion factor; floats end at 308


@dataclass(frozen=True, kw_only=True, eq=False)
class Basis:
    """Well-conditioned columns that span the same fits as the user's.

    Attributes
    ----------
    names
        Of the user's coefficients.
    to_coef
        The matrix that turns coefficients in this basis into the user's.
    constant
        Which column is all ones, if any is.
    blur
        The share of each column that may be rounding in the data.
    """

    names: tuple[str, ...]
    to_coef: Floats
    constant: int | None
    blur: Floats

    def design(self, x: Floats) -> Floats:
        """The design matrix at checked data."""
        raise NotImplementedError

    def at(self, x: Any) -> tuple[Floats, tuple[int, ...]]:
        """The design matrix at a user's new x, and the shape that predictions should take."""
        raise NotImplementedError

    def _explain(self, columns: list[int], x: Floats) -> str:
        """Why these columns of the design cannot be told apart."""
        raise NotImplementedError

    def notes(self) -> list[str]:
        """What a reader of the table needs to know about the coefficients."""
        return []

    def solve(
        self, design: Floats, y: Floats, x: Floats, weights: Floats | None = None
    ) -> Solution:
        """Least squares on this basis's `design` at `x`, or the reason why it has no one answer."""
        try:
            return solve(design, y, weights, self.blur)
        except DependentColumns as error:
            raise Refusal(self._explain(error.columns, x)) from None


@dataclass(frozen=True, kw_only=True, eq=False)
class PolynomialBasis(Basis):
    """Polynomials in t = (x − centre)/scale, which runs from −1 to 1 over the data."""

    centre: float
    scale: float
    chebyshev: bool

    def design(self, x: Floats) -> Floats:
        t = (x - self.centre) / self.scale
        # With no intercept every column has a factor x, so that every fit passes through 0.
        first = np.ones(len(x)) if self.constant == 0 else x / (abs(self.centre) + self.scale)
        return _recurrence(first, lambda column: t * column, len(self.names), self.chebyshev)

    def at(self, x: Any) -> tuple[Floats, tuple[int, ...]]:
        points, shape = as_new_points(x)
        return self.design(points), shape

    def _explain(self, columns: list[int], x: Floats) -> str:
        needed, origin = len(self.names), self.constant is None
        distinct = len(np.unique(x[x != 0] if origin else x))
        if distinct == 1 and len(x) > 1 and not origin:
            return tr(
                "x is constant (always {value:g}), so the data cannot show how y changes with x.",
                value=x[0],
            )
        if len(x) == 1 and needed == 2 and not origin:
            return tr("A line needs at least 2 distinct x values, but there is only 1 point.")
        if distinct < needed:
            counts = {"needed": needed, "distinct": distinct}
            return sentences(
                tr(
                    "This polynomial needs at least {needed} distinct non-zero x values, but "
                    "there are only {distinct}.",
                    **counts,
                )
                if origin
                else tr(
                    "This polynomial needs at least {needed} distinct x values, but "
                    "there are only {distinct}.",
                    **counts,
                ),
                tr("Lower the degree or add data."),
            )
        if columns[-1] == 1 and not origin:
            return tr(
                "x is constant but for rounding, so the data cannot show how y changes with x."
            )
        return tr(
            "The x values are bunched too closely to tell {power} from the lower powers. "
            "Lower the degree, or spread x out, for instance with a logarithm.",
            power=self.names[columns[-1]],
        )


def _recurrence(
    first: Floats, times_t: Callable[[Floats], Floats], count: int, chebyshev: bool
) -> Floats:
    """`first` times each power of t, or times each Chebyshev polynomial, as columns."""
    columns = np.empty((count, len(first)))
    columns[0] = first
    for j in range(1, count):
        column = times_t(columns[j - 1])
        if chebyshev and j > 1:
            column += column
            np.subtract(column, columns[j - 2], out=columns[j])
        else:
            columns[j] = column
    return columns.T


def polynomial_basis(
    x: Floats, degree: int, intercept: bool = True, chebyshev: bool = True
) -> PolynomialBasis:
    """The basis for a polynomial in x. Chebyshev's stay distinct at degrees where powers do not.

    >>> polynomial_basis(np.array([2000.0, 2010, 2020]), 1).design(np.array([2000.0, 2015]))
    array([[ 1. , -1. ],
           [ 1. ,  0.5]])
    """
    if degree > MAX_DEGREE:
        raise Refusal(
            tr("The degree can be at most {limit}, not {degree}.", limit=MAX_DEGREE, degree=degree)
        )
    powers = range(0 if intercept else 1, degree + 1)
    if not powers:
        raise Refusal(tr("A polynomial of degree 0 with no intercept has nothing to fit."))
    low, high = float(x.min()) / 2, float(x.max()) / 2
    centre, scale = high + low, (high - low) or abs(high) or 1.0
    if degree * abs(math.log10(scale)) > _MAX_EXPONENT or (
        degree * math.log10(1 + (abs(centre) + 1) / scale) > _MAX_EXPONENT
    ):
        raise Refusal(
            tr(
                "At degree {degree}, the powers of these x values are too large or too small for "
                "the computer's numbers. Change the units or the origin of x.",
                degree=degree,
            )
        )

    # Multiplying by t, as a matrix that acts on the coefficients of the powers of x.
    times_t = np.zeros((len(powers), len(powers)))
    times_t.flat[:: len(powers) + 1] = -centre / scale
    times_t.flat[len(powers) :: len(powers) + 1] = 1 / scale
    first = np.zeros(len(powers))
    first[0] = 1 if intercept else 1 / (abs(centre) + scale)
    blur = np.full(len(powers), EPS * (1 + abs(centre) / scale))
    blur[0] = 0
    return PolynomialBasis(
        names=tuple(map(_power_name, powers)),
        to_coef=_recurrence(first, times_t.dot, len(powers), chebyshev),
        constant=0 if intercept else None,
        blur=blur,
        centre=centre,
        scale=scale,
        chebyshev=chebyshev,
    )


def _power_name(power: int) -> str:
    return "x" + superscript(power) if power > 1 else ("intercept", "x")[power]


@dataclass(frozen=True, kw_only=True, eq=False)
class ColumnBasis(Basis):
    """The columns of a table, each brought within −1 to 1."""

    centre: Floats
    scale: Floats
    intercept: bool
    columns: tuple[Column, ...]

    def design(self, x: Floats) -> Floats:
        design = np.ones((len(x), len(self.names)), order="F")
        design[:, self.intercept :] = x.reshape(len(x), len(self.names) - self.intercept)
        if self.constant is not None:
            ones = design[:, self.constant] / self.scale[self.constant]
            for column, centre in zip(design.T, self.centre, strict=True):
                column -= centre * ones
        design /= self.scale
        return design

    def at(self, x: Any) -> tuple[Floats, tuple[int, ...]]:
        rows = as_new_predictors(x, self.columns)
        return self.design(rows), (len(rows),) if np.ndim(x) else ()

    def _explain(self, columns: list[int], x: Floats) -> str:
        if len(x) < len(self.names):
            return ntr(
                "There are {count} coefficients but only {n} row, so many fits are equally good.",
                "There are {count} coefficients but only {n} rows, so many fits are equally good. "
                "Use fewer columns or more rows.",
                len(x),
                count=len(self.names),
            )
        *others, last = [repr(self.names[j]) for j in columns if j != self.constant]
        if not others:
            return sentences(
                tr(
                    "Column {name} is constant, so the data cannot show how y changes with it.",
                    name=last,
                ),
                tr("Leave it out; the intercept is added for you.")
                if self.intercept
                else tr("Leave it out."),
            )
        return tr(
            "Columns {others} and {last} are collinear: one can be calculated from the rest, so "
            "their effects cannot be separated. Leave one out.",
            others=", ".join(others),
            last=last,
        )

    def notes(self) -> list[str]:
        return [
            tr(
                "Each label of {name} is compared with {label}.",
                name=column.name,
                label=column.labels[0],
            )
            for column in self.columns
            if column.labels and column.compared
        ]


def column_basis(
    x: Floats, columns: tuple[Column, ...], intercept: bool = True, typical: bool = False
) -> ColumnBasis:
    """The basis for a table, as `as_predictors` returns it.

    Columns are centred on the middle of their range, or if `typical` on a value from the thick
    of the data, so that one far row rounds none of the others.

    >>> column_basis(np.array([[10.0], [30.0]]), (Column("age"),)).names
    ('intercept', 'age')
    """
    intercept = bool(intercept)
    low, high = np.ones((2, intercept + x.shape[1]))
    low[intercept:], high[intercept:] = x.min(axis=0), x.max(axis=0)
    names = ("intercept",) * intercept + tuple(name for column in columns for name in column.names)
    # Centring needs a column of ones to absorb the shift: ours, or one that the user supplied.
    constants = np.flatnonzero((low == high) & (high != 0))
    constant = int(constants[0]) if len(constants) else None
    centre = np.zeros_like(low) if constant is None else low / 2 + high / 2
    if typical and constant is not None:
        sample = np.sort(x[:: 1 + len(x) // 100], axis=0)
        centre[intercept:] = sample[len(sample) // 2]
    scale = np.maximum(high - centre, centre - low)
    if constant is not None:
        centre[constant], scale[constant] = 0, high[constant]
    scale[scale == 0] = 1
    extreme = np.abs(np.log10(np.abs(scale))) > _MAX_EXPONENT
    if extreme.any():
        raise Refusal(
            tr(
                "The values in column {name!r} are too large or too small for the computer's "
                "numbers. Change their units.",
                name=names[extreme.argmax()],
            )
        )
    to_coef = np.diag(1 / scale)
    if constant is not None:
        to_coef[constant] -= centre / scale / scale[constant]
    return ColumnBasis(
        names=names,
        to_coef=to_coef,
        constant=constant,
        blur=EPS * (1 + np.abs(centre / scale)),
        centre=centre,
        scale=scale,
        intercept=intercept,
        columns=columns,
    )
