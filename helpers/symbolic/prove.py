"""Quick symbolic proofs. False means "not proved", never "disproved".

Both sides are brought to a form in which equal things cancel: derivatives are carried out, logs
of positive factors are split, and sums are broken into sums of single terms. ``sp.simplify`` is
avoided, because its first call alone takes longer than a chapter's derivations.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy as sp
from mpmath import mp
from sympy.polys.polyerrors import HeuristicGCDFailed

from . import matrices
from .domain import HIGH_POWER, MOST_PRODUCTS, Domain, is_unwieldy, name_of
from .evaluate import Gradient, Point


class Total(sp.Function):
    """A sum of one term, (term, first, last), that SymPy treats as an opaque number."""


def proves_equal(a: sp.Basic, b: sp.Basic, domain: Domain) -> bool:
    """Try to prove that two expressions are equal."""
    a, b = differentiated(a), differentiated(b)
    if a == b:
        return True
    if is_unwieldy(a, b):
        return False
    if isinstance(a, sp.MatrixBase) and isinstance(b, sp.MatrixBase):
        return a.shape == b.shape and all(map(proves_equal, a, b, [domain] * len(a)))
    if a.is_Matrix or b.is_Matrix:
        alike = a.is_Matrix and b.is_Matrix and a.shape == b.shape
        return bool(alike) and all(map(_vanishes, matrices.terms(sp.MatAdd(a, -b)).values()))
    alike = isinstance(a, sp.Sum | sp.Product) and a.func == b.func and a.limits == b.limits
    if alike and proves_equal(a.function, b.function, domain):
        return True
    if (a - b).has(sp.Product) and all(proves_sign(side, "> 0", domain) for side in (a, b)):
        return _vanishes(_log(a, domain) - _log(b, domain))
    return _vanishes(_normal(a, domain) - _normal(b, domain))


def proves_same_solutions(a: sp.Tuple, b: sp.Tuple, unknowns: sp.Tuple, domain: Domain) -> bool:
    """Try to prove that two systems have the same solutions, for data in general position."""
    if len(a) != len(b) or is_unwieldy(a, b):
        return False
    # Algebra cancels 1/(x − 1) or sqrt(x), and forgets the values that they ruled out.
    partial = [{n for n in s.atoms(sp.Pow, sp.log) if n.has(*unknowns)} for s in (a, b)]
    if not all(_always_defined(node, domain) for node in partial[0] ^ partial[1]):
        return False
    if any(side.is_Matrix for equation in (*a, *b) for side in equation.args):
        return len(a) == 1 and _matrix_multiple(a[0], b[0], unknowns)
    old, new = ([_normal(differentiated(e.lhs - e.rhs), domain) for e in s] for s in (a, b))
    if all(_proportional(f, g, unknowns, domain) for f, g in zip(old, new, strict=True)):
        return True
    solutions = [_linear_solution(system, unknowns) for system in (old, new)]
    return all(solutions) and all(_vanishes(s - t) for s, t in zip(*solutions, strict=True))


def proves_sign(expr: sp.Basic, relation: str, domain: Domain) -> bool:
    """Try to prove a relation such as ``"< 0"`` throughout the domain."""
    if expr.is_Matrix or is_unwieldy(expr):
        return False
    expr = -expr if "<" in relation else expr
    # SymPy is slowest when it cannot tell, so look first for a reason not to ask it.
    if any(_is_negative(expr, Point(domain, trial)) for trial in range(3)):
        return False
    expr = _unconstrained(expr, domain)
    fact = "is_nonnegative" if "=" in relation else "is_positive"
    if getattr(sp.together(expr), fact) or getattr(expr, fact):
        return True
    termwise = sp.Add(*map(sp.factor, sp.Add.make_args(expr)))
    return bool(getattr(termwise, fact) or getattr(sp.factor(expr), fact))


def _is_negative(expr: sp.Expr, point: Point) -> bool:
    """Say whether a value is below zero, and not by a rounding error, which digits would change."""
    with suppress(ArithmeticError), mp.workdps(20):
        if (rough := point.value(expr)) < 0:
            with mp.workdps(40):
                return bool(abs(point.value(expr) / rough - 1) < 1e-9)
    return False


def _always_defined(node: sp.Pow | sp.log, domain: Domain) -> bool:
    whole = node.is_Pow and node.exp.is_integer
    if whole and node.exp.is_nonnegative:
        return True
    signs = ["> 0", "< 0"] if whole else ["> 0"]
    return any(proves_sign(node.args[0], sign, domain) for sign in signs)


def _unconstrained(expr: Any, domain: Domain) -> sp.Expr:
    """Rewrite ranges as signs, which SymPy understands: 0 < p < 1 becomes t/(1 + t), t > 0."""
    if isinstance(expr, sp.Add | sp.Mul | sp.Pow | sp.exp | sp.log | sp.Abs):
        return expr.func(*(_unconstrained(arg, domain) for arg in expr.args))
    if isinstance(expr, sp.Sum | sp.Product):
        filled = all((high - low).is_nonnegative for _, low, high in expr.limits)
        for relation, fact in (("> 0", "positive"), (">= 0", "nonnegative")):
            if filled and proves_sign(expr.function, relation, domain):
                return _stand_in(expr, fact)
        return _stand_in(expr, "real")
    if not isinstance(expr, sp.Symbol | sp.Indexed):
        return expr if expr.is_number or expr.is_positive else _stand_in(expr, "real")
    limits, t = domain.ranges.get(name_of(expr)), _stand_in(expr, "positive")
    if not isinstance(limits, tuple) or limits == (-sp.oo, sp.oo):
        return expr if expr.is_real else _stand_in(expr, "real")
    low, high = (_unconstrained(domain.unify(end), domain) for end in limits)
    return low + t if high == sp.oo else high - t if low == -sp.oo else (low + high * t) / (1 + t)


@lru_cache(maxsize=1024)
def _stand_in(expr: sp.Expr, fact: str) -> sp.Dummy:
    """Return a symbol of which only ``fact`` is known: the same one each time, as SymPy caches."""
    return sp.Dummy(**{fact: True})


def differentiated(expr: sp.Basic) -> sp.Basic:
    """Carry out the derivatives in an expression, and nothing else."""
    if isinstance(expr, Gradient):
        return matrices.gradient(*expr.args)
    return expr.replace(
        lambda node: isinstance(node, sp.Derivative), lambda d: d.expr.diff(*d.variable_count)
    )


def _vanishes(expr: sp.Expr) -> bool:
    if expr == 0:
        return True
    lowest = _lowest_terms(expr)
    if lowest == 0 or (lowest is not None and _is_rational(expr)):
        return bool(lowest == 0)
    # Slower, but it knows that parts such as exp(a + b) and exp(a) are related.
    return sp.expand_mul(expr) == 0 or sp.expand(sp.together(expr).as_numer_denom()[0]) == 0


def _lowest_terms(expr: sp.Expr) -> sp.Expr | None:
    """Do a quick ``sp.cancel`` that takes the parts for unrelated symbols, or give None."""
    below = [p for p in expr.atoms(sp.Pow) if p.base.is_Add and p.exp.is_Integer and p.exp < 0]
    degree, width = -sum(int(p.exp) for p in below), len(set().union(*map(_parts, below)))
    if degree > HIGH_POWER or math.comb(degree + width, width) > MOST_PRODUCTS:
        return None  # the common denominator would be too long
    parts = list(sp.ordered(_parts(expr)))
    field, *symbols = sp.field(sp.symbols(f"x:{len(parts)}"), sp.ZZ)

    def fraction(node: Any) -> Any:
        if node in parts:
            return symbols[parts.index(node)]
        if node.is_Rational:
            return field(node.p) / node.q
        if node.is_Pow:
            return fraction(node.base) ** int(node.exp)
        return (sum if node.is_Add else math.prod)(map(fraction, node.args))

    with suppress(ZeroDivisionError, HeuristicGCDFailed):
        return fraction(expr).as_expr(*parts)
    return None


def _is_rational(expr: sp.Expr) -> bool:
    """Say whether the parts are indeed unrelated, so that nothing more can cancel."""
    return all(
        isinstance(p, sp.Symbol | sp.Indexed | Total) and p == p.expand() for p in _parts(expr)
    )


def _parts(expr: Any) -> set[sp.Expr]:
    """Return what an expression is built from by adding, multiplying and dividing."""
    if (
        expr.is_Add
        or expr.is_Mul
        or (expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= HIGH_POWER)
    ):
        return set().union(*map(_parts, expr.args))
    return set() if expr.is_Rational else {expr}


def _matrix_multiple(a: sp.Eq, b: sp.Eq, unknowns: sp.Tuple) -> bool:
    """Say whether one equation is the other times a number, or a matrix that it inverts."""
    if not all(isinstance(side, sp.MatrixExpr) for side in (*a.args, *b.args)):
        return False
    f, g = (sp.MatAdd(e.lhs, -e.rhs).doit() for e in (a, b))
    if f.shape != g.shape:
        return False
    f, g = (g, f) if f.has(sp.Inverse) else (f, g)
    inverted = [m.arg for m in g.atoms(sp.Inverse) if m.cols == g.rows and not m.has(*unknowns)]
    old = matrices.terms(f)
    for new in map(matrices.terms, (g, *(matrix * g for matrix in inverted))):
        if old and old.keys() == new.keys():
            ratio, *others = (old[factors] / new[factors] for factors in old)
            if not ratio.has(*unknowns) and all(_vanishes(ratio - other) for other in others):
                return True
    return False


def _normal(expr: Any, domain: Domain) -> sp.Expr:
    if not expr.has(sp.log, sp.Sum) or not (
        expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, sp.log | sp.exp | sp.Sum)
    ):
        return expr
    if isinstance(expr, sp.Sum):
        return _total(_normal(expr.function, domain), expr.limits)
    if isinstance(expr, sp.log):
        return _log(expr.args[0], domain)
    return expr.func(*(_normal(arg, domain) for arg in expr.args))


def _total(summand: sp.Expr, limits: Any) -> sp.Expr:
    for index, low, high in limits:
        terms = []
        for term in _multiplied_out(summand, index):
            constant, varying = term.as_independent(index, as_Add=False)
            # Naming the index by its depth makes a sum over i and a sum over j the same.
            standard = sp.Symbol(f"index {varying.count(Total)}", integer=True)
            total = Total(varying.xreplace({index: standard}), low, high)
            terms.append(constant * (high - low + 1 if varying == 1 else total))
        summand = sp.Add(*terms)
    return summand


def _multiplied_out(summand: sp.Expr, index: sp.Symbol) -> list[sp.Expr]:
    """Return a summand's terms. In a polynomial, a constant made of other sums is left whole."""
    masks = {}
    if summand.has(Total) and summand.is_polynomial(
        *(x for x in summand.atoms(sp.Indexed) if x.has(index))
    ):
        nodes = sp.preorder_traversal(summand)
        masks = {n: _stand_in(n, "real") for n in nodes if n.has(Total) and not n.has(index)}
    terms = sp.Add.make_args(sp.expand(summand.xreplace(masks), log=False))
    return [term.xreplace({mask: node for node, mask in masks.items()}) for term in terms]


def _log(argument: sp.Expr, domain: Domain) -> sp.Expr:
    """Split a log wherever a factor is known to be positive."""
    terms, rest = [], sp.S.One
    for factor in sp.Mul.make_args(sp.together(argument) if argument.is_Add else argument):
        base, exponent = factor.as_base_exp()
        if isinstance(base, sp.Product) and proves_sign(base.function, "> 0", domain):
            terms.append(exponent * _total(_log(base.function, domain), base.limits))
        elif not proves_sign(base, "> 0", domain):
            rest *= factor
        elif base.is_Rational:
            primes = sp.factorrat(base, limit=100).items()
            terms += [exponent * power * sp.log(prime) for prime, power in primes]
        elif base == argument:
            terms.append(sp.log(sp.expand(_normal(base, domain), log=False)))
        else:
            terms.append(_normal(exponent, domain) * _log(base, domain))
    return sp.Add(*terms, sp.log(_normal(rest, domain)))


def _proportional(f: sp.Expr, g: sp.Expr, unknowns: sp.Tuple, domain: Domain) -> bool:
    """Say whether f/g is a factor that no value of the unknowns can make zero or infinite."""
    if f == 0 or g == 0:
        return False
    ratio = (_is_rational(f / g) and _lowest_terms(f / g)) or sp.cancel(f / g)
    if not ratio.has(*unknowns):
        return True
    if not all(_never_zero(side, unknowns, domain) for side in ratio.as_numer_denom()):
        return False
    # Any two equations without solutions are alike, which is no reason to pass from one to another.
    return not _never_zero(sp.together(f).as_numer_denom()[0], unknowns, domain)


def _never_zero(expr: sp.Expr, unknowns: sp.Tuple, domain: Domain) -> bool:
    return all(
        not part.has(*unknowns) or any(proves_sign(part, sign, domain) for sign in ("> 0", "< 0"))
        for part in sp.Mul.make_args(sp.factor(expr) if expr.has(*unknowns) else expr)
    )


def _linear_solution(system: list[sp.Expr], unknowns: sp.Tuple) -> list[sp.Expr]:
    """Return the one solution of a small square linear system by Cramer's rule, or else []."""
    if not len(system) == len(unknowns) <= 3:
        return []
    try:
        matrix, right = sp.linear_eq_to_matrix([sp.expand(f) for f in system], list(unknowns))
    except ValueError:
        return []
    determinant = matrix.det(method="laplace")
    if _vanishes(determinant):
        return []
    return list(matrix.adjugate(method="laplace") * right / determinant)
