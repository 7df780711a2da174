"""From a roster, through a paper answered in JupyterLab and one on the page, to the marks."""

import csv
import shutil
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from helpers.cli import main
from helpers.homework.key import load_key
from tests.homework.students import right_answers


def type_into(notebook, label, code):
    """Replace the dots of a part's cell, and return the cell's place."""
    script = f"""([label, code]) => {{
        const cells = {notebook.PANEL}.content.widgets.map(cell => cell.model.sharedModel);
        const place = cells.findIndex(cell => cell.source.includes(`answer("${{label}}"`));
        const dots = /"\\.{{3}}"|\\[\\.{{3}}, \\.{{3}}\\]|\\.{{3}}|1，2/;
        cells[place].source = cells[place].source.replace(dots, code);
        return place;
    }}"""
    return notebook.page.evaluate(script, [label, code])


def answer_in_lab(notebook, key, student):
    right, k = right_answers(key, student), student.questions[2]["fillings"]["k"]
    typed = {label: repr(right[label]) for label in ("1a", "1b")}
    for label, code in (typed | {"3a": f'"{k}/m - 1"', "3b": f"{k} * np.log(m) - m"}).items():
        type_into(notebook, label, code)
    type_into(notebook, "1c", "1，2")  # a slip, which must not stop the answers below
    notebook.run_all()
    listed = notebook.page.locator(".jp-OutputArea").last
    expect(listed).to_contain_text("4 of 6 parts have an answer that can be marked")
    assert ["invalid character" in error for error in notebook.errors()] == [True]
    notebook.run_cell(type_into(notebook, "1c", repr(right["1c"])))
    type_into(notebook, "2a", "1")  # and never run
    notebook.command("docmanager:save")


def answer_on_page(page, key, student):
    right = right_answers(key, student)
    page.get_by_label("Answer to 1a").fill("1,5")
    expect(page.locator("#list-1a")).to_contain_text("cannot be marked")
    page.get_by_label("Answer to 1a").fill(f"{3 * right['1a']:.0f}")  # a known mistake
    page.get_by_label(right["1c"], exact=True).check()
    for label, values in ("1b", right["1b"]), ("2a", right["2a"][0] + right["2a"][1]):
        for box, value in zip(page.get_by_label(f"Answer to {label}").all(), values, strict=True):
            box.fill(f"{value:.5g}")
    page.reload()
    expect(page.locator("#list-1c")).to_have_text(f"Recorded: {right['1c']}")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    return download.value


def test_from_a_roster_to_the_marks(browser, lab, open_notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "homework")
    roster, folder, inbox = tmp_path / "roster.csv", tmp_path / "hw", tmp_path / "inbox"
    roster.write_text("学号,姓名\n007,Ann\n008,李明\n009,Cho\n", "gbk")
    problems = ["sample.calls", "sample.matrix", "sample.slope"]
    assert main(["assign", str(roster), str(folder), "--problems", *problems]) == 0
    key = load_key(folder)
    monkeypatch.undo()

    shutil.copy(folder / "papers/007.ipynb", lab.root)
    with open_notebook("007.ipynb") as notebook:
        answer_in_lab(notebook, key, key.students[0])
    (inbox / "Ann").mkdir(parents=True)
    shutil.move(lab.root / "007.ipynb", inbox / "Ann/homework (1).ipynb")

    with browser.new_context(viewport={"width": 390, "height": 800}) as tablet:
        page, requests = tablet.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "papers/008.html").as_uri())
        answer_on_page(page, key, key.students[1]).save_as(inbox / "upload")
        export = shutil.make_archive(tmp_path / "export", "zip", inbox)
        assert main(["mark", str(folder), export]) == 0
        for name in "papers/008.html", "summary.html", "feedback/008.html":
            page.goto((folder / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert Axe().run(page).response["violations"] == []
        expect(page.locator(".outcome").first).to_contain_text("That is the total.")
        formula = page.locator("math:has(mfrac)").first.bounding_box()
        assert formula["width"] > 2 * formula["height"]  # on one line
        assert {url.partition(":")[0] for url in requests} <= {"file", "data", "blob"}

    with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
        ann, ming, cho = csv.DictReader(file)
    assert [row["total"] for row in (ann, ming, cho)] == ["6", "3", ""]
    assert ann["notes"] == "Not marked, as the cell was not run, or stopped: 2a"
