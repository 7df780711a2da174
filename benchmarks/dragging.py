"""Time a dragged dot or data point across a slow network, on paths drawn at random.

Run ``python -m benchmarks.dragging`` on an idle machine, with `requirements.txt` installed.
"""

import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.classroom import cpu
from benchmarks.goals import DIRECT, DISTANT
from benchmarks.probe import Probe
from benchmarks.report import table, verdict
from benchmarks.sliders import add_course_arguments, chosen_notebooks, figure_cells, serving
from tests.browser.lab import Lab

LONGEST_DELAY, LEAST_RATE = 35, 30  # ms, and frames a second
SECONDS = 1.2  # that a drag lasts
JUMPS = 2
PEER = "peers.with_live_figure()"
COLUMNS = [
    "First answer (ms)",
    "Lag (ms)",
    "Lag, 90% (ms)",
    "Answers/s",
    "Screen refreshes/s",
    "Off (px)",
    "Off, 90% (px)",
    "Exact after (ms)",
    "Ends off, most (px)",
    "CPU (% of a core)",
    "Goal",
]

Result = dict[str, Any]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_course_arguments(parser)
    parser.add_argument("--seed", type=int, default=0, help="of the paths")
    parser.add_argument("--direct", action="store_true", help="leave out the 150 ms")
    options = parser.parse_args()
    notebooks, network = chosen_notebooks(options), DIRECT if options.direct else DISTANT
    rng = np.random.default_rng(options.seed)

    by_figure, by_gesture = defaultdict(list), defaultdict(list)
    with serving(notebooks) as (lab, opener):
        comparison = lab.write("comparison.ipynb", f"from benchmarks import peers\n{PEER}")
        for path in lab.root / comparison, *notebooks:
            with opener(path.name, network) as notebook:
                probe = Probe(notebook)
                cells = figure_cells(path, probe) if path in notebooks else [(0, path.stem)]
                for index, figure in cells:
                    for kind in probe.draggable(index):
                        for name, gesture in gestures(kind, rng):
                            result = perform(probe, lab, gesture)
                            by_gesture[f"{kind}: {name}"].append(result)
                            if result["dragged"]:
                                by_figure[f"{figure}: {kind}"].append(result)
    for title, groups in ("Gesture", by_gesture), ("Figure", by_figure):
        rows = [[name, *summary(results)] for name, results in groups.items()]
        table(f"Dragging, {network}, by {title.lower()}", [title, *COLUMNS], rows)
    print(
        "\nAn answer is a picture whose marker is nearer to the pointer than the last one's. "
        "The wait for the first begins when the pointer has gone 4 px. Lag is the distance off, "
        "divided by the pointer's speed. Figures are medians unless marked. CPU is the server's "
        "and the kernel's, from the hand's approach until 0.7 s after the exact picture."
    )


def gestures(kind: str, rng: np.random.Generator) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield named gestures. Places are shares of the width and height of the axes."""
    t = np.linspace(0, 1, 200)[:, None]
    eased = t**3 * (10 - 15 * t + 6 * t**2)

    def far_apart() -> Any:
        while True:
            places = rng.uniform(0.1, 0.9, (4, 2))
            if np.all(abs(places[0] - places[-1]) > 0.25):
                return places

    def gesture(path: Any, hover: bool) -> dict[str, Any]:
        shaky = path + rng.normal(0, 0.002, path.shape)
        route = {"start": path[0].tolist(), "path": shaky.tolist(), "ms": 1000 * SECONDS}
        return {"kind": kind, "hover": hover, **route}

    a, b, c, d = far_apart()
    weights = [(1 - eased) ** (3 - k) * eased**k * n for k, n in enumerate([1, 3, 3, 1])]
    curve = sum(weight * place for weight, place in zip(weights, [a, b, c, d], strict=True))
    yield "a curve, after hovering", gesture(curve, True)
    a, *_, d = far_apart()
    to_and_fro = a + (d - a) * 0.6 * np.sin(1.5 * np.pi * t) ** 2
    yield "two reversals, after hovering", gesture(to_and_fro, True)
    a, *_, d = far_apart()
    yield "a sudden stroke, with no hover", gesture(a + (d - a) * t, False)
    for _ in range(JUMPS if kind == "dot" else 0):
        yield "a far jump, with no hover", gesture(far_apart(), False) | {"path": []}


def perform(probe: Probe, lab: Lab, gesture: dict[str, Any]) -> Result:
    used, began = cpu(lab), time.monotonic()
    result = probe.gesture(gesture)
    spent = {"cpu": cpu(lab) - used, "seconds": time.monotonic() - began}
    return result | spent | {"dragged": bool(gesture["path"])}


def summary(results: Sequence[Result]) -> list[object]:
    def each(name: str) -> list[float]:
        return np.hstack([result[name] for result in results]).astype(float).tolist()

    def rate(name: str) -> float | None:
        return float(np.mean(each(name))) / SECONDS if results[0]["dragged"] else None

    first, exact = (float(np.median(each(name))) for name in ("first", "exact"))
    lags, off = (np.percentile(each(name), [50, 90]).tolist() for name in ("lags", "off"))
    answers = rate("answers")
    met = max(first, lags[0]) <= LONGEST_DELAY and (answers is None or answers >= LEAST_RATE)
    share = 100 * sum(each("cpu")) / sum(each("seconds"))
    ends = max(each("endsOff"))
    return [first, *lags, answers, rate("refreshes"), *off, exact, ends, share, verdict(met)]


if __name__ == "__main__":
    main()
