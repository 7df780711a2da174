"""The mathematics in Markdown as MathML, which browsers typeset by themselves."""

import re
from collections.abc import Callable
from html import escape

from math_core import LatexError, LatexToMathML

from helpers.book.breaks import breakable
from helpers.course import CourseError
from helpers.language import tr

# Derivations ask for \large, which is not mathematics to LaTeX. Here the style sheet sizes them.
# Chromium draws a \big bracket small and low if it has a power, so such brackets stay plain.
_SIZES = ["large", *(size + side for size in ("big", "Big") for side in ("", "l", "r"))]
_CONVERTER = LatexToMathML(macros=dict.fromkeys(_SIZES, ""), fancy_error=False)
_FORMULA = re.compile(
    r"""
    (?P<ticks>`+).*?(?P=ticks) | <(?P<tag>code|pre)\b.*?</(?P=tag)> | \\[\\$]  # not mathematics
    | \$\$(?P<block>.+?)\$\$
    | \$(?P<inline>(?:\\.|(?!\n\s*\n)[^$\\])+)\$
    | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\})
    """,
    re.DOTALL | re.VERBOSE,
)
# The converter would print the space after a row, as in \\[4pt]. The style sheet spaces rows.
_ROW_SPACE = re.compile(r"(?<=\\\\)\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")
_PUNCTUATION = "([.,;:?)。，、；：？）]*)"
_ENDING = re.compile(r"(.*)(<math.*</math>)((?:</span>)*)")
_MARK = "\ue000{}\ue001"


def with_mathml(source: str, render: Callable[[str], str]) -> str:
    """Return the HTML that `render` makes of Markdown, with its formulas typeset.

    As in JupyterLab, formulas are set aside first, so they are typeset within HTML tags too.
    """
    formulas: list[re.Match[str]] = []

    def set_aside(found: re.Match[str]) -> str:
        if found.lastgroup not in ("block", "inline", "environment"):
            return found[0]
        formulas.append(found)
        return _MARK.format(len(formulas) - 1)

    html = render(_FORMULA.sub(set_aside, source))

    def put_back(mark: re.Match[str]) -> str:
        formula = formulas[int(mark[1])]
        in_attribute = html.rfind("<", 0, mark.start()) > html.rfind(">", 0, mark.start())
        if in_attribute:
            return escape(formula[0]) + mark[2]
        math = _mathml(formula)
        ending = mark[2] and formula["inline"] and _ENDING.fullmatch(math)
        if not ending:
            return math + mark[2]
        # A browser would break the line between a formula and its full stop.
        return f'{ending[1]}<span class="unbroken">{ending[2]}{mark[2]}</span>{ending[3]}'

    return re.sub(_MARK.format(r"(\d+)") + _PUNCTUATION, put_back, html)


def _mathml(formula: re.Match[str]) -> str:
    tex = formula["inline"] or formula["block"] or formula["environment"]
    display = not formula["inline"]
    try:
        math = _CONVERTER.convert_with_local_state(_ROW_SPACE.sub("", tex), displaystyle=display)
    except LatexError as error:
        message = tr("The formula {tex} cannot be typeset: {cause}", tex=formula[0], cause=error)
        raise CourseError(message) from error
    return breakable(math)
