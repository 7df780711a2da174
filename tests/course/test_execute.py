import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course import CourseError
from helpers.course.execute import execute


def test_start_up_code_that_fails_is_not_passed_over(tmp_path):
    with pytest.raises(CourseError, match="could not run `import no_such_module`"):
        execute(
            new_notebook(cells=[new_code_cell("1")]), tmp_path / "a.ipynb", "import no_such_module"
        )
