"""Tell a student who gives a number to a name that the notebook's algebra uses as a letter.

After ``n, p = 10, 0.5``, a derivation further down would fail with a message about something else.
"""

import sys
from functools import cache
from typing import Any

import sympy as sp

_LETTERS = sp.Symbol, sp.IndexedBase, sp.MatrixSymbol


def watch_letters() -> None:
    """From now on, check the letters after each cell. Outside IPython this does nothing."""
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        _watch(shell)


@cache
def _watch(shell: Any) -> None:
    def letters() -> set[str]:
        names = shell.user_ns.items()
        return {name for name, value in names if isinstance(value, _LETTERS) and name[0] != "_"}

    known = letters()

    def check(_: object) -> None:
        nonlocal known
        lost = [n for n in sorted(known) if not isinstance(shell.user_ns.get(n, sp.pi), sp.Basic)]
        known = letters()
        if lost:
            print(
                f"This cell has overwritten {', '.join(lost)}, which this notebook's algebra "
                f"needs as SymPy letters. Give your own values longer names, such as my_{lost[0]}, "
                "and then choose Run ▸ Run All Cells.",
                file=sys.stderr,
            )

    shell.events.register("post_run_cell", check)
