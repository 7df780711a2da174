"""What holds of any good figure, at its start and at the ends and corners of its controls."""

import itertools
import re
from functools import cache

import numpy as np
from matplotlib.colors import same_color
from matplotlib.text import Annotation, Text

from helpers import Points
from helpers.live.scene import start_of, values_at
from helpers.live.svg import measuring_renderer


@cache
def built(make):
    """A figure for the tests that leave it as it is."""
    return make()


def ends(control):
    if isinstance(control, Points):
        left, top, right, bottom = map(round, control.describe()["box"])
        last = control.home.shape[1] - 1
        return [
            [[0, left, top]],
            [[0, right, bottom]],
            [[last, right, top]],
            [[last, left, bottom]],
        ]
    count = len(control.values)
    return list(range(count)) if count <= 4 else [0, count - 1]


def extremes(controls):
    """The start, each control alone at its ends, and every corner."""
    start, all_ends = start_of(controls), [ends(control) for control in controls.values()]
    alone = [[*start[:i], at, *start[i + 1 :]] for i, some in enumerate(all_ends) for at in some]
    return [values_at(controls, p) for p in [start, *alone, *itertools.product(*all_ends)]]


def boxes(texts):
    found = []
    for text in texts:
        if text.get_visible() and text.get_text().strip():
            renderer = measuring_renderer(text.figure)
            if isinstance(text, Annotation):
                text.update_positions(renderer)
            found.append((text.get_text(), Text.get_window_extent(text, renderer).padded(-1)))
    return found


def labels_of(figure):
    """The texts that are drawn, leaving out those of ticks beyond the axis limits."""
    ticks = set()
    for ax in figure.axes:
        for axis in ax.xaxis, ax.yaxis:
            low, high = sorted(axis.get_view_interval())
            for tick in [*axis.get_major_ticks(), *axis.get_minor_ticks(), *axis.majorTicks]:
                if not (ax.axison and axis.get_visible() and low <= tick.get_loc() <= high):
                    ticks |= {tick.label1, tick.label2}
            ticks |= {t.label1 for t in axis.majorTicks[len(axis.get_majorticklocs()) :]}
    return [text for text in figure.findobj(Text) if text not in ticks]


def clashes(scene, states):
    """Draw each state's frame, and yield the texts that are cut or that overlap."""
    figure = scene.figure
    figure.draw_without_rendering()  # lays the fixed labels out at the frames' resolution
    labels = labels_of(figure)
    still = boxes(text for text in labels if not text.get_animated())
    for values in states:
        frame = scene.frame(values)
        assert not frame.failed, (values, frame.sentence)
        assert not re.search(r"\b(nan|inf)\b", frame.sentence + frame.svg), (values, frame.sentence)
        assert re.search(r"\d", frame.sentence), "the sentence states no number"
        shown = still + boxes(text for text in labels if text.get_animated())
        for text, box in shown:
            if not all(figure.bbox.contains(*p) for p in box.get_points()):
                yield text, "is cut", values
        for (one, box), (other, next_box) in itertools.combinations(shown, 2):
            if box.overlaps(next_box):
                yield one, "overlaps", other, values


def check_figure(live):
    states = extremes(live.controls)
    assert not list(clashes(live.scene, states))
    assert not live.scene.redraws, "the update changes an artist that is not listed as moving"
    some = [states[i] for i in np.random.default_rng(0).permutation(len(states))[:8]]
    there, back = ([live.frame(**values) for values in way] for way in (some, some[::-1]))
    assert there == back[::-1], "a frame depends on the past"
    for name, control in live.controls.items():
        tried = (
            {live.frame(**values | {name: control.value_at(at)}).svg for at in ends(control)}
            for values in states
        )
        assert any(len(pictures) > 1 for pictures in tried), f"{name} never changes the picture"


def drawn(live, colour, panel=0, **values):
    """The x and y of each visible line or set of dots in one colour, as a frame draws them."""
    assert not live.frame(**values).failed
    lines = live.scene.figure.axes[panel].lines
    shown = [line for line in lines if line.get_visible() and same_color(line.get_color(), colour)]
    assert shown, f"panel {panel} has nothing in {colour}"
    return [line.get_xydata().T for line in shown]


def words_of(live):
    """Every text that a figure shows, at the ends and corners of its controls."""
    for control in live.controls.values():
        yield from [getattr(control, "label", ""), *getattr(control, "texts", ())]
    for values in extremes(live.controls):
        frame = live.frame(**values)
        assert not frame.failed, (values, frame.sentence)
        yield frame.sentence
        yield from (text.get_text() for text in live.scene.figure.findobj(Text))
