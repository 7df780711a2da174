"""A log-likelihood that is known only by its values, and how to measure its shape.

Lengths are measured by how far ℓ falls over them, never by the parameters' sizes, so units and
origins do not matter. Derivatives are taken along *axes*: short steps, tuned until ℓ bends
equally along each and along their mixtures.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from operator import le

import numpy as np

from helpers.fitting.basics.inputs import Floats


@dataclass(frozen=True, eq=False)
class Landscape:
    """A log-likelihood that is −∞ where undefined, within the bounds `low` and `high`."""

    loglik: Callable[[Floats], float]
    low: Floats
    high: Floats
    fineness: float = 1e-4

    def __call__(self, x: Floats) -> float:
        # NaN and infinity never reach the user's function.
        (low, high), at = self._lists, x.tolist()
        return self.loglik(x) if all(map(le, low, at)) and all(map(le, at, high)) else -math.inf

    @cached_property
    def _lists(self) -> tuple[list[float], list[float]]:
        """The bounds, since lists compare faster than short arrays."""
        return self.low.tolist(), self.high.tolist()

    def bend(self, height: float) -> float:
        """The second difference that axes are tuned to: small, but far above ℓ's rounding."""
        return self.fineness + 1e-11 * abs(height)

    def free(self, x: Floats) -> np.ndarray:
        """Which parameters are not on a bound."""
        return (self.low < x) & (x < self.high)

    def holding(self, i: int, value: float) -> "Landscape":
        """The slice on which parameter i has this value."""
        return replace(self, low=moved(self.low, i, value), high=moved(self.high, i, value))

    def width(self, x: Floats, height: float, i: int) -> float:
        """About how far parameter i alone must move from x for ℓ to change by ½."""
        distance = max(1e-13 * abs(x[i]), 1e-60)
        while distance < 1e60:
            changes = [abs(height - self(moved(x, i, x[i] + d))) for d in (-distance, distance)]
            change = max((c for c in changes if c < math.inf), default=math.inf)
            if change > 0.2 + 1e-9 * abs(height):
                break
            distance *= 3 if change > 1e-9 else 100
        return distance


def moved(x: Floats, i: int, value: float) -> Floats:
    """A copy of x with parameter i at this value."""
    point = x.copy()
    point[i] = value
    return point


def tune(f: Landscape, x: Floats, height: float, axis: Floats) -> tuple[Floats, float, float]:
    """Rescale an axis until ℓ bends enough along it. Also give ℓ's change at each end of it."""
    target, short, long, length = f.bend(height), 0.0, math.inf, 1.0
    found = axis, -math.inf, -math.inf
    for _ in range(30):
        step = (x + length * axis) - x  # one that floats can take
        up, down = f(x + step) - height, f(x - step) - height
        bend = abs(up + down)
        if bend < math.inf:
            found = step if step.any() else length * axis, up, down
            if target / 8 < bend < 8 * target or (bend < target and abs(up) > 1e8 * target):
                break
        short, long = (length, long) if bend < target else (short, length)
        if long < 2 * short or short > 1e24:
            break
        length *= min(max(math.sqrt(target / (bend or 1e-300)), 1e-3), 1e3)
        if not short < length < long:
            length = math.sqrt(short * long)
    return found


def derivatives(
    f: Landscape, x: Floats, height: float, axes: Floats, up: Floats, down: Floats
) -> tuple[Floats, Floats]:
    """ℓ's gradient and minus its Hessian, in units of the axes."""
    bends = up + down
    curvature = np.diag(-bends)
    for i, j in combinations(range(len(up)), 2):
        step = (axes[:, i] + axes[:, j]) / 2  # halved, to stay inside the domain
        mixed = 4 * (f(x + step) - height + f(x - step) - height)
        curvature[i, j] = curvature[j, i] = (bends[i] + bends[j] - mixed) / 2
    return (up - down) / 2, curvature
