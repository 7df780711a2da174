"""Build the whole book."""

import asyncio
import os
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from tqdm import tqdm

from helpers.book.bake import frame_files
from helpers.book.folder import check_free, write_book
from helpers.book.markdown import to_html
from helpers.book.page import TEMPLATES, Page, page_name, render, words
from helpers.course.contents import Chapter, read_chapter
from helpers.course.execute import read_notebook, run_cells
from helpers.language import tr
from helpers.live.panel import view_script

CONTENTS = "index.html"
KERNELS = min(os.cpu_count() or 1, 4)  # at once; each takes about 300 MB

_HERE = Path(__file__).parent


def build(folder: Path, notebooks: list[Path]) -> None:
    """Run `notebooks` and write them into `folder` as pages. If any fails, nothing is written."""
    files = {path.name: path.read_bytes() for path in (_HERE / "static").iterdir()}
    # A classic script, because a browser loads no module from file://.
    files["figures.js"] = view_script(_HERE / "host.js").encode("utf-8")
    check_free(folder, [CONTENTS, *(page_name(path.name) for path in notebooks), *files])

    pages = asyncio.run(_pages([read_chapter(path) for path in notebooks], files))
    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    templates.filters["to_html"] = to_html
    for page in [*pages, None]:
        html = templates.get_template("page.html.j2").render(page=page, pages=pages, words=words())
        files[page.name if page else CONTENTS] = html.encode("utf-8")
    write_book(folder, files)


async def _pages(chapters: list[Chapter], files: dict[str, bytes]) -> list[Page]:
    """Run the chapters, and add their figures' frames to `files`.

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
        return render(notebook, chapter, [each.path.name for each in chapters])

    with tqdm(total=total, desc=tr("Building"), unit=tr("cell")) as bar:
        return await asyncio.gather(*map(page, chapters))
