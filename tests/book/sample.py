"""A small book with one of everything, built once for all the tests that read it."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from unittest.mock import AsyncMock

from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.book.build import build
from tests.course.samples import write_notebook

TEXT = r"""# 1. One

See [the figures](02_two.ipynb#Moving-parts), [a file](notes.txt) and [a site](https://example.org).

## Formulas

The estimate is $\hat p = k/n$. <span class="notebook-only">Choose **Run All**.</span>

$$\ell = \sum_{i=1}^n \log f(x_i) + a + b + c + d + e + f + g + h + i + j + k + l + m + n + o$$

$$\frac{a + b + c + d + e + f + g + h + i + j + k + l}{2}$$

$$\frac{a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t}{2}$$

| $k$ | $0$ |
|--|--|
| count | 3 |

<div class="alert alert-info">

**Result.** The mean is $\bar x$.

</div>

<details><summary>Why $n - 1$?</summary>

*Two* steps:

$$\begin{aligned} a &= b \\[4pt]
&= c_1 * c_2 * c_3 \end{aligned}$$

</details>
"""
EXERCISES = ["coin.geometric", "coin.odds", "coin.interval", "priors.credible"]
FOLDED = new_code_cell(
    "# Check <it>\nprint('shown')", metadata={"jupyter": {"source_hidden": True}}
)
DERIVATION = """
import sympy as sp
from helpers import Derivation, exercise, fit_coin, progress
p = sp.Symbol("p")
Derivation("f(p)", p * (1 - p)).step(p - p**2, "multiply out, which makes this line of code wide")
"""
SETUP = """
import ipywidgets
from helpers import Choice, Drag, LiveFigure, Points, Slider, Toggle, canvas

def live(make_controls, drag=lambda ax: ()):
    figure, ax = canvas()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    (dot,) = ax.plot([], [], "o")
    def update(points=None, **values):
        dot.set_data([values.get("p", 0)], [values.get("q", 0)])
        return "At " + " ".join(str(value) for value in values.values()) + " </script>"
    return LiveFigure(figure, update, [dot], drag(ax), **make_controls(ax))
"""
MANY = 'live(lambda ax: dict(p=Slider("p", 0, 1, 0.25))).follow(lambda p: "A score")'
LIVE = new_markdown_cell("Press Shift + Enter.", metadata={"tags": ["notebook-only"]})
GLOSSARY = """## Glossary

| Term | 中文 | Meaning | Chapter |
|:--|:--|:--|--:|
| Cramér–Rao bound | 下界 | A limit | [1](01_one.ipynb#cell-id=taught) |

似然区间比标准误更可靠。
"""


def sample_book(tmp_path_factory):
    return _built(tmp_path_factory.getbasetemp() / "book")


def build_apart(folder, chapters):
    with ThreadPoolExecutor() as pool:  # Playwright may be running an event loop on this thread.
        return pool.submit(build, folder, chapters).result()


def without_kernels(monkeypatch):
    """Have `build` use the outputs that notebooks were saved with."""
    monkeypatch.setattr("helpers.book.build.run_cells", AsyncMock())


@cache
def _built(root):
    one = [new_markdown_cell(TEXT), DERIVATION, "fit_coin(7, 10)", 'print("<b>$1 and $2")', FOLDED]
    one += [LIVE, new_markdown_cell("The **Cramér–Rao bound** is a limit.", id="taught")]
    one += [f'exercise("{name}").check(...)' for name in EXERCISES]
    one += ['from helpers import practice\nproblem = practice("coin.estimate", seed=1)\nproblem']
    one += ["problem.check(a=..., b=...)", 'progress("coin")']
    two = [new_markdown_cell("# 2. Two\n\n## Moving parts"), SETUP, MANY]
    two += [
        "live(lambda ax: dict(points=Points(ax, [0.5], [0.5], 'x')))",
        "ipywidgets.FileUpload()",
    ]
    chapters = [
        write_notebook(root / "01_one.ipynb", *one),
        write_notebook(root / "02_two.ipynb", *two, new_markdown_cell(GLOSSARY)),
    ]
    return build_apart(root / "我的 book", chapters).parent
