"""The book from file://, in a browser that has no network."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.book.sample import sample_book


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


@pytest.mark.parametrize("name", ["index.html", "01_one.html", "02_two.html"])
def test_pages_fit_and_axe_finds_no_fault(open_page, name):
    page = open_page(name)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    for width in 1280, 360:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
