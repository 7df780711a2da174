"""The goal for a slider, which is to keep up with a 60 Hz screen, and its tables."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field

from benchmarks.probe import Timings
from benchmarks.report import table, verdict

DIRECT, DISTANT = "direct", "150 ms away"
LONGEST_DELAY = 1000 / 60  # ms
LEAST_RATE = 58  # frames a second: a count over a short drag may be one frame out
COLUMNS = [
    "Delay (ms)",
    "First drag (frames/s)",
    "Later drag (frames/s)",
    "First move (ms)",
    "Second slider (ms)",
    "A cell waits for the kernel (ms)",
    "Its reply waits for the page (ms)",
    "Kernel (ms)",
]


@dataclass
class Measured:
    """One figure's timings on each network, and its kernel time a frame in milliseconds."""

    timings: dict[str, Timings] = field(default_factory=dict)
    kernel: float | None = None


def keeps_up(timings: Timings) -> bool:
    return timings.delay <= LONGEST_DELAY and min(timings.first_rate, timings.rate) >= LEAST_RATE


def print_timings(title: str, figures: Mapping[str, Measured]) -> None:
    """List the figures on each network, the slowest first."""
    for network in DIRECT, DISTANT:
        timed = [(m.timings[network], name) for name, m in figures.items() if network in m.timings]
        rows = [
            [name, *astuple(timings), figures[name].kernel, verdict(keeps_up(timings))]
            for timings, name in sorted(timed, key=lambda pair: pair[0].first_rate)
        ]
        if rows:
            met = sum(keeps_up(timings) for timings, _ in timed)
            heading = f"{title}, {network}: {met} of {len(rows)} keep up with the screen"
            table(heading, ["Figure", *COLUMNS, "Goal"], rows)
