"""The tables of chapters on the start page and in each README.

Each stands between ``<!-- chapters: NAME -->`` and ``<!-- end -->``, where NAME is ``core``, a
route or ``all``, and is written from the notebooks. ``editions`` links to the other languages.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat

from helpers.course.contents import CORE, ROUTES, Chapter, contents
from helpers.course.files import NOTEBOOKS, START_PAGE, edition
from helpers.language import ENGLISH, language, languages, speaking, tr

TABLE = re.compile(r"(<!-- chapters: (\w+) -->).*?(<!-- end -->)", re.DOTALL)


def with_current_lists(markdown: str, folder: Path) -> str:
    """Rewrite each table of chapters in `markdown`, whose links start from `folder`."""
    return TABLE.sub(lambda m: f"{m[1]}\n\n{_table(m[2], folder)}\n\n{m[3]}", markdown)


def link_to(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def _editions(folder: Path) -> Iterator[str]:
    for code in languages():
        if code != language():
            with speaking(code):
                name = tr("English")  # each language's name for itself
            yield f"[{name}]({link_to(edition(code) / START_PAGE, folder)})"


def _table(name: str, folder: Path) -> str:
    if name == "editions":
        return " · ".join(_editions(folder))
    keys = (ROUTES | {"core": CORE, "all": [k for k, c in contents().items() if c.number]})[name]
    chapters = [contents()[key] for key in keys]
    rows = [
        [tr("Chapter"), tr("Its question"), tr("Needs"), tr("Hours")],
        [":--", ":--", ":--", "--:"],
        *(_row(chapter, folder) for chapter in chapters),
        [f"**{tr('Total')}**", "", "", f"**{sum(map(_hours, chapters)):g}**"],
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _row(chapter: Chapter, folder: Path) -> list[str]:
    needs = ", ".join(str(contents()[key].number) for key in chapter.needs)
    name = f"[{chapter.number}. {chapter.title}]({link_to(chapter.path, folder)})"
    return [name, chapter.question, needs, f"{_hours(chapter):g}"]


def _hours(chapter: Chapter) -> float:
    """The main path, to the nearest half hour."""
    return int(chapter.minutes / 30 + 0.5) / 2


def stale_lists() -> dict[Path, str]:
    """The files of a checkout whose tables of chapters are out of date, with their right text."""
    root, start = NOTEBOOKS.parent, NOTEBOOKS / START_PAGE
    right = {}
    for code in languages():
        page = root / ("README.md" if code == ENGLISH else f"README.{code}.md")
        if page.exists():
            with speaking(code):
                right[page] = with_current_lists(page.read_text("utf-8"), root)
    notebook = nbformat.read(start, as_version=4)
    for cell in notebook.cells:
        cell.source = with_current_lists(cell.source, NOTEBOOKS)
    right[start] = nbformat.writes(notebook) + "\n"
    return {path: text for path, text in right.items() if text != path.read_text("utf-8")}
