"""A quantity worked out from a fit's coefficients, with its error by the delta method."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.fitting.basics.display import Report, estimates_table, place
from helpers.fitting.basics.inputs import EPS, Floats
from helpers.language import tr
from helpers.refusal import Refusal

Formula = Callable[[Floats], float]  # of the vector of coefficients; NaN where it is undefined


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Derived(Report):
    """A `value` and its `stderr`. It is `rough` if the formula bends much within the interval."""

    name: str
    value: float
    stderr: float
    rough: bool
    _critical_value: Callable[[float], float]
    _profile: Callable[[float], tuple[float, float]] | None = None  # the interval at a level

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """(low, high): the value ± as many standard errors as the fit's own intervals reach.

        A ready curve's quantities have profile likelihood intervals instead.
        """
        if self._profile:
            return self._profile(level)
        reach = self._critical_value(level) * self.stderr
        return self.value - reach, self.value + reach

    def _title(self) -> str:
        return tr("A quantity derived from the fit")

    def _table(self) -> list[list[str]]:
        row = self.name or tr("value"), self.value, self.stderr, self.interval()
        return estimates_table(
            tr("95% likelihood interval") if self._profile else tr("95% interval"), [row]
        )

    def _notes(self) -> list[str]:
        if self._profile or not self.rough:
            return []
        return [
            tr(
                "The formula is far from a straight line over the coefficients' intervals, so "
                "this error and interval are only rough. The true interval is not symmetric."
            )
        ]


def propagate(
    function: Callable[..., Any],
    name: str | None,
    names: tuple[str, ...],
    coef: Floats,
    root: Floats,
    critical_value: Callable[[float], float],
) -> Derived:
    """Carry the covariance `root @ root.T` through `function(*coef)`.

    The slopes are taken along the columns of `root`, which are independent errors. Their squares
    then only add, where g′Cg would lose every digit to cancellation if x is far from 0.
    """
    f = _as_formula(function, names)
    with np.errstate(all="ignore"):
        value = f(coef)
        if not math.isfinite(value):
            at = place(names, coef)
            raise Refusal(tr("The formula has no finite value at {place}.", place=at))
        nudges = 1e-9 * np.diag(np.where(coef == 0, 1, coef))
        changes = np.array([f(coef + nudge) - value for nudge in nudges])
        unknown = np.isnan(root.sum(axis=1))
        if (needed := unknown & (changes != 0)).any():
            message = tr(
                "{name} has no standard error in this fit, so a quantity that depends on it has "
                "none. Look at the fit's own table for the reason.",
                name=names[needed.argmax()],
            )
            raise Refusal(message)
        root = np.where(unknown[:, None], 0, root)
        rounding = 4 * EPS * (abs(value) + 1e9 * np.nansum(np.abs(changes[coef != 0])))
        slopes = np.array([_slope(f, coef, column, rounding) for column in root.T])
        stderr = math.hypot(*slopes)
        if not math.isfinite(stderr):
            message = tr(
                "The formula is undefined just beside {place}, so it has no standard error.",
                place=place(names, coef),
            )
            raise Refusal(message)
        # Two standard errors away, in the steepest direction and along each independent error.
        turns = [*np.eye(len(slopes)), slopes / (stderr or 1)]
        moves = [side * turn for turn in turns for side in (-2, 2)]
        bends = [abs(f(coef + root @ move) - value - slopes @ move) for move in moves]
    if name is None:
        name = getattr(function, "__name__", "")
        name = name if name.isidentifier() else ""
    rough = not np.max(bends) <= stderr / 2 + 10 * rounding
    return Derived(
        name=str(name), value=value, stderr=stderr, rough=rough, _critical_value=critical_value
    )


def _slope(f: Formula, coef: Floats, direction: Floats, rounding: float) -> float:
    """A central difference, whose step grows for as long as only rounding changes the answer."""
    slope = math.nan
    for step in np.logspace(-4, 6, 11):
        wider = (f(coef + step * direction) - f(coef - step * direction)) / (2 * step)
        if not math.isfinite(wider) or abs(wider - slope) > 11 * rounding / step:
            break
        slope = wider
        if rounding / step <= 1e-9 * abs(slope):
            break
    return slope


def _as_formula(function: Callable[..., Any], names: tuple[str, ...]) -> Formula:
    usage = tr(
        "derive needs a function that takes the coefficients in this order: {names}.",
        names=", ".join(names),
    )
    if not callable(function):
        raise Refusal(usage)
    try:
        signature = inspect.signature(function)
        arguments = tuple(signature.bind(*names).arguments)
    except TypeError:
        raise Refusal(usage) from None
    except ValueError:  # Some built-in functions do not say what they take.
        arguments = names
    # The right names in the wrong order would silently swap a slope with an intercept.
    if arguments != names and set(arguments) == set(names):
        raise Refusal(usage)

    def formula(coef: Floats) -> float:
        try:
            result = np.asarray(function(*coef))
        except (ValueError, ArithmeticError):  # how the math module says "outside my domain"
            return math.nan
        if result.size != 1 or result.dtype.kind not in "iuf":
            raise Refusal(tr("The function must return one real number."))
        return float(result.item())

    return formula
