"""What may be typed into an answer's box, in the book and on a homework's page.

Both pages also share `boxes.html.j2`, `boxes.css` and `boxes.js`.
"""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from helpers.exercises.values import Unreadable
from helpers.language import tr

_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
_NUMBER = rf"^([-+]?{_DECIMAL}) *(?:(%)|/ *(?=[0.]*[1-9])({_DECIMAL}))?$"
#: What a page's template and script need, so that they take the same numbers as `read_number`.
BOXES: dict[str, Any] = {"pattern": _NUMBER, "longest": 40}


def number_advice() -> str:
    return tr("Write a number in each box, such as -0.25, 1/3 or 2.5e-7.")


def read_number(text: str) -> float:
    """Read a decimal, a fraction or a percentage.

    >>> read_number("−１/４"), read_number("9。1 %")
    (-0.25, 0.091)
    """
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", ".").strip()
    found = re.match(_NUMBER, text) if len(text) <= BOXES["longest"] else None
    if not found:
        raise Unreadable("bad text", number_advice())
    top, percent, bottom = found.groups()
    return float(Decimal(top) / Decimal(100 if percent else bottom or 1))
