"""Other starts for a curve whose fit is poor.

Parameters that enter the model linearly, as amplitudes and levels do, are solved for exactly. So
only the others need be guessed, and a good rate is not hidden by a poor amplitude.
"""

import math
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import blas

from helpers.fitting.basics.inputs import Floats
from helpers.fitting.searches.descent import Squares
from helpers.fitting.searches.landscape import Landscape, moved
from helpers.fitting.searches.scan import other_starts

_MULTIPLES = np.geomspace(1e-10, 100, 49)


class WideSearch:
    """Starts within the bounds of `box`. Probes near `points` show what is linear."""

    def __init__(self, squares: Squares, box: Landscape, points: list[Floats]) -> None:
        self.squares, self.box = squares, box
        self._heights: dict[bytes, float] = {}
        self.linear: list[int] = []
        for i in range(len(box.low)):
            if self._is_linear([*self.linear, i], points):
                self.linear.append(i)
        self.others = [i for i in range(len(box.low)) if i not in self.linear]

    def _is_linear(self, which: list[int], points: list[Floats]) -> bool:
        """Whether f has no second difference in these parameters, but changes with the last."""
        f, changes = self.squares.f, False
        for x in points:
            steps = np.diag(np.where(x == 0, 1, x))[which]
            if not np.isfinite(here := f(x)).all():
                continue
            for a, b in combinations_with_replacement(0.7 * steps, 2):
                first, second, both = f(x + a) - here, f(x + b) - here, f(x + a + b) - here
                allowed = 1e-9 * blas.dnrm2(first) + 1e-14 * blas.dnrm2(here + both)
                if not blas.dnrm2(both - first - second) <= allowed:
                    return False
            changes |= blas.dnrm2(second) > 1e3 * allowed
        return changes or all(self._scales(which[-1], x) for x in points)

    def _scales(self, i: int, x: Floats) -> bool:
        """Whether a parameter with too little effect to see is linear once it is huge."""
        once, twice = (self.squares.f(moved(x, i, size)) for size in (1e100, 2e100))
        return bool(np.abs(once).max() > 1e25 and np.allclose(twice, 2 * once, 1e-9, 1e15))

    def solved(self, x: Floats) -> Floats:
        """x with its linear parameters at their best."""
        if not self.linear:
            return x
        bare = x.copy()
        bare[self.linear] = 0
        # Measured with a huge amplitude, a column is not lost in the rounding of the others.
        base = self.squares.f(bare)
        columns = np.array([self.squares.f(moved(bare, i, 1e50)) - base for i in self.linear])
        sizes = np.abs(columns).max(axis=1) + 1e-100
        if not np.isfinite(sizes).all():
            return x
        columns /= sizes[:, None]
        best = np.linalg.lstsq(columns @ columns.T, columns @ (self.squares.y - base))[0]
        bare[self.linear] = 1e50 * best / sizes
        return np.clip(bare, self.box.low, self.box.high)

    def _height(self, x: Floats) -> float:
        inside = (self.box.low <= x).all() and (x <= self.box.high).all()
        if (key := x.tobytes()) not in self._heights:  # Scans cross the same points.
            self._heights[key] = self.box(self.solved(x)) if inside else -math.inf
        return self._heights[key]

    def distance(self, x: Floats, start: Floats) -> float:
        """By ratios and signs, to choose among equal fits, such as a wave and its aliases."""
        return sum(abs(np.log(complex(x[i] / start[i]))) for i in self.others if start[i])

    def near(self, x: Floats, errors: Floats) -> list[Floats]:
        """The other hills along each parameter, from a fit with these standard errors."""
        widths = {
            i: errors[i] if errors[i] > 0 else self.box.width(x, self.box(x), i)
            for i in self.others
        }
        return [self.solved(start) for start in other_starts(self._height, x, widths)]

    def far(self, start: Floats, places: Floats) -> list[Floats]:
        """Starts with each parameter in turn at its best size and sign, or at one of `places`."""
        found = [start]
        for order in self.others, self.others[::-1]:
            x = start
            for i in 2 * order:
                sizes = (start[i] or 1) * _MULTIPLES
                inside = np.linspace(self.box.low[i], self.box.high[i], 40)
                values = [x[i], *sizes[::-1], *-sizes, *places, *inside[np.abs(inside) < 1e100]]
                # The first of equals wins, which keeps the sign of a width that enters squared.
                x = max((moved(x, i, value) for value in values), key=self._height)
                if not any((x == other).all() for other in found):
                    found.append(x)
        return [self.solved(x) for x in found]


def places_in(x: Floats) -> Floats:
    """Values that a centre, a width or a rate is likely to have, for data at these x."""
    lengths = np.outer(np.geomspace(0.01, 3, 12), np.ptp(x, axis=0)).ravel()
    rates = 1 / lengths[lengths > 0]
    return np.concatenate(
        [np.quantile(x, np.linspace(0, 1, 25), axis=0).ravel(), lengths, rates, -rates]
    )
