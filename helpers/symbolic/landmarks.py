"""Values at which a part of a formula has a zero, a corner or a turn. Random points miss them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product

import sympy as sp

from .compare import CORNERS, scalars, unequal, wrong_sign
from .counterexample import Difference
from .domain import Domain, has_high_power, is_unwieldy
from .evaluate import Gradient, Point

MOST_PLACES = 64
LARGEST_SIZE = 200


def unequal_at_corners(a: sp.Basic, b: sp.Basic, point: Point) -> Difference | None:
    """Compare two expressions where sign(x), Max(i − 7, 0) and their like change."""
    both = sp.Tuple(a, b)
    if not both.has(*CORNERS) or both.has(sp.Derivative, Gradient):  # a corner has no slope
        return None
    for _, at in _places(both, point):
        # Data are in general position, so a formula may be undefined at a single value.
        with suppress(ArithmeticError):
            if (found := unequal(a, b, at)) and found.kind != "undefined":
                return found
    return None


def wrong_sign_at_landmarks(expr: sp.Basic, relation: str, point: Point) -> Difference | None:
    """Test a sign at exact values, since 1 + cos(x) is positive at any rounding of π."""
    for values, at in _places(expr, point):
        with suppress(ArithmeticError):
            exact = expr.xreplace(values)
            if not exact.has(sp.zoo, sp.nan) and (found := wrong_sign(exact, relation, at)):
                return found
    return None


def _places(line: sp.Basic, point: Point) -> Iterator[tuple[dict, Point]]:
    """Each symbol at one of its landmarks, or left where it is, in every allowed combination."""
    marks = _landmarks(line, point.domain)
    for chosen in islice(product(*([*values, None] for values in marks.values())), MOST_PLACES):
        values = {s: value for s, value in zip(marks, chosen, strict=True) if value is not None}
        at = point.moved({(s.name, ()): point.value(value) for s, value in values.items()})
        if values and at.is_allowed():
            yield values, at


def _landmarks(line: sp.Basic, domain: Domain) -> dict[sp.Symbol, list[sp.Expr]]:
    free = scalars(line)
    marks: dict[sp.Symbol, set[sp.Expr]] = {symbol: set() for symbol in free}
    for part in _turning_parts(line):
        if len(part.free_symbols) != 1 or has_high_power(part) or is_unwieldy(part):
            continue
        (symbol,) = part.free_symbols
        polynomial = part.as_poly(symbol) if isinstance(symbol, sp.Symbol) else None
        for root in (
            sp.roots(polynomial, filter="R") if polynomial and polynomial.degree() < 3 else ()
        ):
            if symbol in marks and (root.is_integer or not domain.is_whole(symbol.name)):
                marks[symbol].add(root)
            if symbol.name in domain.sizes or symbol not in marks:
                # The symbol counts terms, so sums are tried that just reach past the corner.
                for size in (s for s in free if s.name in domain.sizes):
                    marks[size].update(sp.floor(root) + k for k in (-1, 0, 1, 2))
    for size in (s for s in free if s.name in domain.sizes):
        marks[size] = {n for n in marks[size] if 0 < n <= LARGEST_SIZE}
    return {symbol: sorted(values) for symbol, values in marks.items() if values}


def _turning_parts(line: sp.Basic) -> Iterator[sp.Expr]:
    """Expressions at whose zeros something happens."""
    yield from (power.base for power in line.atoms(sp.Pow) if power.exp.is_positive)
    yield from (each.args[0] for each in line.atoms(sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.exp))
    yield from (each.args[0] - 1 for each in line.atoms(sp.log))
    yield from (each.lhs - each.rhs for each in line.atoms(sp.Rel))
    for each in line.atoms(sp.Max, sp.Min):
        yield from (one - other for one, other in combinations(each.args, 2))
    for each in line.atoms(sp.sin, sp.cos):
        yield from (each.args[0] - k * sp.pi / 2 for k in range(4))
