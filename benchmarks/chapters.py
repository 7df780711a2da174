"""Time Run All on each chapter, beside importing the usual libraries, and measure its memory.

Run ``python -m benchmarks.chapters`` on an idle machine, with `requirements.txt` installed.
"""

import math
import os
import sys
import time
from argparse import ArgumentParser
from ast import literal_eval
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from benchmarks.kernels import fresh_kernel
from benchmarks.notebooks import add_notebooks_argument, cell_name, code_cells, scratch_copies
from benchmarks.report import cell, table, verdict
from helpers.course.files import chapters
from tests.browser.lab import Lab, Notebook, chromium

IMPORTS = "import numpy, scipy.stats, matplotlib.pyplot, sympy, ipywidgets"
MOST_RATIO, MOST_MB = 2, 350
OTHER_TOOLS = "## The same in other tools"
RERUNS = 100
# A workbench holds its figure; any other result is the figure.
TIME_FRAMES = """
shown = getattr(Out[max(Out)], "figure", Out[max(Out)])
print((live_ms(shown), shown.scene.redraws))"""


@dataclass(frozen=True)
class Run:
    """One Run All: each cell's seconds, the cells that end in a figure, and the peak memory."""

    path: Path
    cells: dict[int, float]
    figures: list[int]
    peak_mb: float

    @property
    def seconds(self) -> float:
        return sum(self.cells.values())

    @property
    def main_path_seconds(self) -> float:
        end = main_path_end(self.path)
        return sum(seconds for index, seconds in self.cells.items() if index < end)


def main_path_end(path: Path) -> float:
    """The place of the cell that begins the comparison with other libraries, if there is one.

    Every edition has the same cells, so the English one says where that is.
    """
    english = next((each for each in chapters() if each.name == path.name), path)
    cells = enumerate(nbformat.read(english, as_version=4).cells)
    return next((i for i, each in cells if each.source.startswith(OTHER_TOOLS)), math.inf)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_notebooks_argument(parser)
    parser.add_argument("--lab", action="store_true", help="also time Run All within JupyterLab")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many")
    options = parser.parse_args()
    # Without cached bytecode, every import would be timed compiling its source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    with scratch_copies(options.notebooks) as folder:
        baselines, runs, failures = [], [], []
        for path in (folder / path.name for path in options.notebooks):
            print(path.name, file=sys.stderr)
            try:
                tries = [run_all(path) for _ in range(options.runs)]
                runs.append(min(tries, key=lambda run: run.seconds))
            except RuntimeError as error:
                failures.append([path.stem, error])
        for _ in range(options.runs):
            with fresh_kernel(folder) as kernel:
                baselines.append(kernel.run(IMPORTS).seconds)
        print_runs(runs, min(baselines))
        print_frames(runs)
        if chosen := next((run for run in runs if run.figures), None):
            print_reruns(chosen.path, chosen.figures[0])
        if options.lab:
            print_in_lab(folder, [run.path.name for run in runs], options.runs)
    if failures:
        table("Not measured", ["Chapter", "Why"], failures)
        sys.exit(1)


def run_all(path: Path) -> Run:
    with fresh_kernel(path.parent) as kernel:
        ran = {index: kernel.run(source) for index, source in code_cells(path).items()}
    figures = [index for index in ran if ran[index].is_figure]
    return Run(path, {index: ran[index].seconds for index in ran}, figures, kernel.peak_mb)


def print_runs(runs: Sequence[Run], baseline: float) -> None:
    rows = []
    for run in sorted(runs, key=lambda run: -run.seconds):
        sources = code_cells(run.path)
        slowest = sorted(run.cells, key=lambda index: -run.cells[index])[:3]
        named = "; ".join(f"{cell_name(i, sources[i])} {run.cells[i]:.2f} s" for i in slowest)
        ratio = run.main_path_seconds / baseline
        speed = [run.seconds, run.seconds / baseline, ratio, verdict(ratio <= MOST_RATIO)]
        rows.append([run.path.stem, *speed, run.peak_mb, verdict(run.peak_mb < MOST_MB), named])
    goals = [f"At most {MOST_RATIO}×", "Peak MB", f"Under {MOST_MB}"]
    header = ["Chapter", "Seconds", "× imports", "Main path, × imports", *goals, "Slowest cells"]
    table(f"Run All in a fresh kernel (the imports take {cell(baseline)} s)", header, rows)


def print_frames(runs: Sequence[Run]) -> None:
    """Time frames in a run of their own, since drawing them would warm up the later cells."""
    rows: list[list[Any]] = []
    for run in (run for run in runs if run.figures):
        with fresh_kernel(run.path.parent) as kernel:
            kernel.run("from benchmarks.frames import live_ms")
            for index, source in code_cells(run.path).items():
                if kernel.run(source).is_figure:
                    ms, redraws = literal_eval(kernel.run(TIME_FRAMES).printed)
                    name = f"{run.path.stem} {cell_name(index, source)}"
                    rows.append([name, ms, "everything" if redraws else "the moving artists"])
    rows.sort(key=lambda row: -row[1])
    table("Kernel time a frame, slowest first", ["Figure", "ms", "Each frame draws"], rows)


def print_reruns(path: Path, figure: int) -> None:
    sources = code_cells(path)
    with fresh_kernel(path.parent) as kernel:
        for index in (index for index in sources if index <= figure):
            kernel.run(sources[index])
        memory = [kernel.memory_mb()]
        for _ in range(RERUNS):
            kernel.run(sources[figure])
            memory.append(kernel.memory_mb())
    # Garbage is collected in bursts, so a leak shows in each stretch's least and most alike.
    stretches = {first: memory[first : first + 20] for first in range(1, RERUNS, 20)}
    rows = [[f"{first}–{first + 19}", min(mb), max(mb)] for first, mb in stretches.items()]
    table(
        f"Memory as {path.stem} {cell_name(figure, sources[figure])} is run again",
        ["Re-runs", "Least MB", "Most MB"],
        [["none", memory[0], memory[0]], *rows],
    )


def print_in_lab(folder: Path, names: Sequence[str], runs: int) -> None:
    with Lab(folder) as lab, chromium() as browser:

        def seconds(name: str) -> float:
            with Notebook(browser, lab.url(name)) as notebook:
                notebook.python("pass")
                began = time.perf_counter()
                notebook.run_all()
                return time.perf_counter() - began

        imports = lab.write("only the imports.ipynb", IMPORTS)
        best = {name: min(seconds(name) for _ in range(runs)) for name in [imports, *names]}
    baseline = best.pop(imports)
    rows = [
        [Path(name).stem, took, took / baseline, verdict(took / baseline <= MOST_RATIO)]
        for name, took in sorted(best.items(), key=lambda pair: -pair[1])
    ]
    header = ["Chapter", "Seconds", "× imports", f"At most {MOST_RATIO}×"]
    table(f"Run All within JupyterLab (the imports take {cell(baseline)} s)", header, rows)


if __name__ == "__main__":
    main()
