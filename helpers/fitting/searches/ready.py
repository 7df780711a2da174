"""Six curves that find their own start, whatever the units and the origin of the data.

Each is a sum of one or two *shapes* and perhaps a level. With x scaled to run from −1 to 1, the
shapes are tried over a grid that covers every form the data could show. Their amplitudes are solved
for exactly, so it does not matter whether the curve rises or falls.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import leastsq
from scipy.special import expit

from helpers.fitting.basics.inputs import Floats, rows_where
from helpers.language import tr, translatable
from helpers.refusal import Refusal

QUANTITY_LABELS = {
    "half_life": translatable("half-life"),
    "doubling_time": translatable("doubling time"),
    "time_constant": translatable("time constant"),
    "exponent": translatable("exponent"),
    "centre": translatable("centre"),
    "fwhm": translatable("full width at half maximum"),
    "area": translatable("area"),
    "period": translatable("period"),
    "frequency": translatable("frequency"),
    "half_saturation": translatable("x at half the limit"),
    "midpoint": translatable("midpoint"),
    "rise_width": translatable("width from 10% to 90%"),
}
_LEVEL, _HEIGHT, _RATE = translatable("level"), translatable("height"), translatable("rate")
_GRID_ROWS = 200  # More rows than this are averaged in groups before the grid is tried.
_STARTS = 5


@dataclass(frozen=True)
class _Scale:
    """x = middle + half·u, so that u runs from −1 to 1. A formula measures x from `origin`."""

    middle: float
    half: float
    origin: float = 0.0


class ReadyCurve:
    """A curve that `fit_curve` knows by name.

    Attributes
    ----------
    label, meanings
        What to call the curve, and each of its parameters. Pass them through `tr`.
    formula, names
        The curve in plain notation, and its parameters in order.
    """

    label: str
    formula: str
    names: tuple[str, ...]
    meanings: tuple[str, ...]
    positive: tuple[str, ...] = ()  # parameters whose sign is only a convention
    model: Callable[..., Floats]
    _has_level = True

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        """What people want from the curve: functions of the parameters, by key."""
        raise NotImplementedError

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        """For each number that sets the shapes, the values to try."""
        raise NotImplementedError

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        raise NotImplementedError

    def _coef(self, scale: _Scale, *form_and_amplitudes: Any) -> list[float]:
        raise NotImplementedError

    def _needs_origin(self, scale: _Scale, *form: float) -> bool:
        """Whether x = 0 is so far from the data that floats cannot hold the parameters."""
        return False

    def _grouped(self, u: Floats, y: Floats, w: Floats) -> tuple[np.ndarray, ...]:
        group = np.argsort(np.argsort(u)) * min(_GRID_ROWS, len(u)) // len(u)
        total = np.bincount(group, w)
        return np.bincount(group, w * u) / total, np.bincount(group, w * y) / total, total

    def starts(self, x: Floats, y: Floats, weights: Floats) -> tuple[list[Floats], float]:
        """The best few fits, best first, and the origin from which they measure x."""
        scale = _Scale(x.max() / 2 + x.min() / 2, np.ptp(x) / 2)
        shift, unit = y.mean() if self._has_level else 0.0, np.abs(y).max() or 1
        rows = (x - scale.middle) / scale.half, (y - shift) / unit, weights / weights.mean()
        few = self._grouped(*rows)
        grid = np.array(np.meshgrid(*self._grid(few[0], few[1], scale), indexing="ij"))
        misfit = (self._solve(scale, grid[..., None], *few)[1] ** 2).sum(axis=-1)
        valleys, best = _lowest_valleys(misfit), misfit.min()
        forms = list(grid.reshape(len(grid), -1).T[valleys])
        # The grid is fine, so a form that explains under half of what the best does cannot win.
        hopeful = misfit.flat[valleys] <= (best + misfit.max()) / 2 + 20 * best / len(few[0])
        for j in np.flatnonzero(hopeful):
            forms[j] = leastsq(
                lambda f: self._solve(scale, f, *rows)[1],
                forms[j],
                ftol=1e-13,
                xtol=1e-10,
                full_output=True,
            )[0]
        forms.sort(key=lambda form: (self._solve(scale, form, *rows)[1] ** 2).sum().round(10))
        if self._needs_origin(scale, *forms[0]):
            scale = _Scale(scale.middle, scale.half, x.min())
        starts = []
        for form in forms:
            amplitudes = unit * self._solve(scale, form, *rows)[0]
            amplitudes[-1] += shift
            starts.append(np.array(self._coef(scale, *form, *amplitudes)))
        return starts, scale.origin

    def _solve(
        self, scale: _Scale, form: Floats, u: Floats, y: Floats, w: Floats
    ) -> tuple[np.ndarray, Floats]:
        """The best amplitudes and level, and the weighted residuals, for one form or a grid."""
        shapes, root = self._shapes(u, scale, *form), np.sqrt(w)
        if self._has_level:
            shapes.append(np.ones_like(shapes[0]))
        rows = np.stack(shapes, axis=-2) * root
        rows[~np.isfinite(rows)] = 0
        # The small addition keeps a shape that is flat, or 0, from stopping the whole grid.
        gram = rows @ rows.mT * (1 + 1e-13 * np.eye(len(shapes))) + 1e-100 * np.eye(len(shapes))
        amplitudes = np.linalg.solve(gram, (rows @ (y * root))[..., None])
        return amplitudes[..., 0], (amplitudes.mT @ rows)[..., 0, :] - y * root


def _lowest_valleys(misfit: Floats) -> np.ndarray:
    """The flat indices of the best few points of a grid that no neighbour beats."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(misfit, 1, "edge"), [3] * misfit.ndim)
    valleys = np.flatnonzero(misfit <= windows.reshape(*misfit.shape, -1).min(axis=-1))
    # Of equals, as on a plateau, one is enough.
    first = np.unique(misfit.flat[valleys].round(10), return_index=True)[1]
    return valleys[first[:_STARTS]]


def _both_signs(largest: float) -> Floats:
    sizes = np.geomspace(0.02, largest, 40)
    return np.r_[-sizes[::-1], sizes]


def _gap(u: Floats) -> float:
    """The usual distance between neighbouring values."""
    return float(np.median(np.diff(np.unique(u))))


def _centres_and_widths(u: Floats) -> list[Floats]:
    """Centres at the data, across their gaps and a little beyond; and logs of widths."""
    return [np.union1d(u, np.linspace(-1.4, 1.4, 29)), np.linspace(math.log(_gap(u) / 2), 0.7, 12)]


class _Exponential(ReadyCurve):
    label = translatable("Exponential growth or decay")
    formula, names = "a·exp(b·x) + c", ("a", "b", "c")
    meanings = translatable("amplitude"), _RATE, _LEVEL
    model = staticmethod(lambda x, a, b, c: a * np.exp(b * x) + c)

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        return {
            "half_life" if coef[1] < 0 else "doubling_time": lambda a, b, c: math.log(2) / abs(b),
            "time_constant": lambda a, b, c: 1 / abs(b),
        }

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        return [_both_signs(3 / np.diff(np.unique(u))[[0, -1]].min())]

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        return [np.exp(form[0] * u - np.abs(form[0]))]

    def _needs_origin(self, scale: _Scale, *form: float) -> bool:
        return abs(form[0]) * (abs(scale.middle) / scale.half - 1) > 200 or _is_far(scale)

    def _coef(self, scale: _Scale, *values: Any) -> list[float]:
        rate, a, c = values
        b = rate / scale.half
        return [a * np.exp(b * (scale.origin - scale.middle) - abs(rate)), b, c]


def _is_far(scale: _Scale) -> bool:
    return abs(scale.middle) > 1e4 * scale.half


class _Power(ReadyCurve):
    label = translatable("Power law")
    formula, names = "a·xᵇ", ("a", "b")
    meanings = translatable("value at x = 1"), translatable("exponent")
    model = staticmethod(lambda x, a, b: a * x**b)
    _has_level = False

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        return {"exponent": lambda a, b: b}

    def starts(self, x: Floats, y: Floats, weights: Floats) -> tuple[list[Floats], float]:
        if (x < 0).any():
            message = tr(
                "A power needs x of 0 or more, but x is negative in {rows}.", rows=rows_where(x < 0)
            )
            raise Refusal(message)
        return super().starts(x, y, weights)

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        return [_both_signs(20 * scale.middle / scale.half)]

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        x = np.maximum(1 + u * scale.half / scale.middle, 0)
        # 0 to a negative power is infinite, so such a form must explain nothing.
        return [np.where((form[0] > 0) | (x.min() > 0), x ** form[0], 0)]

    def _coef(self, scale: _Scale, *values: Any) -> list[float]:
        b, a = values
        return [a / scale.middle**b, b]


class _Peak(ReadyCurve):
    label = translatable("Gaussian peak or dip")
    formula, names, positive = "a·exp(−(x − m)²/(2s²)) + c", ("a", "m", "s", "c"), ("s",)
    meanings = _HEIGHT, translatable("centre"), translatable("width"), _LEVEL
    model = staticmethod(lambda x, a, m, s, c: a * np.exp(-(((x - m) / s) ** 2) / 2) + c)

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        return {
            "fwhm": lambda a, m, s, c: math.sqrt(8 * math.log(2)) * abs(s),
            "centre": lambda a, m, s, c: m,
            "area": lambda a, m, s, c: math.sqrt(2 * math.pi) * a * abs(s),
        }

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        return _centres_and_widths(u)

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        return [np.exp(-np.minimum(((u - form[0]) / np.exp(form[1])) ** 2 / 2, 300))]

    def _coef(self, scale: _Scale, *values: Any) -> list[float]:
        centre, log_width, a, c = values
        return [a, scale.middle + scale.half * centre, scale.half * np.exp(log_width), c]


class _Wave(ReadyCurve):
    label = translatable("Sine wave")
    formula, names, positive = "a·sin(w·x + p) + c", ("a", "w", "p", "c"), ("a", "w")
    meanings = (
        translatable("amplitude"),
        translatable("angular frequency"),
        translatable("phase"),
        _LEVEL,
    )
    model = staticmethod(lambda x, a, w, p, c: a * np.sin(w * x + p) + c)

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        return {
            "period": lambda a, w, p, c: 2 * math.pi / abs(w),
            "frequency": lambda a, w, p, c: abs(w) / 2 / math.pi,
        }

    def _grouped(self, u: Floats, y: Floats, w: Floats) -> tuple[np.ndarray, ...]:
        return u, y, w  # Averages would blur a fast wave.

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        # Up to two points a cycle. Beyond that, evenly spaced x cannot tell waves apart.
        fastest = math.pi / max(_gap(u), 0.02 / len(u))
        count = int(16 * fastest / math.pi) + 1
        frequencies = np.linspace(0, fastest, count + 1)[1:-1]
        if count * len(u) < 2e5:
            return [frequencies]
        # With many rows, a Fourier transform picks out the few that are worth a try.
        cell = math.pi / fastest / 4
        sums = np.bincount(np.rint((u + 1) / cell).astype(int), y - y.mean())
        power = np.abs(np.fft.rfft(sums, 8 * count))[1:count]
        return [np.union1d(frequencies[np.argsort(-power)[:30]], frequencies[:15])]

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        angle = np.abs(form[0]) * u
        return [np.sin(angle), np.cos(angle)]

    def _needs_origin(self, scale: _Scale, *form: float) -> bool:
        return _is_far(scale)

    def _coef(self, scale: _Scale, *values: Any) -> list[float]:
        frequency, sine, cosine, c = values
        w = abs(frequency) / scale.half
        phase = math.atan2(cosine, sine) + w * (scale.origin - scale.middle)
        return [math.hypot(sine, cosine), w, math.remainder(phase, 2 * math.pi), c]


class _Saturation(ReadyCurve):
    label = translatable("Saturation (Michaelis–Menten)")
    formula, names = "V·x/(K + x)", ("V", "K")
    meanings = translatable("limit"), translatable("x at half the limit")
    model = staticmethod(lambda x, V, K: V * x / (K + x))
    _has_level = False

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        return {"half_saturation": lambda V, K: K}

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        return [np.linspace(-15, 6 + math.log1p(abs(scale.middle) / scale.half), 90)]

    def _k(self, scale: _Scale, log_distance: Any) -> Any:
        """The K that puts the pole this far outside the data, on the side nearer to 0."""
        return math.copysign(scale.half, scale.middle) * (1 + np.exp(log_distance)) - scale.middle

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        x = scale.middle + scale.half * u
        return [x / (self._k(scale, form[0]) + x)]

    def _coef(self, scale: _Scale, *values: Any) -> list[float]:
        return [values[1], self._k(scale, values[0])]


class _Sigmoid(ReadyCurve):
    label = translatable("S-shaped step (logistic)")
    formula, names, positive = "a/(1 + exp(−k·(x − m))) + c", ("a", "k", "m", "c"), ("a",)
    meanings = _HEIGHT, _RATE, translatable("midpoint"), translatable("floor")
    model = staticmethod(lambda x, a, k, m, c: a * expit(k * (x - m)) + c)

    def quantities(self, *coef: float) -> dict[str, Callable[..., Any]]:
        return {
            "midpoint": lambda a, k, m, c: m,
            "rise_width": lambda a, k, m, c: math.log(81) / abs(k),
        }

    def _grid(self, u: Floats, y: Floats, scale: _Scale) -> list[Any]:
        return _centres_and_widths(u)

    def _shapes(self, u: Floats, scale: _Scale, *form: Any) -> list[Floats]:
        return [expit((u - form[0]) / np.exp(form[1]))]

    def _coef(self, scale: _Scale, *values: Any) -> list[float]:
        centre, log_width, a, c = values
        k = math.copysign(np.exp(-log_width) / scale.half, a)
        return [abs(a), k, scale.middle + scale.half * centre, c + min(a, 0)]


READY_CURVES: dict[str, ReadyCurve] = {
    "exponential": _Exponential(),
    "power": _Power(),
    "peak": _Peak(),
    "wave": _Wave(),
    "saturation": _Saturation(),
    "sigmoid": _Sigmoid(),
}
