import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers.book.build import build
from helpers.book.markdown import to_html
from helpers.book.page import render
from helpers.book.words import said
from helpers.course import CourseError
from helpers.course.contents import contents
from helpers.exercises import bank_chapters, bank_problems, exercise, exercises_of, practice
from tests.book.sample import sample_book, without_kernels
from tests.course.samples import write_notebook
from tests.pseudo import english_in

# Commands, spaces after a row, delimiters, and Markdown that a tag has kept from being read.
RAW = r"\\[a-z]+|\[[\d.]+(?:pt|em|ex|mm)\]|\$\$|\$\S[^$\n]*\S\$|[_^]\{|\*\*\w|<<\w"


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
        "01_one.slides.html",
        "01_one.html#Formulas",
        "02_two.html",
        "02_two.slides.html",
        "02_two.html#Moving-parts",
        "02_two.html#Glossary",
    ]
    assert addresses(one, ".prose a") == ["02_two.html#Moving-parts", "https://example.org"]
    assert addresses(two, "td a") == ["01_one.html#cell-id=taught"] and one.find(
        id="cell-id=taught"
    )
    assert two.find(id="Moving-parts").name == "h2"
    assert addresses(one, "[rel=next]") == ["02_two.html"] and not one.select("[rel=prev]")
    assert addresses(two, "[rel=prev]") == ["01_one.html"] and not two.select("[rel=next]")


def test_mathematics_is_typeset_and_printed_text_is_not(read):
    page = read("01_one.html")
    assert page.select(".prose mover") and page.select(".formula munderover")
    assert len(page.select(".derivation math")) == 2
    assert page.select_one("pre.output").get_text() == "<b>$1 and $2\n"


def test_hints_and_solution_are_folded_in_place_of_the_verdict(read):
    page, problem = read("01_one.html"), exercise("coin.geometric").problem
    hints = [f"Hint {number + 1}" for number in range(len(problem.hints))]
    assert [fold.summary.string for fold in page.find(id="coin.geometric").select("details")] == [
        *hints,
        "Solution",
    ]
    assert page.select("details math") and not page.select("details[open]")
    assert "Not answered" not in page.get_text()


def test_what_needs_python_says_to_open_the_notebook(read):
    page = read("02_two.html")
    remarks = [" ".join(remark.get_text().split()) for remark in page.select(".remark")]
    assert sum("open the notebook, 02_two.ipynb" in remark for remark in remarks) == 3


def test_a_formula_exercise_leads_to_the_notebook(read, tmp_path_factory):
    formula, book = read("01_one.html").find(id="coin.geometric"), sample_book(tmp_path_factory)
    link = formula.select_one("a[download]")
    assert (book / link["href"]).read_bytes() == (book.parent / "01_one.ipynb").read_bytes()
    assert not formula.form


def test_practice_has_the_notebooks_own_draws(read):
    draws = read("01_one.html").select(".draw")
    assert [draw.has_attr("hidden") for draw in draws] == [False, True, True]
    for seed, draw in enumerate(draws, start=1):
        drawn = practice("coin.estimate", seed)
        text = BeautifulSoup(to_html(drawn.draw.filled(drawn.draw.text)), "html.parser").get_text()
        assert text.strip() in draw.get_text()
        assert len(draw.select("form")) == len(drawn.parts)


@pytest.mark.parametrize(
    ("tex", "pieces"),
    [
        (r"a = b + c", []),
        (r"1234567 = 1234567 \qquad 12 = 12", ["1234567=1234567", "1234567", "=1234567", "12=12"]),
        (r"-1234567 + 2 \times (-1234567)", ["−1234567", "+2×(−1234567)"]),
        (r"(12345 + 12345) + (12 + 12)", ["(12345+12345)", "+(12+12)"]),
        (r"\left(123456789 + 123456789\right)", []),
    ],
)
def test_a_long_formula_is_cut_where_a_typesetter_would_break_it(tex, pieces):
    soup = BeautifulSoup(to_html(f"$${tex}$$"), "html.parser")
    assert [piece.get_text() for piece in soup.select(".piece")] == pieces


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
    assert fold.summary.math and fold.em.string == "Two" and len(fold.select(".line")) == 2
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


def test_the_books_own_words_are_translated(tmp_path, pseudo_language, monkeypatch):
    without_kernels(monkeypatch)
    cells = [f'exercise("coin.{name}").check(...)' for name in ("score", "odds")]
    cells += ['problem = practice("coin.estimate", seed=1)', 'progress("coin")']
    build(tmp_path / "book", [write_notebook(tmp_path / f"{n}.ipynb", *cells) for n in "12"])
    for path in (tmp_path / "book").glob("*.html"):
        page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for code in page.select("pre, code, math"):
            code.decompose()
        labels = [tag["aria-label"] for tag in page.select("[aria-label]")]
        assert english_in(" ".join([page.get_text(" "), *labels])) == {"Likelihood", "Lab"}
    assert not english_in(" ".join(said().values()))


@pytest.mark.parametrize("key", contents())
def test_no_page_has_raw_latex_or_talk_of_a_live_notebook(key, monkeypatch):
    monkeypatch.setattr("helpers.book.answers.DRAWS", 1)
    monkeypatch.setattr("helpers.book.answers.verdicts", lambda problem: None)  # for speed
    chapter = contents()[key]
    body = render(nbformat.read(chapter.path, as_version=4), chapter, []).body
    page = BeautifulSoup(body, "html.parser")
    assert page.math and all(page.find(id=name) for name in chapter.exercise_titles)
    assert bool(page.select(".draw")) == (key in bank_chapters())
    dead = r"Shift \+|Run All|place of the three dots|\.(?:check|hint|solution)\(|progress\("
    assert not re.findall(dead, page.get_text())
    for code in page.select("pre, code"):
        code.decompose()
    assert not re.findall(RAW, page.get_text())


@pytest.mark.parametrize("key", bank_chapters())
def test_no_diagnosis_has_latex_since_none_is_typeset(key):
    problems = [each.problem for each in exercises_of(key)]
    problems += [part for each in bank_problems(key).values() for part in each.draw(1).parts]
    diagnoses = [diagnosis for problem in problems for _, diagnosis in problem.mistakes]
    assert diagnoses and not re.findall(RAW, re.sub("`.*?`", "", "\n".join(diagnoses)))


def test_each_term_and_symbol_links_to_a_cell_of_its_chapter():
    cells = {
        f"{chapter.path.name}#cell-id={cell['id']}"
        for chapter in contents().values()
        for cell in json.loads(chapter.path.read_bytes())["cells"]
    }
    notation, glossary = nbformat.read(contents()["start"].path, as_version=4).cells[-2:]
    links = re.findall(r"\]\((.*?)\)", notation.source + glossary.source)
    assert len(links) > 300 and not set(links) - cells
