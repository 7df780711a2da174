"""The book from file://, in a browser that has no network."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from helpers.book import answers
from helpers.exercises import chapter_names, exercises_of
from helpers.language import speaking
from tests.book.sample import build_apart, sample_book, without_kernels
from tests.course.samples import write_notebook

STORE = "likelihood-lab-book"
OPEN_ALL = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


@pytest.fixture
def open_page(browser, tmp_path_factory):
    book = sample_book(tmp_path_factory)
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    requests, errors = [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))

    def open_page(name, script=""):
        page = context.new_page()
        page.add_init_script(script)
        page.goto((book / name).as_uri())
        return page

    yield open_page
    context.close()
    assert not errors
    assert requests and all(url.startswith(("file:", "data:")) for url in requests)


def answer(page, name, *texts):
    form = page.locator(f'form[data-key="{name}"]')
    for box, text in zip(form.get_by_role("textbox").all(), texts, strict=True):
        box.fill(text)
    form.get_by_role("button").click()
    return form.locator(".verdict")


def attempts(problem):
    """The answer and each mistake, their roundings, and values on both sides of their edges."""
    if problem.kind == "choice":
        return [[str(option)] for option in problem.options]
    recipes = [problem.answer, *(mistake for mistake, _ in problem.mistakes)]
    right, *mistakes = (np.ravel(problem.as_answer(each)).astype(float) for each in recipes)
    found = [-right, 100 * right, right[::-1], right[:1]]
    for target in [right, *mistakes]:
        found += [[float(f"{value:.{n}g}") for value in target] for n in (1, 2, 3, 4, 17)]
    for target in [right, *mistakes[:2]]:
        for place, value in enumerate(target):
            half = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - problem.digits + 1) / 2
            for step in half * np.array([-10.001, -1.0001, -0.9999, 0.9999, 1.0001, 9.999]):
                found.append(target + step * (np.arange(len(target)) == place))
    return [[repr(float(value)) for value in values] for values in found]


def in_the_notebook(problem, texts):
    if problem.kind == "choice":
        return problem.judge(texts[0])
    values, shape = np.array(texts, dtype=float), problem.form()["shape"]
    is_whole = values.size == math.prod(shape)
    return problem.judge(values.reshape(shape) if is_whole else values.squeeze())


def test_every_box_gives_the_notebooks_verdict(open_page, tmp_path, monkeypatch):
    without_kernels(monkeypatch)
    monkeypatch.setattr(  # Typesetting all the solutions would take most of the time.
        "helpers.book.cells.exercise_part",
        lambda *which: replace(answers.exercise_part(*which), hints=[], solution=""),
    )
    exercises = [each for key in chapter_names() for each in exercises_of(key)]
    problems = {e.name: e.problem for e in exercises if e.problem.kind in ("number", "choice")}
    cells = [f'exercise("{name}").check(...)' for name in problems]
    book = build_apart(tmp_path / "book", [write_notebook(tmp_path / "1.ipynb", *cells)]).parent
    typed = {name: attempts(problem) for name, problem in problems.items()}
    page = open_page(book / "1.html", "delete window.localStorage")
    shown = page.evaluate(
        """(json) => JSON.stringify(Object.entries(JSON.parse(json)).map(([name, attempts]) => {
            const form = document.querySelector(`form[data-key="${name}"]`);
            return attempts.map((texts) => {
                fillIn(form, texts);
                form.requestSubmit();
                return form.querySelector(".verdict").textContent;
            });
        }))""",
        json.dumps(typed),
    )
    assert len(problems) > 150
    for (name, problem), verdicts in zip(problems.items(), json.loads(shown), strict=True):
        for texts, verdict in zip(typed[name], verdicts, strict=True):
            result = in_the_notebook(problem, texts)
            wanted = f"{result.verdict.sign} {result.verdict.label}. {result.finding}"
            assert verdict == wanted.replace("`", ""), (name, texts)


def test_fractions_and_full_width_digits_are_read_and_other_text_is_not(open_page):
    page = open_page("01_one.html")
    for text in "7/3", "７／３", " ２．３３ ", "233%", "0.7 / 0.3":
        expect(answer(page, "coin.odds", text)).to_contain_text("Right")
    expect(answer(page, "coin.odds", "−7/3")).to_contain_text("your signs")
    for text in "7/0", "2,33", "<b>", "1e999":
        expect(answer(page, "coin.odds", text)).to_contain_text("Write a number")
    expect(answer(page, "coin.odds", " ")).to_contain_text("Not answered")


def test_answers_are_kept_until_they_are_cleared(open_page):
    page, other_tab = open_page("01_one.html"), open_page("01_one.html")
    answer(page, "coin.odds", "7/3")
    answer(page, "coin.odds", "5")
    answer(other_tab, "coin.interval", "0.552", "0.648")
    page.reload()
    expect(page.locator(".progress")).to_contain_text("2 of 3")
    expect(page.locator('[data-key="coin.interval"] .verdict')).to_contain_text("Right")
    expect(page.locator('[data-key="coin.odds"] input')).to_have_value("5")
    expect(open_page("index.html").locator("[data-count]")).to_contain_text("2 of 3")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()
    page.reload()
    expect(page.locator(".progress")).to_contain_text("0 of 3")


@pytest.mark.parametrize(
    ("script", "is_kept"),
    [
        ("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})", False),
        ("Storage.prototype.setItem = () => { throw Error() }", False),
        (f"localStorage['{STORE}'] = JSON.stringify({{version: 2}})", False),
        (f"localStorage['{STORE}'] = '{{'", True),
    ],
)
def test_answers_are_checked_whatever_the_storage_does(open_page, script, is_kept):
    page = open_page("01_one.html", script)
    answer(page, "coin.odds", "7/3")
    answer(page, "coin.interval", "0.552", "0.648")
    expect(page.locator(".progress")).to_contain_text("2 of 3")
    expect(page.locator(".kept")).to_contain_text("are kept" if is_kept else "cannot keep")


def test_a_practice_problem_has_other_numbers(open_page):
    page = open_page("01_one.html")
    page.locator(".problem > summary").click()
    texts = []
    for _ in range(answers.DRAWS + 1):
        texts.append(page.locator(".draw:visible > .scroll").first.inner_text())
        page.get_by_role("button", name="Other numbers").click()
    assert len(set(texts)) == answers.DRAWS and texts[0] == texts[-1]


def test_search_leads_to_where_a_term_is_taught_in_either_language(open_page):
    page = open_page("search.html")
    box, links = page.get_by_role("searchbox"), page.locator("#found a")
    for asked, count in ("CRAMER-rao", 2), ("然区", 1), ("(.*", 0), ("可靠区间", 1), ("", 0):
        box.fill(asked)
        expect(links).to_have_count(count)
    box.fill("下界")
    expect(page.locator("mark")).to_have_text("下界")
    links.click()
    expect(page.locator(":target")).to_contain_text("is a limit")
    page.go_back()
    expect(box).to_have_value("下界")


@pytest.mark.parametrize("order", [("en", "zh"), ("zh", "en")])
def test_editions_link_to_each_other_and_share_progress(open_page, tmp_path, monkeypatch, order):
    without_kernels(monkeypatch)
    cells = new_markdown_cell("# One"), 'exercise("coin.odds").check(...)'
    for code in order:
        with speaking(code):
            build_apart(tmp_path / "book", [write_notebook(tmp_path / "1.ipynb", *cells)])
    page = open_page(tmp_path / "book" / "1.html")
    answer(page, "coin.odds", "7/3")
    page.locator("header [hreflang=zh]").click()
    expect(page).to_have_url((tmp_path / "book" / "zh" / "1.html").as_uri())
    expect(page.locator(".verdict")).to_contain_text("✓")
    page.get_by_role("link", name="English").click()
    expect(page).to_have_url((tmp_path / "book" / "1.html").as_uri())


@pytest.mark.parametrize("name", ["index.html", "search.html", "01_one.html", "02_two.html"])
def test_pages_fit_and_axe_finds_no_fault(open_page, name):
    page = open_page(name)
    page.evaluate(OPEN_ALL)
    if name == "search.html":
        page.get_by_role("searchbox").fill("limit")
    if name == "01_one.html":
        answer(page, "coin.odds", "3/7")
    for width, scheme, paper in (1280, "light", 255), (360, "dark", 23):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("[data-sign]")).to_have_count(
            int(name == "01_one.html" and width < 400)
        )
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert f"({paper}," in page.evaluate("getComputedStyle(document.body).backgroundColor")
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()


def test_a_wide_formula_breaks_or_shrinks_or_says_that_it_scrolls(open_page):
    page = open_page("01_one.html")
    page.set_viewport_size({"width": 360, "height": 800})
    page.evaluate(OPEN_ALL)
    broken, shrunk, scrolled = page.locator(".prose > p > .formula").all()
    expect(scrolled).to_have_attribute("data-sign", "← Scroll sideways to see all of this →")
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    size = "box => Number(box.style.getPropertyValue('--fit'))"
    assert shrunk.evaluate(size) < broken.evaluate(size) == 1
    count_cut = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
    assert page.locator(".scroll, pre").evaluate_all(count_cut) == 1
    scrolled.press("ArrowRight")
    page.wait_for_function("document.querySelector('[data-sign]').scrollLeft > 0")
