"""Formulas that a student types. They are parsed and worked out, and never run as Python."""

import inspect
import keyword
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.fitting.searches.curve import fit_curve
from helpers.fitting.searches.curve_result import CurveFit
from helpers.language import tr
from helpers.refusal import Refusal

MOST_PARAMETERS = 20
# What works out each kind of node in SymPy's tree.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda *terms: sum(terms),
    "Mul": lambda *factors: reduce(np.multiply, factors),
    "Max": lambda *values: reduce(np.maximum, values),
    "Min": lambda *values: reduce(np.minimum, values),
    "Pow": np.power,
    "Abs": np.abs,
    "erf": special.erf,
    "binomial": special.binom,
    "factorial": lambda n: special.gamma(n + 1),
    "cot": lambda angle: 1 / np.tan(angle),
    "re": np.real,
    **{
        name: getattr(np, name)
        for name in ["exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"]
    },
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan")},
}


@dataclass(frozen=True)
class Formula:
    """A parsed formula, with the `names` in it.

    It is `plain` if its numbers are like the 2 and π of an equation, so that none hides a unit.
    """

    names: tuple[str, ...]
    value: Callable[[Mapping[str, Any]], Any]
    plain: bool


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FormulaFit(CurveFit):
    """A fit of a typed formula."""

    _typed: str

    @property
    def formula(self) -> str:
        """The formula as it was typed."""
        return self._typed

    def _default_method(self) -> str:
        # As for a ready curve: a parameter is often a divisor, and its interval is then lopsided.
        return "wald" if self.loglik == np.inf else "profile"


def read_formula(text: str, expected: Iterable[str] = ()) -> Formula:
    """Parse text in which the `expected` names may be multiplied with no sign between them.

    >>> formula = read_formula("kx² + 1", ["k", "x"])
    >>> formula.names, float(formula.value({"k": 2.0, "x": 3.0}))
    (('k', 'x'), 19.0)
    """
    import sympy as sp  # slow to import

    from helpers.symbolic import parse_formula

    tree = parse_formula(text, expected)
    plain = all(abs(n) <= 8 and float(12 * n) % 1 == 0 for n in tree.atoms(sp.Number))
    return Formula(tuple(sorted(map(str, tree.free_symbols))), _evaluator(tree), plain)


def _evaluator(node: Any) -> Callable[[Mapping[str, Any]], Any]:
    if node.is_Symbol:
        return lambda values: values[node.name]
    if node.is_number and node.is_real:
        constant = np.float64(node)
        return lambda values: constant
    if (operation := _OPERATIONS.get(type(node).__name__)) is None:
        raise Refusal(tr("The formula has a part that is not a real number: {part}.", part=node))
    parts = [_evaluator(part) for part in node.args]
    return lambda values: operation(*(part(values) for part in parts))


def fit_formula(
    formula: str, x: ArrayLike, y: ArrayLike, start: str = "", **options: Any
) -> FormulaFit:
    """Fit a formula in x that is given as text. Every other name in it is a parameter.

    `start` holds first guesses, such as "g = 10, c = 0"; the rest start at 1. The other
    `options`, such as `sigma`, go to `fit_curve`.

    >>> fit = fit_formula("2 pi sqrt(x/g)", [0.25, 0.5, 1.0], [1.00, 1.42, 2.01])
    >>> fit.names, fit.coef.round(2)
    (('g',), array([9.79]))
    """
    text = re.split("[=＝]", formula, maxsplit=1)[-1].strip()
    if not text:
        raise Refusal(tr("Type a formula in x, such as a*exp(-x/tau)."))
    parsed = read_curve(text)
    if "x" not in parsed.names:
        raise Refusal(tr("The formula has no x. Write x for the column that you chose as x."))
    names = tuple(name for name in parsed.names if name != "x")
    if not 0 < len(names) <= MOST_PARAMETERS:
        raise Refusal(
            tr(
                "The formula needs 1 to {most} parameters to fit, such as a and b, but it has {n}.",
                most=MOST_PARAMETERS,
                n=len(names),
            )
        )

    def model(x: Any, *coef: float) -> Any:
        return parsed.value(dict(zip(names, coef, strict=True), x=x))

    # The signature gives `fit_curve` the names for its messages.
    legal = [n if n.isidentifier() and not keyword.iskeyword(n) else f"{n}_" for n in ("x", *names)]
    arguments = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in legal]
    model.__signature__ = inspect.Signature(arguments)  # type: ignore[attr-defined]
    fit = fit_curve(model, x, y, _guesses(start, names), **options)
    kept = {field.name: getattr(fit, field.name) for field in fields(fit) if field.init}
    kept["names"] = names
    return FormulaFit(**kept, _typed=text)


def read_curve(text: str) -> Formula:
    """Parse a formula in x, where one letter before x, as in "bx", multiplies it."""
    return read_formula(text, ["x", *re.findall(r"(?<![^\W\d])([^\W\d_])x(?![^\W²³])", text)])


def _guesses(start: str, names: tuple[str, ...]) -> list[float] | None:
    guesses = dict.fromkeys(names, 1.0)
    for part in filter(str.strip, re.split("[,;，；]", start)):
        name, *value = (side.strip() for side in re.split("[=＝]", part, maxsplit=1))
        if name not in names or not value or (number := read_formula(value[0])).names:
            raise Refusal(
                tr(
                    "“{part}” is not a first guess. Write one such as {name} = 2.5, for any of "
                    "{names}.",
                    part=part.strip(),
                    name=names[0],
                    names=", ".join(names),
                )
            )
        guesses[name] = float(number.value({}))
    return list(guesses.values()) if start.strip() else None
