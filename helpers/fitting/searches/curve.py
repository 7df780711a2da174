"""Least squares for a curve that need not be linear in its parameters."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.fitting.basics.display import place
from helpers.fitting.basics.inputs import Floats, as_matrix, as_noise, as_vector, rows_where
from helpers.fitting.least_squares.orthogonal import Adjustment, as_measured, orthogonal_regression
from helpers.fitting.searches.climb import Peak
from helpers.fitting.searches.curve_result import CurveFit, converged
from helpers.fitting.searches.descent import Distances, Squares, weighted_squares
from helpers.fitting.searches.landscape import Landscape
from helpers.fitting.searches.model import Curve, as_curve, needs_order, parameter_names, tamed
from helpers.fitting.searches.objective import as_bounds, usable
from helpers.fitting.searches.ready import READY_CURVES, ReadyCurve
from helpers.fitting.searches.tangent import tangent
from helpers.fitting.searches.wide import WideSearch, places_in
from helpers.language import tr, translatable
from helpers.refusal import Refusal

_CLEAR = 2.0  # A difference in ℓ of less than this could be chance,
_EQUAL = 1e-3  # and one of less than this is no difference
_NO_MODEL = translatable(
    "The first argument must be the model: a function such as f(x, a, b), or one of `{names}`."
)
_TOO_FEW = translatable(
    "There are {count} parameters but only {n} row(s), so many curves fit equally well. Use fewer "
    "parameters or more rows."
)
_UNDEFINED = translatable(
    "At the start the model gives NaN or infinity in {rows}. Look for a division by 0, the log or "
    "root of a negative number, or the exp of a large one, and choose another start."
)
_WORSE_THAN_LEVEL = translatable(
    "The best curve found, at {place}, fits worse than a level line, though the search tried many "
    "starts. Check the formula and any bounds: it may need a constant term or a scale. If it is "
    "right, start with a curve nearer the data."
)
_ONE_X = translatable("This curve needs one column of x, with at least {n} different values.")
_NO_SUCH_SHAPE = translatable(
    "The data do not fix the curve y = {formula}: the fit keeps improving as a parameter runs off "
    "to 0 or to infinity. They may show only a part of its shape, or have too few points where it "
    "changes. Choose a simpler curve, or give bounds."
)


def fit_curve(
    model: Callable[..., Any] | str,
    x: ArrayLike,
    y: ArrayLike,
    start: ArrayLike | None = None,
    bounds: Sequence[Any] | None = None,
    *,
    weights: ArrayLike | None = None,
    sigma: ArrayLike | None = None,
    sigma_x: ArrayLike | None = None,
) -> CurveFit:
    """Fit y = model(x, *parameters) with Gaussian noise.

    Parameters
    ----------
    model
        A ready curve: "exponential", "power", "peak", "wave", "saturation" or "sigmoid". Or a
        function of the array x and then each parameter separately; their names label the result.
        A function that takes only one x at a time, as with `math.exp`, is called row by row.
    x, y
        One row for each observation; x may have several columns.
    start
        A first guess at each parameter. If the fit from there is poor, other starts are tried.
    bounds
        One (low, high) for each parameter; None means no limit.
    weights
        Proportional to 1/variance of each y.
    sigma, sigma_x
        Known standard deviations of y and of x: one value, or one for each row.

    Raises
    ------
    ValueError
        If the search does not converge, the parameters cannot be told apart, or the best curve
        is clearly worse than a level line.

    Examples
    --------
    >>> def decay(t, amount, rate):
    ...     return amount * np.exp(-rate * t)
    >>> t, y = [0, 1, 2, 3, 4], [5.1, 2.9, 1.9, 1.0, 0.7]
    >>> fit = fit_curve(decay, t, y, start=[1, 1])
    >>> fit.names, fit.coef.round(2)
    (('amount', 'rate'), array([5.07, 0.52]))
    >>> round(fit_curve("exponential", t, y).quantities["half_life"].value, 1)
    1.2
    """
    (table, columns), ys = as_matrix(x, "x"), as_vector(y, "y")
    weights, sigma, sigma_x = as_noise(weights, sigma, sigma_x, x=(x, table), y=(y, ys))
    xs = table[:, 0] if table.shape[1] == 1 else table
    xs.flags.writeable = False  # or a model with x -= shift would move the data at each call
    if sigma_x is not None and xs.ndim > 1:
        raise Refusal(tr("With sigma_x, x must be a single column."))
    ready = READY_CURVES.get(model) if isinstance(model, str) else None
    function = ready.model if ready else model
    if not callable(function):
        raise Refusal(tr(_NO_MODEL, names=", ".join(f'"{key}"' for key in READY_CURVES)))
    names = parameter_names(function, None if start is None else np.size(start))
    if ready and (xs.ndim > 1 or len(np.unique(xs)) < len(names)):
        raise Refusal(tr(_ONE_X, n=len(names)))
    if len(ys) < len(names):
        raise Refusal(tr(_TOO_FEW, count=len(names), n=len(ys)))
    given = np.full(len(names), np.nan) if start is None else as_vector(start, "start")
    limits = as_bounds(bounds, given, names)

    with np.errstate(all="ignore"):
        guess = np.clip(np.nan_to_num(given, nan=1), *usable(limits).T)
        curve, first = as_curve(function, xs, guess)
        if start is not None and not np.isfinite(first).all():
            raise Refusal(tr(_UNDEFINED, rows=rows_where(~np.isfinite(first))))
        problem = _Problem(curve, xs, ys, weights, sigma, limits, guess, names, columns)
        if ready:
            problem, fit = _fit_ready(problem, ready, start is not None)
        else:
            # A search's wild steps make solvers inside the model complain, to no purpose.
            with warnings.catch_warnings(action="ignore"):
                fit = problem.with_signs_kept(problem.best_fit(guessed=start is None))
        if sigma_x is not None:
            fit = problem.with_errors_in_x(fit, sigma_x)
    if fit.r_squared < -math.expm1(2 * _CLEAR / len(ys)):
        raise Refusal(tr(_WORSE_THAN_LEVEL, place=place(names, fit.coef)))
    return fit


@dataclass(frozen=True, eq=False)
class _Problem:
    """A checked model and its data."""

    curve: Curve
    x: Floats
    y: Floats
    weights: Floats | None
    sigma: Floats | None
    limits: Floats
    start: Floats
    names: tuple[str, ...]
    columns: tuple[str, ...]
    tolerance: float = 1e-3  # in standard errors

    @cached_property
    def squares(self) -> Squares:
        weights = self.weights if self.sigma is None else self.sigma**-2
        return weighted_squares(partial(self.curve, self.x), self.y, weights)

    @cached_property
    def box(self) -> Landscape:
        return Landscape(self.squares.loglik, *usable(self.limits).T)

    def fit_at(self, coef: Floats) -> CurveFit:
        """The fit, if coef is a true minimum."""
        free = self.box.free(coef)
        given = {"y": self.y, "names": self.names, "columns": self.columns, "start": self.start}
        basis = tangent(self.curve, self.x, coef, free, **given)
        fields = converged(basis, self.weights, self.sigma, self.tolerance)
        edges = np.where(coef == self.box.low, *self.limits.T)
        fields["coef"] = np.clip(np.where(free, fields["coef"], edges), *self.limits.T)
        return CurveFit(**fields, _bounds=self.limits)

    def settle(self, coef: Floats) -> CurveFit:
        """The fit at the minimum that coef is near."""
        with suppress(ValueError):
            return self.fit_at(coef)
        # Twice, since start + move rounds an answer that is far smaller than the start. Along a
        # very narrow valley, only a long step gains more than rounding.
        for reach in 1, 1e9:
            coef = self.squares.descend(self.box, coef, reach).x
        return self.fit_at(coef)

    def best_fit(self, guessed: bool) -> CurveFit:
        """The fit nearest the start, unless it is poor and a wider search finds a better one."""
        fit = None
        for end in self._descents():
            rough = np.clip(end, self.box.low, self.box.high)
            with suppress(ValueError):
                fit = self.fit_at(rough)
                break
        if fit and not guessed and not _looks_poor(fit):
            return fit
        lost = fit is None or guessed or fit.r_squared < 0.5
        if not needs_order(self.curve, self.x, self.start):
            fit = self._search_widely(rough, lost)
            moved_away = self.box(fit.basis.coef) > self.box(rough) + _EQUAL
            return self._without_alias(fit) if moved_away else fit
        # A solver's own error makes tiny steps in the curve, so no minimum is exact.
        coarse = replace(self, tolerance=0.2)
        with suppress(ValueError):
            fit = fit or coarse.fit_at(rough)
        if fit and not _looks_poor(fit):
            return fit
        curve = tamed(self.curve, [self.start, rough] if fit else [self.start])
        try:
            lost = fit is None or fit.r_squared < 0.5
            return coarse.fit_at(
                replace(coarse, curve=curve)._search_widely(rough, lost).basis.coef
            )
        except Refusal:
            if fit is None:
                raise
            return fit

    def _search_widely(self, rough: Floats, lost: bool) -> CurveFit:
        squares, box = self.squares, self.box
        best, far = Peak(rough, box(rough), None), []
        wide = WideSearch(squares, box, [self.start, rough, self.start / 1e3])
        if lost:
            best = _highest(best, [squares.descend(box, self.start, r) for r in (0.1, 100)])
            far = wide.far(self.start, places_in(self.x))
        for _ in range(5):
            fit, errors = None, np.full(len(rough), np.nan)
            with suppress(ValueError):
                fit = self.settle(best.x)
                errors = fit.stderr
            near = wide.near(best.x, errors) if fit is None or _looks_poor(fit) else []
            ends = [squares.descend(box, start, None) for start in near + far]
            ends.sort(key=lambda end: wide.distance(end.x, self.start))
            if (better := _highest(best, ends)) is best:
                return fit or self.settle(best.x)
            best, far = better, []
        return self.settle(best.x)

    def with_signs_kept(self, fit: CurveFit) -> CurveFit:
        """The same curve with the start's sign for a period or a width, as sin(−u) = −sin(u)."""
        coef, places = fit.basis.coef, range(len(fit.coef))
        changed = np.flatnonzero(coef * self.start < 0).tolist()
        if not changed or needs_order(self.curve, self.x, coef):
            return fit
        flips = {frozenset((i, j, k)) for i in changed for j in places for k in places}
        mirrors = [np.array([-c if i in flip else c for i, c in enumerate(coef)]) for flip in flips]
        least = self.box(coef) - _EQUAL
        if mirrors := [x for x in mirrors if self.box(x) > least]:
            others = WideSearch(self.squares, self.box, [coef]).others
            best = min([coef, *mirrors], key=lambda x: (x * self.start < 0)[others].tolist())
            with suppress(ValueError):
                return self.fit_at(best)
        return fit

    def _without_alias(self, fit: CurveFit) -> CurveFit:
        """If the curve swings between the rows, look for one as good that does not."""
        if self.x.ndim > 1:
            return fit
        known, first = np.unique(self.x, return_index=True)
        # No alias can match at places that are unevenly spaced.
        between = known[:-1] + np.diff(known) * (0.618 * np.arange(1, len(known)) % 1)
        x = np.concatenate([self.x, between])
        straight = np.interp(x, known, fit.fitted[first])
        with suppress(ValueError, IndexError):  # The model may need exactly its own rows.
            if np.std(self.curve(x, fit.basis.coef) - straight) > 0.3 * np.std(straight):
                filled = replace(self, x=x, y=straight, weights=None, sigma=None)
                other = self.settle(filled._search_widely(self.start, lost=True).basis.coef)
                if other.loglik > fit.loglik - _EQUAL:
                    return other
        return fit

    def _descents(self) -> Iterator[Floats]:
        """Where the search from the start ends. With many rows, a shorter one is tried first."""
        coef, n = self.start, len(self.y)
        if not np.isinf(self.limits).all():
            yield self.squares.descend(self.box, coef, None).x
            return
        if n >= 5000:
            # After a step of a third of a standard error, the next is usually negligible.
            yield (coef := self.squares.quickly(self._head_start(), 0.1 / n))
        yield self.squares.quickly(coef)

    def _head_start(self) -> Floats:
        """Let a few hundred rows do most of the search."""
        few = slice(None, None, len(self.y) // 500)
        with suppress(ValueError, IndexError):  # The model may need all of its rows.
            coef = Squares(partial(self.curve, self.x[few]), self.y[few]).quickly(self.start, 1e-4)
            return max(self.start, coef, key=self.box)
        return self.start

    def with_errors_in_x(self, fit: CurveFit, sigma_x: Floats) -> CurveFit:
        """Go on, from the fit that ignores them."""
        assert self.sigma is not None
        data, coef = (self.x, self.y, sigma_x, self.sigma), fit.basis.coef
        root = fit.covariance_root
        if fit.at_bound.any():
            widths = [self.box.width(coef, self.box(coef), i) for i in range(len(coef))]
            root = np.diag(np.where(fit.at_bound, widths, fit.stderr))
        best = orthogonal_regression(self.curve, *data, coef, root, self.limits)

        def fit_to(points: Adjustment) -> CurveFit:
            return replace(self, x=points.x, y=points.y, sigma=points.sigma).fit_at(points.coef)

        found = None
        if np.isinf(self.limits).all():
            with suppress(Refusal):
                found = fit_to(best)
        if found is None:  # ODRPACK stops short beside a bound, and where floats round x coarsely.
            distances = Distances(self.curve, *data, best.x)
            box = replace(self.box, loglik=distances.squares.loglik)
            ends = distances.squares.descend(box, np.clip(best.coef, box.low, box.high), 1e9)
            found = fit_to(distances.adjust(ends.x))
        measured = as_measured(*data, self.curve(self.x, found.coef))
        return replace(found, **measured, origin=fit.origin, _ready=fit._ready, _bounds=fit._bounds)


def _highest(best: Peak, others: list[Peak]) -> Peak:
    """Of equally high peaks, the first."""
    for other in others:
        if other.height > best.height + _EQUAL:
            best = other
    return best


def _looks_poor(fit: CurveFit) -> bool:
    """Whether the fit may be a false minimum: it explains little, or leaves a pattern."""
    if not fit.rss:
        return False
    r = fit.residuals if fit.weights is None else fit.residuals * np.sqrt(fit.weights)
    along = fit.x if fit.x.ndim == 1 else fit.fitted
    if (along[1:] < along[:-1]).any():
        r = r[np.argsort(along)]
    patterned = abs(r[1:] @ r[:-1] / fit.rss + len(fit.coef) / len(r)) * math.sqrt(len(r)) > 2.5
    return bool(
        patterned or fit.r_squared < 0.5 or (fit.p_value is not None and fit.p_value < 1e-3)
    )


def _fit_ready(problem: _Problem, ready: ReadyCurve, has_start: bool) -> tuple[_Problem, CurveFit]:
    """Fit a ready curve from its own starts, and from the user's if there is one."""
    x = problem.x
    weights = problem.weights if problem.sigma is None else problem.sigma**-2
    own, origin = ready.starts(x, problem.y, np.ones(len(x)) if weights is None else weights)
    starts = [np.clip(start, problem.box.low, problem.box.high) for start in own]
    if origin:
        problem = replace(problem, curve=lambda x, coef: ready.model(x - origin, *coef))
    box = problem.box
    peaks = [Peak(start, box(start), None) for start in starts]
    if (starts[0] != own[0]).any():  # The best curve is out of bounds.
        wide = WideSearch(problem.squares, box, starts)
        starts += wide.far(starts[0], places_in(x))
        peaks = [problem.squares.descend(box, start) for start in starts]
    if has_start:
        peaks.insert(0, problem.squares.descend(box, problem.start))
    top = _highest(peaks[0], peaks)
    # A spike through one noisy point has no best width, and must not hide a curve as good.
    for peak in [top, *(p for p in peaks if p is not top and p.height > top.height - _CLEAR)]:
        with suppress(ValueError):
            fit, limits = problem.settle(peak.x), problem.limits.copy()
            positive = np.isin(ready.names, ready.positive) & (fit.coef > 0)
            limits[positive, 0] = np.maximum(limits[positive, 0], 0)
            return problem, replace(fit, origin=origin, _ready=ready, _bounds=limits)
    raise Refusal(tr(_NO_SUCH_SHAPE, formula=ready.formula))
