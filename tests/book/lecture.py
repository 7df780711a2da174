"""A short chapter with every kind of slide, built once for all the tests that read it."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.book.build import build
from tests.course.samples import write_notebook

FIGURE = """
from helpers import Drag, LiveFigure, Slider, canvas
figure, ax = canvas()
ax.set(xlim=(0, 1), ylim=(0, 1))
(dot,) = ax.plot([], [], "o")
def update(p):
    dot.set_data([p], [0.5])
    return f"At {p}"
LiveFigure(figure, update, [dot], Drag(ax, x="p"), p=Slider("p", 0, 1, 0.25, 0.25))
"""
DERIVATION = """
import sympy as sp
from helpers import Derivation
p = sp.Symbol("p")
Derivation("f(p)", p * (1 - p), where={p: (0, 1)}).step(p - p**2, "multiply out")
"""
LINES = r" \\ ".join(rf"x &= \frac{{{n}}}{{2}} && \text{{line {n}}}" for n in range(1, 13))


def text(how, source, **metadata):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": how}, **metadata})


def code(how, source, **metadata):
    return new_code_cell(source, metadata={"slideshow": {"slide_type": how}, **metadata})


def lecture(tmp_path_factory):
    """Return the chapter's page and its deck."""
    book = _built(tmp_path_factory.getbasetemp() / "lecture")
    return book / "02_coin_mle.html", book / "02_coin_mle.slides.html"


@cache
def _built(root):
    chapter = write_notebook(
        root / "02_coin_mle.ipynb",
        text("slide", "# 2. A coin\n\n**Is it fair?**"),
        text("slide", "## Part 1: Guess\n\n*About 5 minutes.* You can guess."),
        text("subslide", "**Predict.** Which $p$?", tags=["vote"], notes=r"Expect $\frac12$."),
        code("subslide", FIGURE),
        text(
            "subslide", "<details><summary>What you should see</summary>\n\nA half.\n\n</details>"
        ),
        code("subslide", DERIVATION),
        text("slide", f"## Lines\n\n$$\\begin{{aligned}} {LINES} \\end{{aligned}}$$"),
    )
    with ThreadPoolExecutor() as pool:  # Playwright may be running an event loop on this thread.
        pool.submit(build, root / "book", [chapter]).result()
    return root / "book"
