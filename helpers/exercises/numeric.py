"""Exercises answered by a number or an array."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from numbers import Integral
from typing import Any

import numpy as np

from helpers.exercises.closeness import (
    deciding_entry,
    figures,
    is_accepted,
    is_rounding,
    same,
    within,
)
from helpers.exercises.feedback import RIGHT, Result
from helpers.exercises.problem import Problem
from helpers.exercises.values import Data, as_data, as_floats, conclusion, unquoted, why_unreadable


@dataclass(frozen=True, kw_only=True)
class Array(Problem):
    """The answer is a tuple, list or array, right to `digits` significant figures.

    An answer made of integers is a count, and must be met exactly.
    """

    kind = "number"

    digits: int = 3

    @cached_property
    def _right(self) -> Any:
        return super().as_answer(self.answer)

    @cached_property
    def exact(self) -> bool:
        return all(isinstance(n, Integral) for n in np.asarray(self._right, dtype=object).flat)

    def as_answer(self, recipe: Any) -> Any:
        return self._right if recipe is self.answer else super().as_answer(recipe)

    def sketch(self, recipe: Any) -> list[float]:
        return np.asarray(self.as_answer(recipe), dtype=float).ravel().tolist()

    def is_defined(self, right: list[float], mistakes: list[list[float]]) -> bool:
        if not all(math.isfinite(value) for sketch in (right, *mistakes) for value in sketch):
            return False
        # 0.250 is a right way to give 0.2503, but arrives as 0.25, which may be 0.254 rounded.
        given = [float(f"{value:.{self.digits}g}") for value in right]
        doubtful = not all(map(same, given, right)) and max(map(figures, given)) > 1
        return not doubtful or not any(
            len(mistake) == len(given) and all(map(is_rounding, given, mistake))
            for mistake in mistakes
        )

    def resembles(self, one: list[float], other: list[float], within: float = 0) -> bool:
        # Just over one unit of the last figure, so that no rounding of one is taken for the other.
        apart = 1e-9 if self.exact else 11 * 10.0**-self.digits
        return super().resembles(one, other, within or apart)

    def _form(self) -> Data:
        return {"shape": list(np.shape(self._right))}

    def _rules(self) -> Data:
        return {"digits": self.digits, "exact": self.exact}


class Number(Array):
    """The answer is one number, which is an array with no axes."""


def read(form: Data, given: Any) -> Data:
    values = as_floats(unquoted(conclusion(given)))
    # An optimiser's [0.7] is a number, and a SymPy column is a vector.
    if list(values.squeeze().shape) == [length for length in form["shape"] if length != 1]:
        values = values.reshape(form["shape"])
    return {"value": as_data(values)}


def malformed(form: Data, answer: Data) -> Result | None:
    wanted = {"wanted_shapes": [form["shape"]]}
    if "unreadable" in answer:
        return Result("not numbers", wanted | why_unreadable(answer))
    values = numbers_in(answer)
    if np.isnan(values).any():
        return Result("nan")
    if list(values.shape) != form["shape"]:
        return Result("shape", wanted | {"given_shapes": [list(values.shape)]})
    return None


def compare(record: Data, answer: Data) -> Result:
    fault = malformed(record["form"], answer)
    if fault is not None and fault.key != "shape":  # a known mistake may have another shape
        return fault
    values, right = numbers_in(answer), numbers_in(record["answer"])
    if (result := _recognise(record, values, right)) is not None:
        return result
    return _describe_miss(record, values, right) if fault is None else fault


def numbers_in(answer: Data) -> np.ndarray:
    """The array in what `read` gave."""
    return np.array(answer["value"], dtype=float)


def _everywhere(test: Callable[[float, float], bool], values: Any, targets: Any) -> bool:
    return values.shape == targets.shape and all(
        map(test, values.ravel().tolist(), targets.ravel().tolist())
    )


def _is_nearer(values: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    place = deciding_entry(one, other)
    value, at_one, at_other = (float(each.item(place)) for each in (values, one, other))
    return abs(value - at_one) < abs(value - at_other)


def _recognise(record: Data, values: np.ndarray, right: np.ndarray) -> Result | None:
    """Match the right answer or a known mistake, without ever guessing between the two."""
    if _everywhere(same, values, right):
        return RIGHT
    known = list(enumerate(map(numbers_in, record["mistakes"])))
    rounded = not record["exact"] and _everywhere(is_rounding, values, right)
    agrees = _everywhere(partial(is_accepted, record), values, right)
    for place, mistake in known:
        if _everywhere(same, values, mistake):
            return Result("mistake or rounding" if rounded else "mistake", mistake=place)
    if rounded and not agrees:
        return Result("too few digits", {"digits": record["digits"]})
    # A single figure, such as 2, is a rounding of too many things to diagnose.
    telling = any(figures(v) > 1 for v in values.ravel().tolist())
    suspects = [
        (_everywhere(is_rounding, values, mistake), place, mistake)
        for place, mistake in known
        if not (record["exact"] and (mistake == mistake.round()).all())  # nobody rounds a count
        and (
            _everywhere(partial(within, digits=record["digits"]), values, mistake)
            or (telling and _everywhere(is_rounding, values, mistake))
        )
    ]
    if not suspects:
        return RIGHT if agrees else None
    rounded_mistake, place, mistake = reduce(
        lambda best, each: each if _is_nearer(values, each[2], best[2]) else best, sorted(suspects)
    )
    if rounded and rounded_mistake:
        return Result("too close to tell")
    if agrees and (rounded or (not rounded_mistake and _is_nearer(values, right, mistake))):
        return RIGHT
    return Result("mistake", mistake=place)


def _describe_miss(record: Data, values: np.ndarray, right: np.ndarray) -> Result:
    agrees = partial(is_accepted, record)
    if _everywhere(agrees, values, -right):
        return Result("signs")
    if _everywhere(agrees, values, 100 * right):
        return Result("percentage")
    if _everywhere(agrees, np.sort(values, axis=None), np.sort(right, axis=None)):
        return Result("order")
    near = partial(within, digits=record["digits"] - 1)
    if not record["exact"] and _everywhere(near, values, right):
        return Result("near")
    if right.ndim == 0:
        return Result("other number")
    misses = [i for i in np.ndindex(right.shape) if not agrees(values.item(i), right.item(i))]
    count = {"right": right.size - len(misses), "count": right.size}
    return Result("wrong entry", count | {"index": list(misses[0])})
