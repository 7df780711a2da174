"""The way up to a peak: SciPy's BFGS where ℓ is smooth, and its Nelder–Mead at corners and cliffs.

Neither copes with parameters of very different sizes or with strong correlation. So each works in
units measured on the spot, and is started again from where it stops until the peak is confirmed.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from helpers.fitting.basics.inputs import Floats
from helpers.fitting.basics.result import standard_errors
from helpers.fitting.searches.landscape import Landscape, derivatives, moved, tune

_ROUNDS = 60


@dataclass(frozen=True, eq=False)
class Peak:
    """Where a climb ended.

    If ℓ is a parabola there, `root @ root.T` is the inverse of its curvature, with zeros for
    parameters on a bound. Otherwise `root` is None. `settled` is False if ℓ was still rising.
    """

    x: Floats
    height: float
    root: Floats | None
    settled: bool = True

    def width(self, f: Landscape, i: int) -> float:
        """The standard error of parameter i, or failing that the width of ℓ along it."""
        error = 0 if self.root is None else math.hypot(*self.root[i])
        return error or f.width(self.x, self.height, i)


def climb(f: Landscape, x: Floats, record: float = -math.inf) -> Peak:
    """Go uphill from x, but give up once the pace is far too slow to beat the height `record`.

    >>> f = Landscape(lambda x: -((x[0] - 3) ** 2), np.array([-9.0]), np.array([9.0]))
    >>> climb(f, np.zeros(1)).x.round(6)
    array([3.])
    """
    for _ in range(8 + len(x)):
        peak = _smooth_climb(f, x, record)
        x = try_bounds(f, peak, onto=peak.root is None)
        if x is peak.x:
            if peak.root is not None:
                return peak
            x = _nelder_mead(f, x, peak.height, record)
            height = f(x)
            if height - peak.height < max(1e-4 * f.bend(peak.height), 1e-3 * (record - height)):
                return Peak(x, height, None)
    return Peak(x, f(x), None, settled=False)


def _smooth_climb(f: Landscape, x: Floats, record: float) -> Peak:
    """Climb with the parameters that are not on a bound."""
    axes = np.diag(1e-3 * np.where(x == 0, 1, np.abs(x)))[:, f.free(x)]
    height, stalls = f(x), 0
    if axes.size == 0:
        return Peak(x, height, axes)
    for _ in range(_ROUNDS):
        tuned, up, down = map(np.array, zip(*(tune(f, x, height, a) for a in axes.T), strict=True))
        axes, target = tuned.T, f.bend(height)
        gradient, curvature = derivatives(f, x, height, axes, up, down)
        if stalls > 3 or not np.isfinite(curvature).all():
            break
        bends, turn = np.linalg.eigh(curvature)
        stretch = turn / np.sqrt(np.maximum(np.abs(bends), 1e-6 * target))
        slope = gradient @ stretch
        level = slope @ slope < 1e-3 * target and bends[0] > max(bends[-1] / 100, 1e-6 * target)
        if level and (peak := _confirm(f, x, height, axes, gradient, curvature)):
            return peak
        axes, before = axes @ stretch, height
        x, height = _bfgs(f, x, height, axes, slope)
        stalls += height - before < 1e-3 * max(target, record - height)
        axes = axes * math.sqrt(target)
    return Peak(x, height, None)


def _bfgs(
    f: Landscape, x: Floats, height: float, axes: Floats, slope: Floats
) -> tuple[Floats, float]:
    """A higher point. Along each of `axes`, ℓ has a curvature of 1 and this `slope`."""
    size = math.hypot(*slope)
    if size < 1 and (top := f(x + axes @ slope)) > height + size**2 / 4:
        return x + axes @ slope, top  # Near a parabola's peak, there is nothing to search for.
    unit = max(size, 1)
    nudges = 1e-5 * np.eye(len(slope))

    def fall(u: Floats) -> float:
        # A log and a cap keep cliffs from throwing the line search off.
        fall = (height - f(x + axes @ (unit * u))) / unit / unit
        return fall if fall < 0 else math.log1p(min(fall, 1e3))

    def with_gradient(u: Floats) -> tuple[float, Floats]:
        here = fall(u)
        return here, np.array([fall(u + nudge) - here for nudge in nudges]) / 1e-5

    options = {"ftol": 1e-4, "maxiter": 30}
    best = minimize(with_gradient, 0 * slope, jac=True, method="L-BFGS-B", options=options)
    point = x + axes @ (unit * best.x)
    return (point, top) if (top := f(point)) > height else (x, height)


def _confirm(
    f: Landscape,
    x: Floats,
    height: float,
    axes: Floats,
    gradient: Floats,
    curvature: Floats,
    allowed: float = 0.05,
) -> Peak | None:
    """The peak, if ℓ is a parabola: its curvature must be the same over steps of another length.

    A corner, a curved ridge and a slope that levels off all fail this test.
    """
    whiten = np.linalg.inv(np.linalg.cholesky(curvature)).T
    for k in (3, 1 / 3):  # The shorter is for a peak close to a bound.
        up, down = (np.array([f(x + s * a) for a in axes.T]) - height for s in (k, -k))
        other_gradient, other = derivatives(f, x, height, k * axes, up, down)
        if np.isfinite(other).all():
            break
    else:
        return None
    gap = np.abs(np.linalg.eigvalsh(whiten.T @ other @ whiten) / k**2 - 1).max()
    if gap > allowed:
        return None
    # Along a straight ridge the axes grow until rounding itself looks like curvature.
    rows = (axes @ whiten)[f.free(x)]
    if np.linalg.cond(rows / standard_errors(rows)[:, None]) > 1e10:
        return None
    # A gap that shrinks over longer steps is ℓ's rounding, and then the longer steps are right.
    if k > 1 and gap > 1e-3:
        longer = _confirm(f, x, height, k * axes, other_gradient, other, gap / 2)
        if longer:
            return longer
    # The errors of both estimates grow as the step squared, so two lengths cancel them.
    gradient = (k**2 * gradient - other_gradient / k) / (k**2 - 1)
    curvature = (k**2 * curvature - other / k**2) / (k**2 - 1)
    root = axes @ np.linalg.inv(np.linalg.cholesky(curvature)).T
    top = x + axes @ np.linalg.solve(curvature, gradient)
    summit = f(top)
    return Peak(top, summit, root) if summit > height - f.bend(height) else Peak(x, height, root)


def try_bounds(f: Landscape, peak: Peak, onto: bool) -> Floats:
    """Step in from each bound where ℓ is higher inside, and perhaps `onto` those no lower."""
    x, height = peak.x, peak.height
    for i in np.flatnonzero(f.low < f.high).tolist():
        if not f.free(x)[i]:
            inward = f.width(x, height, i) * (1 if x[i] == f.low[i] else -1)
            values, needed = x[i] + inward * np.logspace(0, -7, 15), height + 1e-4 * f.bend(height)
        elif onto:
            values, needed = np.array([f.low[i], f.high[i]]), height
        else:
            continue
        best = max((moved(x, i, value) for value in values), key=f)
        if f(best) >= needed:
            x, height = best, f(best)
    return x


def _nelder_mead(f: Landscape, x: Floats, height: float, record: float) -> Floats:
    """A search that needs no derivatives, from a simplex over which ℓ changes by about 1."""
    free = np.flatnonzero(f.free(x)).tolist()
    axes, count = np.eye(len(x))[:, free] * [f.width(x, height, i) for i in free], len(free)
    axes *= [-1 if f(x + axis) == -math.inf else 1 for axis in axes.T]

    def point(u: Floats) -> Floats:
        return np.clip(x + axes @ u, f.low, f.high)

    options = {
        "initial_simplex": np.vstack([np.zeros(count), np.eye(count)]),
        "xatol": 1e-8 if height > record else math.inf,
        "fatol": max(1e-5 * f.bend(height), 1e-4 * (record - height)),
        "maxfev": 400 * count,
        "adaptive": count > 2,
    }
    best = minimize(lambda u: -f(point(u)), np.zeros(count), method="Nelder-Mead", options=options)
    return point(best.x)
