"""Typed formulas, derived quantities, and their units."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

from helpers import choose_columns, fit_curve, fit_formula, fit_line, fit_polynomial, results
from helpers.workbench.results import Result

X = np.linspace(0.2, 3, 25)
NOISE = np.random.default_rng(5).normal(0, 0.01, 25)


def named(y, x_name="L (m)", y_name="T (s)"):
    return choose_columns(pd.DataFrame({x_name: X, y_name: y + NOISE}), x_name, y_name)


def test_g_from_a_formula_agrees_with_scipy():
    data = named(2 * np.pi * np.sqrt(X / 9.81))
    g = results(fit_formula("T = 2π√(x/g)", data.x, data.y, sigma=0.01), data)["g"]
    best, covariance = optimize.curve_fit(
        lambda x, g: 2 * np.pi * np.sqrt(x / g), X, data.y, 9, 0.01 + 0 * X, absolute_sigma=True
    )
    assert [g.value, g.stderr] == pytest.approx([best[0], covariance[0, 0] ** 0.5], rel=1e-5)
    assert g.unit == "m/s²"


def test_g_from_a_slope():
    data = named(4 * np.pi**2 * X / 9.81, y_name="T² (s²)")
    fit = fit_line(data.x, data.y)
    g = results(fit, data, "g = 4 pi^2 / a")["g"]
    assert [g.value, g.stderr / g.value] == pytest.approx(
        [4 * np.pi**2 / fit.a, fit.stderr[1] / fit.a]
    )
    assert g.unit == "m/s²"


@pytest.mark.parametrize(
    ("derive", "unit"),
    [
        ("q = -b/a", "m"),
        ("q = 1/(a b)", "m/s²"),
        ("q = 9.81/a", ""),  # The number has a unit that we cannot see.
        ("q = a + b", ""),
        ("q (N/m) = 9.81/a", "N/m"),
    ],
)
def test_a_unit_in_doubt_is_left_out(derive, unit):
    data = named(1 + 2 * X)
    assert results(fit_line(data.x, data.y), data, derive)["q"].unit == unit


@pytest.mark.parametrize(
    ("model", "y", "units"),
    [
        ("exponential", 3 * np.exp(-X), ["s", "1/m", "s", "m", "m"]),
        ("peak", np.exp(-9 * (X - 1.5) ** 2), ["s", "m", "m", "s", "m", "s·m"]),
        ("wave", np.sin(5 * X), ["s", "1/m", "", "s", "m", "1/m"]),
        ("power", X**1.5, ["", ""]),
    ],
)
def test_the_units_of_ready_curves(model, y, units):
    data = named(y)
    assert [row.unit for row in results(fit_curve(model, X, data.y), data).rows] == units


def test_the_units_of_a_polynomial_and_of_a_column_with_none():
    data = named(X**2)
    assert [r.unit for r in results(fit_polynomial(X, data.y, 2), data).rows] == [
        "s",
        "s/m",
        "s/m²",
    ]
    data = named(X, x_name="run")
    assert [row.unit for row in results(fit_line(X, data.y), data).rows] == ["s", ""]


@pytest.mark.parametrize(
    ("value", "error", "shown"),
    [
        (9.8132, 0.0312, "9.813 ± 0.031"),
        (-0.5, 0.0996, "−0.50 ± 0.10"),
        (1234.5, 234, "1,230 ± 230"),
        (2.99e8, 1.2e6, "(2.990 ± 0.012)×10⁸"),
        (2.0000000000000004, 0, "2"),
    ],
)
def test_a_value_is_rounded_to_its_error(value, error, shown):
    assert Result("q", "", value, error, (value, value), "").cells()[1] == shown


@pytest.mark.parametrize(
    ("formula", "start", "coef"),
    [
        ("ax^2 + bx + c", "", [2, -1, 3]),
        ("y = lambda*x² - N x + I", "N = 2; I = 1e1", [3, 1, 2]),
    ],
)
def test_formulas_as_students_type_them(formula, start, coef):
    assert fit_formula(formula, X, 2 * X**2 - X + 3, start).coef == pytest.approx(coef)


@pytest.mark.parametrize(
    ("formula", "start", "cause"),
    [
        ("open('made', 'w')", "", "not a known function"),
        ("x.real * a", "", "cannot have"),
        ("a*t", "", "has no x"),
        ("2x", "", "parameters to fit"),
        ("a*x*sqrt(-1)", "", "not a real number"),
        ("a*x", "b = 2", "not a first guess"),
        ("", "", "Type a formula"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, start, cause):
    with pytest.raises(ValueError, match=cause):
        fit_formula(formula, X, X, start)


def test_a_measured_number_in_a_formula_is_said_to_be_taken_as_exact():
    data = named(2 * X)
    found = results(fit_line(data.x, data.y), data, derive="k = 9.81/a; half = a/2")
    assert found.remarks[1:] == ("The error of k takes the numbers in its formula as exact.",)
