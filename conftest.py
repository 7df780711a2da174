"""Set up the processes that a run of the tests starts."""

import os
import sys
from contextlib import ExitStack
from functools import partial

import pytest
from nbval.plugin import IPyNbFile

from helpers.course.kernel import strict_kernels


def pytest_configure(config):
    """The workers, kernels and servers of a run inherit these settings."""
    # Each worker has one core, on which more threads would only wait for each other.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    # Many containers forbid __pycache__, and each kernel would then compile SciPy and the rest.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        folder = str(config.rootpath / ".pytest_cache" / "bytecode")
        sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = folder
        sys.dont_write_bytecode = False


class StrictNotebook(IPyNbFile):
    """Runs its kernel as `likelihood-lab refresh` runs its own, with warnings as errors."""

    def setup(self):
        stack = ExitStack()
        self.addfinalizer(stack.close)
        stack.enter_context(strict_kernels())
        super().setup()
        # nbval keeps no history, and without one IPython ignores the ";" that silences a cell.
        self.kernel.execute_cell_input = partial(
            self.kernel.kc.execute, store_history=True, stop_on_error=False
        )


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    return [
        StrictNotebook.from_parent(parent, path=file_path) if isinstance(node, IPyNbFile) else node
        for node in (yield)
    ]
