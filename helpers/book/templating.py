"""The book's templates, and the filters that they use."""

from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from helpers.book.boxes import BOXES
from helpers.book.markdown import to_html
from helpers.book.words import said, words

TEMPLATES = Path(__file__).with_name("templates")


def templates() -> Environment:
    """Return the templates, which speak the present language and escape what they are given."""
    found = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    found.filters |= {
        "to_html": lambda source: Markup(to_html(source)),
        "to_line": _to_line,
        "plain": lambda source: BeautifulSoup(_to_line(source), "html.parser").get_text(),
    }
    found.globals |= {"words": words(), "said": said(), "longest": BOXES["longest"]}
    found.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return found


def _to_line(source: str) -> Markup:
    return Markup(to_html(source).strip().removeprefix("<p>").removesuffix("</p>"))
