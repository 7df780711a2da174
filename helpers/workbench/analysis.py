"""From a table and the panel's choices to a fit, and to the code that repeats it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from helpers.fitting.searches.ready import READY_CURVES
from helpers.language import opening
from helpers.workbench.columns import choose_columns
from helpers.workbench.models import MODELS
from helpers.workbench.results import results
from helpers.workbench.verdict import check_fit

PER_ROW = "sigma", "sigma_x", "trials"


@dataclass(frozen=True)
class Name:
    """A variable of the written code, or one of its attributes."""

    variable: str
    attribute: str = ""

    def __repr__(self) -> str:
        return f"{self.variable}.{self.attribute}" if self.attribute else self.variable


@dataclass(frozen=True)
class Call:
    """A function and its arguments, so that what is run and what is written cannot differ.

    A user's text is only ever written as a string literal.

    >>> call = Call(round, (Name("z", "real"),), {"ndigits": 1})
    >>> call(z=3.14 + 2j), str(call)
    (3.1, 'round(z.real, ndigits=1)')
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = field(default_factory=dict)

    def __call__(self, **variables: Any) -> Any:
        def value(given: Any) -> Any:
            if not isinstance(given, Name):
                return given
            variable = variables[given.variable]
            return getattr(variable, given.attribute) if given.attribute else variable

        keywords = {name: value(given) for name, given in self.keywords.items()}
        return self.function(*map(value, self.arguments), **keywords)

    def __str__(self) -> str:
        keywords = (f"{name}={given!r}" for name, given in self.keywords.items())
        return f"{self.function.__name__}({', '.join([*map(repr, self.arguments), *keywords])})"


def choosing(choices: dict[str, Any]) -> Call:
    """The call that takes the chosen columns from `table`."""
    keywords = {name: choices[name] for name in ("x", "y", "one", *PER_ROW) if name in choices}
    return Call(choose_columns, (Name("table"),), keywords)


def fitting(choices: dict[str, Any]) -> Call:
    """The call that fits the chosen model to `data`."""
    key = choices["model"]
    curve = (
        [key] if key in READY_CURVES else [choices.get("formula", "")] if key == "formula" else []
    )
    keywords: dict[str, Any] = {
        name: choices[name] for name in ("degree", "start") if name in choices
    }
    keywords |= {name: Name("data", name) for name in PER_ROW if name in choices}
    arguments = *curve, Name("data", "x"), Name("data", "y")
    return Call(MODELS[key].function, arguments, MODELS[key].keywords | keywords)


def write_code(reading: Call, choices: dict[str, Any]) -> str:
    """Return the lines that repeat an analysis."""
    fit = fitting(choices)
    derive = {"derive": choices["derive"]} if "derive" in choices else {}
    summary = Call(results, (Name("fit"), Name("data")), derive)
    functions = reading.function, choose_columns, fit.function, results, check_fit
    names = ", ".join(sorted(function.__name__ for function in functions))
    return opening() + "\n".join(
        [
            f"from helpers import {names}",
            "from helpers.plotting.own_data import bands",
            "",
            f"table = {reading}",
            f"data = {choosing(choices)}",
            f"fit = {fit}",
            f'print(data, {summary}, check_fit(fit, data), sep="\\n\\n")',
            "bands(fit, data)",
        ]
    )
