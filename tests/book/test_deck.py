"""What goes on which slide."""

import re

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_output

from helpers.book import build
from helpers.book.deck import cut, render_deck
from helpers.book.folder import write_book
from helpers.book.page import render
from helpers.cli import main
from helpers.course.contents import read_chapter
from helpers.course.files import chapters
from tests.book.lecture import code, lecture, text
from tests.course.samples import read_notebook, write_notebook
from tests.pseudo import english_in

EXERCISE = 'exercise("coin.score").check(...)'


@pytest.fixture
def rendered(tmp_path):
    def rendered(*cells):
        path = write_notebook(tmp_path / "01_one.ipynb", *cells)
        notebook = read_notebook(path)
        return notebook, render(notebook, read_chapter(path), [])

    return rendered


@pytest.fixture
def slides(rendered):
    def slides(*cells):
        notebook, page = rendered(*cells)
        return cut(notebook, page.body)

    return slides


def words(blocks):
    return BeautifulSoup(" ".join(map(str, blocks)), "html.parser").get_text().split()


def shown(slides):
    return [" ".join(words(slide.blocks)) for slide in slides]


def printing(how, **metadata):
    cell = code(how, "source", **metadata)
    cell.outputs = [new_output("stream", text="printed")]
    return cell


def test_each_standard_slide_type_has_its_meaning(slides):
    deck = slides(
        text("slide", "a"),
        new_markdown_cell("b"),
        text("-", "c"),
        text("fragment", "d"),
        text("skip", "e", notes="f"),
        text("notes", "g"),
        text("subslide", "h", notes="*i*"),
    )
    assert shown(deck) == ["a b c d", "h"]
    assert ["step" in block["class"] for block in deck[0].blocks] == [False, False, False, True]
    assert [words(slide.notes) for slide in deck] == [["g"], ["i"]]


def test_titles_have_slides_and_what_only_a_reader_needs_goes_to_the_notes(slides):
    deck = slides(
        text("slide", "# 标题\n\n**问题**\n\n故事\n\n预备"),
        text("slide", "## 部分\n\n**分钟**。目标\n\n正文\n\n### 小节\n\n下文"),
    )
    assert shown(deck) == ["标题 问题", "故事", "部分 分钟。目标", "正文", "下文"]
    assert [words(slide.notes) for slide in deck] == [["预备"], [], [], [], []]
    assert [deck[-1].part.get_text(), deck[-1].section.get_text()] == ["部分", "小节"]


def test_the_speaker_has_the_answer_from_the_vote_onward(slides):
    answer = "<details><summary>See</summary>\n\nhalf\n\n</details>"
    vote = text("subslide", "Which?", tags=["vote"], notes="Ask.")
    deck = slides(text("slide", "Set-up"), vote, printing("subslide"), text("subslide", answer))
    assert shown(deck) == ["Set-up", "Which?", "printed", "See half"]
    assert [words(each.notes) for each in deck] == [
        [],
        ["Ask.", "See", "half"],
        ["See", "half"],
        [],
    ]


def test_code_is_shown_if_it_is_tagged_or_has_no_output(slides):
    deck = slides(printing("slide"), printing("slide", tags=["show-code"]), code("slide", "alone"))
    assert shown(deck) == ["printed", "source printed", "alone"]


def test_an_exercise_comes_and_goes_with_its_own_cell(slides):
    above = text("slide", "Lesson\n\n### Exercise\n\nQuestion")
    assert shown(slides(above, code("skip", EXERCISE))) == ["Lesson"]
    lesson, question, solution = shown(slides(above, code("subslide", EXERCISE)))
    assert (lesson, question) == ("Lesson", "Question") and solution.startswith("Solution")


def test_a_deck_has_no_english_of_its_own(rendered, pseudo_language):
    html = render_deck(*rendered(text("slide", "# 1\n\n2")))
    soup = BeautifulSoup(html, "html.parser")
    speaker = BeautifulSoup(
        soup.select_one("#speaker").extract().decode_contents(None, formatter=None), "html.parser"
    )
    labels = [tag["aria-label"] for tag in soup.select("[aria-label]")]
    said = [*soup.html.find_all(string=True), *speaker.html.strings, *labels]
    assert english_in(" ".join(said)) == {"Likelihood", "Lab"}


def test_the_page_and_the_contents_link_to_the_deck(tmp_path_factory):
    page, deck = lecture(tmp_path_factory)
    for path in page, page.with_name("index.html"):
        assert f'href="{deck.name}"' in path.read_text("utf-8")


def test_a_lecturer_builds_from_their_own_copies(tmp_path, monkeypatch, capsys):
    built = []
    monkeypatch.setattr(build, "build", lambda folder, paths: built.extend(paths) or folder)
    write_notebook(tmp_path / "Untitled.ipynb")
    command = ["book", str(tmp_path / "book"), "--notebooks", str(tmp_path)]
    assert main(command) == 1
    assert str(tmp_path) in capsys.readouterr().err
    own = write_notebook(tmp_path / "02_coin_mle.ipynb")
    assert main(command) == 0
    assert built == [own]
    write_book(tmp_path / "book", {"01_likelihood.html": b"", "02_coin_mle.html": b""})
    assert main(command) == 1
    assert "would lose these chapters: 01_likelihood.ipynb." in capsys.readouterr().err


@pytest.mark.parametrize("path", chapters()[1:], ids=lambda path: path.stem)
def test_a_chapter_shows_every_vote_answer_result_and_derivation(path):
    for cell in read_notebook(path).cells:
        how, is_vote = cell.metadata.slideshow.slide_type, cell.source.startswith("**Predict.**")
        assert is_vote == ("vote" in cell.metadata.get("tags", []))
        needed = re.search(r'^<details|^<div class="alert|Derivation\(|{aligned}', cell.source)
        if is_vote or (needed and not cell.source.startswith("### Exercise")):
            assert how in ("slide", "subslide", "fragment"), cell.source
        assert how != "skip" or "notes" not in cell.metadata
