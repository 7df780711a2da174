"""The figures of chapter 5: polynomials, and several predictors at once."""

from helpers.plotting.polynomial.breakdown import likelihood_ridge, normal_equations_against_qr
from helpers.plotting.polynomial.columns import hidden_wave, sum_of_columns
from helpers.plotting.polynomial.degrees import degree_slider

__all__ = [
    "degree_slider",
    "hidden_wave",
    "likelihood_ridge",
    "normal_equations_against_qr",
    "sum_of_columns",
]
