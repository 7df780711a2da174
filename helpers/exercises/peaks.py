"""Where a function is highest, found without the formula that an exercise asks for."""

from collections.abc import Callable
from typing import Any

import numpy as np


def argmax(function: Callable[[np.ndarray], np.ndarray], low: float, high: float) -> float:
    """Where a function with one peak is highest, by ever finer grids: a route with no calculus.

    `function` takes a whole grid at once.

    >>> round(argmax(lambda a: 5 - (a - 1) ** 2, -10, 10), 6)
    1.0
    """
    for _ in range(4):
        grid, step = np.linspace(low, high, 201, retstep=True)
        best = grid[1 + np.argmax(function(grid[1:-1]))]
        low, high = best - step, best + step
    return float(best)


def stationary_point(function: Callable[[Any], Any]) -> Any:
    """Where the derivative of a formula is 0, by SymPy.

    >>> stationary_point(lambda a: 5 - (a - 1) ** 2)
    1
    """
    import sympy as sp  # here, so that other exercises do not wait for it to load

    theta = sp.Dummy()
    return sp.solve(function(theta).diff(theta), theta)[0]
