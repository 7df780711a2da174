"""The judge's result for every number or array, as ranges that a page can look up without Python.

The judge asks only whether *every* entry is close to a target in some way. So the beginnings of
answers fall into a few classes that it cannot tell apart, and one answer of each class is judged.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import combinations, groupby, pairwise, permutations
from typing import NamedTuple

import numpy as np

from helpers.exercises.closeness import (
    deciding_entry,
    figures,
    half_unit,
    is_accepted,
    is_rounding,
    same,
    slack,
    within,
)
from helpers.exercises.feedback import Result
from helpers.exercises.judging import judge
from helpers.exercises.numeric import numbers_in
from helpers.exercises.values import Data
from helpers.language import tr
from helpers.refusal import Refusal

MOST_ENTRIES = 6
_SAME_FROM = 13  # significant figures, at which a rounding is the `same` as its target

Ranges = list[tuple[float, float, "Result | Ranges"]]


class _Noticed(NamedTuple):
    """All that the judge can notice about some entries of an answer."""

    everywhere: frozenset[tuple[object, ...]]  # the tests that every entry passes
    accepted: tuple[bool, ...]  # whether each entry is right
    belongs: tuple[tuple[int, ...], ...]  # the places at which each would be right, in any order

    def then(self, later: "_Noticed") -> "_Noticed":
        belongs = tuple(sorted(self.belongs + later.belongs))
        return _Noticed(
            self.everywhere & later.everywhere,
            self.accepted + later.accepted,
            belongs if all(belongs) else ((),),
        )


def ranges(record: Data, shape: Sequence[int] | None = None) -> Ranges:
    """List the result for every finite number, as closed ranges (low, high, result) in order.

    For an array, these are the ranges of its first entry, and in place of each result are the
    ranges of the next. The answers have the right answer's shape, unless `shape` is given.

    >>> from helpers import exercise
    >>> record = exercise("coin.odds").problem.record()
    >>> [(round(low, 4), round(high, 4)) for low, high, result in ranges(record) if result]
    [(2.3283, 2.3383)]
    """
    shape = record["form"].get("shape") if shape is None else shape
    if shape is None or not 0 < math.prod(shape) <= MOST_ENTRIES:
        message = tr("Only a problem whose answer is up to {n} numbers has ranges.", n=MOST_ENTRIES)
        raise Refusal(message)
    right, *mistakes = map(numbers_in, (record["answer"], *record["mistakes"]))
    targets = [t for t in (right, -right, 100 * right, *mistakes) if t.shape == tuple(shape)]
    pieces = [list(_pieces(record, targets, place)) for place in range(math.prod(shape))]
    known: dict[_Noticed, Result | Ranges] = {}

    def following(values: list[float], noticed: _Noticed) -> Result | Ranges:
        if noticed not in known:
            known[noticed] = (
                listed(values, noticed)
                if len(values) < len(pieces)
                else judge(record, {"value": np.reshape(values, shape).tolist()})
            )
        return known[noticed]

    def listed(values: list[float], before: _Noticed | None) -> Ranges:
        found = [
            (low, high, following([*values, value], before.then(noticed) if before else noticed))
            for low, high, value, noticed in pieces[len(values)]
        ]
        runs = [list(run) for _, run in groupby(found, key=lambda piece: piece[2])]
        return [(run[0][0], run[-1][1], run[0][2]) for run in runs]

    return listed([], None)


def _pieces(
    record: Data, targets: list[np.ndarray], place: int
) -> Iterator[tuple[float, float, float, _Noticed]]:
    """Cut the line of one entry into pieces, each with its ends, a value, and what is noticed."""
    right = numbers_in(record["answer"]).ravel().tolist()
    centres = [target.item(place) for target in targets]
    deciding = {
        (i, j): deciding_entry(targets[i], targets[j]) == place
        for i, j in permutations(range(len(targets)), 2)
    }

    def notice(value: float) -> _Noticed:
        passed = {i: tests for i, at in enumerate(centres) if (tests := _passed(record, value, at))}
        facts: set[tuple[object, ...]] = {(i, test) for i in passed for test in passed[i]}
        facts |= {
            (i, "nearer than", j)
            for i, j in permutations(passed, 2)
            if not deciding[i, j] or abs(value - centres[i]) < abs(value - centres[j])
        }
        belongs = tuple(i for i, at in enumerate(right) if is_accepted(record, value, at))
        return _Noticed(frozenset(facts), (place in belongs,), (belongs,))

    def stretches() -> Iterator[tuple[float, float]]:
        for edge, next_edge in pairwise(sorted(_edges({*centres, *right}, record["digits"]))):
            yield edge, edge
            low, high = math.nextafter(edge, math.inf), math.nextafter(next_edge, -math.inf)
            if low <= high:
                yield low, high

    for noticed, run in groupby(stretches(), key=lambda ends: notice(_middle(*ends))):
        ends = list(run)
        yield ends[0][0], ends[-1][1], _middle(*ends[0]), noticed


def _middle(low: float, high: float) -> float:
    return low if low == high else low / 2 + high / 2


def _passed(record: Data, value: float, target: float) -> list[str]:
    if abs(value - target) > abs(target) + slack(target):  # most are, and the tests are slow
        return []
    rounding = is_rounding(value, target)
    tests = {
        "same": same(value, target),
        "accepted": is_accepted(record, value, target),
        "within": within(value, target, record["digits"]),
        "near": within(value, target, record["digits"] - 1),
        "rounding": rounding,
        "one figure": rounding and figures(value) == 1,
    }
    return [name for name, passed in tests.items() if passed]


def _edges(targets: set[float], digits: int) -> set[float]:
    """The only places at which a test of closeness can change its outcome."""
    finite = sorted(filter(math.isfinite, targets))
    edges = {-sys.float_info.max, math.inf, *(_middle(*pair) for pair in combinations(finite, 2))}
    for target in finite:
        widths = [0, slack(target), half_unit(target, digits), half_unit(target, digits - 1)]
        edges |= {target + side * width for width in widths for side in (-1, 1)}
        neighbours = (
            float(Context(count, direction).create_decimal(target))
            for count in range(1, _SAME_FROM)
            for direction in (ROUND_FLOOR, ROUND_CEILING)
        )
        edges |= {value for value in neighbours if is_rounding(value, target)}
    return edges
