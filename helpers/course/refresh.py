"""Re-execute a notebook and store it in the one form that is committed."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.course import CourseError
from helpers.course.execute import execute, read_notebook
from helpers.course.files import check_writable, write_whole
from helpers.course.kernel import STRICT
from helpers.course.pictures import compact
from helpers.course.stills import without_widget
from helpers.language import tr

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_LANGUAGE = {"name": "python", "pygments_lexer": "ipython3"}
_COLOURS = 80


def refresh(path: Path) -> bool:
    """Run the notebook at `path`, save it normalised, and return whether the file changed.

    Raises
    ------
    CourseError
        If a cell fails or warns, or the file is read-only or edited meanwhile. It is untouched.
    """
    before = path.read_bytes()
    notebook = read_notebook(path)
    check_writable(path)
    execute(notebook, path, STRICT)
    _normalise(notebook)
    after = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if path.read_bytes() != before:
        raise CourseError(tr("{path} was edited while it ran. The edit is kept.", path=path))
    if after != before:
        write_whole(path, after)
    return after != before


def _normalise(notebook: NotebookNode) -> None:
    """Drop what describes one run on one computer. All other metadata is the author's."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.setdefault("kernelspec", _KERNEL)
    notebook.metadata.language_info = _LANGUAGE
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = _normal_outputs(cell.outputs)


def _normal_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    kept: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "stream":
            # Where the kernel splits printed text depends on timing.
            if kept and kept[-1].get("name") == output.name:
                kept[-1].text += output.text
                continue
        elif output.output_type == "error":
            # A full traceback names folders on the author's computer.
            output.traceback = [f"{output.ename}: {output.evalue}"]
        else:
            output.update(without_widget(output))
            if "image/png" in output.data:
                output.data["image/png"] = compact(output.data["image/png"], _COLOURS)
        kept.append(output)
    return kept
