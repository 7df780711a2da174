"""Time the course's sliders in JupyterLab and Chromium, or one beside `interact` and others.

Run ``python -m benchmarks.sliders`` on an idle machine, with `requirements.txt` installed.
"""

import sys
from argparse import ArgumentParser, Namespace
from ast import literal_eval
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Error as BrowserError

from benchmarks.goals import DIRECT, DISTANT, Measured, print_timings
from benchmarks.notebooks import cell_name, code_cells, scratch_copies
from benchmarks.probe import Effort, Probe
from benchmarks.proxy import Proxy
from benchmarks.report import table
from helpers.course.files import chapters, edition
from helpers.language import ENGLISH, languages
from tests.browser.lab import Lab, Notebook, chromium

ROUND_TRIP = 0.15  # seconds
FULL = Effort(appearances=3, presses=20, seconds=3)
BRIEF = Effort(appearances=1, presses=5, seconds=0.7)
# For each way, the cell that shows it, and the call in benchmarks.frames that times its kernel.
WAYS = {
    "interact": ("slider = peers.with_interact()", "widget_ms(slider)"),
    "ipympl": ("slider = peers.with_ipympl()", "widget_ms(slider)"),
    "bqplot": ("slider = peers.with_bqplot()", "widget_ms(slider)"),
    "live": ("peers.with_live_figure()", "live_ms(_)"),
}

Opener = Callable[[str, str], AbstractContextManager[Notebook]]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_course_arguments(parser)
    parser.add_argument("--comparison", action="store_true", help="time the peers, not the course")
    parser.add_argument("--direct", action="store_true", help="leave out the course's 150 ms")
    parser.add_argument("--full", action="store_true", help="time each figure as long as the peers")
    options = parser.parse_args()
    notebooks = [] if options.comparison else chosen_notebooks(options)

    with serving(notebooks) as (lab, opener):
        if options.comparison:
            ways = {way: measure_way(lab, opener, way) for way in WAYS}
            return print_timings("One figure, four ways", ways)
        network, effort = DIRECT if options.direct else DISTANT, FULL if options.full else BRIEF
        figures, failures = measure_course(opener, notebooks, network, effort)
    print_timings("The course's figures", figures)
    if failures:
        table("Not measured", ["Where", "Why"], failures)
        sys.exit(1)


def add_course_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("chapters", nargs="*", type=int, help="numbers; default: the whole course")
    parser.add_argument("--language", choices=languages(), default=ENGLISH)


def chosen_notebooks(options: Namespace) -> list[Path]:
    every = chapters(edition(options.language))
    if not every:
        sys.exit(f"There are no notebooks in {edition(options.language)}.")
    return [every[number] for number in options.chapters] or every


@contextmanager
def serving(notebooks: Sequence[Path]) -> Iterator[tuple[Lab, Opener]]:
    """Yield a server with copies of `notebooks`, and a way to open one on either network."""
    with (
        scratch_copies(notebooks) as folder,
        Lab(folder) as lab,
        Proxy(lab.port) as proxy,
        chromium() as browser,
    ):
        yield lab, partial(open_on, browser, lab, proxy)


@contextmanager
def open_on(browser: Any, lab: Lab, proxy: Proxy, name: str, network: str) -> Iterator[Notebook]:
    print(f"{name}, {network}", file=sys.stderr)
    with Notebook(browser, lab.url(name, proxy.port if network == DISTANT else None)) as notebook:
        # JupyterLab's own loading is not measured, so the delay starts only now.
        proxy.round_trip = ROUND_TRIP
        try:
            yield notebook
        finally:
            proxy.round_trip = 0


def measure_way(lab: Lab, opener: Opener, way: str) -> Measured:
    source, timer = WAYS[way]
    name = lab.write(f"{way}.ipynb", "from benchmarks import peers", source)
    measured = Measured()
    for network in DIRECT, DISTANT:
        with opener(name, network) as notebook:
            notebook.run_cell(0)
            effort = FULL if way == "live" else replace(FULL, appearances=1)
            timings = Probe(notebook).measure(1, way, effort)
            if not timings or notebook.errors():
                raise RuntimeError(f"{way} could not be measured: {notebook.errors()}")
            measured.timings[network] = timings
            if network == DIRECT:
                measured.kernel = kernel_ms(notebook, timer)
    return measured


def measure_course(
    opener: Opener, notebooks: Sequence[Path], network: str, effort: Effort
) -> tuple[dict[str, Measured], list[list[str]]]:
    """Run each notebook cell by cell, and measure every figure as it appears."""
    figures, failures = {}, []
    for path in notebooks:
        with opener(path.name, network) as notebook:
            probe = Probe(notebook)
            for index, name in figure_cells(path, probe):
                try:
                    if timings := probe.measure(index, "live", effort):
                        figures[name] = Measured({network: timings})
                except BrowserError as error:
                    failures.append([name, error.message.splitlines()[0]])
            failures += [[path.stem, text[-200:]] for text in notebook.errors()]
    return figures, failures


def figure_cells(path: Path, probe: Probe) -> Iterator[tuple[int, str]]:
    """Yield the place and name of each cell with a saved picture, and run those between unseen."""
    cells = nbformat.read(path, as_version=4).cells
    for index, source in code_cells(path).items():
        if any("image/png" in output.get("data", {}) for output in cells[index].outputs):
            yield index, f"{path.stem} {cell_name(index, source)}"
        else:
            probe.queue(source)


def kernel_ms(notebook: Notebook, call: str) -> float | None:
    printed = notebook.python(f"import benchmarks.frames; print(benchmarks.frames.{call})")
    return literal_eval(printed)


if __name__ == "__main__":
    main()
