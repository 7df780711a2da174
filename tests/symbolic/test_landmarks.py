"""False lines that hold at almost every value."""

import pytest
import sympy as sp

from helpers import Derivation
from helpers.symbolic import FalseStep

a, b, x = sp.symbols("a b x", real=True)
i, n = sp.symbols("i n", positive=True, integer=True)


@pytest.mark.parametrize(
    ("first", "second", "where"),
    [
        (sp.Sum(sp.Max(i - 7, 0), (i, 1, n)), 0, "n = 8"),
        (sp.Sum(sp.Min(i, 40), (i, 1, n)), n * (n + 1) / 2, "n = 41"),
        (sp.sign(x) ** 2, 1, "x = 0"),
        (sp.sign(x - 5) ** 2, 1, "x = 5"),
        (sp.Piecewise((0, sp.Eq(x, 2)), (x, True)), x, "x = 2"),
    ],
)
def test_a_step_that_fails_only_at_a_corner(first, second, where):
    with pytest.raises(FalseStep, match=where):
        Derivation("f", first).step(second)


@pytest.mark.parametrize(
    ("positive", "where"),
    [
        ((a - 2) ** 2 + (b - 3) ** 2, "a = 2, b = 3"),
        (sp.Abs(3 * a - 1) + (b + 4) ** 4, "a = 0.333333, b = -4"),
        (1 + sp.cos(x), "x = 3.14159"),
        (1 - sp.sin(2 * x), "x = 0.785398"),
        (sp.exp(x - 3) - x + 2, "x = 3"),
    ],
)
def test_a_strict_sign_that_touches_zero_once(positive, where):
    with pytest.raises(FalseStep, match=where):
        Derivation("f", positive).claim("> 0")
    Derivation("f", positive).claim(">= 0")


def test_a_landmark_outside_the_ranges_does_not_count():
    Derivation("f", 1 + sp.cos(x), where={x: (0, 3)}).claim("> 0")
    Derivation("f", sp.sign(x - 5) ** 2, where={x: (-4, 4)}).step(1)
    Derivation("f", sp.sign(x)).step(x / sp.Abs(x))
    Derivation("f", sp.Max(x, 0)).differentiate(x, sp.Piecewise((1, x > 0), (0, True)))
