"""Build the whole book."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event

from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from tqdm import tqdm

from helpers.book.folder import check_free, write_book
from helpers.book.page import TEMPLATES, Page, page_name, render
from helpers.course import CourseError
from helpers.course.execute import execute, read_notebook
from helpers.live.panel import view_script

CONTENTS = "index.html"
KERNELS = min(os.cpu_count() or 1, 4)  # at once; each takes about 300 MB

_HERE = Path(__file__).parent


def build(folder: Path, chapters: list[Path]) -> None:
    """Run `chapters` and write them into `folder` as pages. If any fails, nothing is written."""
    files = {path.name: path.read_bytes() for path in (_HERE / "static").iterdir()}
    # A classic script, because a browser loads no module from file://.
    files["figures.js"] = view_script(_HERE / "host.js").encode("utf-8")
    check_free(folder, [CONTENTS, *(page_name(path.name) for path in chapters), *files])

    pages = _pages(chapters)
    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    for page in [*pages, None]:
        html = templates.get_template("page.html.j2").render(page=page, pages=pages)
        files[page.name if page else CONTENTS] = html.encode("utf-8")
    write_book(folder, files)


def _pages(chapters: list[Path]) -> list[Page]:
    cells = (cell for path in chapters for cell in read_notebook(path).cells)
    total = sum(cell.cell_type == "code" and bool(cell.source.strip()) for cell in cells)
    names = [path.name for path in chapters]
    stopped = Event()

    def advance() -> None:
        if stopped.is_set():
            raise CourseError("The build was stopped.")
        bar.update()

    def run(path: Path) -> NotebookNode:
        notebook = read_notebook(path)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        pictures = sum("image/png" in output.get("data", {}) for output in outputs)
        startup = f"__import__('helpers.book.bake').book.bake.install({pictures})"
        execute(notebook, path, startup, advance)
        return notebook

    pages = {}
    with (
        tqdm(total=total, desc="Building", unit="cell") as bar,
        ThreadPoolExecutor(KERNELS) as pool,
    ):
        jobs = {pool.submit(run, path): path for path in chapters}
        try:
            for job in as_completed(jobs):
                path = jobs.pop(job)  # so that its notebook, frames and all, is let go
                pages[path] = render(job.result(), path.name, names)
        finally:
            # After a failure or Ctrl+C, wait for the running cells and for nothing else.
            stopped.set()
            pool.shutdown(cancel_futures=True)
    return [pages[path] for path in chapters]
