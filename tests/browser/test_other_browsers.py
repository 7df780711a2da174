"""The book, a deck and a live notebook in Firefox, and in WebKit, which most tablets run."""

from uuid import uuid4

from tests.book.lecture import FIGURE, lecture
from tests.browser.lab import Notebook

KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
VIEW = "document.querySelector('.live-figure')"
SENTENCE = f"{VIEW}?.shadowRoot.querySelector('#sentence').textContent"


def drag_the_dot(window):
    window.wait_for(f"{SENTENCE} === 'At 0.25'")
    window.evaluate(f"{VIEW}.scrollIntoView({{block: 'center'}})")
    zone = window.evaluate(
        f"{VIEW}.shadowRoot.querySelector('.zone').getBoundingClientRect().toJSON()"
    )
    places = [(zone["x"] + p * zone["width"], zone["y"] + zone["height"] / 2) for p in (0.25, 0.75)]
    window.drag(*places)
    window.wait_for(f"{SENTENCE} === 'At 0.75'")


def test_the_book_a_deck_and_a_notebook_work(other_browser, lab, tmp_path_factory):
    window = other_browser
    page, deck = lecture(tmp_path_factory)

    window.open(page.as_uri())
    window.wait_for("[...document.fonts].some(font => font.status === 'loaded')")
    above, below = window.evaluate(
        "[...document.querySelector('mfrac').children].map(n => n.getBoundingClientRect().y)"
    )
    assert below > above + 10
    drag_the_dot(window)

    window.open(f"{deck.as_uri()}#4")
    drag_the_dot(window)
    window.press("ArrowRight")
    window.wait_for("location.hash === '#5'")

    window.open(lab.url(lab.write(f"{uuid4()}.ipynb", FIGURE)))
    window.wait_for(f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'")
    window.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    drag_the_dot(window)
    window.evaluate(f"{Notebook.PANEL}.sessionContext.shutdown()")
