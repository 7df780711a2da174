"""A derivation's lines as a Markdown table, and as plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from .domain import Domain, is_equation, name_of, several
from .typeset import latex

PROVED = "proved by SymPy"
CONFIRMED = "confirmed numerically"
SUPPLIED = "supplied by us"

SIGNS = {"< 0": r"\lt 0", "<= 0": r"\le 0", "> 0": r"\gt 0", ">= 0": r"\ge 0"}
MATRIX_SIGNS = {"< 0": r"\prec 0", "<= 0": r"\preceq 0", "> 0": r"\succ 0", ">= 0": r"\succeq 0"}


@dataclass(frozen=True)
class Line:
    """One line: its formula and reason, how it was checked, and the LaTeX name on its left."""

    formula: sp.Basic
    reason: str
    mark: str = ""
    name: str = ""
    relation: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.reason, str):
            raise TypeError(f"A reason is words in quotes, not {self.reason!r}.")


def markdown(lines: Sequence[Line], domain: Domain) -> str:
    """Return a table, in which reasons wrap beside the formulas however long they are."""
    rows = ["| | | |", "|--:|:--|:--|"]
    for number, line in enumerate(lines, start=1):
        above = lines[number - 2]
        continued = number > 1 and above.name == line.name and not above.relation
        name = rf"\hphantom{{{line.name}}}" if continued else line.name
        if line.relation:
            signs = MATRIX_SIGNS if line.formula.is_Matrix else SIGNS
            tex = f"{name} {signs[line.relation]}"
        else:
            chained = name and not is_equation(line.formula)
            tex = f"{name} = {latex(line.formula)}" if chained else latex(line.formula)
        # The braces stop MathJax from breaking the formula to make room for a long reason.
        cell = _math(rf"{{\large\displaystyle {tex}}}")
        tick = "" if line.mark == SUPPLIED else "✓ "
        notes = [_text(line.reason), line.mark and f"*{tick}{line.mark}*"]
        rows.append(f"| ({number}) | {cell} | {'<br>'.join(filter(None, notes))} |")
    conditions = [rf"\displaystyle {latex(k)} = {latex(v)}" for k, v in domain.definitions.items()]
    conditions += [_condition(key, domain.ranges[name_of(key)]) for key in domain.ranged]
    unbroken = ", ".join(_math(f"{{{condition}}}") for condition in conditions)
    footing = f"\n\nwhere {unbroken}." if conditions else ""
    return "\n".join(rows) + footing


def plain(line: Line) -> str:
    """Return a line's formula as text."""
    if is_equation(line.formula):
        return ",  ".join(f"{eq.lhs} = {eq.rhs}" for eq in several(line.formula))
    return f"{line.formula} {line.relation}".strip()


def _condition(key: sp.Basic, limits: Sequence[sp.Expr]) -> str:
    symbol = latex(key)
    if isinstance(limits, list):
        return rf"{symbol} \in \lbrace {', '.join(map(latex, limits))} \rbrace"
    if limits[1] == sp.oo:
        return f"{symbol} > {latex(limits[0])}"
    return " < ".join([latex(limits[0]), symbol, latex(limits[1])][limits[0] == -sp.oo :])


def _math(tex: str) -> str:
    """Delimit LaTeX, with names for the characters that a Markdown table or HTML would take."""
    for character, name in ((r"\|", "Vert"), ("|", "vert"), ("<", "lt"), (">", "gt")):
        tex = tex.replace(character, f"\\{name} ")
    return f"${' '.join(tex.split())}$"


def _text(reason: str) -> str:
    """Keep a reason's words as text, and what it has between dollar signs as mathematics."""
    parts = re.split(r"\$(?!\s)([^$]+)(?<!\s)\$", " ".join(reason.split()))
    return "".join(
        _math(part) if place % 2 else re.sub(r"[\\`*_\[\]<>|&~$]", _escaped, part)
        for place, part in enumerate(parts)
    )


def _escaped(match: re.Match) -> str:
    # MathJax reads the page after Markdown has, so a lone dollar sign needs an element of its own.
    entity = f"&#{ord(match[0])};"
    return f"<span>{entity}</span>" if match[0] == "$" else entity
