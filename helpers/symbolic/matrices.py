"""Matrix formulas multiplied out, which SymPy's own ``expand`` and ``diff`` are slow to do."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

import sympy as sp

from .domain import HIGH_POWER

Factors = tuple[sp.MatrixExpr, ...]  # a product of matrices; the identity is ()
Terms = dict[Factors, sp.Expr]  # a sum of products, each with its coefficient


def terms(matrix: sp.MatrixExpr) -> Terms:
    """Return a matrix as a sum of products, with like terms collected and inverses cancelled."""
    if all(map(_is_plain, sp.preorder_traversal(matrix))):
        found = _expand(matrix)
    else:  # an inverse may cancel before the brackets are opened, or only after
        found = _expand(_join(_expand(matrix.doit()).items(), matrix.shape).doit())
    if matrix.shape != (1, 1):
        return found
    # A number is its own transpose.
    return _collect((f, c / 2) for fs, c in found.items() for f in (fs, _transpose(fs)))


def gradient(function: Any, vector: sp.MatrixSymbol) -> Any:
    """Differentiate a number or a column by a vector, with the product rule where it serves."""
    if not function.is_Matrix:
        # Term by term, because SymPy gives 0 for the gradient of a sum of traces and numbers.
        total = sp.ZeroMatrix(*vector.shape)
        for term in sp.Add.make_args(function):
            scale, rest = term.as_independent(vector, as_Add=False)
            if isinstance(rest, sp.Trace) and rest.arg.shape == (1, 1):
                total += scale * gradient(rest.arg, vector)
            elif rest.has(vector):
                total += term.doit().diff(vector)
        return total
    slopes = _product_rule(function, vector) if vector.is_Matrix else []
    return _join(slopes, (vector.rows, function.rows)) if slopes else function.doit().diff(vector)


def _product_rule(function: sp.MatrixExpr, vector: sp.MatrixSymbol) -> list[tuple[Factors, Any]]:
    """Return a term for each place that the vector has in a product, or [] if one is harder."""
    slopes = []
    for factors, scale in _expand(function).items():
        if scale.has(vector) or not function.cols == vector.cols == 1:
            return []
        for place, factor in enumerate(factors):
            before, after = factors[:place], factors[place + 1 :]
            if factor == vector and (function.rows == 1 or not after):
                slopes.append((_transpose(before) + after, scale))
            elif factor == vector.T and function.rows == 1:
                slopes.append((after + before, scale))
            elif factor.has(vector):
                return []
    return slopes


def _is_plain(node: sp.Basic) -> bool:
    kinds = (sp.MatAdd, sp.MatMul, sp.Transpose, sp.MatrixSymbol, sp.Identity, sp.ZeroMatrix)
    return not node.is_Matrix or isinstance(node, kinds)


def _expand(matrix: Any) -> Terms:
    if not matrix.is_Matrix:
        return {(): matrix.doit()}
    if isinstance(matrix, sp.MatAdd):
        return _collect(term for part in matrix.args for term in _expand(part).items())
    if isinstance(matrix, sp.MatMul):
        return reduce(_multiply, map(_expand, matrix.args))
    if isinstance(matrix, sp.MatPow) and matrix.exp.is_Integer and 0 < matrix.exp <= HIGH_POWER:
        return reduce(_multiply, [_expand(matrix.base)] * matrix.exp)
    if isinstance(matrix, sp.Transpose):
        return {_transpose(factors): scale for factors, scale in _expand(matrix.arg).items()}
    if isinstance(matrix, sp.Identity | sp.ZeroMatrix):
        return {(): sp.S.One} if matrix.is_Identity else {}
    return {(matrix if matrix.is_symbol else matrix.expand(),): sp.S.One}


def _multiply(left: Terms, right: Terms) -> Terms:
    return _collect((f + g, a * b) for f, a in left.items() for g, b in right.items())


def _transpose(factors: Factors) -> Factors:
    return tuple(factor.T for factor in reversed(factors))


def _collect(pairs: Iterable[tuple[Factors, sp.Expr]]) -> Terms:
    total: Terms = defaultdict(lambda: sp.S.Zero)
    for factors, scale in pairs:
        total[factors] += scale
    return {factors: scale for factors, scale in total.items() if scale != 0}


def _join(pairs: Iterable[tuple[Factors, sp.Expr]], shape: tuple) -> sp.MatrixExpr:
    products = [sp.MatMul(scale, *(factors or [sp.Identity(shape[0])])) for factors, scale in pairs]
    return sp.MatAdd(*products) if products else sp.ZeroMatrix(*shape)
