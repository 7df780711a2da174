"""A deck from file://, worked with a clicker's keys."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from helpers.book.deck import render_deck
from helpers.book.page import render
from helpers.course.contents import contents
from helpers.course.execute import read_notebook
from tests.book.lecture import lecture
from tests.browser.lab import point_in

SLIDE = ".slide:not([hidden])"
# Clicks through a deck. Each click gives its address, whether it is cut, and its smallest type.
SWEEP = """async () => {
    await document.fonts.load('1em "Book Math"');
    const seen = [];
    while (location.hash !== seen.at(-1)?.[0]) {
        const body = document.querySelector(".slide:not([hidden]) .body");
        const sizes = [...body.querySelectorAll(".item:not(.off, figure)")]
            .map((item) => parseFloat(getComputedStyle(item).fontSize));
        const cut = body.scrollWidth > body.clientWidth || body.scrollHeight > body.clientHeight;
        seen.push([location.hash, cut, Math.min(99, ...sizes)]);
        body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
    }
    return seen;
}"""


@pytest.fixture
def deck(tmp_path_factory):
    return lecture(tmp_path_factory)[1]


@pytest.fixture
def page(browser, deck):
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 720})
    requests, errors = [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    page = context.new_page()
    page.goto(deck.as_uri())
    yield page
    context.close()
    assert not errors
    assert all(url.startswith(("file:", "data:")) for url in requests)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("location.hash")


def go(page, place):
    page.evaluate(
        "place => new Promise(done => { onhashchange = () => done(); location.hash = place })",
        place,
    )


def lines(page):
    return page.locator(".line:visible .reason").all_inner_texts()


def test_a_clickers_keys_turn_slides_and_blank_the_screen(page):
    assert press(page, "PageUp") == "#1"
    assert press(page, "PageDown", "ArrowRight", "ArrowDown", " ") == "#5"
    assert press(page, "PageUp", "ArrowLeft", "ArrowUp", "Shift+ ") == "#1"
    for key in "b", ".":
        press(page, key)
        assert page.locator("#blank").bounding_box()["height"] == 720
        assert press(page, "PageDown") == "#1"
        expect(page.locator("#blank")).to_be_hidden()
    press(page, "F5")
    page.wait_for_function("document.fullscreenElement")
    press(page, "Escape")
    page.wait_for_function("!document.fullscreenElement")
    page.get_by_role("combobox").select_option(label="Part 1: Guess")
    expect(page.locator(SLIDE)).to_contain_text("You can guess.")


def test_the_clicker_works_after_a_drag_and_tab_still_reaches_a_slider(page):
    go(page, "#4")
    sentence, slider = page.locator("#sentence"), page.get_by_role("slider")
    assert page.locator(".stage").bounding_box()["width"] > 1100
    for target, key in (slider, "ArrowRight"), (page.locator(".zone"), "PageDown"):
        page.mouse.click(*point_in(target, 0.5))
        expect(sentence).to_have_text("At 0.5")
        assert press(page, key) == "#5"
        assert press(page, "ArrowLeft") == "#4"
        expect(sentence).to_have_text("At 0.5")
    press(page, "Tab")
    slider.focus()
    assert press(page, "ArrowRight") == "#4"
    expect(sentence).to_have_text("At 0.75")
    assert press(page, "PageDown") == "#5"


def test_derivations_come_a_line_at_a_time_and_the_address_keeps_the_place(page):
    go(page, "#6")
    expect(page.locator(".derivation tr:visible")).to_have_count(1)
    press(page, "PageDown")
    expect(page.locator(".derivation tr:visible")).to_have_count(2)
    for number in range(1, 13):
        press(page, "PageDown")
        # The line above stays in sight, even when a new screen begins.
        assert lines(page)[-2:] == [f"line {n}" for n in (number - 1, number) if n]
    assert "line 1" not in lines(page)
    press(page, "PageDown", "PageUp")
    page.reload()
    assert lines(page)[-1] == "line 11"
    go(page, "#nowhere")
    expect(page.locator(SLIDE)).to_contain_text("Is it fair?")


def test_notes_are_only_in_the_speakers_window_which_takes_keys_too(page):
    go(page, "#3")
    with page.expect_popup() as opened:
        press(page, "n")
    notes = opened.value
    expect(notes.locator("main")).to_contain_text("Expect")
    expect(notes.locator("main")).to_contain_text("A half.")
    expect(notes.locator("main")).to_contain_text("Page Down")
    assert page.locator(f"{SLIDE} .body").inner_text().split()[:2] == ["Predict.", "Which"]
    assert not {"Expect", "half."} & set(page.locator("body").inner_text().split())
    notes.keyboard.press("PageUp")
    expect(page.locator(SLIDE)).to_contain_text("You can guess.")
    expect(notes.locator("main")).not_to_contain_text("A half.")


def test_axe_finds_no_fault(page):
    for place, theme in ("#3", "light"), ("#4", "dark"), ("#6", "light"):
        go(page, place)
        page.emulate_media(color_scheme=theme)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert paper == "rgb(255, 255, 255)"


def test_the_chapter_with_the_largest_formulas_fits_in_large_type(page, deck, tmp_path):
    chapter = contents()["polynomial"]
    notebook = read_notebook(chapter.path)
    notebook.cells = [cell for cell in notebook.cells if "practice(" not in cell.source]
    path = shutil.copytree(deck.parent, tmp_path / "book") / deck.name
    path.write_text(render_deck(notebook, render(notebook, chapter, [])), "utf-8")
    page.goto(path.as_uri())
    clicks = page.evaluate(SWEEP)
    assert len(clicks) > 100
    assert not [place for place, cut, size in clicks if cut or size < 22]
