"""Looking for values at which two formulas differ."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby, pairwise, product
from typing import Any

import numpy as np
import sympy as sp
from mpmath import mp

from .domain import Domain, formula, has_high_power, is_equation, several
from .evaluate import REACH, Point, tolerance
from .roots import divides_by_zero, is_polynomial, roots, solves, zero_of

QUICK_POINTS = 3  # tried before a proof, so that a false step costs no algebra
FEW_POINTS = 6  # where each point needs roots or an integral
POINTS = 24  # agreement at this many points counts as confirmation
WIDE_POINTS = 72  # for what can fail in a small region alone; those past POINTS are extreme
ATTEMPTS = 300  # formulas may be undefined at most points, as log(p) + log(1 − p) is
DIGITS = 60
EXTRA_DIGITS = 800  # enough to tell a sigmoid from 1 at any ordinary sample point
INTEGRAL_DIGITS = 20

CORNERS = (sp.Abs, sp.Max, sp.Min, sp.sign, sp.floor, sp.ceiling, sp.Piecewise)
RELATIONS: dict[str, tuple[int, ...]] = {"< 0": (-1,), "<= 0": (-1, 0), "> 0": (1,), ">= 0": (0, 1)}


@dataclass(frozen=True)
class Difference:
    """Where two formulas part, ready to print.

    Attributes
    ----------
    at : str
        The values of the symbols, such as ``"k = 3, n = 7, p = 0.41"``.
    first, second : str
        What each formula does there, as a phrase: ``"is 1.25"``, ``"is undefined"``, ``"holds"``.
    """

    at: str
    first: str
    second: str

    def describe(self, first: str = "the first", second: str = "the second") -> str:
        """Return one sentence, calling the two formulas by the given names."""
        if self is UNCHECKABLE:
            return f"No values were found at which to compare {first} with {second}."
        sentence = f"{first} {self.first}, but {second} {self.second}."
        return f"At {self.at}, {sentence}" if self.at else sentence[0].upper() + sentence[1:]

    def __str__(self) -> str:
        return self.describe()


UNCHECKABLE = Difference("", "", "")

Test = Callable[[Point], Difference | None]


def difference(a: Any, b: Any, where: Mapping | None = None) -> Difference | None:
    """Return None if two formulas are equivalent, or else values at which they differ.

    Parameters
    ----------
    a, b : expression, matrix, sp.Eq or list of sp.Eq
        The reference, and the formula to test, which must be defined wherever ``a`` is. Symbols
        are matched by name, and the assumptions on those of ``a`` come first.
        Equations must have the same solutions for each symbol in turn.
    where : dict, optional
        Ranges, as for `Derivation`.

    Examples
    --------
    >>> p = sp.Symbol("p")
    >>> difference(1 / p - 1 / (1 - p), (1 - 2 * p) / (p - p**2)) is None
    True
    >>> print(difference(2 * p, p**2, where={p: {3}}))
    At p = 3, the first is 6, but the second is 9.
    """
    domain = Domain(where)
    a, b = domain.unify(formula(a)), domain.unify(formula(b))
    if is_equation(a) != is_equation(b):
        return Difference(
            "", *("is an equation" if is_equation(f) else "is not one" for f in (a, b))
        )
    if not is_equation(a):
        return Search(partial(unequal, a, b), domain, [a, b]).upto(points_needed(a, b))
    unknowns = [sp.Tuple(s) for s in _scalars(a) if not domain.is_whole(s.name)]
    tests = [partial(other_solutions, several(a), several(b), unknown) for unknown in unknowns]
    results = [Search(test, domain, [a, b]).upto(POINTS) for test in tests]
    checked = [result for result in results if result is not UNCHECKABLE]
    return next(filter(None, checked), None) if checked else UNCHECKABLE


def has_corners(*lines: sp.Basic) -> bool:
    """Say whether what holds in one region may fail in another, as |x − 50| = 50 − x does."""
    whole = sp.Tuple(*lines)
    edged = [*whole.atoms(sp.log), *(p for p in whole.atoms(sp.Pow) if not p.exp.is_integer)]
    return whole.has(*CORNERS) or not all(node.args[0].is_positive for node in edged)


def points_needed(a: sp.Basic, b: sp.Basic) -> int:
    """Add extreme points for a corner, unless the formulas would run out of digits there."""
    fragile = _is_steep(a, b) or _is_rounded(a, b)
    return WIDE_POINTS if not fragile and has_corners(a, b) else POINTS


class Search:
    """A test of some lines at one sample point after another."""

    def __init__(self, test: Test, domain: Domain, lines: Iterable[sp.Basic]) -> None:
        self.test, self.domain, self.passed = test, domain, 0
        whole = sp.Tuple(*lines)
        # A constant like 1e-80 must not fall off the end of the digits.
        bits = [max(r.p.bit_length(), r.q.bit_length()) for r in whole.atoms(sp.Rational)]
        self.digits = DIGITS + min(max(bits, default=0), 2000)
        self.most, self.trials = WIDE_POINTS, iter(range(ATTEMPTS))
        if whole.has(sp.Integral):
            # Quadrature is slow, and can miss a narrow peak far from zero.
            self.digits, self.most = INTEGRAL_DIGITS, FEW_POINTS
            self.trials = iter(range(0, ATTEMPTS, len(REACH)))

    def upto(self, points: int) -> Difference | None:
        """Go on until this many points have passed. Return the first failure, or `UNCHECKABLE`."""
        for trial in self.trials:
            with suppress(ArithmeticError), mp.workdps(self.digits):
                if found := self.test(Point(self.domain, trial, extreme=self.passed >= POINTS)):
                    return found
                self.passed += 1
            if self.passed >= min(points, self.most):
                break
        return None if self.passed >= QUICK_POINTS else UNCHECKABLE


def unequal(a: sp.Basic, b: sp.Basic, point: Point) -> Difference | None:
    """Compare two expressions at a point where the first is defined."""
    found = _gap(a, b, point)
    shared = set(sp.Add.make_args(a)) & set(sp.Add.make_args(b))
    if found or not shared or a.is_Matrix or _is_rounded(a, b):
        return found
    # A large term on both sides must not hide a tiny one on only one side.
    rest = [sp.Add(*(t for t in sp.Add.make_args(side) if t not in shared)) for side in (a, b)]
    if found := _gap(rest[0], rest[1], point):
        return Difference(found.at, f"without their common terms {found.first}", found.second)
    return None


def _gap(a: sp.Basic, b: sp.Basic, point: Point) -> Difference | None:
    rounded = _is_rounded(a, b)
    gaps = []
    # Rounding error shrinks when digits are added. A true gap, however tiny, stays.
    for digits in (mp.dps, mp.dps + _extra_digits(a, b)):
        with mp.workdps(digits):
            first = point.value(a)
            try:
                second = point.value(b)
            except ArithmeticError:
                second = None
                continue
            if np.shape(first) != np.shape(second) and not (b == 0 or a == 0):
                return Difference("", _shape(first), _shape(second))
            gap, size = np.ravel(abs(first - second)), np.ravel(abs(first) + abs(second))
            gaps.append(np.where(gap > size * (1e-12 if rounded else tolerance(0.7)), gap, 0))
            if not gaps[-1].any():
                return None
    if len(gaps) == 2:
        before = np.where(gaps[0], gaps[0], gaps[0].max())  # an entry may be exact by luck
        if all(gaps[1] <= before * tolerance(0.5)):
            return None
    if second is None:
        return Difference(_at(point), f"is {_show(first)}", "is undefined")
    left, right = _apart(first, second)
    return Difference(_at(point), f"is {left}", f"is {right}")


def other_solutions(
    a: sp.Tuple, b: sp.Tuple, unknowns: sp.Tuple, point: Point
) -> Difference | None:
    """Look for a solution of either system that fails the other."""
    with suppress(ArithmeticError):
        if found := one_always_holds(a, b, point):
            return found
    # The roots that are sure to be found guide the search for the others.
    guide, guided = (a, b) if is_polynomial(a, unknowns) else (b, a)
    solutions = {guide: roots(guide, unknowns, point)}
    solutions[guided] = roots(guided, unknowns, point, near=solutions[guide])
    if not any(solutions.values()):
        raise ArithmeticError("neither has a solution here")
    rounded = _is_rounded(a, b)
    for mine, other in ((a, b), (b, a)):
        for root, equation in product(solutions[mine], other):
            if not solves(sp.Tuple(equation), root, rounded):
                verdicts = ["holds", _failure(equation, root)]
                return Difference(_at(root), *(verdicts if mine is a else verdicts[::-1]))
    return None


def one_always_holds(a: sp.Tuple, b: sp.Tuple, point: Point) -> Difference | None:
    """Catch a system that any value solves, as it does once multiplied by zero.

    None means that every equation has a value here, and says something about the unknowns.
    """
    for equation in (*a, *b):
        point.value(equation.rhs)
    holds = [[unequal(eq.lhs, eq.rhs, point) is None for eq in side] for side in (a, b)]
    if all(holds[0]) != all(holds[1]):
        return Difference(_at(point), *("holds" if all(h) else "fails" for h in holds))
    if any(map(any, holds)):
        raise ArithmeticError("an equation says nothing here")
    return None


def wrong_sign(expr: sp.Basic, relation: str, point: Point) -> Difference | None:
    """Test the sign of a number, or of every eigenvalue of a symmetric matrix."""
    allowed = set(RELATIONS[relation])
    if point.extreme:
        allowed.add(0)  # out here, 1 − 1/(1 + exp(−x)) rounds to zero
    for digits in (mp.dps, mp.dps + _extra_digits(expr)):
        with mp.workdps(digits):
            matrix = np.atleast_2d(point.value(expr))
            noise = abs(matrix).max() * tolerance(0.7)
            if matrix.shape != matrix.T.shape or abs(matrix - matrix.T).max() > noise:
                raise ValueError("Only a number or a symmetric matrix has a sign.")
            spectrum = list(mp.eigsy(mp.matrix(matrix.tolist()), eigvals_only=True))
            if {mp.sign(value) if abs(value) > noise else 0 for value in spectrum} <= allowed:
                return None
    if matrix.size == 1 and 0 in allowed and unequal(expr, sp.S.Zero, point) is None:
        return None  # the sign was that of a rounding error
    found = f"has eigenvalues {_show(spectrum)}" if spectrum[1:] else f"is {_show(spectrum[0])}"
    return Difference(_at(point), found, f"says {relation}")


def wrong_sign_near_zeros(expr: sp.Basic, relation: str, point: Point) -> Difference | None:
    """Test a ratio of polynomials at and between its zeros, which sample points would miss."""
    unbarred = expr.replace(sp.Abs, lambda inside: inside)  # |f| is zero where f is
    for symbol, form in product(_scalars(expr), dict.fromkeys([expr, unbarred])):
        if not is_polynomial(zero_of(form), sp.Tuple(symbol)):
            continue
        key = (symbol.name, ())
        zeros = sorted(root.entry(key) for root in roots(zero_of(form), sp.Tuple(symbol), point))
        for place in zeros + [(left + right) / 2 for left, right in pairwise(zeros)]:
            at = point.moved({key: place})
            value = 0 if solves(zero_of(expr), at) else at.value(expr)
            possible = at.is_allowed() and (mp.isint(place) or not point.domain.is_whole(key[0]))
            if possible and mp.sign(value) not in RELATIONS[relation]:
                return Difference(_at(at), f"is {_show(value)}", f"says {relation}")
    return None


def wrong_sign_at_0_or_1(expr: sp.Basic, relation: str, point: Point) -> Difference | None:
    """Test each symbol, bar sizes and indices, at 0 and 1, where exp and log meet their bounds."""
    for symbol, place in product(_scalars(expr), (mp.zero, mp.one)):
        if not point.domain.is_count(symbol.name):
            at = point.moved({(symbol.name, ()): place})
            with suppress(ArithmeticError):
                if (found := wrong_sign(expr, relation, at)) and at.is_allowed():
                    return found
    return None


def _scalars(line: sp.Basic) -> list[sp.Symbol]:
    bases = {base.label for base in line.atoms(sp.IndexedBase)}
    return sorted((s for s in line.free_symbols - bases if isinstance(s, sp.Symbol)), key=str)


@lru_cache(maxsize=16)
def _is_rounded(*lines: sp.Basic) -> bool:
    return any(line.has(sp.Float) for line in lines)


@lru_cache(maxsize=16)
def _extra_digits(*lines: sp.Basic) -> int:
    if sp.Tuple(*lines).has(sp.Integral):
        return INTEGRAL_DIGITS
    return EXTRA_DIGITS if _is_steep(*lines) else 2 * DIGITS


def _is_steep(*lines: sp.Basic) -> bool:
    """Say whether a value may be hundreds of digits from 1 in size, as exp(x) or p**k may."""
    whole = sp.Tuple(*lines)
    gentle = all(isinstance(f, (*CORNERS, sp.log)) for f in whole.atoms(sp.Function))
    return (
        not gentle or has_high_power(whole) or any(p.exp.free_symbols for p in whole.atoms(sp.Pow))
    )


def _failure(equation: sp.Eq, root: Point) -> str:
    with suppress(ArithmeticError):
        if not divides_by_zero(sp.Tuple(equation), root):
            left, right = _apart(*map(root.value, equation.args))
            return f"has {left} on the left and {right} on the right"
    return "is undefined"


def _apart(first: Any, second: Any) -> tuple[str, str]:
    """Show two values with enough digits to tell them apart."""
    digits = next((d for d in (4, 8, 16) if _show(first, d) != _show(second, d)), mp.dps)
    return _show(first, digits), _show(second, digits)


def _shape(value: Any) -> str:
    return "is a {} × {} matrix".format(*value.shape) if np.ndim(value) else "is a number"


def _show(value: Any, digits: int = 4) -> str:
    if np.ndim(value):
        return f"[{', '.join(_show(entry, digits) for entry in np.squeeze(value))}]"
    return mp.nstr(mp.mpf(value), digits).removesuffix(".0")


def _at(point: Point) -> str:
    values = point.drawn | point.fixed
    parts = []
    for name, group in groupby(sorted(values), key=lambda key: key[0]):
        keys = list(group)
        indices = [key[1] for key in keys]
        if len(keys) == 1:
            label = name + (str(list(indices[0])) if indices[0] else "")
            parts.append(f"{label} = {_show(values[keys[0]], 6)}")
        else:
            rows = [[values[key] for key in row] for _, row in groupby(keys, lambda k: k[1][:1])]
            parts.append(f"{name} = [{', '.join(_show(r if r[1:] else r[0], 6) for r in rows)}]")
    return ", ".join(parts)
