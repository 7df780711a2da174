"""A chain of lines, each checked against the one before."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits

from helpers.language import sentences, tr, translatable
from helpers.refusal import Refusal, WrongType

from . import compare, landmarks, prove, table
from .compare import FEW_POINTS, QUICK_POINTS, Search
from .counterexample import UNCHECKABLE, Difference
from .domain import Domain, formula, is_equation, name_of, names_in, several
from .evaluate import Gradient
from .table import CONFIRMED, PROVED, SUPPLIED, Line
from .typeset import latex

RUN_TWICE = translatable(
    "If this cell has run before, start again from the line that makes the Derivation."
)
LINE = translatable("line {number}")


class FalseStep(Refusal):
    """A line does not follow from the one before. Its number is in ``line``."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class Derivation:
    r"""A derivation that checks each line as it is added, and shows itself typeset.

    Write ``Derivation(name, expression)`` for a chain of equal expressions, or
    ``Derivation(equation, solve_for=unknown)`` for a chain of equations with the same solutions.

    Parameters
    ----------
    name : str
        LaTeX for the left-hand side. It may be left out.
    start : expression, matrix, sp.Eq or list of sp.Eq
        The first line, which is taken as given.
    reason : str, optional
        Words to show beside it. Any reason may hold ``$mathematics$``.
    solve_for : symbol or list of symbols
        The unknown of an equation, or those of a system.
    where : dict, optional
        Open ranges, ``{p: (0, 1)}``, or sets of values, ``{y: {0, 1}}``.
    let : dict, optional
        Definitions, such as ``{RSS: sp.Sum(...)}``, that the checks see through.

    Examples
    --------
    >>> p = sp.Symbol("p")
    >>> d = Derivation(r"\ell(p)", sp.log(p**7 * (1 - p) ** 3), where={p: (0, 1)})
    >>> d.step(sp.expand_log(d.last, force=True), "the log of a product")
    (1) log(p**7*(1 - p)**3)
    (2) 7*log(p) + 3*log(1 - p)   [the log of a product; proved by SymPy]
    """

    def __init__(
        self,
        name: Any,
        start: Any = None,
        reason: str = "",
        *,
        solve_for: Any = None,
        where: Mapping | None = None,
        let: Mapping | None = None,
    ) -> None:
        if start is None or (isinstance(start, str) and not isinstance(name, str)):
            name, start, reason = "", name, start or reason
        elif not isinstance(name, str):
            name = latex(name)
        start = formula(start)
        if is_equation(start) != (solve_for is not None):
            raise Refusal(
                tr(
                    "An equation needs its unknown, and only an equation has one: write "
                    "`Derivation(sp.Eq(a, b), solve_for=p)` or `Derivation(name, expression)`."
                )
            )
        self._domain = Domain(where, let)
        self._domain.spell_out(start)  # the first line's assumptions hold throughout
        self._unknowns = sp.Tuple() if solve_for is None else self._present(solve_for, start)
        self._differentiated: tuple[str, list[sp.Basic]] = (name, [])
        self.lines: tuple[Line, ...] = (Line(start, reason, name=name),)

    @property
    def last(self) -> Any:
        """The latest line's formula, for SymPy to work on."""
        return self.lines[-1].formula

    def step(self, line: Any, reason: str = "") -> Self:
        """Add an expression equal to the last, or an equation with the same solutions."""
        new = self._same_kind(line, reason)
        if not self._unknowns:
            return self._equal(self.last, new)
        domain = self._domain
        b, a = (several(domain.spell_out(f)) for f in (new.formula, self.last))
        unknowns = domain.unify(self._unknowns)
        # A factor such as |a| − a, or a y that is 0 or 1, is zero too often to divide by.
        uneven = compare.has_corners(a, b) or any(type(r) is list for r in domain.ranges.values())
        points = compare.POINTS if uneven else QUICK_POINTS
        found = Search(partial(compare.one_always_holds, a, b), domain, [a, b]).upto(points)
        if found is None and prove.proves_same_solutions(a, b, unknowns, domain):
            return self._add(new, PROVED)
        if found is None or found is UNCHECKABLE:
            test = partial(compare.other_solutions, a, b, unknowns)
            found = Search(test, domain, [a, b]).upto(FEW_POINTS)
        return self._confirm(found, new)

    def supply(self, line: Any, reason: str) -> Self:
        """Add a line that we assert, such as an expectation. It is marked, and not checked."""
        return self._add(self._same_kind(line, reason), SUPPLIED)

    def take_log(self, line: Any, reason: str = "", name: str = "") -> Self:
        """Add a line equal to the log of the last, under a new name."""
        old = self.lines[-1].name
        new = Line(formula(line), reason, name=name or (old and rf"\log {old}"))
        return self._equal(
            sp.log(self._expression(), evaluate=False),
            new,
            translatable("the log of line {number}"),
        )

    def differentiate(self, by: Any, line: Any, reason: str = "", name: str = "") -> Self:
        """Add the derivative of the last line. By a list or a vector: its gradient or Hessian."""
        old, by = self._expression(), formula(by)
        for variable in several(by):
            if not variable.is_symbol or variable in self._domain.definitions:
                raise Refusal(
                    tr(
                        "Differentiate by a symbol that `let=` does not define, not by {variable}. "
                        "A variance can be one symbol, `sigma2`.",
                        variable=variable,
                    )
                )
        base, variables = self._differentiated
        if _derivative_name(base, variables) != self.lines[-1].name:
            base, variables = self.lines[-1].name, []
        variables = [*variables, by]
        if isinstance(by, sp.Tuple):
            entries = old if old.is_Matrix else [old]
            target = sp.ImmutableMatrix([[sp.Derivative(f, v) for f in entries] for v in by])
        elif old.is_Matrix or by.is_Matrix:
            target = Gradient(old, by)
        else:
            target = sp.Derivative(old, by)
        new = Line(formula(line), reason, name=name or _derivative_name(base, variables))
        self._equal(target, new, translatable("the derivative of line {number}"))
        self._differentiated = (base, variables)
        return self

    def substitute(self, values: Mapping, line: Any, reason: str = "", name: str = "") -> Self:
        """Add a line equal to the last with ``values`` put in, all at once."""
        domain, old = self._domain, self._expression()
        if not isinstance(values, Mapping):
            raise WrongType(tr("Give a dictionary of values, as in `substitute({p: 0.5}, line)`."))
        swaps = {domain.unify(formula(key)): formula(value) for key, value in values.items()}
        defined = set(map(name_of, domain.definitions))
        # A defined name is replaced as it stands; other symbols also inside the definitions.
        target = domain.unify(old).xreplace({k: v for k, v in swaps.items() if str(k) in defined})
        target = _put_in(swaps, prove.differentiated(domain.spell_out(target)))
        at = r",\ ".join(f"{latex(key)} = {latex(value)}" for key, value in swaps.items())
        label = self.lines[-1].name and rf"\left. {self.lines[-1].name} \right|_{{{at}}}"
        new = Line(formula(line), reason, name=name or label)
        return self._equal(target, new, translatable("line {number} after the substitution"))

    def set_to_zero(self, solve_for: Any, reason: str = "") -> Self:
        """Add the equation "last line = 0". Later steps must keep its solutions."""
        old = self._expression()
        if isinstance(old, sp.MatrixBase):
            equation = sp.Tuple(*(sp.Eq(entry, 0, evaluate=False) for entry in old))
        else:
            equation = sp.Eq(old, sp.ZeroMatrix(*old.shape) if old.is_Matrix else 0, evaluate=False)
        self._unknowns = self._present(solve_for, equation)
        return self._add(Line(equation, reason), "")

    def claim(self, relation: str, reason: str = "") -> Self:
        """Add that the last line is ``"< 0"``, ``"<= 0"``, ``"> 0"`` or ``">= 0"`` throughout.

        For a symmetric matrix the claim is about every eigenvalue. A strict claim that only
        special data break, as they do a sum of squares, needs a reason, and shows its exception.
        """
        if relation not in compare.RELATIONS:
            raise Refusal(tr('A claim is one of "< 0", "<= 0", "> 0" and ">= 0".'))
        domain, old = self._domain, self._expression()
        forms = [domain.unify(old), domain.spell_out(old)]
        new = Line(old, reason, name=self.lines[-1].name, relation=relation)
        anywhere, near_zeros, at_0_or_1, at_landmarks = (
            Search(partial(test, forms[1], relation), domain, forms)
            for test in (
                compare.wrong_sign,
                compare.wrong_sign_near_zeros,
                compare.wrong_sign_at_0_or_1,
                landmarks.wrong_sign_at_landmarks,
            )
        )
        found = anywhere.upto(QUICK_POINTS)
        if found is None and any(prove.proves_sign(form, relation, domain) for form in forms):
            return self._add(new, PROVED)
        found = found or anywhere.upto(compare.WIDE_POINTS) or near_zeros.upto(FEW_POINTS)
        found = found or at_0_or_1.upto(FEW_POINTS)
        if not found and (special := compare.special_case(forms[1], relation, domain)):
            symbols, value, found = special
            new = replace(new, exception=_exception(symbols, value))
            # Only "never zero" may have exceptions, and only for an author who gives a reason.
            if reason and not compare.special_case(forms[1], f"{relation[0]}= 0", domain):
                found = None
        elif not found:
            found = at_landmarks.upto(QUICK_POINTS)
        return self._confirm(found, new)

    def _equal(self, target: sp.Basic, new: Line, subject: str = LINE) -> Self:
        if isinstance(new.formula, sp.Eq | sp.Tuple):
            raise Refusal(tr("This step needs one expression, not an equation or a list."))
        domain = self._domain
        a, b = domain.spell_out(target), domain.spell_out(new.formula)
        search = Search(partial(compare.unequal, a, b), domain, [a, b])
        found = search.upto(QUICK_POINTS)
        if found is None and prove.proves_equal(a, b, domain):
            return self._add(new, PROVED)
        found = found or search.upto(compare.points_needed(a, b))
        at_corners = Search(partial(landmarks.unequal_at_corners, a, b), domain, [a, b])
        return self._confirm(found or at_corners.upto(QUICK_POINTS), new, subject)

    def _confirm(self, found: Difference | None, new: Line, subject: str = LINE) -> Self:
        """Add a line that the numbers bear out, or else raise."""
        if found is None:
            return self._add(new, CONFIRMED)
        last, number = len(self.lines), len(self.lines) + 1
        if found is UNCHECKABLE:
            verdict = tr("Line {new} cannot be checked against line {old}.", new=number, old=last)
        else:
            verdict = tr("Line {new} does not follow from line {old}.", new=number, old=last)
        finding = found.describe(tr(subject, number=last), tr(LINE, number=number))
        raise FalseStep(
            f"{verdict}\n  ({last}) {table.plain(self.lines[-1])}\n"
            f"  ({number}) {table.plain(new)}\n{sentences(finding, self._advice(found, new))}",
            number,
        )

    def _advice(self, found: Difference, new: Line) -> str:
        """Name a likely cause other than the algebra."""
        if new.exception:
            advice = tr("Allow zero in the claim, or give a reason that rules such cases out.")
            return sentences(new.exception, advice)
        if any((old.formula, old.reason) == (new.formula, new.reason) for old in self.lines[1:]):
            return tr(RUN_TWICE)
        before = [self._domain.spell_out(line.formula) for line in self.lines]
        if strangers := names_in([self._domain.spell_out(new.formula)]) - names_in(before):
            names = ", ".join(sorted(strangers))
            return tr("No earlier line has {names}: check the spelling.", names=names)
        if found is UNCHECKABLE:
            return tr("Check the ranges in `where=`, or `supply()` a fact that you take on trust.")
        cornered = found.negative and compare.has_corners(before[-1], new.formula)
        if cornered or found.kind in ("undefined", "meaningless"):
            return tr("If those values are not allowed, state the ranges in `where=`.")
        return ""

    def _add(self, line: Line, mark: str) -> Self:
        self.lines += (replace(line, mark=mark),)
        return self

    def _same_kind(self, line: Any, reason: str) -> Line:
        line = formula(line)
        if is_equation(line) != bool(self._unknowns):
            number = len(self.lines) + 1
            raise Refusal(
                tr("Line {n} must be an equation, `sp.Eq(a, b)`, like the line before.", n=number)
                if self._unknowns
                else tr("Line {n} must be an expression, like the line before.", n=number)
            )
        return Line(line, reason, name=self.lines[-1].name)

    def _expression(self) -> Any:
        if self._unknowns:
            cause = tr("This needs an expression, and the last line is an equation.")
            raise Refusal(sentences(cause, tr(RUN_TWICE)))
        return self.last

    def _present(self, solve_for: Any, equation: sp.Basic) -> sp.Tuple:
        unknowns = several(formula(solve_for))
        names = names_in([self._domain.spell_out(equation)])
        for unknown in unknowns:
            if name_of(unknown) not in names:
                raise Refusal(
                    tr("The unknown {name} does not appear in the equation.", name=unknown)
                )
        return unknowns

    def __repr__(self) -> str:
        return table.text(self.lines)

    def _repr_markdown_(self) -> str:
        return table.markdown(self.lines, self._domain)


def _exception(symbols: list[Any], value: str) -> str:
    """Word the case in which every entry of `symbols` is `value`."""
    name = latex(symbols[0])
    if len(symbols) == 1 and isinstance(symbols[0], sp.MatrixSymbol) and symbols[0].cols != 1:
        return tr("This can fail if the matrix ${name}$ does not have full column rank.", name=name)
    if len(symbols) == 1 and isinstance(symbols[0], sp.IndexedBase) and value == "1":
        return tr("This fails in special cases, as when every ${name}_i$ is the same.", name=name)
    case = " = ".join([*map(latex, symbols), value])
    return tr("This fails in special cases, such as ${case}$.", case=case)


def _put_in(swaps: dict, line: sp.Basic) -> sp.Basic:
    """Substitute, unless some use of a symbol would be missed, or is an index of a sum."""
    bound = {index for total in line.atoms(ExprWithLimits) for index in total.variables}
    for key in swaps:
        if key in bound:
            raise Refusal(
                tr("{name} is summed or integrated over, so it takes no value.", name=key)
            )
        others = {x for x in line.atoms(sp.Indexed) - set(swaps) if name_of(x) == name_of(key)}
        if others and any(
            i.free_symbols for x in (key, *others) for i in getattr(x, "indices", [x])
        ):
            other = min(map(str, others))
            raise Refusal(tr("The line has {name}: give a value for that too.", name=other))
    return line.xreplace(swaps)


def _derivative_name(name: str, variables: list[sp.Basic]) -> str:
    """Return ∂ℓ/∂p, ∂²ℓ/∂p² or ∇ℓ for the function called ℓ(p)."""
    if not name or not variables:
        return name
    function = re.sub(r"(?<=[\w}])\([^()]*\)$", "", name)
    order = f"^{{{len(variables)}}}" if len(variables) > 1 else ""
    if any(isinstance(v, sp.Tuple | sp.MatrixSymbol) for v in variables):
        return rf"\nabla{order} {function}"
    below = [rf"\partial {latex(v)}" for v in reversed(variables)]
    if order and len(set(variables)) == 1:
        tex = latex(variables[0])
        below = [rf"\partial {f'({tex})' if '^' in tex else tex}{order}"]
    return rf"\frac{{\partial{order} {function}}}{{{' '.join(below)}}}"
