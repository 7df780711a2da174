"""What `fit_curve` returns, and the check that it is at a true minimum."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas

from helpers.fitting.basics.derived import Derived
from helpers.fitting.basics.display import estimate_cells, place
from helpers.fitting.basics.inputs import EPS, Floats
from helpers.fitting.basics.result import standard_errors
from helpers.fitting.least_squares.regression import LinearFit, regress
from helpers.fitting.searches.climb import Peak
from helpers.fitting.searches.descent import Distances, Squares, weighted_squares
from helpers.fitting.searches.landscape import Landscape, moved
from helpers.fitting.searches.objective import usable
from helpers.fitting.searches.profile import ProfileLikelihood, Ridge, crossing
from helpers.fitting.searches.profiled import ProfiledFit
from helpers.fitting.searches.ready import QUANTITY_LABELS, ReadyCurve
from helpers.fitting.searches.tangent import TangentBasis
from helpers.language import tr, translatable
from helpers.refusal import Refusal

_UNSETTLED = translatable(
    "The fit has not converged: it was still moving at {place}. Start with a curve nearer the "
    "data, and if x is far from 0, as years are, measure it from its first value. If a parameter "
    "is running off to infinity, this model has no best fit to these data. If it is running to the "
    "edge of its range, give that edge in bounds."
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CurveFit(ProfiledFit, LinearFit):
    """A nonlinear least-squares fit.

    Standard errors, bands and leverages are those of the model's tangent at the estimates, as
    in R's `nls`: good when the parameters are well determined.

    Attributes
    ----------
    origin
        Where a ready curve measures x from: 0, unless floats could not then hold its parameters.
    """

    n: int
    basis: TangentBasis
    origin: float = 0.0
    _ready: ReadyCurve | None = None

    @property
    def formula(self) -> str:
        """A ready curve in plain notation. It is empty for a model of your own."""
        if self._ready is None:
            return ""
        shifted = f"·(x {'−' if self.origin > 0 else '+'} {abs(self.origin):.15g})"
        return self._ready.formula.replace("·x", shifted if self.origin else "·x")

    @cached_property
    def quantities(self) -> dict[str, Derived]:
        """What people want from a ready curve, such as "half_life", each with its error."""
        found = {}
        for key, function in (self._ready.quantities(*self.coef) if self._ready else {}).items():
            try:
                quantity = self.derive(function, tr(QUANTITY_LABELS[key]))
            except ValueError:  # It depends on a parameter that has no error.
                continue
            profile = cache(partial(self._interval_of, function, quantity.stderr))
            found[key] = replace(quantity, _profile=profile) if self.rss else quantity
        return found

    @np.errstate(all="ignore")
    def _interval_of(
        self, function: Callable[..., Any], stderr: float, level: float
    ) -> tuple[float, float]:
        """A quantity's least and greatest value over the curves that the data do not reject."""
        coef, z = self.coef, self._depth(level)
        i, *others = (i for i in range(len(coef)) if np.isnan(function(*moved(coef, i, np.nan))))
        if others:
            ends = self._pulled_ends(function, stderr, z)
        else:  # It may turn at 0: a rate that could be 0 has no longest half-life.
            low, high = self._ends(i, z)
            ends = [function(*moved(coef, i, v)) for v in (low, high, np.clip(0, low, high))]
        return float(min(ends)), float(max(ends))

    def _pulled_ends(self, function: Callable[..., Any], stderr: float, z: float) -> list[float]:
        """An extra residual pulls the quantity to a target. The best fit then is on its profile."""
        profile, residuals = self._profile(0), self._squares.residuals
        stiffness = 10 * self._noise_unit / stderr

        def pulled(target: float, near: Floats) -> Peak:
            both = Squares(
                lambda c: np.append(residuals(c), stiffness * function(*c)),
                np.append(np.zeros(self.n), stiffness * target),
            )
            coef = both.descend(replace(profile.f, loglik=both.loglik), near).x
            return Peak(coef, profile.f(coef), None)

        value, drop = function(*self.coef), z * z / 2
        ridge = Ridge(value, profile.peak, pulled)

        def end(side: float) -> float:
            target = crossing(ridge, value, side * stderr, side * math.inf, drop)
            if math.isfinite(target):
                return function(*ridge.at(target).x)
            # The quantity may have stopped following, as the area of a spike does at 0.
            likely = (t for t, at in ridge.known.items() if at.height > profile.peak.height - drop)
            last = max(likely, key=lambda t: side * t)
            reached = function(*ridge.at(last).x)
            return reached if abs(reached - value) < abs(last - value) / 2 else target

        return [end(-z), end(z)]

    def predict(self, x: ArrayLike) -> Any:
        """The fitted curve at new x."""
        rows, shape = self.basis.rows(x)
        with np.errstate(all="ignore"):
            return self.basis.at_rows(rows)(self.coef).reshape(shape)[()]

    def _centre_and_reach(self, x: ArrayLike, level: float) -> tuple[Any, Any]:
        return self.predict(x), super()._centre_and_reach(x, level)[1]

    def _default_method(self) -> str:
        # Estimate ± t × error ignores bounds, and suits a ready curve's amplitude badly.
        plain = self._ready is None and np.isinf(self._bounds).all()
        return "wald" if plain or self.loglik == math.inf else "profile"

    def _depth(self, level: float) -> float:
        z = self.critical_value(level)
        # With σ estimated, this makes the interval exactly Student's if the model is linear.
        return z if self.sigma is not None else math.sqrt(self.n * math.log1p(z * z / self.df))

    @property
    def _squares(self) -> Squares:
        curve = self.basis.curve
        if self.sigma is None or self.sigma_x is None:
            return weighted_squares(partial(curve, self.x), self.y, self.weights)
        return Distances(curve, self.x, self.y, self.sigma_x, self.sigma, self.basis.x).squares

    def _profile(self, i: int) -> ProfileLikelihood:
        squares, n = self._squares, self.n

        def loglik(coef: Floats) -> float:
            rss = blas.dnrm2(squares.residuals(coef)) ** 2
            if self.sigma is None:
                return self.loglik - n / 2 * np.log(rss / self.rss)
            return self.loglik - (rss - self.rss) / 2

        f, root = Landscape(loglik, *usable(self._bounds).T), np.nan_to_num(self.covariance_root)
        x = np.clip(self.coef, f.low, f.high)
        self._check_unchanged(f(x), 1e-3)
        return ProfileLikelihood(f, Peak(x, f(x), root), i, squares.descend)

    @property
    def labels(self) -> tuple[str, ...]:
        if self._ready is None:
            return self.names
        pairs = zip(self.names, self._ready.meanings, strict=True)
        return tuple(f"{name} ({tr(meaning)})" for name, meaning in pairs)

    def _notes(self) -> list[str]:
        notes = [f"y = {self.formula}"] if self._ready else []
        for key, quantity in self.quantities.items():
            skewed = quantity.rough and not self._why_no_profile  # so that ± would mislead
            ends = quantity.interval() if skewed else (math.nan, math.nan)
            value, error, interval = estimate_cells(quantity.value, quantity.stderr, *ends)
            spread = f"({tr('95% likelihood interval')}: {interval})" if skewed else f"± {error}"
            notes.append(f"{tr(QUANTITY_LABELS[key])} = {value} {spread}")
        return [*notes, *super()._notes()]


def converged(
    basis: TangentBasis, weights: Floats | None, sigma: Floats | None, tolerance: float
) -> dict[str, Any]:
    """A fit's fields, if one more step would move it by under `tolerance` standard errors."""
    weights = weights if sigma is None else sigma**-2
    root, free = 1.0 if weights is None else np.sqrt(weights), basis.free
    y, residuals = basis.y, basis.y - basis.fitted
    size = np.abs(y) + np.abs(basis.derivatives) @ np.abs(basis.coef[free] * basis.sizes)
    rounding = 8 * EPS * blas.dnrm2(size * root)
    if blas.dnrm2(residuals * root) <= rounding:
        residuals[:] = 0
    fields = regress(basis, basis.x, residuals, weights, sigma=sigma)
    step, rss = np.where(free, fields["coef"], 0), fields["rss"]
    gain = blas.dnrm2(basis.derivatives @ fields["_basis_coef"] * root)
    if not gain <= tolerance * math.sqrt(rss / max(fields["_df"], 1)) + rounding:
        raise Refusal(tr(_UNSETTLED, place=place(basis.names, basis.coef)))
    mean = y.sum() / len(y) if weights is None else weights @ y / weights.sum()
    total = blas.dnrm2((y - mean) * root)
    return fields | {
        "coef": basis.coef + step,
        "y": y,
        "fitted": y - fields["residuals"],
        "r_squared": 1 - rss / total / total if total else math.nan,
        "at_bound": ~free,
        "_resolution": rounding
        * standard_errors(np.nan_to_num(basis.to_coef) @ fields["_r_inverse"]),
    }
