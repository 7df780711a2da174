"""A nonlinear model's derivatives by its parameters, which are the design matrix near a fit."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import blas

from helpers.fitting.basics.display import place
from helpers.fitting.basics.inputs import EPS, Floats, as_new_points, as_new_rows
from helpers.fitting.least_squares.basis import Basis
from helpers.fitting.least_squares.solver import DependentColumns, solve
from helpers.fitting.searches.model import Curve, at_new_x
from helpers.language import tr, translatable

_UNUSED = translatable(
    "At {place} the curve does not change with that parameter, so the data cannot choose it. Check "
    "that the model uses it."
)
_REDUNDANT = translatable(
    "The parameters cannot be told apart near {place}: a change in one is undone by the rest. "
    "Remove one from the model."
)
_LOST = translatable(
    "The search has not converged: it ended at {place}, where the data say nothing about these "
    "values. The model itself is sound. Start with a curve nearer the data. If there is none, the "
    "data do not show this model's shape."
)
_BENT = 3e-4  # a second difference this large beside the first calls for a shorter step
_ROUNDED = 1e-9  # rounding this large beside the first difference calls for a longer one


def jacobian(
    f: Callable[[Floats], Floats], coef: Floats, steps: Floats, centre: Floats | None = None
) -> tuple[Floats, Floats]:
    """Central differences of f, one column a parameter, and the relative error of each column.

    `steps` is tuned in place, from the differences themselves. A parameter's size is no guide:
    it may be almost 0, or a date. `centre` is f(coef), if that is known.

    >>> jacobian(np.exp, np.array([1e-30]), steps=np.array([1e-35]))[0].round(8)
    array([[1.]])
    """
    centre = f(coef) if centre is None else centre
    rounding = EPS * blas.dnrm2(centre)
    columns, errors = np.zeros((len(coef), len(centre))), np.zeros(len(coef))
    for j in range(len(coef)):
        step = steps[j]
        for _ in range(12):
            above, below = coef.copy(), coef.copy()
            above[j] += step
            step = above[j] - coef[j] or abs(np.spacing(coef[j]))  # one that floats can take
            above[j], below[j] = coef[j] + step, coef[j] - step
            up, down = f(above) - centre, f(below) - centre
            difference = up - down
            first, second = blas.dnrm2(difference), blas.dnrm2(up + down)
            if not first + second < np.inf or second > first + 100 * rounding:
                step /= 100  # It left the model's domain, or straddled a whole feature.
            elif first <= 100 * rounding:
                step *= 1e4
            else:
                bend, noise = second / first, rounding / first
                columns[j], errors[j], steps[j] = difference / (2 * step), bend**2 + noise, step
                share = step / abs(coef[j])
                if bend < 1e-8 and share < 0.01 and 1e3 * share * noise < EPS:
                    step *= 0.1 / share  # Terms that cancel, as in ax + b at a date, hide rounding.
                    continue
                # Truncation grows as the step squared, and rounding shrinks as the step grows.
                better = (noise / max(bend, noise, 1e-5) ** 2) ** (1 / 3)
                if not ((bend > _BENT and better < 0.3) or (noise > _ROUNDED and better > 3)):
                    break
                step *= max(better, 1e-3)
    return columns.T, errors


def first_steps(coef: Floats) -> Floats:
    """Steps for `jacobian` to start from."""
    return 6e-6 * np.where(coef == 0, 1, np.abs(coef))


def of_free(f: Callable[[Floats], Floats], coef: Floats, free: np.ndarray) -> Any:
    """f as a function of the free parameters alone."""

    def partly(values: Floats) -> Floats:
        whole = coef.copy()
        whole[free] = values
        return f(whole)

    return f if free.all() else partly


@dataclass(frozen=True, kw_only=True, eq=False)
class TangentBasis(Basis):
    """The derivatives of `curve` at `coef`, by the parameters that are `free` of their bounds.

    Each is divided by its size in `sizes`. `fitted` and `derivatives` are at the data's `x`.
    """

    curve: Curve
    coef: Floats
    free: np.ndarray
    steps: Floats
    sizes: Floats
    x: Floats
    y: Floats
    fitted: Floats
    derivatives: Floats
    columns: tuple[str, ...]
    start: Floats

    def at_rows(self, new: Floats) -> Callable[[Floats], Floats]:
        """The curve at new rows, as a function of its parameters."""
        # A differential equation's solver gives slightly different answers at different rows.
        error = blas.dnrm2(self.y - self.fitted) / len(self.y)  # about that of the curve's level
        tolerance = error / 4 + 1e-6 * np.ptp(self.fitted) + 1e-12 * np.abs(self.fitted).max()
        return at_new_x(self.curve, self.x, self.coef, new, tolerance)

    def design(self, x: Floats) -> Floats:
        if x is self.x or np.array_equal(x, self.x):
            return self.derivatives
        with np.errstate(all="ignore"):
            f = of_free(self.at_rows(x), self.coef, self.free)
            return jacobian(f, self.coef[self.free], self.steps.copy())[0] / self.sizes

    def rows(self, x: Any) -> tuple[Floats, tuple[int, ...]]:
        """A user's new x in the form that the model takes, and the shape of the predictions."""
        if self.x.ndim == 2:
            rows = as_new_rows(x, self.columns)
            return rows, (len(rows),)
        return as_new_points(x)

    def at(self, x: Any) -> tuple[Floats, tuple[int, ...]]:
        rows, shape = self.rows(x)
        return self.design(rows), shape

    def _explain(self, columns: list[int], x: Floats) -> str:
        which = np.flatnonzero(self.free)[columns]
        here = place([self.names[j] for j in which], self.coef[which])
        # The model is to blame only if its parameters cannot be told apart anywhere else either.
        uneven = np.where(self.start == 0, 1, self.start) * np.linspace(1, 1.3, len(self.start))
        for coef in np.outer(10.0 ** np.arange(-9, 3), uneven):
            derivatives, errors = jacobian(partial(self.curve, x), coef, first_steps(coef))
            with suppress(DependentColumns):
                solve(derivatives, self.fitted, blur=10 * errors + 1e-10)
                return tr(_LOST, place=here)
        return tr(_UNUSED if len(columns) == 1 else _REDUNDANT, place=here)


def tangent(curve: Curve, x: Floats, coef: Floats, free: np.ndarray, **fields: Any) -> TangentBasis:
    """The basis at `coef`. `fields` are its `y`, `names`, `columns` and `start`."""
    f, steps, fitted = partial(curve, x), first_steps(coef[free]), curve(x, coef)
    derivatives, errors = jacobian(of_free(f, coef, free), coef[free], steps, fitted)
    sizes = np.array([blas.dnrm2(column) or 1 for column in derivatives.T])
    derivatives /= sizes
    to_coef = np.eye(len(coef))[:, free] / sizes
    to_coef[~free] = np.nan  # An estimate on a bound has no standard error.
    return TangentBasis(
        to_coef=to_coef,
        constant=None,
        blur=10 * errors + 1e-10,
        curve=curve,
        coef=coef,
        free=free,
        steps=steps,
        sizes=sizes,
        x=x,
        fitted=fitted,
        derivatives=derivatives,
        **fields,
    )
