"""Exercises answered by a function, which is tried on seeded cases."""

import dis
import inspect
import io
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from helpers.exercises.feedback import BLANK, RIGHT, Result, shorten, wrong
from helpers.exercises.problem import Problem, is_blank
from helpers.exercises.values import Unreadable, as_floats, describe_shape


@dataclass(frozen=True)
class _Call:
    """What happened when a function was given one case."""

    value: Any
    error: BaseException | None
    printed: bool
    changed: list[int]  # The positions of the arguments that it altered.


def _call(function: Callable[..., Any], case: tuple[Any, ...]) -> _Call:
    arguments, output = deepcopy(case), io.StringIO()
    value, error = None, None
    with redirect_stdout(output), warnings.catch_warnings(action="ignore"):
        try:
            value = function(*arguments)
        except (Exception, SystemExit) as raised:
            error = raised
    changed = [
        position
        for position, (before, after) in enumerate(zip(case, arguments, strict=True))
        if isinstance(before, list | np.ndarray)
        and not np.array_equal(before, after, equal_nan=np.asarray(before).dtype.kind == "f")
    ]
    return _Call(value, error, bool(output.getvalue()), changed)


def _is_unfinished(function: Any, call: _Call) -> bool:
    """Whether a failure comes from an empty body, or from three dots that are still in it."""
    if is_blank(call.value) or isinstance(call.error, NotImplementedError):
        return True
    if isinstance(call.error, TypeError | AttributeError) and "'ellipsis'" in str(call.error):
        return True
    steps = list(dis.get_instructions(function)) if inspect.isfunction(function) else []
    assigns_dots = any(a.argval is ... and "STORE" in b.opname for a, b in pairwise(steps))
    does_nothing = bool(steps) and all(
        step.opname in {"RESUME", "NOP", "RETURN_VALUE"}
        or (step.opname in {"LOAD_CONST", "RETURN_CONST"} and step.argval is None)
        for step in steps
    )
    return assigns_dots or does_nothing


def _parameters(function: Any) -> list[str]:
    """The names of the arguments, or nothing if they are not all named."""
    if not inspect.isfunction(function) or inspect.getfullargspec(function).varargs:
        return []
    return list(inspect.signature(function).parameters)


def _by_name(function: Any, names: list[str]) -> Any:
    """Let a function take the question's arguments in another order, if it keeps their names."""
    theirs = _parameters(function)
    if theirs == names or sorted(theirs) != sorted(names):
        return function
    return lambda *case: function(**dict(zip(names, case, strict=True)))


def _parts(value: Any, like: Any) -> list[np.ndarray]:
    """Read a value as arrays: one for each result, where `like` is a tuple of several."""
    several = isinstance(like, tuple) and isinstance(value, tuple | list | np.ndarray)
    if several and not (isinstance(value, np.ndarray) and value.ndim == 0):
        return [as_floats(part) for part in value]
    return [as_floats(value)]


def _describe(parts: list[np.ndarray]) -> str:
    if len(parts) == 1:
        return describe_shape(parts[0].shape)
    return shorten(f"{len(parts)} results ({'; '.join(describe_shape(p.shape) for p in parts)})")


def _show(value: Any, digits: int = 6) -> str:
    """Write a value on one line, rounded so that every machine writes the same."""
    if isinstance(value, tuple):
        return f"({', '.join(_show(part, digits) for part in value)})"
    if callable(value):
        return getattr(value, "__name__", "a function")
    try:
        numbers = as_floats(value)
    except Unreadable:
        return shorten(repr(value))
    formatter: Any = {"float_kind": lambda x: f"{x:.{digits}g}"}
    return shorten(np.array2string(numbers, separator=", ", threshold=12, formatter=formatter))


@dataclass(frozen=True, kw_only=True)
class Function(Problem):
    """The answer is a function that returns a number, an array, or a tuple of those.

    `answer`, `second_route` and each mistake are such functions themselves. `cases` takes a seeded
    random generator and gives tuples of arguments. The student is shown the first case that fails,
    so small ones go first. Values must agree to a relative `tolerance`.
    """

    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    tolerance: float = 1e-6

    def as_answer(self, recipe: Any) -> Any:
        return recipe

    @cached_property
    def _expected(self) -> list[tuple[tuple[Any, ...], Any]]:
        cases = self.cases(np.random.default_rng(0))
        return [(case, self.answer(*deepcopy(case))) for case in cases]

    @cached_property
    def _names(self) -> list[str]:
        return _parameters(self.answer) or _parameters(self.second_route)

    def judge(self, given: Any) -> Result:
        if not callable(given) or hasattr(given, "free_symbols"):
            return wrong(
                f"The answer is a Python function of ({', '.join(self._names)}). "
                "Give the check its name alone, with no brackets or quotes."
            )
        calls = [_call(_by_name(given, self._names), case) for case, _ in self._expected]
        for call, (case, expected) in zip(calls, self._expected, strict=True):
            if fault := self._fault(call, expected):
                if _is_unfinished(given, call):
                    return BLANK
                inputs = zip(self._names, map(_show, case), strict=False)
                where = ", ".join(f"{name} = {value}" for name, value in inputs)
                return wrong(f"{self._diagnose(calls)} With {where}, your function {fault}".strip())
        return RIGHT

    def _close(self, value: Any, expected: Any) -> bool:
        try:
            ours, theirs = _parts(expected, expected), _parts(value, expected)
        except Unreadable:
            return False
        # The absolute term forgives floating-point error where the true value is zero.
        return [a.shape for a in theirs] == [b.shape for b in ours] and all(
            np.allclose(a, b, rtol=self.tolerance, atol=self.tolerance / 1000)
            for a, b in zip(theirs, ours, strict=True)
        )

    def _fault(self, call: _Call, expected: Any) -> str | None:
        """Finish the sentence "Your function …", or give None if the call was right."""
        if call.error is not None:
            error = shorten(f"{type(call.error).__name__}: {call.error}").rstrip(".: ")
            return f"stops with {error}. It should return {_show(expected)}."
        if call.value is None:
            if call.printed:
                return "prints, but returns nothing. Use return in place of print."
            return "returns nothing. Put return before the result, on every path through it."
        ours = _parts(expected, expected)
        try:
            theirs = _parts(call.value, expected)
        except Unreadable as what:
            return f"returns {what}, but it should return {_describe(ours)}."
        if [a.shape for a in theirs] != [b.shape for b in ours]:
            return f"returns {_describe(theirs)}, but it should return {_describe(ours)}."
        if not self._close(call.value, expected):
            return _contrast(theirs, ours, self.tolerance)
        if call.changed:
            name = self._names[call.changed[0]]
            return (
                f"returns the right value, but alters the caller's {name}. "
                "Make a new array instead of changing that one in place."
            )
        return None

    def _diagnose(self, calls: list[_Call]) -> str:
        """The diagnosis of a known wrong function that behaves alike on every case, if any."""
        if all(map(_broke, calls)):
            return ""
        for mistake, diagnosis in self.mistakes:
            known = (_call(mistake, case) for case, _ in self._expected)
            if all(
                _broke(call) if _broke(other) else self._close(call.value, other.value)
                for call, other in zip(calls, known, strict=True)
            ):
                return diagnosis
        return ""


def _broke(call: _Call) -> bool:
    """Whether no finite value came back: `math.log(0)` raises where `np.log(0)` gives -inf."""
    try:
        return not all(np.isfinite(part).all() for part in _parts(call.value, call.value))
    except Unreadable:
        return True


def _contrast(theirs: list[np.ndarray], ours: list[np.ndarray], tolerance: float) -> str:
    """Show both values, with enough digits, and few enough entries, for the difference to show."""
    for digits in (6, 12):
        got, wanted = (_show(p[0] if len(p) == 1 else tuple(p), digits) for p in (theirs, ours))
        if got != wanted:
            return f"returns {got}, but it should return {wanted}."
    a, b = (np.concatenate([part.ravel() for part in parts]) for parts in (theirs, ours))
    first = np.argmin(np.isclose(a, b, rtol=tolerance, atol=tolerance / 1000))
    return f"has {a[first]:.9g} as entry {first} of its result, which should be {b[first]:.9g}."
