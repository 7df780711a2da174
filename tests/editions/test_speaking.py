"""What a student or a teacher meets in another language."""

import json
import os
import re
import shutil
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup

import helpers
from helpers import exercise, fit_line, progress, set_language
from helpers.cli import main
from helpers.course.files import NOTEBOOKS, START_PAGE
from helpers.course.stills import WIDGET, make_still
from helpers.homework.key import load_key
from helpers.language import language, language_of, speaking
from tests.homework import students
from tests.pseudo import english_in


def test_an_unknown_language_is_refused_and_changes_nothing():
    with pytest.raises(ValueError, match=r"'cn'.*'en', 'zh'"):
        set_language("cn")
    assert language() == "en"


def test_verdicts_tables_and_errors_follow_the_language_and_come_back():
    with speaking("zh"):
        assert "还不对" in repr(exercise("coin.odds").check(0.7))
        assert not english_in(repr(progress("start")))
        assert "斜率" in repr(fit_line([1, 2, 3], [1, 3, 4]))
        with pytest.raises(ValueError, match="常数"):
            fit_line([1, 1, 1], [1, 3, 4])
    assert "Not yet" in repr(exercise("coin.odds").check(0.7))


@pytest.mark.parametrize(("code", "encoding"), [("zh", "gbk"), ("en", "gbk"), ("en", "cp1252")])
def test_every_fit_prints_into_a_file_in_the_encoding_of_windows(code, encoding, tmp_path):
    x = np.arange(1.0, 21)
    y = (5 * np.exp(-x / 6) - 2 + 0.05 * np.sin(7 * x)) * 1e-9
    with speaking(code), (tmp_path / "fits.txt").open("w", encoding=encoding) as file:
        line, curve = fit_line(x, y, sigma=1e-10), helpers.fit_curve("exponential", x, y)
        print(line, curve, line.derive(lambda b, a: b / a), helpers.diagnose(line), file=file)
        print(helpers.fit_polynomial(x, y, 3), helpers.fit_ridge(x, y, 3, 1.0), file=file)
        print(helpers.fit_normal(y), helpers.fit_coin(0, 9), helpers.fit_robust(x, y), file=file)
        print(helpers.fit_logistic(x, np.sin(7 * x) > 0), file=file)
        print(helpers.cross_validate(x, y, [1, 2]), file=file)
        print(helpers.maximize_likelihood(lambda p: -((p[0] + 2) ** 2), [0]), file=file)
    said = (tmp_path / "fits.txt").read_text(encoding)
    assert "R^2 = " in said and "chi^2 = " in said and re.search(r"-\d\.\d+e-10", said)


@pytest.mark.parametrize(("server", "page"), [("en", "zh"), ("zh", "en")])
def test_the_advice_under_a_saved_picture_is_in_the_notebooks_language(server, page):
    notebook = nbformat.read(NOTEBOOKS / page.replace("en", ".") / START_PAGE, as_version=4)
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    cell.outputs[0].data[WIDGET] = {}
    with speaking(server):
        make_still(notebook)
    assert ("运行" in cell.outputs[1].data["text/plain"]) == (page == "zh")


def test_code_to_copy_into_a_new_notebook_keeps_the_language(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n")
    with speaking("zh"):
        written = helpers.Workbench(str(path)).code
    cells = nbformat.read(NOTEBOOKS / "zh" / "11_your_own_data.ipynb", 4).cells
    recipe = next(cell.source for cell in cells if '= read_table("my_file' in cell.source)
    assert language_of(written) == language_of(recipe) == "zh"


def test_a_chinese_assignment_stays_chinese_for_late_students_and_feedback(tmp_path, capsys):
    roster, folder, inbox = tmp_path / "roster.csv", tmp_path / "作业", tmp_path / "inbox"
    roster.write_text("学号,姓名\n1001,李明\n", encoding="utf-8")
    assign = ["assign", str(roster), str(folder)]
    assert main([*assign, "--language", "zh", "--problems", "coin.estimate"]) == 0
    roster.write_text("学号,姓名\n1001,李明\n1002,王芳\n", encoding="utf-8")
    assert main([*assign, "--language", "en"]) == 1
    assert "other choices" in capsys.readouterr().err
    assert main(assign) == 0

    key = load_key(folder)
    late = key.students[1]
    answers = students.right_answers(key, late)
    with speaking("en"):  # the paper sets its own language as it runs
        paper = students.answered_notebook(folder, late, answers)
        assert language() == "zh"
    students.hand_in(inbox / "1002.ipynb", paper)
    assert main(["mark", str(folder), str(inbox)]) == 0
    assert re.search(rf"1002.*,{key.out_of:g}\b", (folder / "marks.csv").read_text("utf-8"))
    for page in "papers/1002.html", "feedback/1002.html", "summary.html":
        assert 'lang="zh' in (folder / page).read_text("utf-8")
    feedback = BeautifulSoup((folder / "feedback/1002.html").read_bytes(), "html.parser")
    assert "你的答案" in feedback.main.get_text() and not english_in(feedback.main.get_text(" "))


def test_a_third_language_needs_only_its_catalogs(tmp_path, pytestconfig):
    """In a copy of the checkout that has only the start page."""
    root = pytestconfig.rootpath
    leave = shutil.ignore_patterns("zh", "__pycache__")
    shutil.copytree(root / "helpers", tmp_path / "helpers", ignore=leave)
    for name in f"notebooks/{START_PAGE}", "docs/teaching.md":
        (tmp_path / name).parent.mkdir()
    (tmp_path / "docs/teaching.md").write_text("# Teaching\n")
    cells = [
        nbformat.v4.new_markdown_cell("# Start\n\n<!-- chapters: editions --><!-- end -->"),
        nbformat.v4.new_code_cell('from helpers import fit_coin\n\nprint("coin")\nfit_coin(7, 10)'),
    ]
    about = {"likelihood_lab": {"chapter": "start"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=about)
    nbformat.write(notebook, tmp_path / "notebooks" / START_PAGE)

    def translate():
        program = "import sys, helpers.cli; sys.exit(helpers.cli.main(['translate', 'fr']))"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", program]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)

    def write(catalog, english, french):
        path = tmp_path / "helpers/locale/fr" / catalog
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"{english}\nmsgstr {json.dumps(french)}\n", encoding="utf-8")

    write("start.po", 'msgctxt "text"\nmsgid "# Start"', "# Commencer")
    write("fitting.po", 'msgid "estimate"', "estimation")
    result = translate()
    assert result.returncode == 1 and b"translations need work" in result.stderr
    text, code = nbformat.read(tmp_path / "notebooks/fr" / START_PAGE, as_version=4).cells
    assert text.source.startswith("# Commencer") and f"[English](../{START_PAGE})" in text.source
    assert "estimation" in code.outputs[-1].data["text/plain"]
    assert 'msgid "\\"coin\\""' in (tmp_path / "helpers/locale/fr/start.po").read_text("utf-8")
