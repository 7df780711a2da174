"""Reading whatever a student hands in as real numbers."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from helpers.exercises.problem import lazy

sp = lazy("sympy")

_WRITTEN_NUMBER = re.compile(r"([-+]?\d*\.?\d+(?:e[-+]?\d+)?)(?:/([1-9]\d*))?(%?)")
_RAGGED = "a collection whose parts differ in shape"


class Unreadable(ValueError):
    """The value is not made of real numbers. The message says what it is instead."""


def _real(entry: Any) -> float:
    if isinstance(entry, np.ndarray) and entry.size == 1:
        entry = entry.item()
    if isinstance(entry, str | bytes):
        raise Unreadable("text in quotes")
    if isinstance(entry, bool | np.bool_):
        raise Unreadable("True or False (.sum() counts how many in an array are True)")
    if entry is None:
        raise Unreadable("None, which is what print and a function without a return give")
    if callable(entry) and not hasattr(entry, "free_symbols"):
        raise Unreadable("a function that has not been called")
    if isinstance(entry, complex | np.complexfloating):
        raise Unreadable("a complex number")
    try:
        return float(entry)
    except OverflowError:
        raise Unreadable("a number too large to work with") from None
    except (TypeError, ValueError):
        if isinstance(entry, list | tuple | np.ndarray):
            raise Unreadable(_RAGGED) from None
        if isinstance(entry, dict | set):
            raise Unreadable(f"a {type(entry).__name__}. Give the values alone, in order") from None
        if symbols := getattr(entry, "free_symbols", None):
            names = ", ".join(sorted(map(str, symbols)))
            raise Unreadable(f"an expression that still contains {names}") from None
        raise Unreadable(f"an object of type {type(entry).__name__}") from None


def as_floats(value: Any) -> np.ndarray:
    """Read Python, NumPy, pandas and SymPy numbers, alone or in arrays.

    >>> from fractions import Fraction
    >>> as_floats([Fraction(1, 4), 2]).tolist()
    [0.25, 2.0]
    """
    try:
        entries = np.asarray(value, dtype=object)
    except (TypeError, ValueError):
        raise Unreadable(_RAGGED) from None
    return np.array([_real(entry) for entry in entries.flat]).reshape(entries.shape)


def _is_sympy(value: Any, kind: str) -> bool:
    # Asking the class spares a numerical check the import of SymPy.
    return getattr(type(value), f"is_{kind}", False) is True


def _is_label(side: Any, variables: Collection[str]) -> bool:
    """Whether one side of an equation only names the answer, as p, σ², ℓ(θ) and dℓ/dθ do."""
    if re.fullmatch(r"\w*sigma\w*\*\*2", str(side)):
        side = side.base
    if isinstance(side, sp.Symbol | sp.MatrixSymbol):
        return str(side) not in variables
    return isinstance(side, sp.core.function.AppliedUndef | sp.Derivative)


def _solved(given: Any, variables: Collection[str]) -> tuple[str, Any] | None:
    """The name and the value in "p = …" or "… = p"."""
    if _is_sympy(given, "Equality"):
        for label, value in (given.args, given.args[::-1]):
            if _is_label(label, variables):
                return str(label), value
    return None


def last_line(given: Any) -> Any:
    """A `Derivation`'s last line. Anything else is left alone."""
    return given.last if isinstance(getattr(type(given), "last", None), property) else given


def conclusion(given: Any, variables: Collection[str] = ()) -> Any:
    """Take the values out of a `Derivation`, solved equations, or what SymPy's solvers give.

    Named values are put in the order of their names. A name is any symbol not in `variables`.

    >>> a, b = sp.symbols("a b")
    >>> conclusion([{b: 2, a: 1}]), conclusion(sp.Eq(3, a))
    ([1, 2], 3)
    """
    given = last_line(given)
    if solved := _solved(given, variables):
        return solved[1]
    if isinstance(given, dict) and given and all(_is_sympy(key, "Symbol") for key in given):
        return conclusion([given[key] for key in sorted(given, key=str)], variables)
    one_solution = _is_sympy(given, "FiniteSet") and len(given) == 1
    if not (isinstance(given, list | tuple) or one_solution or type(given).__name__ == "Tuple"):
        return given
    named = [pair for part in given if (pair := _solved(part, variables))]
    if len(named) == len(given):
        given = [value for _, value in sorted(named, key=lambda pair: pair[0])]
    parts = [conclusion(part, variables) for part in given]
    return parts[0] if len(parts) == 1 else parts


def unquoted(given: Any) -> Any:
    """Read text that is plainly a number, alone or in a list. Nothing is evaluated.

    >>> unquoted(["3/4", "75 %", "−0.5", "1 + 1"])
    [0.75, 0.75, -0.5, '1 + 1']
    """
    if isinstance(given, list):
        return [unquoted(part) for part in given]
    text = given.replace("−", "-") if isinstance(given, str) else ""
    if match := _WRITTEN_NUMBER.fullmatch(re.sub(r" *([/%]) *", r"\1", text.strip())):
        return float(match[1]) / float(match[2] or 1) / (100 if match[3] else 1)
    return given


def describe_shape(shape: tuple[int, ...]) -> str:
    """Name a shape in a student's words.

    >>> describe_shape(()), describe_shape((3,)), describe_shape((3, 1))
    ('a single number', 'a sequence of 3 numbers', 'an array of shape (3, 1)')
    """
    if not shape:
        return "a single number"
    if len(shape) == 1:
        return f"a sequence of {shape[0]} number{'' if shape[0] == 1 else 's'}"
    return f"an array of shape {shape}"
