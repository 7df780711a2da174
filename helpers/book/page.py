"""Turn an executed chapter into the text of a page, with nbconvert."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from helpers.book import FIGURE
from helpers.book.cells import MADE, NOTEBOOK_ONLY, for_book
from helpers.book.folder import DOWNLOADS
from helpers.book.listings import code_html, printed_html
from helpers.book.markdown import to_html
from helpers.book.search import Passage, passages
from helpers.book.templating import TEMPLATES, templates
from helpers.book.words import words
from helpers.course.contents import Chapter
from helpers.course.files import START_PAGE
from helpers.language import tr


@dataclass(frozen=True)
class Page:
    """A chapter's file name, title, sections as (anchor, heading), and HTML.

    `checked` names its exercises that have boxes.
    """

    name: str
    title: str
    sections: list[tuple[str, str]]
    body: str
    checked: list[str]
    passages: list[Passage]

    @property
    def deck(self) -> str:
        return deck_name(self.name)


def page_name(notebook: str) -> str:
    """Return the name of the page that is made from the notebook called `notebook`."""
    return f"{Path(notebook).stem}.html"


def deck_name(chapter: str) -> str:
    """Return the name of the slides that go with the notebook or page called `chapter`."""
    return f"{Path(chapter).stem}.slides.html"


def download_name(notebook: str) -> str:
    """Return where the book keeps its copy of the notebook called `notebook`."""
    return f"{DOWNLOADS}/{notebook}"


def render(notebook: NotebookNode, chapter: Chapter, chapters: Collection[str]) -> Page:
    """Return the page for `chapter`'s executed notebook, in a book of the files `chapters`."""
    name = chapter.path.name
    download = quote(download_name(name))
    macros: Any = templates().get_template("answers.html.j2").make_module({"download": download})
    notebook, parts = for_book(notebook, chapter.path.parent, macros)
    exporter = HTMLExporter(
        template_name="basic",
        template_file="chapter.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        filters={"to_html": to_html, "code_html": code_html, "printed_html": printed_html},
    )
    resources = {"figure_type": FIGURE, "made_type": MADE, "notebook": name, "words": words()}
    html, _ = exporter.from_notebook_node(notebook, resources)
    soup = BeautifulSoup(str(macros.notice()) + html, "html.parser")
    for span in soup.select(f".{NOTEBOOK_ONLY}"):
        alone = span.parent and span.parent.get_text() == span.get_text()
        (span.parent if span.parent and alone else span).decompose()
    for link in soup.select("a[href]"):
        if link["href"] == download:
            link["download"] = name
        else:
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
    checked = [part.key for part in parts if part.verdicts]
    found = list(passages(quote(page_name(name)), soup))
    return Page(page_name(name), title, sections, str(soup), checked, found)


def _relink(link: Tag, chapters: Collection[str]) -> None:
    address = urlsplit(str(link["href"]))
    if address.scheme or address.netloc or not address.path:
        return
    if unquote(address.path).removeprefix("./") in chapters:
        link["href"] = address._replace(path=page_name(address.path)).geturl()
    else:
        link.unwrap()  # The file is not in the book.


def _tidy(table: Tag) -> Tag:
    """Leave no header without a name, which would mislead a screen reader."""
    if table.thead and not table.thead.get_text().strip():
        table.thead.decompose()
        if table.find_parent(class_="output"):
            table["class"] = "derivation"
            for formula in table.select("td > span > span > span:first-child"):
                formula["class"] = "scroll"
    for header in table.select("th"):
        if not header.get_text().strip():
            header.name = "td"
        for formula in header.select("math"):  # which gives its header no name by itself
            formula["aria-label"] = formula.get_text()
    return table
