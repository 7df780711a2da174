"""The profile log-likelihood: ℓ at each value of one parameter, with the others at their best."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from helpers.fitting.basics.display import Report
from helpers.fitting.basics.inputs import Floats
from helpers.fitting.searches.climb import Peak, climb
from helpers.fitting.searches.landscape import Landscape
from helpers.language import tr
from helpers.numerals import brief

_FARTHEST = 1e8  # standard errors; an interval that has not ended by then is endless


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Profile(Report):
    """The highest `loglik` that can be reached at each of the `values` of the parameter `name`."""

    name: str
    values: Floats
    loglik: Floats

    def _title(self) -> str:
        return tr("Profile log-likelihood at {n} values", n=len(self.values))

    def _table(self) -> list[list[str]]:
        shown = slice(None, None, max(len(self.values) // 8, 1))
        pairs = zip(self.values[shown], self.loglik[shown], strict=True)
        spread = float(np.ptp(self.values))
        return [[self.name, tr("log-likelihood")]] + [
            [brief(value, spread), brief(loglik, 1)] for value, loglik in pairs
        ]


class ProfileLikelihood:
    """The profile of parameter i as a function. Each climb starts from the nearest one done."""

    def __init__(
        self, f: Landscape, peak: Peak, i: int, climb: Callable[[Landscape, Floats], Peak] = climb
    ) -> None:
        self.f, self.peak, self.i, self.climb = f, peak, i, climb
        self.known = {peak.x[i]: peak}

    def __call__(self, value: float) -> float:
        i = self.i
        if not self.f.low[i] <= value <= self.f.high[i]:
            return -math.inf
        if value not in self.known:
            near = self.known[min(self.known, key=lambda other: abs(other - value))].x
            f, guesses = self.f.holding(i, value), [near, self.peak.x]
            if (root := self.peak.root) is not None and root[i].any():
                # Near a parabola's peak, the others' best values move in a straight line.
                guesses.append(near + (value - near[i]) * (root @ root[i]) / (root[i] @ root[i]))
            start = max((np.clip(guess, f.low, f.high) for guess in guesses), key=f)
            if f(start) == -math.inf:
                return -math.inf
            self.known[value] = self.climb(f, start)
        return self.known[value].height

    def interval(self, z: float) -> list[float]:
        """The values on each side of the peak at which the profile has fallen by z²/2."""
        centre, reach = self.peak.x[self.i], z * self.peak.width(self.f, self.i)
        return [
            self._solve(side * z) or crossing(self, centre, side * reach, bound, z * z / 2)
            for side, bound in [(-1, self.f.low[self.i]), (1, self.f.high[self.i])]
        ]

    def _solve(self, z: float) -> float | None:
        """An end of the interval with no climbing, if ℓ is nearly a parabola.

        There ℓ has fallen by z²/2 and is level in the other parameters: as many equations as
        unknowns. In units of the peak's own axes their Jacobian is nearly the identity, so
        Broyden's method, which starts from that, needs only a few steps.
        """
        f, peak, root = self.f, self.peak, self.peak.root
        if root is None or root.shape[1] < len(root):
            return None
        axes = root @ np.linalg.svd(root[[self.i]])[2].T  # Only the first moves parameter i.
        axes[:, 0] *= np.sign(axes[self.i, 0] * z)
        h, z = math.sqrt(f.bend(peak.height)), abs(z)
        nudges, inverse = h * axes.T[1:], np.eye(len(root))
        u, step = z * inverse[0], None
        for _ in range(10 + 2 * len(root)):
            x = peak.x + axes @ u
            height, rise, moves = f(x), 0.0, []
            for nudge in nudges:
                down, up = f(x - nudge) - height, f(x + nudge) - height
                if not -math.inf < down + up < 0:  # Outside the domain, or at a saddle.
                    return None
                moves.append(h * (up - down) / 2 / (down + up))
                rise -= (up - down) ** 2 / 8 / (down + up)
            if not 0 < (fall := peak.height - height - rise) < math.inf:
                return None
            errors = np.array([math.sqrt(2 * fall) - z, *moves])
            if step is not None:
                row = step @ inverse
                inverse -= np.outer(inverse @ errors, row / (row @ errors + step @ step))
            step = -inverse @ errors
            u = u + step
            if not 1 / 4 < u[0] / z < 4:
                return None
            if abs(errors[0]) + abs(step[0]) < 1e-4 and rise < 1e-6:
                return peak.x[self.i] + axes[self.i, 0] * u[0]
        return None


def crossing(
    loglik: Callable[[float], float], centre: float, step: float, bound: float, drop: float
) -> float:
    """Where ℓ has fallen by `drop`, going from `centre` by way of `step`; `bound` if it never has.

    >>> round(crossing(lambda x: -x * x / 2, 0.0, step=-1.0, bound=-math.inf, drop=2), 6)
    -2.0
    """
    top, room = loglik(centre), (bound - centre) / step

    def place(length: float) -> float:
        return bound if length >= room else centre + length * step

    def excess(length: float) -> float:
        # The root of the fall is almost linear in the distance, so few climbs are needed.
        return math.sqrt(min(max(top - loglik(place(length)), 0) / drop, 1e4)) - 1

    inside, outside, last, gain = 0.0, min(1.0, room), -1.0, 0.0
    while (short := excess(outside)) < 0:
        # Once ℓ has levelled off, going farther would find only the function's own rounding.
        level = outside > 100 and room > _FARTHEST and abs(short - last) < min(gain, 1e-4)
        if level or outside >= min(room, _FARTHEST):
            return bound
        last, gain = short, abs(short - last)
        inside, outside = outside, min(outside * (1.2 if short > -0.1 and outside < 4 else 4), room)
    return place(brentq(excess, inside, outside, xtol=1e-14, rtol=1e-7, disp=False))
