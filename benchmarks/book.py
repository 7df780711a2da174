"""Time the book's build beside nbconvert, on the course and on one ten times its size.

Run ``python -m benchmarks.book`` on an idle machine, with `requirements.txt` installed.
"""

import os
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.notebooks import add_notebooks_argument
from benchmarks.report import table
from helpers.book.build import KERNELS

# What `likelihood-lab book` does, on the notebooks in the current folder.
BUILD = """
from pathlib import Path
from helpers.book.build import build
from helpers.course.files import chapters
build(Path("pages"), chapters(Path.cwd()))"""
NBCONVERT = ["-m", "nbconvert", "--execute", "--to=html", "--output-dir=pages"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_notebooks_argument(parser)
    parser.add_argument(
        "--copies", type=int, nargs="+", default=[1, 10], help="of each notebook; default: 1 10"
    )
    options = parser.parse_args()
    # Without cached bytecode, every import would be timed compiling its source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    rows = []
    for copies in options.copies:
        course = {f"{i}_{path.name}": path for i in range(copies) for path in options.notebooks}
        print(f"{len(course)} chapters", file=sys.stderr)
        shares = [list(course)[i::KERNELS] for i in range(min(KERNELS, len(course)))]
        ours = measure(course, [["-c", BUILD]])
        peer = measure(course, [[*NBCONVERT, *share] for share in shares])
        for way, (seconds, *sizes) in ("book", ours), ("nbconvert", peer):
            rows.append(
                [len(course), way, seconds, seconds / len(course), seconds / peer[0], *sizes]
            )
    header = [
        "Chapters",
        "Way",
        "Seconds",
        "A chapter",
        "× nbconvert",
        "Peak MB",
        "Largest page, MB",
    ]
    table(f"Running and writing every chapter, {KERNELS} at a time", header, rows)
    print(
        "\nnbconvert draws each figure once, and the book draws the frames of its sliders too. "
        "Peak memory includes the kernels."
    )


def measure(course: dict[str, Path], commands: Sequence[list[str]]) -> tuple[float, float, float]:
    """Run `commands` together on copies. Return the seconds, peak MB and the largest page's MB."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for copy, path in course.items():
            shutil.copy(path, folder / copy)
        (folder / "pages").mkdir()
        # As in the book's own kernels: no settings of the user's, and one thread each.
        own = ["IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"]
        env = os.environ | dict.fromkeys(own, str(folder / "own")) | {"OPENBLAS_NUM_THREADS": "1"}
        began, peak = time.perf_counter(), 0.0
        with (folder / "log").open("wb") as log:
            running = [
                subprocess.Popen([sys.executable, *words], cwd=folder, env=env, stderr=log)
                for words in commands
            ]
            while any(process.poll() is None for process in running):
                with suppress(psutil.NoSuchProcess):
                    family = psutil.Process().children(recursive=True)
                    peak = max(peak, sum(each.memory_info().rss for each in family) / 1e6)
                time.sleep(0.2)
        seconds = time.perf_counter() - began
        if any(process.returncode for process in running):
            raise RuntimeError((folder / "log").read_text("utf-8")[-2000:])
        return seconds, peak, max(page.stat().st_size for page in folder.glob("pages/*")) / 1e6


if __name__ == "__main__":
    main()
