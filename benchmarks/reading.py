"""The time and memory that `read_table` takes on plain CSV files, beside `pandas.read_csv`.

python benchmarks/reading.py            # time
python benchmarks/reading.py --memory   # large files under a cap on memory (Linux)
"""

import argparse
import csv
import subprocess
import sys
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from helpers import read_table

CAP = 2 * 10**9  # the most that Binder gives
UNDER_CAP = f"""
import resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, ({CAP}, {CAP}))
from helpers import read_table
start = time.process_time()
try:
    result = f"a table of {{read_table(sys.argv[1]).memory_usage().sum() / 1e6:.0f}} MB"
except ValueError:
    result = "refused"
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
print(f"{{result}} | {{peak:.0f}} | {{time.process_time() - start:.1f}} |")
"""


def readings(rows: int) -> str:
    """Return rows of three numbers."""
    values = np.random.default_rng(0).normal(50, 20, (rows, 3))
    return pd.DataFrame(values).to_csv(header=False, index=False, float_format="%.4f")


def plain_files(rows: int) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each kind of file, and what pandas must be told to give the same table."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(50, 20, (rows, 3)).round(4), columns=["x", "y", "z"])
    labelled = data.assign(site=rng.choice(["Zürich", "Málaga", "Oslo"], rows))
    dated = data.assign(t=pd.date_range("2024-03-01", periods=rows, freq="min"))
    yield "Numbers", data.to_csv(index=False), {}
    yield "Empty lines at the end", data.to_csv(index=False) + "\n\n", {}
    flagged = data.assign(ok=np.where(data.x > 50, "TRUE", "FALSE"))
    yield "TRUE and FALSE, as text", flagged.to_csv(index=False), {"dtype": {"ok": str}}
    yield "Empty cells", data.mask(rng.random(data.shape) < 0.002).to_csv(index=False), {}
    yield "Accented labels", labelled.to_csv(index=False), {}
    quoted = labelled.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n")
    yield "The same with quotes, CRLF and a BOM", "\ufeff" + quoted, {}
    yield "An id on each row", data.rename("S{}".format).to_csv(index_label="id"), {}
    yield "Dates", dated.to_csv(index=False), {"parse_dates": ["t"]}


def report_time(path: Path) -> None:
    print("| File | Rows | read_table (ms) | read_csv (ms) | Ratio |\n|---|---|---|---|---|")
    for rows, repeat in (1000, 200), (100_000, 7), (1_000_000, 3):
        for name, text, told in plain_files(rows):
            path.write_bytes(text.encode())
            calls = partial(read_table, path), partial(pd.read_csv, path, **told)
            pd.testing.assert_frame_equal(calls[0](), calls[1](), check_dtype=False)
            timed = partial(timeit.timeit, timer=time.process_time, number=1)
            ours, theirs = 1000 * np.min([list(map(timed, calls)) for _ in range(repeat)], axis=0)
            print(f"| {name} | {rows:,} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |")


def report_memory(path: Path) -> None:
    print("| File | MB | Result | Peak (MB) | CPU (s) |\n|---|---|---|---|---|")
    labelled = "".join(f"2024-03-01 10:00:00,A,{row}\n" for row in readings(10_000).split())
    for name, names, rows, size in (
        ("Three columns of numbers", "x,y,z", readings(10_000), 200e6),
        ("The same under a title", "Run 1\nx,y,z", readings(10_000), 200e6),
        ("With dates and labels", "t,g,x,y,z", labelled, 200e6),
        ("110 million cells", "x,y", "1,2\n" * 10_000, 220e6),
    ):
        with path.open("w", encoding="utf-8") as file:
            file.writelines([names + "\n", *[rows] * round(size / len(rows))])
        print(f"| {name} | {path.stat().st_size / 1e6:.0f} | ", end="", flush=True)
        subprocess.run([sys.executable, "-c", UNDER_CAP, path], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", action="store_true")
    with TemporaryDirectory() as folder:
        (report_memory if parser.parse_args().memory else report_time)(Path(folder, "table.csv"))
