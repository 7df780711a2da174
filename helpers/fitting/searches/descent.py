"""The search for the least sum of squares: MINPACK's Levenberg–Marquardt, within bounds."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas
from scipy.optimize import leastsq

from helpers.fitting.basics.inputs import EPS, Floats
from helpers.fitting.least_squares.orthogonal import Adjustment
from helpers.fitting.searches.climb import Peak, try_bounds
from helpers.fitting.searches.landscape import Landscape
from helpers.fitting.searches.model import Curve
from helpers.fitting.searches.tangent import first_steps, jacobian, of_free

_RUNS, _STEPS_A_RUN = 20, 100


@dataclass(frozen=True)
class Squares:
    """The distance of `f` from `y`. Both are already multiplied by the roots of any weights."""

    f: Callable[[Floats], Floats]
    y: Floats

    def residuals(self, coef: Floats) -> Floats:
        """f − y. Outside the model's domain it is huge, which makes a search step back."""
        r = self.f(coef) - self.y
        return r if blas.ddot(r, r) < math.inf else np.full(len(r), 1e150)

    def loglik(self, coef: Floats) -> float:
        """−(n/2) log RSS: the log-likelihood with σ at its best, but for a constant."""
        norm = blas.dnrm2(self.f(coef) - self.y)
        return -len(self.y) * math.log(max(norm, 1e-300)) if norm < math.inf else -math.inf

    def quickly(self, start: Floats, gain: float = 1e-12) -> Floats:
        """With MINPACK's own cheap derivatives, until a step gains under this share of the RSS."""
        return leastsq(self.residuals, start, ftol=gain, xtol=1e-12, factor=1, full_output=True)[0]

    def carefully(self, coef: Floats, reach: float = 1) -> Floats:
        """With tuned derivatives. The first step moves f by `reach` times its distance from y."""
        # MINPACK never forgets its widest scaling, and crawls once the parameters have moved far.
        for _ in range(_RUNS):
            coef, finished = self._run(coef, reach)
            if finished:
                break
        return coef

    def _run(self, start: Floats, reach: float) -> tuple[Floats, bool]:
        # MINPACK sizes its steps by the distance from 0, so the start is made the origin.
        steps = first_steps(start)
        move, *_, status = leastsq(
            lambda move: self.residuals(start + move),
            np.zeros(len(start)),
            Dfun=lambda move: jacobian(self.f, start + move, steps)[0],
            ftol=EPS,
            xtol=EPS,
            maxfev=_STEPS_A_RUN,
            factor=reach * (blas.dnrm2(self.residuals(start)) or 1),
            full_output=True,
        )
        return start + move, status != 5  # 5: it ran out of steps

    def descend(self, box: Landscape, start: Floats, reach: float | None = 1) -> Peak:
        """Search within the bounds of `box`: carefully, or with no `reach`, quickly.

        A parameter that meets a bound stays there, until a step back inside is seen to be better.
        """

        def within(coef: Floats) -> Floats:
            return self.f(np.minimum(np.maximum(coef, box.low), box.high))

        x = start
        for _ in range(2 * len(x) + 2):
            x, free = x.copy(), box.free(x)
            if free.any():
                part = Squares(of_free(within, x, free), self.y)
                x[free] = part.carefully(x[free], reach) if reach else part.quickly(x[free])
            x = np.clip(x, box.low, box.high)
            peak = Peak(x, box(x), None)
            x = try_bounds(box, peak, onto=False)
            if x is peak.x and (box.free(x) == free).all():
                break
        return peak


def weighted_squares(f: Callable[[Floats], Floats], y: Floats, weights: Floats | None) -> Squares:
    """The distance of f(coef) from y, with these weights."""
    if weights is None:
        return Squares(f, y)
    root = np.sqrt(weights)
    return Squares(lambda coef: f(coef) * root, y * root)


@dataclass(frozen=True, eq=False)
class Distances:
    """How far points with errors in x are from curves near a fit, whose adjusted x is `true_x`.

    Profiles and bounds need χ² with some or all parameters held, which ODRPACK does not give.
    """

    curve: Curve
    x: Floats
    y: Floats
    sigma_x: Floats
    sigma: Floats
    true_x: Floats

    def adjust(self, coef: Floats) -> Adjustment:
        """Slide each point along the curve's tangent, again and again, to its likeliest x."""
        x, y, at = self.x, self.y, self.true_x
        h = np.maximum(1e-3 * self.sigma_x, 4 * np.spacing(np.abs(x)))
        for _ in range(6):
            rise = self.curve(at + h, coef) - self.curve(at - h, coef)
            slope = np.where(self.sigma_x > 0, rise / ((at + h) - (at - h)), 0)
            sigma = np.hypot(self.sigma, slope * self.sigma_x)
            miss = y + slope * (at - x) - self.curve(at, coef)
            at = x + slope * (self.sigma_x / sigma) ** 2 * miss
        return Adjustment(coef=coef, x=at, y=y + slope * (at - x), sigma=sigma)

    @property
    def squares(self) -> Squares:
        """The distances, in standard deviations, as a function of the parameters."""

        def distances(coef: Floats) -> Floats:
            points = self.adjust(coef)
            return (self.curve(points.x, coef) - points.y) / points.sigma

        return Squares(distances, 0 * self.y)
