"""What the paper's page, the feedback and the summary share. Each is a file by itself."""

import re
from base64 import b64encode
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import mistune
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from helpers import book
from helpers.book.mathml import with_mathml
from helpers.language import language, ntr

_BOOK = Path(book.__file__).parent
_FONT = _BOOK / "static" / "STIXTwoMath-subset.woff2"


@lru_cache(maxsize=2000)  # with their formulas set aside, most students' texts are the same
def _markdown(source: str) -> str:
    html = str(mistune.markdown(source, plugins=("table",)))
    html = re.sub(r"<(/?)th\b", r"<\1td", html)  # in a table of data, the first row is data too
    return re.sub("(?s)<table>.*?</table>", r'<div class="scroll">\g<0></div>', html)


@lru_cache(maxsize=2000)
def typeset(source: str) -> Markup:
    """A problem's Markdown as HTML."""
    return Markup(with_mathml(source, _markdown))


def worth(points: float) -> str:
    """
    >>> worth(1), worth(1.5)
    ('1 point', '1.5 points')
    """
    return ntr("{points:g} point", "{points:g} points", 1 if points == 1 else 2, points=points)


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(
        [Path(__file__).with_name("templates"), _BOOK / "templates", _BOOK / "static"]
    )
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False
    )
    templates.filters |= {"typeset": typeset, "worth": worth}
    templates.globals["font"] = Markup(b64encode(_FONT.read_bytes()).decode())
    return templates


def render(template: str, **values: Any) -> str:
    """Fill a template. All that is not `typeset` is escaped, so names and answers stay text."""
    return _templates().get_template(f"{template}.html.j2").render(language=language(), **values)
