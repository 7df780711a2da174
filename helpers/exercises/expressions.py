"""Exercises answered by a SymPy expression, in any equivalent form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from helpers.exercises.feedback import RIGHT, Result, shorten, wrong
from helpers.exercises.problem import NEXT_STEP, Problem, lazy
from helpers.exercises.values import conclusion, last_line

sp, symbolic = lazy("sympy"), lazy("helpers.symbolic")


def _names(formula: Any) -> set[str]:
    return {str(s) for s in formula.free_symbols if not isinstance(s, sp.Indexed)}


def _read(given: Any, keep_equations: bool, variables: set[str]) -> Any:
    """Find the formula in an answer, or raise a ValueError that says why there is none."""
    given = last_line(given) if keep_equations else conclusion(given, variables)
    if isinstance(given, list | tuple | sp.Tuple) and len(given) > 0:
        parts = [_read(part, keep_equations, variables) for part in given]
        return sp.Tuple(*parts) if keep_equations else sp.ImmutableMatrix(parts)
    if isinstance(given, str):
        raise ValueError("That is text. Write the formula with SymPy symbols, and no quotes.")
    if isinstance(given, bool) or given is sp.true or given is sp.false:
        raise ValueError(f"That is {given}. Give a formula; an equation is written with sp.Eq.")
    try:
        formula = sp.sympify(given, strict=True)
    except sp.SympifyError:
        formula = None
    if not isinstance(formula, sp.Expr | sp.Eq | sp.ImmutableMatrix):
        raise ValueError(f"The answer is a SymPy formula, not of type {type(given).__name__}.")
    if isinstance(formula, sp.Eq) and not keep_equations:
        raise ValueError(
            "That equation is not solved yet. Get the unknown alone on one side, "
            "or give just the formula for it."
        )
    return formula


@dataclass(frozen=True, kw_only=True)
class Expression(Problem):
    """The answer is a formula in `symbols`, which maps each name to its SymPy assumptions.

    `answer`, `second_route` and each mistake take those symbols, in order, and give a formula or a
    tuple of them. `where` gives open ranges by name, such as `{"p": (0, 1)}`.
    """

    symbols: Mapping[str, Mapping[str, bool]]
    where: Mapping[str, Any] = field(default_factory=dict)

    def as_answer(self, recipe: Any) -> Any:
        return recipe(*(sp.Symbol(name, **facts) for name, facts in self.symbols.items()))

    def _ours(self, recipe: Any) -> Any:
        formula = self.as_answer(recipe)
        return _read(formula, sp.Tuple(formula).has(sp.Eq), set())

    @cached_property
    def _right(self) -> Any:
        return self._ours(self.answer)

    @cached_property
    def _known(self) -> list[tuple[Any, str]]:
        return [(self._ours(mistake), diagnosis) for mistake, diagnosis in self.mistakes]

    def judge(self, given: Any) -> Result:
        right, known = self._right, self._known
        allowed = {*self.symbols, *_names(right)}
        try:
            formula = _read(given, right.has(sp.Eq), _names(right))
            found = symbolic.difference(right, formula, self.where)
            if found is None:
                return RIGHT
            for mistake, diagnosis in known:
                if symbolic.difference(mistake, formula, self.where) is None:
                    return wrong(diagnosis)
        except (ValueError, TypeError, NotImplementedError) as error:
            return wrong(shorten(str(error)))
        if unknown := _names(formula) - allowed:
            return wrong(
                f"Your formula contains {shorten(', '.join(sorted(unknown)))}, "
                f"but the answer needs no symbol other than {', '.join(sorted(allowed))}."
            )
        if found is symbolic.compare.UNCHECKABLE:
            return wrong("That formula cannot be evaluated. Write it with standard functions.")
        missing = " or ".join(sorted(_names(right) - _names(formula)))
        lacks = f"Your formula has no {missing} in it. " if missing else ""
        return wrong(f"{lacks}{shorten(found.describe('the answer', 'yours'), 400)} {NEXT_STEP}")
