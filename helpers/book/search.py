"""The passages in which `search.js` looks."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag

_HEADINGS = ["h1", "h2", "h3"]


class Passage(NamedTuple):
    """A piece of a page. `terms` are the words that it teaches, which put it higher in a list."""

    address: str
    heading: str
    terms: list[str]
    text: str


def passages(page: str, soup: BeautifulSoup) -> Iterator[Passage]:
    """Yield a passage for each section of each cell, and for each entry of a glossary."""
    heading = ""
    for cell in soup.select(".cell"):
        address = f"{page}#{cell['id']}"
        blocks: list[Tag] = []
        for block in [*cell.select(".prose > *, pre.highlight"), None]:
            if block is None or block.name in _HEADINGS:
                if blocks:
                    bold = [_text(each) for block in blocks for each in block.select("strong")]
                    yield Passage(address, heading, bold, " ".join(map(_text, blocks)))
                if block:
                    address, heading, blocks = f"{page}#{block['id']}", _text(block), []
            elif entries := list(_entries(block, heading)):
                yield from entries
            else:
                blocks.append(block)


def passages_script(by_chapter: dict[str, list[Passage]]) -> str:
    """Return the passages as a script, since a page cannot fetch data from file://."""
    return f"const PASSAGES = {json.dumps(by_chapter, ensure_ascii=False)};\n"


def _entries(block: Tag, heading: str) -> Iterator[Passage]:
    """The rows of a table that link to the cell in which something is taught."""
    for row in block.select("tr"):
        if link := row.select_one('a[href*="#cell-id="]'):
            texts = [_text(column) for column in row.select("td")[:-1]]
            yield Passage(str(link["href"]), heading, texts[:-1], " · ".join(texts))


def _text(tag: Tag) -> str:
    return " ".join(tag.get_text().split())
