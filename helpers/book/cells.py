"""Put the book's own boxes in place of the cells that work only in a live notebook."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from helpers.book.answers import Part, exercise_part, practice_draws

NOTEBOOK_ONLY = "notebook-only"
"""The tag of a cell, or the class of a span, that the book leaves out."""
MADE = "text/vnd.likelihood-lab.book+html"
"""The type of an output that is the book's own HTML."""

# A translation changes no code, so these hold in every language.
_EXERCISE = re.compile(r"""^exercise\(\s*["']([\w.]+)["']\s*\)\s*\.check\(""", re.MULTILINE)
_PRACTICE = re.compile(r"""^\w+ = practice\(["']([\w.]+)["']""", re.MULTILINE)
_PRACTICE_CHECK = re.compile(r"\w+\.check\(a=\.\.\.")
_PROGRESS = re.compile(r"progress\(")


def for_book(notebook: NotebookNode, folder: Path, macros: Any) -> tuple[NotebookNode, list[Part]]:
    """Return a changed copy of a notebook that ran in `folder`, and the exercises in it.

    `macros` are those of `answers.html.j2`.
    """
    notebook = deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if not _is_left_out(cell)]
    parts: list[Part] = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        if check := _EXERCISE.search(cell.source):
            parts.append(exercise_part(check[1], folder))
            # What comes before the check stays: it loads the data, or begins the function.
            _replace(cell, cell.source[: check.start()], macros.exercise(parts[-1]))
        elif call := _PRACTICE.search(cell.source):
            _replace(cell, "", macros.practice(practice_draws(call[1], folder)))
        elif _PROGRESS.match(cell.source):
            _replace(cell, "", macros.progress(parts))
    return notebook, parts


def _is_left_out(cell: NotebookNode) -> bool:
    return NOTEBOOK_ONLY in cell.metadata.get("tags", []) or bool(
        _PRACTICE_CHECK.match(cell.source)
    )


def _replace(cell: NotebookNode, source: str, html: str) -> None:
    kept = [output for output in cell.outputs if output.output_type != "execute_result"]
    cell.source = source.rstrip()
    cell.outputs = [*kept, new_output("display_data", {MADE: str(html)})]
