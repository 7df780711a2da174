"""The ways in which a number can be close to a target. `lookup` knows where each one ends."""

import math
from decimal import Decimal

import numpy as np

from helpers.exercises.values import Data

# A half may be rounded either way, whichever side of it the float happens to lie.
_HALF = 0.5 + 1e-9


def slack(target: float) -> float:
    """How far floating-point error may take a value from its target."""
    return abs(target) * 1e-12 or 1e-9


def half_unit(value: float, digits: int) -> float:
    """Half a unit of a value's last significant figure."""
    return _HALF * 10.0 ** (Decimal(value).adjusted() - digits + 1)


def same(value: float, target: float) -> bool:
    """Whether they differ by no more than floating-point error."""
    return value == target or abs(value - target) <= slack(target) < math.inf


def within(value: float, target: float, digits: int) -> bool:
    """Whether the value is right to `digits` significant figures."""
    if target == 0 or not math.isfinite(target):
        return same(value, target)
    return abs(value - target) <= half_unit(target, digits)


def figures(value: float) -> int:
    """How many significant figures it takes to write the value."""
    return len(Decimal(repr(value)).normalize().as_tuple().digits)


def is_rounding(value: float, target: float) -> bool:
    """Whether the target, rounded to as many figures as `value` shows, gives `value`."""
    finer = 0 < abs(value) < float(f"1e{Decimal(target).adjusted()}")  # 0.9 is not 1.2 rounded
    return same(value, target) or (not finer and within(value, target, figures(value)))


def is_accepted(record: Data, value: float, target: float) -> bool:
    """Whether the value is as close to the target as this problem asks."""
    if record["exact"]:
        return same(value, target)
    # 0.091 for 1/11 has two figures, but is as accurate as three ever promise to be.
    accurate = math.isclose(value, target, rel_tol=5 * 10.0 ** -record["digits"])
    return within(value, target, record["digits"]) or (accurate and is_rounding(value, target))


def deciding_entry(one: np.ndarray, other: np.ndarray) -> int:
    """The place at which two arrays differ most, which decides which of them is nearer a third."""
    gaps = np.subtract(one, other, out=np.zeros(one.shape), where=one != other)  # no inf − inf
    return int(np.abs(gaps).argmax())
