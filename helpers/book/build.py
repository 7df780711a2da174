"""Build the whole book."""

import asyncio
import os
from pathlib import Path

from tqdm import tqdm

from helpers.book.bake import frame_files
from helpers.book.deck import render_deck
from helpers.book.editions import CONTENTS, check_edition, to_top, write_edition
from helpers.book.folder import written
from helpers.book.page import Page, deck_name, download_name, page_name, render
from helpers.book.search import passages_script
from helpers.book.templating import templates
from helpers.course import CourseError
from helpers.course.contents import Chapter, contents, read_chapter
from helpers.course.execute import read_notebook, run_cells
from helpers.course.files import edition
from helpers.language import language, tr
from helpers.live.panel import view_script

SEARCH = "search.html"
PASSAGES = "passages.js"
KERNELS = min(os.cpu_count() or 1, 4)  # at once; each takes about 300 MB

_HERE = Path(__file__).parent


def build(folder: Path, notebooks: list[Path]) -> Path:
    """Run `notebooks`, write them into `folder` as pages, and return the path of the first page.

    The book is the edition of the language being spoken. If a notebook fails, nothing is written.
    """
    files = {path.name: path.read_bytes() for path in (_HERE / "static").iterdir()}
    # A classic script, because a browser loads no module from file://.
    files["figures.js"] = view_script(_HERE / "host.js").encode("utf-8")
    files |= {download_name(path.name): path.read_bytes() for path in notebooks}
    names = [CONTENTS, SEARCH, PASSAGES, *(page_name(path.name) for path in notebooks), *files]
    check_edition(folder, [*names, *(deck_name(path.name) for path in notebooks)])

    pages = asyncio.run(_pages([read_chapter(path) for path in notebooks], files))
    layouts = templates()
    layouts.globals |= {"pages": pages, "top": to_top()}
    texts = {
        CONTENTS: layouts.get_template("contents.html.j2").render(name=CONTENTS),
        SEARCH: layouts.get_template("search.html.j2").render(name=SEARCH),
        PASSAGES: passages_script({page.title: page.passages for page in pages}),
    }
    for page in pages:
        texts[page.name] = layouts.get_template("page.html.j2").render(name=page.name, page=page)
    write_edition(folder, files | {name: text.encode("utf-8") for name, text in texts.items()})
    return edition(language(), folder) / CONTENTS


def check_none_lost(folder: Path, notebooks: list[Path]) -> None:
    """Refuse to put a book of only these `notebooks` in place of one that has other chapters."""
    present = written(edition(language(), folder))
    others = {chapter.path.name for chapter in contents().values()} - {p.name for p in notebooks}
    if lost := sorted(name for name in others if page_name(name) in present):
        message = tr(
            "The book in {folder} would lose these chapters: {names}. Choose a new folder, or put "
            "a copy of each chapter beside your own.",
            folder=folder,
            names=", ".join(lost),
        )
        raise CourseError(message)


async def _pages(chapters: list[Chapter], files: dict[str, bytes]) -> list[Page]:
    """Run the chapters, and add their decks and their figures' frames to `files`.

    After a failure or Ctrl+C, `asyncio.run` cancels the chapters that are still running.
    """
    cells = (cell for chapter in chapters for cell in read_notebook(chapter.path).cells)
    total = sum(cell.cell_type == "code" and bool(cell.source.strip()) for cell in cells)
    kernels = asyncio.Semaphore(KERNELS)

    async def page(chapter: Chapter) -> Page:
        async with kernels:
            notebook = read_notebook(chapter.path)
            startup = "__import__('helpers.book.bake').book.bake.install()"
            await run_cells(notebook, chapter.path, startup, bar.update)
        files.update(frame_files(notebook))
        made = render(notebook, chapter, [each.path.name for each in chapters])
        files[made.deck] = render_deck(notebook, made).encode("utf-8")
        return made

    with tqdm(total=total, desc=tr("Building"), unit=tr("cell")) as bar:
        return await asyncio.gather(*map(page, chapters))
