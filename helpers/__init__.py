"""The fits, data, derivations, exercises and live figures behind Likelihood Lab.

Each name is loaded on first use, so a chapter waits only for what it needs.

>>> from helpers import fit_coin
>>> fit_coin(7, 10).p
0.7
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "fitting.other_noise.coin": ["fit_coin", "coin_loglik"],
    "fitting.least_squares.normal": ["fit_normal", "normal_loglik"],
    "fitting.least_squares.linear": ["fit_line", "fit_polynomial", "fit_linear", "line_loglik"],
    "fitting.least_squares.selection": ["cross_validate"],
    "fitting.least_squares.ridge": ["fit_ridge"],
    "fitting.searches.curve": ["fit_curve"],
    "fitting.searches.maximize": ["maximize_likelihood"],
    "fitting.other_noise.robust": ["fit_robust"],
    "fitting.other_noise.logistic": ["fit_logistic"],
    "fitting.checks.diagnostics": ["diagnose"],
    "datasets.bundled": ["load_dataset"],
    "datasets.recipes": ["stretched_curve", "wavy_line"],
    "tables.reading": ["read_table"],
    "language": ["set_language"],
    "symbolic": ["Derivation"],
    "exercises": ["exercise", "progress", "practice"],
    "live": ["LiveFigure", "Slider", "Choice", "Toggle", "Points", "Drag", "canvas"],
    "workbench.panel": ["Workbench"],
    "workbench.columns": ["choose_columns"],
    "workbench.models": ["suggest_degree"],
    "workbench.formulas": ["fit_formula"],
    "workbench.results": ["results"],
    "workbench.verdict": ["check_fit"],
    "workbench.files": ["save_report"],
}
_HOME = {name: module for module, names in _PUBLIC.items() for name in names}

__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(f"helpers.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
