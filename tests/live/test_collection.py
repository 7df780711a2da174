import subprocess
import sys

from nbformat.v4 import new_code_cell, new_notebook

from helpers.course.execute import execute

FROZE = (
    "import gc; n = gc.get_freeze_count(); import helpers.live; print(gc.get_freeze_count() > n)"
)
FREED = """
import weakref
figure = weakref.ref(helpers.live.canvas()[0])
gc.collect()
print(figure() is None)
"""


def test_a_notebook_sets_its_imports_aside_and_still_frees_figures(tmp_path):
    notebook = new_notebook(cells=[new_code_cell(FROZE), new_code_cell(FREED)])
    execute(notebook, tmp_path / "any.ipynb", "")
    said = ["".join(output.text for output in cell.outputs).strip() for cell in notebook.cells]
    assert said == ["True", "True"]


def test_any_other_program_keeps_its_collector_as_it_was():
    assert subprocess.check_output([sys.executable, "-c", FROZE]).strip() == b"False"
