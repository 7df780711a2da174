"""The book's figures from file://, in a browser that has no network."""

import pytest
from playwright.sync_api import expect

from tests.book.sample import sample_book
from tests.browser.lab import FigureOnPage, point_in


@pytest.fixture
def open_page(browser, tmp_path_factory):
    book = sample_book(tmp_path_factory)
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    requests, errors = [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))

    def open_page(name):
        page = context.new_page()
        page.goto((book / name).as_uri())
        return page

    yield open_page
    context.close()
    assert not errors
    assert requests and all(url.startswith(("file:", "data:")) for url in requests)


@pytest.fixture
def figure(open_page):
    view = open_page("02_two.html").locator(".live-figure")
    view.scroll_into_view_if_needed()
    return FigureOnPage(view)


def says(figure, values):
    expect(figure.sentence).to_have_text(f"At {values} </script>")


def test_every_kind_of_control_moves_the_picture(figure):
    page = figure.page
    p = page.get_by_role("slider", name="p")
    says(figure, "0.33 0.5 normal False")
    before = figure.layer.inner_html()
    p.press("ArrowRight")
    says(figure, "0.34 0.5 normal False")
    assert figure.layer.inner_html() != before
    p.fill("71")
    says(figure, "0.71 0.5 normal False")

    page.get_by_role("radio", name="heavy").check()
    says(figure, "0.7 0.5 heavy False")
    expect(p).to_have_attribute("aria-valuetext", "0.70")
    page.get_by_label("best").check()
    p.press("ArrowRight")
    says(figure, "0.8 0.5 heavy True")

    zone = figure.view.locator(".zone")
    figure.drag(point_in(zone), point_in(zone, 0.21, 0.11))
    says(figure, "0.2 0.9 heavy True")
    figure.reset()
    says(figure, "0.33 0.5 normal False")
    expect(page.get_by_role("radio", name="normal")).to_be_checked()


def test_no_move_leaves_the_figure_waiting(figure):
    wrong = figure.view.evaluate("""async (view) => {
        const inputs = [...view.closest("figure").querySelectorAll("input")];
        const [p, q, , heavy, best] = inputs;
        for (let i = 0; i < 300; i++) {
            const input = inputs[(i * i + (i >> 3)) % inputs.length];
            if (i % 7 === 0) view.shadowRoot.querySelector("button").click();
            else if (input.type !== "range") input.click();
            else {
                input.value = (i * 37) % 101;
                input.dispatchEvent(new Event("input", { bubbles: true }));
            }
            for (let n = 0; n < 200 && view.dataset.state !== "current"; n++) {
                await new Promise((done) => setTimeout(done, n));
            }
            const said = view.shadowRoot.querySelector("#sentence").textContent.split(" ");
            const shown = [+said[1], +said[2], said[3] === "heavy", said[4] === "True"];
            const set = [p.value / 100, q.value / 100, heavy.checked, best.checked];
            if (String(shown) !== String(set)) return [shown, set];
        }
    }""")
    assert wrong is None
