"""Cut a chapter's page into slides, by the slide types of its cells.

A slide is a list of the page's blocks. Here each block is divided into *items*, and an item that
waits for a click is a *step*. `deck.js` decides how many items fit on one screen.
"""

from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from helpers.book.markdown import to_html
from helpers.book.page import Page
from helpers.book.templating import templates

_HEADINGS = ("h1", "h2", "h3", "h4")


@dataclass
class Slide:
    """`kind` is a class in `deck.css`. `part` and `section` are the headings above the slide."""

    kind: str
    part: Tag | None
    section: Tag | None
    blocks: list[Tag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def render_deck(notebook: NotebookNode, page: Page) -> str:
    """Return the HTML of the deck for an executed notebook, of which `page` was made."""
    slides = cut(notebook, page.body)
    return templates().get_template("deck.html.j2").render(page=page, slides=slides)


def cut(notebook: NotebookNode, page: str) -> list[Slide]:
    """Return the slides of an executed notebook, whose page has the HTML `page`."""
    boxes = {box["id"]: box for box in BeautifulSoup(page, "html.parser").select(".cell")}
    cells = [
        (cell, boxes[key]) for cell in notebook.cells if (key := f"cell-id={cell.id}") in boxes
    ]
    _drop_skipped_exercises(cells)
    deck = _Deck()
    for cell, box in cells:
        deck.add(cell, _blocks(cell, box))
    slides = [slide for slide in deck.slides if slide.blocks]
    for slide in slides:
        for above, block in pairwise(slide.blocks):
            if above.select_one(".derivation, .aligned"):
                _mark(block, "step")  # or it would come with the derivation's last line
        for block in slide.blocks:
            _divide(block)
    return slides


class _Deck:
    def __init__(self) -> None:
        self.slides = [Slide("text", None, None)]
        self.part: Tag | None = None
        self.section: Tag | None = None
        self.asked: list[Slide] = []  # the latest vote, and the slides since

    def add(self, cell: NotebookNode, blocks: list[Tag]) -> None:
        how = _slide_type(cell)
        if how == "skip" or not blocks:
            return
        own = [self.slides[-1]] if how == "notes" else self._place(cell, blocks)
        notes = [to_html(cell.metadata.notes)] if "notes" in cell.metadata else []
        for slide in own:
            slide.notes += [*notes, *map(str, blocks)] if how == "notes" else notes

    def _place(self, cell: NotebookNode, blocks: list[Tag]) -> list[Slide]:
        """Put a cell's blocks on slides, and return those slides."""
        how, kind = _slide_type(cell), "text"
        if "vote" in cell.metadata.get("tags", []):
            kind, self.asked = "vote", []
        elif blocks[0].name == "details":
            kind, blocks = "answer", _children(blocks[0])
            blocks[0].name = "p"  # its summary
            for slide in self.asked:
                slide.notes += map(str, blocks)
            self.asked = []
        elif "alert" in blocks[0].get_attribute_list("class"):
            kind, blocks, self.section = "result", _children(blocks[0]), None

        if how == "slide":
            self.section = None
        if how in ("slide", "subslide") or self.slides[-1].kind not in ("text", kind):
            self._begin(kind)
        elif how == "fragment":
            _mark(blocks[0], "step")
        start = len(self.slides) - 1
        while blocks:
            block = blocks.pop(0)
            if block.name in _HEADINGS:
                self._head(block, blocks)
            elif block.name == "figure":
                self._begin("figure").blocks.append(block)
            else:
                after_figure = self.slides[-1].kind == "figure"
                (self._begin(kind) if after_figure else self.slides[-1]).blocks.append(block)
        own = [slide for slide in self.slides[start:] if slide.kind != "title"]
        if kind == "vote" or self.asked:
            self.asked += own
        return own

    def _head(self, heading: Tag, rest: list[Tag]) -> None:
        """Begin a slide under `heading`. A title takes what belongs to it from `rest`."""
        if heading.name in ("h1", "h2"):
            self.part, self.section = heading, None
        else:
            self.section = heading
        # A chapter's question and a part's aim both open with an emphasis.
        opens = bool(rest) and str(rest[0]).startswith(("<p><strong>", "<p><em>"))
        if heading.name == "h1" or (heading.name == "h2" and opens):
            title = self._begin("title")
            title.blocks = [copy(heading), rest.pop(0)] if opens else [copy(heading)]
            if heading.name == "h1" and len(rest) > 1:
                title.notes.append(str(rest.pop()))  # what a reader needs, and for how long
        self._begin("text")

    def _begin(self, kind: str) -> Slide:
        self.slides.append(Slide(kind, self.part, self.section))
        return self.slides[-1]


def _slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def _drop_skipped_exercises(cells: list[tuple[NotebookNode, Tag]]) -> None:
    """An exercise is set under the last heading of the cell above, and is skipped with its own."""
    for (_, above), (cell, box) in pairwise(cells):
        if _slide_type(cell) == "skip" and box.select_one(".answers"):
            for heading in above.select(".prose > h3:not(:first-child)")[-1:]:
                for block in [heading, *heading.find_next_siblings()]:
                    block.decompose()


def _blocks(cell: NotebookNode, box: Tag) -> list[Tag]:
    """Return what a deck shows of a cell. Of code, that is the output unless a tag asks for it."""
    if prose := box.select_one(".prose"):
        return _children(prose)
    if solution := box.select(".answers details")[-1:]:
        return solution
    outputs = box.select("figure, .output")
    shown = "show-code" in cell.metadata.get("tags", []) or not outputs
    blocks = box.select(".highlight")[:1] if shown else []
    for output in outputs:
        blocks += _derivation(output) if output.select_one(".derivation") else [output]
    return blocks


def _derivation(output: Tag) -> list[Tag]:
    """Return its conditions and then its table, without the marks of how each line was checked."""
    for mark in output.select("small"):
        mark.decompose()
    return [block for block in reversed(_children(output)) if block.get_text().strip()]


def _divide(block: Tag) -> None:
    """Mark the items of `block`, and those of them that are steps."""
    lines = block.select(".derivation > tbody > tr, .aligned > .line")
    entries = _children(block) if block.name in ("ul", "ol") else []
    items = lines or entries or block.select("tbody > tr") or [block]
    for item in items:
        _mark(item, "item")
    for line in lines:
        _mark(line, "line")
    for number, entry in enumerate(entries, start=int(str(block.get("start", "1")))):
        _mark(entry, "words")
        if block.name == "ol":
            entry["value"] = str(number)  # Entries that are not on the screen would not be counted.
    if block.name == "p" and not block.select_one(".formula"):
        _mark(block, "words")
    waits = "step" in block.get_attribute_list("class")
    for item in [*lines[1:], *entries[1:], *(items[:1] if waits else [])]:
        _mark(item, "step")


def _children(tag: Tag) -> list[Tag]:
    return list(tag.find_all(recursive=False))


def _mark(tag: Tag, name: str) -> None:
    tag["class"] = " ".join(dict.fromkeys([*tag.get_attribute_list("class"), name]))
