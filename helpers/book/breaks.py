"""Let a long formula wrap. MathML has no line breaks, so it is cut into pieces that wrap as words.

Pieces nest, so that a line breaks between two statements before it breaks at an equals sign, and
there before it breaks at a plus.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, fromstring, tostring

_SHORT = 14  # characters, which fit on any screen
_RELATIONS = set("=≈≠<>≤≥∝∼⇒⟹⇔⟺→")
_SIGNS = set("+−±")
_PRODUCTS = set("×⋅·")
_OPENING, _CLOSING = set("([{"), set(")]}")
_NOT_XML = re.compile(r"&(?!(?:lt|gt|amp|quot);)\w+;")  # such as &ApplyFunction;
_DISPLAY = {"displaystyle": "true"}


def breakable(mathml: str) -> str:
    """Return HTML that looks like `mathml` where there is room, and wraps where there is not.

    >>> breakable("<math><mn>12345678</mn><mo>=</mo><mn>12345678</mn></math>").count("<math")
    2
    """
    formula = fromstring(_NOT_XML.sub(lambda entity: unescape(entity[0]), mathml))
    for box in formula.iterfind(".//menclose[@notation='box']"):
        box.tag, box.attrib = "mrow", {"class": "boxed"}  # Firefox and WebKit would draw a second
    if formula.get("display") == "block":
        return f'<span class="formula scroll">{_wrapping(list(formula), _DISPLAY)}</span>'
    html = _wrapping(list(formula), {})
    # As one piece, it moves to a new line before it breaks.
    return f'<span class="piece">{html}</span>' if html.startswith("<span") else html


def _wrapping(nodes: list[Element], style: dict[str, str]) -> str:
    if len(nodes) == 1 and nodes[0].tag == "mtable" and _is_aligned(nodes[0]):
        return f'<span class="aligned">{"".join(map(_line, nodes[0]))}</span>'
    if sum(len("".join(node.itertext())) for node in nodes) <= _SHORT:
        return _math(nodes, style)
    match nodes:
        case [Element(tag="mrow") as box] if box.get("class") == "boxed":
            return f'<span class="boxed">{_wrapping(list(box), style)}</span>'
        case [Element(tag="mrow") as row] if not _is_bracketed(row):
            return _wrapping(list(row), style | row.attrib)
    breaks = dict(_breaks(nodes))
    if not breaks:
        return _with_words(nodes, style)
    best = [place for place, rank in breaks.items() if rank == min(breaks.values())]
    for place in best:
        if nodes[place].tag == "mo":  # first in its piece, it would be spaced as a sign
            nodes[place].set("form", "infix")
    pieces = (nodes[start:end] for start, end in pairwise([0, *best, len(nodes)]))
    return "".join(f'<span class="piece">{_wrapping(piece, style)}</span>' for piece in pieces)


def _breaks(nodes: list[Element]) -> Iterator[tuple[int, tuple[int, int]]]:
    """The places before which a line may break, each with its rank. The lowest is the best."""
    depth = 0
    for place, (before, node) in enumerate(pairwise(nodes), start=1):
        last, sign = _operator(before), _operator(node)
        depth += (last in _OPENING) - (last in _CLOSING)
        binary = not last or last in _CLOSING or last in ("!", "|")
        wide = before.tag == "mspace" and before.get("width") in ("1em", "2em")
        reasons = [
            wide and node.tag != "mspace",
            sign in _RELATIONS and before.tag != "mspace",
            last == "," and node.tag != "mspace",
            sign in _SIGNS and binary,
            sign in _PRODUCTS,
        ]
        if any(reasons):
            yield place, (depth, reasons.index(True))


def _operator(node: Element) -> str:
    return node.text or "" if node.tag == "mo" else ""


def _is_bracketed(row: Element) -> bool:
    r"""Whether this may be \left( … \right), whose brackets grow only within their own row."""
    return row[0].tag == row[-1].tag == "mo" and "stretchy" not in row[0].attrib


def _is_aligned(table: Element) -> bool:
    """Only an aligned block, and no matrix, has a column that touches the next."""
    return "padding-right: 0" in table[0][0].get("style", "")


def _line(row: Element) -> str:
    """A row of an aligned block. All that follows its second column is the reason."""
    cells: list[list[Element]] = [*map(list, row), [], []]
    left, right, *rest = cells
    if right and _operator(right[0]):
        right[0].set("form", "infix")
    parts = {
        "left": _wrapping(left, _DISPLAY),
        "right": _wrapping(right, _DISPLAY),
        "reason": _with_words([node for cell in rest for node in cell], {}),
    }
    spans = (f'<span class="{name}">{html}</span>' for name, html in parts.items())
    return f'<span class="line">{"".join(spans)}</span>'


def _with_words(nodes: list[Element], style: dict[str, str]) -> str:
    """Take words out of the mathematics, so that they wrap."""
    html = ""
    for is_text, run in groupby(nodes, key=lambda node: node.tag == "mtext"):
        if is_text:
            words = "".join(node.text or "" for node in run)
            # A space at either end must stay, even at the edge of a piece.
            html += escape(words[:1] + words[1:-1].replace("\xa0", " ") + words[1:][-1:])
        else:
            html += _math(list(run), style)
    return html


def _math(nodes: list[Element], style: dict[str, str]) -> str:
    math = Element("math", style)
    math.extend(nodes)
    return tostring(math, encoding="unicode", short_empty_elements=False) if nodes else ""
