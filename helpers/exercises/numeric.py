"""Exercises answered by a number or an array, and what counts as a sensible rounding."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from helpers.exercises.feedback import RIGHT, Result, wrong
from helpers.exercises.problem import NEXT_STEP, Problem
from helpers.exercises.values import Unreadable, as_floats, conclusion, describe_shape, unquoted

# A half may be rounded either way, whichever side of it the float happens to lie.
_HALF = 0.5 + 1e-9


def _same(value: float, target: float) -> bool:
    """Equal but for floating-point error."""
    return math.isclose(value, target, rel_tol=1e-12, abs_tol=1e-9 if target == 0 else 0)


def _within(value: float, target: float, digits: int) -> bool:
    """Within half a unit of the target's last significant figure."""
    if target == 0 or math.isinf(target):
        return _same(value, target)
    return abs(value - target) <= _HALF * 10.0 ** (Decimal(target).adjusted() - digits + 1)


def _figures(value: float) -> int:
    """How many significant figures it takes to write the value."""
    return len(Decimal(repr(value)).normalize().as_tuple().digits)


def _is_rounding(value: float, target: float) -> bool:
    """Whether the target, rounded to as many figures as `value` shows, gives `value`."""
    return _within(value, target, _figures(value))


def _everywhere(test: Callable[[float, float], bool], values: Any, targets: Any) -> bool:
    return values.shape == targets.shape and all(
        map(test, values.ravel().tolist(), targets.ravel().tolist())
    )


@dataclass(frozen=True, kw_only=True)
class Array(Problem):
    """The answer is a tuple, list or array, right to `digits` significant figures.

    An answer made of integers is a count, and must be met exactly.
    """

    digits: int = 3

    @cached_property
    def _right(self) -> Any:
        return self.answer()

    @cached_property
    def _known(self) -> list[tuple[np.ndarray, str]]:
        return [(as_floats(self.as_answer(value)), why) for value, why in self.mistakes]

    @cached_property
    def exact(self) -> bool:
        return all(isinstance(n, Integral) for n in np.asarray(self._right, dtype=object).flat)

    def _agrees(self, value: float, target: float) -> bool:
        if self.exact:
            return _same(value, target)
        # 0.091 for 1/11 has two figures, but is as accurate as three ever promise to be.
        accurate = math.isclose(value, target, rel_tol=5 * 10.0**-self.digits)
        return _within(value, target, self.digits) or (accurate and _is_rounding(value, target))

    def judge(self, given: Any) -> Result:
        right = as_floats(self._right)
        needed = describe_shape(right.shape)
        try:
            values = as_floats(unquoted(conclusion(given)))
        except Unreadable as what:
            return wrong(f"The answer is {needed}, but the check was given {what}.")
        # An optimiser's [0.7] is a number, and a SymPy column is a vector.
        if values.squeeze().shape == right.squeeze().shape:
            values = values.reshape(right.shape)
        if np.isnan(values).any():
            return wrong("That gives nan. Look for 0/0, or the log or root of a negative number.")
        if (result := self._recognise(values, right)) is not None:
            return result
        if values.shape != right.shape:
            return wrong(f"The answer is {needed}, but this is {describe_shape(values.shape)}.")
        return wrong(self._describe_miss(values, right))

    def _recognise(self, values: np.ndarray, right: np.ndarray) -> Result | None:
        """Match the right answer or a known mistake, without ever guessing between the two."""
        if _everywhere(_same, values, right):
            return RIGHT
        rounded = not self.exact and _everywhere(_is_rounding, values, right)
        agrees = _everywhere(self._agrees, values, right)
        for mistake, diagnosis in self._known:
            if _everywhere(_same, values, mistake):
                caveat = " If you only rounded, give more digits." if rounded else ""
                return wrong(diagnosis + caveat)

        # A single figure, such as 2, is a rounding of too many things to diagnose.
        telling = any(_figures(v) > 1 for v in values.ravel().tolist())
        suspects = [
            (_distance(values, mistake), _everywhere(_is_rounding, values, mistake), diagnosis)
            for mistake, diagnosis in self._known
            if _everywhere(lambda v, m: _within(v, m, self.digits), values, mistake)
            or (telling and _everywhere(_is_rounding, values, mistake))
        ]
        if rounded and not agrees:
            return wrong(
                f"That is rounded too far to tell. Give at least {self.digits} significant figures."
            )
        if not suspects:
            return RIGHT if agrees else None
        distance, rounded_mistake, diagnosis = min(suspects)
        if rounded and rounded_mistake:
            return wrong("That could be the answer or a near miss, rounded. Give more digits.")
        if agrees and (rounded or (not rounded_mistake and _distance(values, right) < distance)):
            return RIGHT
        return wrong(diagnosis)

    def _describe_miss(self, values: np.ndarray, right: np.ndarray) -> str:
        if _everywhere(self._agrees, -values, right):
            return "Look again at your signs."
        if _everywhere(self._agrees, values / 100, right):
            return "Look again at the scale. Is that a percentage where a proportion is wanted?"
        if _everywhere(self._agrees, np.sort(values, axis=None), np.sort(right, axis=None)):
            return "The numbers are right, but look again at the order that the question asks for."
        if not self.exact and _everywhere(
            lambda v, t: _within(v, t, self.digits - 1), values, right
        ):
            return "That is near, but not near enough. Did you round before the last step?"
        if right.ndim == 0:
            return f"That is not the value. {NEXT_STEP}"
        misses = [
            i for i in np.ndindex(right.shape) if not self._agrees(values.item(i), right.item(i))
        ]
        return (
            f"Right entries: {right.size - len(misses)} of {right.size}. The first that is wrong "
            f"is at index {list(misses[0])}, counting from 0. {NEXT_STEP}"
        )


class Number(Array):
    """The answer is one number, which is an array with no axes."""


def _distance(values: np.ndarray, targets: np.ndarray) -> float:
    differ = values != targets  # Equal infinities are no distance apart.
    return float(np.abs(values[differ] - targets[differ]).sum())
