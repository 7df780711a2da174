import json
import os
from hashlib import sha256
from pathlib import Path

import pytest

from helpers.book.build import build
from helpers.book.folder import RECORD, write_book
from helpers.cli import main
from helpers.course import CourseError
from helpers.language import speaking
from tests.book.sample import without_kernels
from tests.course.samples import contents, write_notebook

OLD = {"index.html": b"old", "gone.html": b"old"}
NEW = {"index.html": b"new", "added.html": b"new"}


def test_a_new_book_replaces_the_old_and_leaves_other_files(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    write_book(tmp_path, OLD)
    write_book(tmp_path, NEW)
    assert contents(tmp_path) == NEW | {"CNAME": b"mine", RECORD: (tmp_path / RECORD).read_bytes()}


@pytest.mark.parametrize("name", ["index.html", "added.html", RECORD])
def test_nothing_is_written_over_a_file_that_is_not_the_books(tmp_path, name):
    write_book(tmp_path, OLD)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(CourseError, match=name):
        write_book(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_an_edited_page_is_not_removed(tmp_path):
    write_book(tmp_path, OLD)
    (tmp_path / "gone.html").write_bytes(b"mine")
    write_book(tmp_path, NEW)
    assert contents(tmp_path)["gone.html"] == b"mine"


def test_a_full_disk_leaves_the_old_book(tmp_path, monkeypatch):
    write_book(tmp_path, OLD)
    before, write = contents(tmp_path), Path.write_bytes

    def write_little(path, content):
        if len(content) > 1000:
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_little)
    with pytest.raises(OSError, match="No space"):
        write_book(tmp_path, NEW | {"large.html": bytes(2000)})
    assert contents(tmp_path) == before


def test_a_failing_chapter_is_named_and_leaves_the_old_book(tmp_path):
    write_book(tmp_path / "book", OLD)
    before = contents(tmp_path / "book")
    with pytest.raises(CourseError, match=r"01_bad\.ipynb .* `1 / 0`\. ZeroDivisionError"):
        build(tmp_path / "book", [write_notebook(tmp_path / "01_bad.ipynb", "1 / 0")])
    assert contents(tmp_path / "book") == before


@pytest.mark.parametrize(("target", "cause"), [("", "would overwrite"), ("index.html", "a file")])
def test_the_command_refuses_before_it_runs_a_chapter(tmp_path, capsys, target, cause):
    (tmp_path / "index.html").write_bytes(b"mine")
    assert main(["book", str(tmp_path / target)]) == 1
    said = capsys.readouterr().err
    assert cause in said and "Building" not in said
    assert contents(tmp_path) == {"index.html": b"mine"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no read-only folders")
@pytest.mark.parametrize("target", ["locked", "locked/new/book"])
def test_an_unwritable_folder_is_refused_before_a_chapter_runs(tmp_path, capsys, target):
    (tmp_path / "locked").mkdir(0o555)
    assert main(["book", str(tmp_path / target)]) == 1
    said = capsys.readouterr().err
    assert "locked is read-only" in said and "Building" not in said


def test_a_read_only_page_is_not_replaced(tmp_path):
    write_book(tmp_path, OLD)
    (tmp_path / "gone.html").chmod(0o444)
    before = contents(tmp_path)
    with pytest.raises(CourseError, match="read-only"):
        write_book(tmp_path, NEW)
    assert contents(tmp_path) == before


@pytest.fixture
def build_in(tmp_path, monkeypatch):
    without_kernels(monkeypatch)

    def build_in(code, name="1.ipynb"):
        with speaking(code):
            return build(tmp_path / "book", [write_notebook(tmp_path / name)])

    return build_in


def own_files(folder):
    shared = {RECORD, "editions.js"}
    return {p: p.read_bytes() for p in folder.iterdir() if p.is_file() and p.name not in shared}


def test_a_build_replaces_only_its_own_edition(tmp_path, build_in):
    book = tmp_path / "book"
    assert build_in("zh") == book / "zh" / "index.html"
    assert 'href="zh/index.html"' in (book / "index.html").read_text(encoding="utf-8")
    chinese = own_files(book / "zh")
    assert build_in("en") == book / "index.html"
    assert 'href="1.html"' in (book / "index.html").read_text(encoding="utf-8")
    assert own_files(book / "zh") == chinese
    english = own_files(book)
    build_in("zh", "2.ipynb")
    assert own_files(book) == english and not (book / "zh" / "1.html").exists()
    build_in("en", "2.ipynb")
    assert sorted(path.stem for path in book.rglob("*.ipynb")) == ["2", "2"]


def test_another_language_leaves_a_home_page_of_your_own(tmp_path, build_in):
    (tmp_path / "book").mkdir()
    (tmp_path / "book" / "index.html").write_bytes(b"mine")
    assert build_in("zh").exists() and (tmp_path / "book" / "index.html").read_bytes() == b"mine"


def test_a_notebook_that_was_worked_on_in_the_book_is_not_replaced(tmp_path, build_in):
    build_in("en")
    (tmp_path / "book" / "downloads" / "1.ipynb").write_bytes(b"mine")
    with pytest.raises(CourseError, match=r"downloads/1\.ipynb"):
        build_in("en")


def test_the_first_releases_book_is_built_again(tmp_path, build_in):
    book, names = tmp_path / "book", ["index.html", "1.html", "book.css", "gone.js"]
    book.mkdir()
    for name in names:
        (book / name).write_bytes(b"old")
    (book / RECORD).write_text(json.dumps({name: [sha256(b"old").hexdigest()] for name in names}))
    build_in("zh")
    assert (book / "index.html").read_bytes() == b"old"
    build_in("en")
    assert b"old" not in own_files(book).values()
