"""The book's figures from file://, in a browser that has no network."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from helpers.book.build import build
from tests.browser.lab import FigureOnPage, point_in
from tests.course.samples import write_notebook

SETUP = """
from helpers.book import grid
from helpers.live import Choice, Drag, LiveFigure, Points, Slider, Toggle, Turn, canvas, label
grid._COMBINATIONS = {1: 11, 2: 49}

def panels():
    figure, axes = canvas(2)
    for ax in axes:
        ax.set(xlim=(0, 1), ylim=(0, 1))
    return figure, axes[1], label(axes[0], "x", "y", "Fixed")
"""
GAME = """
figure, ax, title = panels()
def update(**values):
    title.set_text(f"p < {values['p']}")
    return "At " + " ".join(map(str, values.values())) + " </script>"

LiveFigure(
    figure, update, title, Drag(ax, x="p", y="q"),
    p=Slider("p", 0, 1, 0.01, 0.33).around(0.71),
    q=Slider("q", 0, 1, 0.01, 0.5).around(0.2).keeping(0.9),
    noise=Choice("noise", ["normal", "heavy"]),
    best=Toggle("best"),
).keep_score(lambda p, best, **_: Turn(-abs(p - 0.71), best, f"Best {p}", f"Result {p}"))
"""
POINTS = """
figure, ax, _ = panels()
LiveFigure(figure, lambda xy: f"At {xy[0, -1]} </script>", xy=Points(ax, [0, 0.5], [0, 1], "x"))
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("figures")
    far = new_markdown_cell("Some text.\n\n" * 150)
    cells = new_markdown_cell("# 1. One"), SETUP, GAME, far, POINTS, "panels()[0]"
    chapter = write_notebook(root / "01_one.ipynb", *cells)
    with ThreadPoolExecutor() as pool:  # Playwright may be running an event loop on this thread.
        pool.submit(build, root / "我的 book", [chapter]).result()
    return root / "我的 book"


@pytest.fixture
def page(browser, book):
    context = browser.new_context(
        offline=True, has_touch=True, viewport={"width": 1280, "height": 900}
    )
    page, errors = context.new_page(), []
    page.requests = []
    context.on("request", lambda request: page.requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    page.goto((book / "01_one.html").as_uri())
    yield page
    context.close()
    assert not errors
    assert all(url.startswith(("file:", "data:")) for url in page.requests)


def figure_on(page, index=0):
    view = page.locator(".live-figure").nth(index)
    view.scroll_into_view_if_needed()
    return FigureOnPage(view)


def says(figure, values):
    expect(figure.sentence).to_have_text(f"At {values} </script>")


def test_every_kind_of_control_moves_the_picture_and_no_other_control(page):
    figure, p = figure_on(page), page.get_by_role("slider", name="p", exact=True)
    says(figure, "0.33 0.5 normal False")
    p.press("End")
    says(figure, "1.0 0.5 normal False")
    expect(figure.layer).to_have_text("p < 1.0")

    zone = figure.view.locator(".zone")
    figure.drag(point_in(zone), point_in(zone, 0.71, 0.1))
    says(figure, "0.71 0.9 normal False")
    expect(p).to_have_attribute("aria-valuetext", "0.71")
    page.get_by_role("radio", name="heavy").check()
    page.get_by_label("best").check()
    page.get_by_role("slider", name="q").press("ArrowRight")
    says(figure, "0.71 1.0 heavy True")
    figure.reset()
    says(figure, "0.33 0.5 normal False")
    expect(page.get_by_role("radio", name="normal")).to_be_checked()


def test_a_game_keeps_the_best_score_until_it_ends(page):
    note, p = figure_on(page).view.locator(".note"), page.get_by_role("slider").first
    expect(note).to_have_text("Best 0.33")
    p.press("End")
    p.press("Home")
    expect(note).to_have_text("Best 1.0")
    page.get_by_label("best").check()
    page.get_by_label("best").uncheck()
    p.press("End")
    p.press("ArrowLeft")
    expect(note).to_have_text("Result 1.0")


def test_frames_load_as_their_figure_comes_near_and_a_point_can_be_dragged(page):
    def files():
        return {url for url in page.requests if "/frames-" in url}

    expect(figure_on(page).view.locator(".note")).to_have_text("Best 0.33")
    assert len(files()) == 1
    figure = figure_on(page, 1)
    zone = figure.view.locator(".zone")
    figure.drag(point_in(zone), point_in(zone, 0.2, 0.5))
    says(figure, "0.2")
    assert len(files()) == 2


def test_on_a_phone_the_panels_are_stacked_and_the_values_are_kept(page):
    page.get_by_role("slider").first.press("End")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator("figure.narrow")).to_have_count(2)
    figure = figure_on(page)
    says(figure, "1.0 0.5 normal False")
    expect(figure.view.locator(".note")).to_have_text("Best 1.0")
    less = page.locator(".slider button").first
    less.tap()
    expect(figure.sentence).not_to_contain_text("At 1.0")
    size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert figure.layer.locator("text").evaluate(size) >= 11  # for 10 points; the least is 9
    for picture in figure.layer, page.locator("picture img"):
        box = picture.bounding_box()
        assert box["height"] > box["width"] >= 358
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    results = Axe().run(page, context="figure")
    assert not results.violations_count, results.generate_report()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pictures_follow_the_theme(page, scheme):
    page.emulate_media(color_scheme=scheme)
    for picture in page.locator(".stage").first, page.locator("picture img"):
        inverted = "invert" in picture.evaluate("picture => getComputedStyle(picture).filter")
        assert inverted == (scheme == "dark")
    assert page.get_by_text("black is drawn as white").first.is_visible() == (scheme == "dark")
