"""A fit's results as a lab report gives them: rounded, with an uncertainty and a unit."""

import math
import re
from dataclasses import dataclass

import numpy as np

from helpers.fitting.basics.derived import Derived
from helpers.fitting.basics.display import Report
from helpers.fitting.basics.inputs import Floats
from helpers.fitting.other_noise.logistic import LogisticFit
from helpers.fitting.searches.curve_result import CurveFit
from helpers.fitting.searches.ready import READY_CURVES, ReadyCurve
from helpers.language import tr
from helpers.numerals import brief, fixed, times_ten
from helpers.plotting.own_data import AnyFit, matched
from helpers.plotting.own_data.equation import equation_of, powers_of, symbols_of
from helpers.plotting.own_data.pairs import has_intervals
from helpers.refusal import Refusal
from helpers.workbench import units
from helpers.workbench.columns import Columns
from helpers.workbench.formulas import FormulaFit, read_curve, read_formula

# A name, which may be followed by a unit in brackets, and then a formula.
_DERIVED = re.compile(r"(?:([^=＝(\[（]*)(?:[(\[（]([^=＝]*)[)\]）])?\s*[=＝])?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Result:
    """A coefficient or a derived quantity. `unit` is empty if it has none, or none is known."""

    name: str
    meaning: str
    value: float
    stderr: float
    interval: tuple[float, float]
    unit: str
    rough: bool = False

    @property
    def label(self) -> str:
        """The name, with its meaning if it has one."""
        return f"{self.name} ({self.meaning})" if self.meaning else self.name

    def cells(self) -> list[str]:
        """The label, value ± error, unit and interval, rounded to the error's second figure.

        >>> Result("e", "", 1.602e-19, 3.04e-21, (1.542e-19, 1.662e-19), "C").cells()
        ['e', '(1.602 ± 0.030)×10⁻¹⁹', 'C', '1.542×10⁻¹⁹ to 1.662×10⁻¹⁹']
        """
        if not 1e-13 * abs(self.value) < self.stderr < math.inf:
            return [self.label, brief(self.value, digits=8), self.unit, ""]
        first, error = (
            int(f"{size:.1e}".partition("e")[2])
            for size in (max(abs(self.value), self.stderr), self.stderr)
        )
        power = first if first < -3 or (first > 4 and error > 1) else 0
        places = power - error + 1
        value, stderr, *ends = (
            fixed(round(number / 10.0**power, places), max(places, 0))
            for number in (self.value, self.stderr, *self.interval)
        )
        both = f"({value} ± {stderr}){times_ten(power)}" if power else f"{value} ± {stderr}"
        low, high = (
            text + times_ten(power) if math.isfinite(end) else text
            for text, end in zip(ends, self.interval, strict=True)
        )
        return [self.label, both, self.unit, tr("{low} to {high}", low=low, high=high)]


@dataclass(frozen=True, eq=False, repr=False)
class Results(Report):
    """The model's `equation`, and its `rows`, which can be looked up by name."""

    equation: str
    rows: tuple[Result, ...]
    remarks: tuple[str, ...]

    def __getitem__(self, name: str) -> Result:
        return {row.name: row for row in self.rows}[name]

    def _title(self) -> str:
        return self.equation or tr("The results")

    def _table(self) -> list[list[str]]:
        header = ["", tr("value ± standard error"), tr("unit"), tr("95% interval")]
        return [header, *(row.cells() for row in self.rows)]

    def _notes(self) -> list[str]:
        return list(self.remarks)


def results(fit: AnyFit, data: Columns, derive: str = "") -> Results:
    """Round each coefficient, and any quantities to `derive` from them, and give each its unit.

    `derive` holds formulas in the equation's letters, with ";" between them. A unit in brackets
    after the name, as in "g (m/s²) = …", takes the place of the one that is worked out.

    >>> from helpers import choose_columns, fit_line, load_dataset
    >>> data = choose_columns(load_dataset("cars"), "speed", "distance")
    >>> results(fit_line(data.x, data.y), data, derive="v0 = -b/a")["v0"].cells()
    ['v0 (−b/a)', '4.5 ± 1.3', 'mph', '1.9 to 7.0']
    """
    fit, data = matched(fit, data)
    symbols, powers = symbols_of(fit), _dimensions(fit)
    intervals = fit.interval() if has_intervals(fit) else np.full((len(symbols), 2), np.nan)
    columns = symbols, _meanings(fit), _values(fit), fit.stderr, intervals, powers
    rows = [
        Result(name, meaning, value, error, tuple(ends), units.written(p, data.x_unit, data.y_unit))
        for name, meaning, value, error, ends, p in zip(*columns, strict=True)
    ]

    def add(name: str, meaning: str, quantity: Derived, unit: str) -> None:
        ends = quantity.interval()
        rows.append(
            Result(name, meaning, quantity.value, quantity.stderr, ends, unit, quantity.rough)
        )

    if isinstance(fit, CurveFit) and (ready := _ready_curve(fit)):
        for key, quantity in fit.quantities.items():
            if quantity.value not in fit.coef:  # Some are simply a parameter.
                of = units.dimension_of(ready.quantities(*fit.coef)[key], powers)
                add(quantity.name, "", quantity, units.written(of, data.x_unit, data.y_unit))
    derived = [_derived(fit, data, t, powers) for t in re.split("[;；]", derive) if t.strip()]
    for name, meaning, quantity, unit, _ in derived:
        add(name, meaning, quantity, unit)
    exact = tr("The error of {name} takes the numbers in its formula as exact.")
    remarks = *_remarks(fit, rows), *(exact.format(name=n) for n, *_, plain in derived if not plain)
    return Results(equation_of(fit), tuple(rows), remarks)


def _derived(
    fit: AnyFit, data: Columns, text: str, powers: Floats
) -> tuple[str, str, Derived, str, bool]:
    name, unit, formula = (part.strip() for part in _DERIVED.findall(text)[0])
    symbols = symbols_of(fit)
    parsed = read_formula(formula, symbols)
    if not parsed.names or not set(parsed.names) <= set(symbols):
        raise Refusal(
            tr(
                "“{formula}” must be made of numbers and this model's letters: {letters}. "
                "A function needs brackets, as in ln(2).",
                formula=formula,
                letters=", ".join(symbols),
            )
        )

    def function(*coef: float) -> float:
        return parsed.value(dict(zip(symbols, coef, strict=True)))

    if not unit and parsed.plain:
        unit = units.written(units.dimension_of(function, powers), data.x_unit, data.y_unit)
    shown = formula.replace("-", "−")
    return name or shown, shown if name else "", fit.derive(function), unit, parsed.plain


def _values(fit: AnyFit) -> Floats:
    """The coefficients. In a perfect fit, a term that is only rounding is 0."""
    if isinstance(fit, CurveFit) or np.any(fit.stderr > 0):
        return fit.coef
    terms = np.abs(fit.coef) * np.abs(fit.x).max() ** np.array(powers_of(fit))
    return np.where(terms < 1e-13 * terms.max(), 0, fit.coef)


def _dimensions(fit: AnyFit) -> Floats:
    """For each coefficient, the powers of x's unit and y's."""
    if not isinstance(fit, CurveFit):
        return np.array([[-k, not isinstance(fit, LogisticFit)] for k in powers_of(fit)], float)
    if ready := _ready_curve(fit):
        return units.dimensions(ready.model, len(fit.coef))
    if not fit.formula or not (parsed := read_curve(fit.formula)).plain:
        return np.full((len(fit.coef), 2), np.nan)
    return units.dimensions(
        lambda x, *coef: parsed.value(dict(zip(fit.names, coef, strict=True), x=x)), len(fit.coef)
    )


def _ready_curve(fit: CurveFit) -> ReadyCurve | None:
    if isinstance(fit, FormulaFit) or not fit.formula:
        return None
    return next(curve for curve in READY_CURVES.values() if curve.names == fit.names)


def _meanings(fit: AnyFit) -> list[str]:
    if not isinstance(fit, CurveFit):
        return [{"a": tr("slope"), "b": tr("intercept")}.get(s, "") for s in symbols_of(fit)]
    ready = _ready_curve(fit)
    return [tr(meaning) for meaning in ready.meanings] if ready else [""] * len(fit.coef)


def _remarks(fit: AnyFit, rows: list[Result]) -> tuple[str, ...]:
    if isinstance(fit, LogisticFit):
        source = tr("p is the probability of a 1.")
    elif getattr(fit, "sigma", None) is not None:
        source = tr("The standard errors come from your uncertainties, and are not rescaled.")
    elif not np.any(fit.stderr > 0):
        source = tr("The fit passes exactly through the points, so their scatter gives no errors.")
    else:
        source = tr("The standard errors come from the scatter of the points about the fit.")
    rough = (
        tr("The error of {name} is only rough: its true interval is not symmetric.", name=row.name)
        for row in rows
        if row.rough
    )
    return source, *rough
