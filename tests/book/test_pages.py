import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers.book.build import build
from helpers.book.markdown import to_html
from helpers.book.page import render
from helpers.course import CourseError
from helpers.course.contents import contents
from helpers.exercises import exercise
from tests.book.sample import sample_book
from tests.course.samples import write_notebook
from tests.pseudo import english_in


@pytest.fixture
def read(tmp_path_factory):
    book = sample_book(tmp_path_factory)
    return lambda name: BeautifulSoup((book / name).read_text(encoding="utf-8"), "html.parser")


def addresses(soup, selector):
    return [link["href"] for link in soup.select(selector)]


def test_contents_and_links_lead_to_pages_and_sections(read):
    one, two = read("01_one.html"), read("02_two.html")
    assert addresses(read("index.html"), "main a") == [
        "01_one.html",
        "01_one.html#Formulas",
        "02_two.html",
        "02_two.html#Moving-parts",
    ]
    assert addresses(one, ".prose a") == ["02_two.html#Moving-parts", "https://example.org"]
    assert two.find(id="Moving-parts").name == "h2"
    assert addresses(one, "[rel=next]") == ["02_two.html"] and not one.select("[rel=prev]")
    assert addresses(two, "[rel=prev]") == ["01_one.html"] and not two.select("[rel=next]")


def test_mathematics_is_typeset_and_printed_text_is_not(read):
    page = read("01_one.html")
    assert page.select(".prose mover") and page.select(".formula munderover")
    assert len(page.select(".derivation math")) == 2
    assert page.select_one("pre.output").get_text() == "<b>$1 and $2\n"


def test_hints_and_solution_are_folded_in_place_of_the_verdict(read):
    page, problem = read("01_one.html"), exercise("coin.score").problem
    hints = [f"Hint {number + 1}" for number in range(len(problem.hints))]
    assert [fold.summary.string for fold in page.select(".answers details")] == [*hints, "Solution"]
    assert page.select("details math") and not page.select("details[open]")
    assert "Not answered" not in page.get_text()


def test_what_needs_python_says_to_open_the_notebook(read):
    page = read("02_two.html")
    remarks = [" ".join(remark.get_text().split()) for remark in page.select(".remark")]
    assert sum("open the notebook, 02_two.ipynb" in remark for remark in remarks) == 3


def test_a_pair_of_big_brackets_stays_a_pair_under_a_power():
    brackets = BeautifulSoup(to_html(r"$\big(x\big)^2$"), "html.parser").select("mo")
    assert [bracket.attrs for bracket in brackets] == [{"stretchy": "false"}] * 2


def test_a_formula_that_cannot_be_typeset_is_named():
    with pytest.raises(CourseError, match="nosuchthing"):
        to_html(r"$\nosuchthing x$")


def test_folds_and_boxes_are_as_in_the_notebook(read):
    page = read("01_one.html")
    code, fold = page.select_one("details.code"), page.select_one(".prose details")
    assert code.summary.string == "Check <it>" and "print" in code.pre.get_text()
    assert code.find_next_sibling().get_text() == "shown\n"
    assert fold.summary.math and fold.em.string == "Two" and len(fold.select("mtr")) == 2
    assert "pt" not in fold.get_text()
    assert page.select(".alert-info strong") and page.select(".alert-info math")


@pytest.mark.parametrize(
    ("source", "formulas", "text"),
    [
        ("<div>$x$ and $y$</div>", 2, "x and y"),
        ("`$x$` costs \\$1, or \\$2", 0, "$x$ costs $1, or $2"),
        ("$1\n\nand $2", 0, "$1 and $2"),
        ("| a |\n|---|\n| $|x|$ |", 1, "a |x|"),
    ],
)
def test_formulas_are_found_where_jupyterlab_finds_them(source, formulas, text):
    soup = BeautifulSoup(to_html(source), "html.parser")
    assert (len(soup.select("math")), " ".join(soup.get_text().split())) == (formulas, text)


def test_the_books_own_words_are_translated(tmp_path, pseudo_language):
    cells = "import ipywidgets", "ipywidgets.Box()"
    build(tmp_path / "book", [write_notebook(tmp_path / f"{n}.ipynb", *cells) for n in "12"])
    for path in (tmp_path / "book").glob("*.html"):
        page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for code in page.select("pre, code"):
            code.decompose()
        labels = [tag["aria-label"] for tag in page.select("[aria-label]")]
        assert english_in(" ".join([page.get_text(" "), *labels])) == {"Likelihood", "Lab"}


@pytest.mark.parametrize("key", contents())
def test_every_chapter_is_typeset_with_its_hints_and_no_raw_latex(key):
    chapter = contents()[key]
    body = render(nbformat.read(chapter.path, as_version=4), chapter, []).body
    page = BeautifulSoup(body, "html.parser")
    assert page.math and len(page.select(".answers")) >= len(chapter.exercise_titles)
    for code in page.select("pre, code"):
        code.decompose()
    # Commands, spaces after a row, and Markdown that a tag has kept from being read.
    assert not re.findall(
        r".{0,30}(?:\\[a-z]+|\[[\d.]+(?:pt|em|ex|mm)\]|\$\$|\*\*).{0,30}", page.get_text()
    )
