"""Turn an executed chapter into the text of a page, with nbconvert."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from helpers.book import FIGURE
from helpers.book.markdown import to_html
from helpers.course.contents import Chapter
from helpers.course.files import START_PAGE
from helpers.exercises import exercise
from helpers.exercises.problem import Problem
from helpers.language import tr

TEMPLATES = Path(__file__).with_name("templates")

_CHECK = re.compile(r"""\bexercise\(\s*["']([\w.]+)["']\s*\)\s*\.check\(""")


@dataclass(frozen=True)
class Page:
    """A chapter's file name, title, sections as (anchor, heading), and HTML."""

    name: str
    title: str
    sections: list[tuple[str, str]]
    body: str


def page_name(notebook: str) -> str:
    """Return the name of the page that is made from the notebook called `notebook`."""
    return f"{Path(notebook).stem}.html"


def words() -> dict[str, str]:
    """Return all that the templates say. They fill in the placeholders."""
    return {
        "language": tr("en"),  # the code of this language, as in <html lang="en">
        "contents": tr("Contents"),
        "about": tr(
            "A course on likelihood, maximum likelihood and least squares, "
            "with figures that you can move."
        ),
        "skip": tr("Skip to the text"),
        "chapters": tr("Chapters"),
        "turn": tr("Previous and next"),
        "previous": tr("Previous"),
        "next": tr("Next"),
        "code": tr("Code"),
        "hint": tr("Hint {number}"),
        "solution": tr("Solution"),
        "static": tr(
            "In this book the sliders move, but the code does not run. To run it and have your "
            "answers checked, open the notebooks with the `likelihood-lab` command."
        ),
        "progress": tr("In the notebook, this lists the exercises that you have done."),
        "panel": tr("This panel needs Python. To use it, open the notebook, `{notebook}`."),
        "points": tr("To drag the other points, open the notebook, `{notebook}`."),
        "follows": tr("To have your moves scored, open the notebook, `{notebook}`."),
        "no_script": tr("This figure needs JavaScript."),
    }


def render(notebook: NotebookNode, chapter: Chapter, chapters: Collection[str]) -> Page:
    """Return the page for `chapter`'s executed notebook, in a book of the files `chapters`."""
    name = chapter.path.name
    exporter = HTMLExporter(
        template_name="basic",
        template_file="chapter.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        filters={"to_html": to_html, "unanswered": _unanswered},
    )
    resources = {"figure_type": FIGURE, "notebook": name, "words": words()}
    html, _ = exporter.from_notebook_node(notebook, resources)
    soup = BeautifulSoup(html, "html.parser")
    for link in soup.select("a[href]"):
        _relink(link, chapters)
    for table in soup.select("table"):
        _tidy(table).wrap(soup.new_tag("div", attrs={"class": "table scroll"}))
    for heading in soup.select("h1, h2, h3, h4"):
        # JupyterLab's own anchors, so that a link to a section works in both.
        heading["id"] = heading.get_text().replace(" ", "-")
    # The start page's heading is the name of the course.
    title = soup.h1.get_text() if soup.h1 else chapter.title
    title = tr("Start here") if name == START_PAGE else title
    sections = [(str(heading["id"]), heading.decode_contents()) for heading in soup.select("h2")]
    return Page(page_name(name), title, sections, str(soup))


def _unanswered(output: NotebookNode, cell: NotebookNode) -> Problem | None:
    """Return the problem that `output` is waiting for an answer to, if there is one."""
    names = _CHECK.findall(cell.source)
    waiting = output.output_type == "execute_result" and "..." in cell.source
    return exercise(names[-1]).problem if names and waiting else None


def _relink(link: Tag, chapters: Collection[str]) -> None:
    address = urlsplit(str(link["href"]))
    if address.scheme or address.netloc or not address.path:
        return
    if unquote(address.path).removeprefix("./") in chapters:
        link["href"] = address._replace(path=page_name(address.path)).geturl()
    else:
        link.unwrap()  # The file is not in the book.


def _tidy(table: Tag) -> Tag:
    """Remove empty headers, which would mislead a screen reader."""
    if table.thead and not table.thead.get_text().strip():
        table.thead.decompose()
        if table.find_parent(class_="output"):
            table["class"] = "derivation"
    for header in table.select("th"):
        if not header.get_text().strip():
            header.name = "td"
    return table
