"""The profile log-likelihood: ℓ at each value of one parameter, with the others at their best."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import brentq

from helpers.fitting.basics.display import Report
from helpers.fitting.basics.inputs import Floats
from helpers.fitting.searches.climb import Peak, climb
from helpers.fitting.searches.landscape import Landscape
from helpers.language import tr
from helpers.numerals import brief

_FARTHEST = 1e8  # standard errors; an interval that has not ended by then is endless
_FALSE_FALLS = 4  # and so is one whose end has given way this often, when measured from close by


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


class Ridge:
    """The highest ℓ at each value of some quantity, followed outward from `peak`, at `centre`.

    A climb starts from the nearest one done on the way out. One that started from afar may have
    failed, so it is forgotten once a value on its way proves higher.
    """

    def __init__(self, centre: float, peak: Peak, climb: Callable[[float, Floats], Peak]) -> None:
        self.known, self._centre, self._climb = {centre: peak}, centre, climb

    def __call__(self, value: float) -> float:
        return self.at(value).height

    def at(self, value: float) -> Peak:
        """The best point at which the quantity has this value."""
        if value in self.known:
            return self.known[value]
        side = 1 if value > self._centre else -1
        beyond = {v for v in self.known if side * v > side * value}
        near = min(self.known.keys() - beyond, key=lambda v: abs(v - value))
        peak = self._climb(value, self.known[near].x)
        if peak.height > -math.inf:
            for v in beyond:
                if self.known[v].height < peak.height:
                    del self.known[v]
            self.known[value] = peak
        return peak


class ProfileLikelihood(Ridge):
    """The profile of parameter i as a function."""

    def __init__(
        self, f: Landscape, peak: Peak, i: int, climb: Callable[[Landscape, Floats], Peak] = climb
    ) -> None:
        super().__init__(peak.x[i], peak, self._held_at)
        self.f, self.peak, self.i, self.climb = f, peak, i, climb

    def _held_at(self, value: float, near: Floats) -> Peak:
        i = self.i
        if not self.f.low[i] <= value <= self.f.high[i]:
            return Peak(near, -math.inf, None)
        f, guesses = self.f.holding(i, value), [near, self.peak.x]
        if (root := self.peak.root) is not None and root[i].any():
            # Near a parabola's peak, the others' best values move in a straight line.
            guesses.append(near + (value - near[i]) * (root @ root[i]) / (root[i] @ root[i]))
        start = max((np.clip(guess, f.low, f.high) for guess in guesses), key=f)
        return self.climb(f, start) if f(start) > -math.inf else Peak(start, -math.inf, None)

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
        u, step, before = z * inverse[0], None, np.zeros(len(root))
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
                if step is None:
                    return None
                step = step / 2  # It overshot, to where ℓ is no parabola in the others.
                u = u - step
                continue
            errors = np.array([math.sqrt(2 * fall) - z, *moves])
            if step is not None:
                row, change = step @ inverse, errors - before
                inverse += np.outer(step - inverse @ change, row / (row @ change))
            step, before = -inverse @ errors, errors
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

    A sudden fall may be only a failed climb, so it is measured again from close by.

    >>> round(crossing(lambda x: -x * x / 2, 0.0, step=-1.0, bound=-math.inf, drop=2), 6)
    -2.0
    """
    top, room = loglik(centre), (bound - centre) / step

    def place(length: float) -> float:
        return bound if length >= room else centre + length * step

    def excess(length: float) -> float:
        # The root of the fall is almost linear in the distance, so few climbs are needed.
        seen[length] = math.sqrt(min(max(top - loglik(place(length)), 0) / drop, 1e4)) - 1
        return seen[length]

    def root(steps: int) -> tuple[float, Any]:
        return brentq(
            lambda length: seen[length] if length in seen else excess(length),
            *(inside, outside),
            xtol=1e-14,
            rtol=1e-7,
            maxiter=steps,
            full_output=True,
            disp=False,
        )

    seen: dict[float, float] = {}
    inside, outside, last, gain, false_falls = 0.0, min(1.0, room), -1.0, 0.0, 0
    while false_falls < _FALSE_FALLS:
        while (short := excess(outside)) < 0:
            # Once ℓ has levelled off, going farther would find only the function's own rounding.
            level = outside > 100 and room > _FARTHEST and abs(short - last) < min(gain, 1e-4)
            if level or outside >= min(room, _FARTHEST):
                return bound
            last, gain = short, abs(short - last)
            growth = 1.2 if short > -0.1 and outside < 4 else 4
            inside, outside = outside, min(outside * growth, room)
        seen = {inside: last, outside: short}
        end, search = root(10)  # which is enough unless ℓ jumps
        inside, last = max(pair for pair in seen.items() if pair[1] <= 0)
        outside, gain = min((length for length in seen if length > inside), default=inside), 0.0
        if last > -0.01:
            return place(root(100)[0])
        if excess(outside) < 0:
            false_falls += 1
        elif search.converged:
            return place(end)
    return bound
