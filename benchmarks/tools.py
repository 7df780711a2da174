"""Time the table reader, the checker, derivations and start-up, on usual and larger inputs.

Run ``python -m benchmarks.tools`` on an idle machine.
"""

import os
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
import sympy as sp
from sympy.core.cache import clear_cache

from benchmarks.report import table
from helpers import Derivation, read_table
from helpers.exercises import Expression, Function, chapter_names, exercises_of

SLOWEST = 10


def best_ms(call: Callable[[], object], runs: int = 3) -> float:
    """Return the best of a few runs, in none of which SymPy remembers the one before."""
    return 1000 * min(repeat(call, setup=clear_cache, number=1, repeat=runs))


def tables(folder: Path) -> None:
    """pandas is told each file's quirks, which `read_table` has to find for itself."""
    european = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    rows: list[list[Any]] = []

    def compare(kind: str, path: Path, peer: Callable[[Path], pd.DataFrame]) -> None:
        ours, theirs = read_table(path), peer(path)
        np.testing.assert_allclose(ours["y"], theirs["y"])
        ms = [best_ms(partial(read, path), 2) for read in (read_table, peer)]
        rows.append([kind, f"{len(ours):,}", *ms, ms[0] / ms[1]])

    for n in 1000, 10_000, 100_000, 1_000_000:
        rng = np.random.default_rng(0)
        x, y = rng.normal(50, 10, (2, n)).round(4)
        data = pd.DataFrame({"x": x, "y": y, "count": rng.poisson(9, n)})
        data["site"] = rng.choice(["Zürich", "Málaga", "Oslo"], n)
        data.to_csv(path := folder / "table.csv", index=False)
        compare("plain CSV", path, pd.read_csv)
        if n <= 10_000:
            data.to_excel(workbook := folder / "table.xlsx", index=False)
            compare("workbook", workbook, pd.read_excel)

        data["day"] = rng.choice(pd.date_range("2020", periods=999).strftime("%d/%m/%Y"), n)
        data.loc[::50, "y"] = np.nan
        text = data.to_csv(index=False, sep=";", decimal=",", na_rep="n/a", lineterminator="\n")
        path.write_text(f"Field notes\n\n{text}", encoding="cp1252")
        told = partial(pd.read_csv, **european, skiprows=2, parse_dates=["day"], dayfirst=True)
        compare("title, cp1252, decimal commas, dates, gaps", path, told)
    header = ["File", "Rows", "read_table (ms)", "pandas (ms)", "× pandas"]
    table("Reading a table", header, sorted(rows, key=lambda row: row[0]))


def checker(_: Path) -> None:
    """Each check is a first one, so it includes working out the answer; imports are left out."""

    def check_ms(problem: Any, given: Any) -> float:
        return best_ms(lambda: replace(problem).judge(given), 2)

    rows: list[list[Any]] = []
    for exercise in (each for chapter in chapter_names() for each in exercises_of(chapter)):
        problem: Any = exercise.problem
        right = problem.as_answer(problem.second_route)
        wrong = [check_ms(problem, problem.as_answer(m)) for m, _ in problem.mistakes[-1:]]
        larger = None
        if isinstance(problem, Function):
            larger = check_ms(replace(problem, cases=partial(_tenfold, problem.cases)), right)
        elif isinstance(problem, Expression) and isinstance(right, sp.Expr) and right.is_scalar:
            # Ten terms that add up to the answer, none of which SymPy merges by itself.
            t = min(right.free_symbols, key=str, default=sp.pi) ** 2
            larger = check_ms(problem, sum(right * t**i / _powers(t, 10) for i in range(10)))
        times = [check_ms(problem, right), max(wrong, default=None), larger]
        rows.append([exercise.name, type(problem).__name__, *times])
    rows.sort(key=lambda row: -max(filter(None, row[2:4])))
    header = ["Exercise", "Kind", "Right (ms)", "Last mistake (ms)", "10× cases or terms (ms)"]
    table(f"The slowest of {len(rows)} exercises", header, rows[:SLOWEST])


def _tenfold(cases: Any, rng: np.random.Generator) -> list[Any]:
    return [case for _ in range(10) for case in cases(rng)]


def _powers(t: Any, terms: int) -> Any:
    return sum(t**i for i in range(terms))


def derivations(_: Path) -> None:
    a, b = sp.symbols("a b", real=True)
    rows = []
    for size, terms, steps in ("usual", 3, 4), ("10× terms", 30, 4), ("10× lines", 3, 40):
        rss = sp.Add(*((i**2 - a * i - b) ** 2 for i in range(1, terms + 1)))
        # Each line regroups the same sum of squares about another value of a.
        lines = [sp.expand(rss.subs(a, a + k)).subs(a, a - k) for k in range(steps)]
        ms = [best_ms(partial(check, rss, lines), 2) for check in (_derive, _simplify)]
        rows.append([size, *ms, ms[0] / ms[1]])
    header = ["Size", "Derivation (ms)", "sympy.simplify (ms)", "× simplify"]
    table("Checking the lines of a derivation", header, rows)


def _derive(first: Any, lines: list[Any]) -> None:
    derivation = Derivation("RSS", first)
    for line in lines:
        derivation.step(line)


def _simplify(first: Any, lines: list[Any]) -> None:
    for before, line in zip([first, *lines], lines, strict=False):
        if sp.simplify(line - before) != 0:
            raise RuntimeError(f"SymPy finds {line} to differ from {before}.")


def startup(folder: Path) -> None:
    # Without cached bytecode, every import would be timed compiling its source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def python_ms(code: str) -> float:
        return best_ms(partial(subprocess.run, [sys.executable, "-c", code], check=True))

    points = "[1, 2, 3], [2, 4, 7]"
    pairs = [
        ("import helpers", "pass"),
        (
            f"import helpers; helpers.fit_line({points}).interval()",
            f"import scipy.stats; scipy.stats.linregress({points})",
        ),
    ]
    rows: list[list[Any]] = [
        [f"`{ours}`", python_ms(ours), f"`{peer}`", python_ms(peer)] for ours, peer in pairs
    ]
    course = ["-c", "from helpers.cli import main; main()", "open", str(folder / "course")]
    ours, peer = (
        min(_serving_ms(command, folder) for _ in range(3))
        for command in (course, ["-m", "jupyterlab"])
    )
    rows.append(["`likelihood-lab open`, until it answers", ours, "`jupyter lab`", peer])
    header = ["In a new process", "ms", "Beside", "ms", "Ratio"]
    table("Start-up", header, [[*row, row[1] / row[3]] for row in rows])


def _serving_ms(command: list[str], folder: Path) -> float:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    own = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    quiet: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *command, *flags], cwd=folder, env=os.environ | own, **quiet
    ) as server:
        try:
            while server.poll() is None and time.perf_counter() < began + 120:
                connection = HTTPConnection("127.0.0.1", port, timeout=120)
                try:
                    connection.request("GET", "/api")
                    connection.getresponse()
                    return 1000 * (time.perf_counter() - began)
                except ConnectionError:
                    time.sleep(0.01)
                finally:
                    connection.close()
            raise RuntimeError(f"{command} never answered.")
        finally:
            server.terminate()


def main() -> None:
    parts = {part.__name__: part for part in (tables, checker, derivations, startup)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for name in parser.parse_args().only:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
