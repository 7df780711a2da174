"""Read a notebook and run it, for `refresh` and for the book."""

import asyncio
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from helpers.course import CourseError
from helpers.course.kernel import own_profile

# IPython carries on after an error in start-up code, and the book would then have no sliders.
_LEAVE_MARK = "\n__import__('pathlib').Path(get_ipython().ipython_dir, 'started').touch()"


def read_notebook(path: Path) -> NotebookNode:
    """Return the notebook at `path`, in the current format."""
    try:
        return nbformat.v4.upgrade(nbformat.read(path, as_version=4))
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a Jupyter notebook.") from error


def execute(
    notebook: NotebookNode, path: Path, startup: str, advance: Callable[[], object] = lambda: None
) -> None:
    """Give `notebook` fresh outputs, from this interpreter and in the folder of its file `path`.

    The kernel first runs the code `startup`. `advance` is called after each cell that runs.
    """
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # The client passes over empty cells, which would keep their old outputs.
            cell.update(outputs=[], execution_count=None)
    started: list[NotebookNode] = []

    def check(cell: NotebookNode, **_: object) -> None:
        # After an error in showing a result, the kernel still reports success.
        expected = "raises-exception" in cell.metadata.get("tags", [])
        for output in cell.outputs:
            if output.output_type == "error" and not expected:
                raise CellExecutionError.from_cell_and_msg(cell, output)
        advance()

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        store_widget_state=False,
        iopub_timeout=60,
        raise_on_iopub_timeout=True,
        on_cell_execute=lambda cell, cell_index: started.append(cell),
        on_cell_executed=check,
    )
    # With no folder of kernels to search, "python3" can only mean this interpreter.
    client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    try:
        with own_profile(startup + _LEAVE_MARK) as profile:
            # The book runs a kernel on each core, which leaves none for more threads.
            env = os.environ | profile | {"OPENBLAS_NUM_THREADS": "1"}
            # `client.execute` would leave this thread's event loop open.
            asyncio.run(
                client.async_execute(cwd=str(path.parent), env=env, stderr=subprocess.DEVNULL)
            )
            if not Path(profile["IPYTHONDIR"], "started").exists():
                raise CourseError(f"The kernel for {path.name} could not run `{startup.strip()}`.")
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        first_line = started[-1].source.strip().splitlines()[0]
        raise CourseError(
            f"In {path.name} code cell {len(started)} failed. It begins `{first_line}`. {cause}"
        ) from error
