import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from helpers.cli import main
from helpers.course import CourseError
from helpers.homework import uploads
from helpers.homework.formats import RECORDED, STAMP
from helpers.homework.marking import mark
from tests.homework.conftest import Course
from tests.homework.students import (
    answered_page,
    blank_notebook,
    cell_of,
    hand_in,
    run_all,
    visible,
    write_in,
)
from tests.pseudo import english_in


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data if isinstance(data, bytes) else json.dumps(data))
    return content.getvalue()


def everyone_hands_in(course):
    for student in course.students:
        course.page(student)


def edit_marks(course, changes, delimiter=",", encoding="utf-8-sig"):
    """Change cells and save, with the rows in another order, as a spreadsheet might."""
    rows = [row | changes.get(row["id"].strip(), {}) for row in course.rows()]
    with (course.folder / "marks.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, {c: 0 for row in rows for c in row}, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(rows))


def test_parts_earn_their_points_and_mistakes_are_named(course):
    ann, ming, cho = course.students
    total = 3 * course.right(ming)["1a"]
    hand_in(course.inbox / "a.ipynb", course.notebook(ann))
    hand_in(course.inbox / "b.ipynb", course.notebook(ming, course.right(ming) | {"1a": total}))
    course.page(cho, {"1a": f"{3 * course.right(cho)['1a']:.0f}/３", "1b": ["1", "x"]})
    assert course.mark() == [5, 3, 2]
    assert course.notices() == [("unreadable", cho.id)]
    assert [course.rows()[1][column] for column in ("total", "Q1a", "Q2a")] == ["3", "0", "1"]
    feedback = course.feedback(ming)
    assert "That is the total." in feedback and f"<mn>{total:.0f}</mn>" in feedback
    assert ".hint()" not in feedback and ".solution()" not in feedback
    summary = visible(course.folder / "summary.html")
    assert "<td>67%</td><td>0%</td><td>1 student: That is the total.</td>" in summary


def test_formulas_and_functions_are_marked_and_nothing_is_run(tmp_path):
    course = Course(tmp_path, ["sample.slope"])
    for student, log in zip(course.students[:2], ["log", "log10"], strict=True):
        k = student.questions[0]["fillings"]["k"]
        notebook = blank_notebook(course.folder, student)
        write_in(notebook, "1a", f"'({k} - m)/m'")
        write_in(notebook, "1b", f"lambda m: {k} * np.{log}(m) - m")
        run_all(notebook)["cells"][1]["source"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w')"
        hand_in(course.inbox / student.id, notebook)
    assert course.mark() == [2, 1, None]
    assert "That is the wrong base." in course.feedback(course.students[1])
    assert not (tmp_path / "ran").exists()


def test_a_platforms_zip_with_renamed_nested_and_bad_files(course, tmp_path):
    ann, ming, cho = course.students
    (tmp_path / "other").mkdir()
    other = Course(tmp_path / "other", ["sample.calls"])
    files = {
        "Ann_123_assignsubmission_file_/Untitled (1).ipynb.txt": course.notebook(ann),
        "李明/work.zip": zipped({"../../x": answered_page(course.key, ming, course.right(ming))}),
        "cho/cut.ipynb": json.dumps(course.notebook(cho)).encode()[:-99],
        "__MACOSX/._a.ipynb": b"\0",
        "ann/.ipynb_checkpoints/a.ipynb": blank_notebook(course.folder, ann),
        "old.ipynb": other.notebook(other.students[0]),
        "paper.html": (course.folder / "papers/007.html").read_bytes(),
        "../../escaped.txt": b"hello",
        "deep.json": b'{"a":' * 100_000,
        "broken.zip": b"PK\x03\x04 and no more",
        "big.ipynb": bytes(uploads.LARGEST_FILE + 1),
        "bomb.zip": zipped({str(n): bytes(uploads.LARGEST_FILE // 2) for n in range(3)}),
    }
    (export := tmp_path / "a/b/export.zip").parent.mkdir(parents=True)
    export.write_bytes(zipped(files))
    assert course.mark(export) == [5, 5, None]
    assert course.notices() == [
        *[("damaged", "s1003"), ("damaged", None), ("damaged", None)],
        *[("page", "007"), ("too large", None), ("too large", None)],
        *[("other assignment", None), ("missing", "s1003"), ("no paper", None)],
    ]
    assert not list(tmp_path.rglob("escaped.txt"))
    assert not (course.folder / "feedback/s1003.html").exists()


def test_an_oversized_or_empty_export_is_refused_and_nothing_is_written(course, monkeypatch):
    course.inbox.mkdir()
    with pytest.raises(CourseError, match="no files"):
        course.mark()
    monkeypatch.setattr(uploads, "LARGEST_ZIP", 10_000)
    (export := course.inbox / "export.zip").write_bytes(zipped({"a": bytes(10_001)}))
    with pytest.raises(CourseError, match="too large"):
        course.mark(export)
    assert not (course.folder / "marks.csv").exists()


def test_duplicates_are_listed_and_marked_only_if_they_agree(course):
    ann, ming, cho = course.students
    everyone_hands_in(course)
    hand_in(course.inbox / "again.ipynb", course.notebook(ann))
    course.page(ming, {"1a": -1}, name="second.json")
    (course.inbox / "s1003.json").rename(course.inbox / "s1002_late.json")
    assert course.mark() == [5, None, 5]
    assert course.notices() == [("conflict", ming.id), ("misnamed", cho.id), ("duplicate", ann.id)]


def test_a_cell_that_was_changed_and_not_run_is_not_guessed_at(course):
    ann, ming, cho = course.students
    changed, never, remarked = (
        course.notebook(ann),
        blank_notebook(course.folder, ming),
        course.notebook(cho),
    )
    write_in(changed, "1a", "0.5")
    write_in(never, "1c", "'a'")
    cell_of(remarked, "1a")["source"] += "  # I checked this"
    remarked["cells"].append({"cell_type": "code", "source": "x = 1", "execution_count": None})
    for name, notebook in enumerate([changed, never, remarked]):
        hand_in(course.inbox / f"{name}.ipynb", notebook)
    assert course.mark() == [3, 0, 5]
    assert course.notices() == [
        ("not run", ann.id),
        ("not run", ming.id),
        ("working not run", cho.id),
    ]
    assert [row["Q1a"] for row in course.rows()] == ["", "0", "2"]
    assert "did not run it" in course.feedback(ann)


def test_a_change_after_the_final_list_counts_and_lost_metadata_do_no_harm(course):
    ann = course.students[0]
    first, second = course.notebook(ann, {"1a": -1}), course.notebook(ann)
    second["cells"][-1], second["metadata"] = first["cells"][-1], {}
    hand_in(course.inbox / "a.ipynb", second)
    assert course.mark()[0] == 5


JUNK = [None, 5, "x", [], [[1], 2], {}, {"value": "x"}, {"value": [[1], 2]}, {"value": 10**400}]
JUNK += [{"unreadable": "type", "detail": "\ud800"}, {"choice": []}, {"value": None}, "blank"]
JUNK += [{"unreadable": "text", "detail": "", "value": "x"}, {"value": 1, "values": 3}]


def test_whatever_a_file_holds_the_others_are_marked(course):
    ann, ming, _ = course.students
    course.page(ming)
    good = json.dumps(course.notebook(ann))
    for junk in JUNK:
        notebook, page = json.loads(good), answered_page(course.key, ann, {})
        for entry in notebook["cells"][-1]["outputs"][0]["data"][RECORDED]["entries"]:
            entry["answer"] = junk
        page["answers"] = dict.fromkeys(course.key.points, junk)
        for data in notebook, page, page | {STAMP: junk}, {"cells": junk}:
            hand_in(course.inbox / "a", data)
            assert course.mark()[:2] in ([0, 5], [None, 5])


def test_answers_for_someone_elses_numbers_are_listed_for_the_teacher_alone(course):
    ann, ming, cho = course.students
    everyone_hands_in(course)
    course.page(cho, course.right(ann))
    course.mark()
    (notice,) = course.marked.notices
    assert (notice.key, notice.student, notice.others) == ("copied", cho, [ann.id])
    assert {"1b", "2a"} <= set(notice.parts)
    for private in "Avery", f" {ann.id}", ming.name, ming.id:
        assert private not in course.feedback(cho)


def test_names_ids_and_answers_stay_text(course):
    cho = course.students[2]
    course.page(cho, {"1a": "<img src=x>"}, name="=1+1.json")
    (course.inbox / "=2+2.txt").write_text("hello")
    course.mark()
    assert (course.folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [(row["id"], row["name"][:5]) for row in course.rows()] == [
        *[("\t007", "Ann A"), ("s1002", "李明"), ("s1003", "'=cmd")]
    ]
    page = BeautifulSoup(course.feedback(cho), "html.parser")
    assert not page.select("script, img")
    assert cho.name in page.text and "<img src=x>" in page.text


@pytest.mark.parametrize("saved", [{}, {"delimiter": ";", "encoding": "gbk"}])
def test_corrections_survive_marking_again(course, saved):
    ann, ming, cho = course.students
    course.page(ann, course.right(ann) | {"1a": -1})
    course.page(ming)
    assert course.mark() == [3, 5, None]
    changes = {
        "007": {"Q1a": "1,5", "comment": "- Good method"},
        "s1002": {"total": "4", "late": "-1"},
    }
    edit_marks(course, changes | {"s1003": {"total": "2"}}, **saved)
    assert course.mark() == course.mark() == [4.5, 4, 2]
    assert "4.5 out of 5" in course.feedback(ann) and ">- Good method" in course.feedback(ann)
    assert course.rows()[1]["late"] == "-1"
    course.page(ann, {"1c": course.right(ann)["1c"]})
    course.page(cho)
    assert course.mark() == [2.5, 4, 2]
    edit_marks(course, {"007": {"Q1a": ""}, "s1002": {"total": ""}, "s1003": {"total": ""}})
    assert course.mark() == [1, 5, 5]


def test_an_unreadable_answer_is_listed_until_the_teacher_has_marked_it(course):
    ann = course.students[0]
    course.page(ann, course.right(ann) | {"1a": "38,1"})
    assert course.mark()[0] == 3
    assert course.rows()[0]["notes"] == "No points, as the answer could not be read: 1a"
    edit_marks(course, {"007": {"Q1a": "2"}})
    assert course.mark()[0] == 5
    assert ("unreadable", ann.id) not in course.notices()
    assert "1a</th><td>100%" in visible(course.folder / "summary.html")


@pytest.mark.parametrize("slip", [{"Q1a": "good"}, {"id": "7"}, {"as_judged": "[1]"}])
def test_marks_that_cannot_be_understood_are_not_overwritten(course, slip):
    everyone_hands_in(course)
    course.mark()
    edit_marks(course, {"007": slip})
    before = (course.folder / "marks.csv").read_bytes()
    with pytest.raises(CourseError, match="Line 4"):
        course.mark()
    assert (course.folder / "marks.csv").read_bytes() == before


def test_marking_only_a_late_paper_loses_no_marks(course):
    ann, ming, _ = course.students
    course.page(ann)
    course.page(ming, name="../late/a.json")
    course.mark()
    assert course.mark(course.inbox.with_name("late")) == [5, 5, None]
    assert course.notices() == [("kept", ann.id), ("missing", "s1003")]
    assert "5 out of 5" in course.feedback(ann)


def test_the_command_passes_over_its_own_files(course, capsys):
    course.page(course.students[0])
    assert main(["mark", str(course.folder), str(course.folder.parent)]) == 0
    said = capsys.readouterr()
    assert "Marked 1 of 3 students." in said.out and "Marking" in said.err


def test_a_key_from_a_later_format_is_refused(course):
    path = course.folder / "key.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"version": 2}))
    with pytest.raises(CourseError, match="newer"):
        course.mark()


def test_papers_of_format_1_are_marked_as_they_always_were(tmp_path, monkeypatch):
    """The files are never made again. Their problems are out of reach, as the key is enough."""
    stored = Path(__file__).with_name("format_1.zip")
    shutil.unpack_archive(stored, tmp_path)
    monkeypatch.chdir(tmp_path)
    marked = mark(tmp_path, tmp_path / "inbox")
    found = {s: {p: [r.key, r.mistake] for p, r in rs.items()} for s, rs in marked.results.items()}
    assert found == json.loads((tmp_path / "results.json").read_bytes())
    assert [row.total for row in marked.book.values()] == [7, 2, 4]


def test_every_word_is_translated(tmp_path, pseudo_language):
    course = Course(tmp_path, ["sample.calls", "sample.slope"], "id\n1\n2\n3", title="7")
    first, second, _ = course.students
    notebook = course.notebook(first, {"1a": [1, 2], "1c": "a", "2a": "m"})
    hand_in(course.inbox / "1", notebook)
    course.page(second)
    course.mark()
    texts = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    texts += [notebook["cells"][-1]["outputs"][0]["data"]["text/plain"]]
    texts += [row["notes"] for row in course.rows()]
    texts += [line.partition(str(tmp_path))[0] for line in course.lines + course.marked.lines]
    for page in "papers/1.html", "feedback/1.html", "summary.html":
        soup = BeautifulSoup(visible(course.folder / page), "html.parser")
        for code in soup.select("code"):
            code.clear()
        texts.append(soup.main.get_text(" "))
    assert english_in(" ".join(texts), but=["sample", "calls", "slope"]) == set()
