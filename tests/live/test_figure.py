import json
import re
import time
import zlib
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances
from PIL import Image

from helpers import Choice, LiveFigure, Points, Slider, Toggle, canvas
from helpers.live import label
from helpers.refusal import Refusal
from tests.plotting.checks import check_figure
from tests.pseudo import english_in


def reciprocal(title="", listed=True, delay=0):
    figure, ax = canvas()
    ax.set(xlim=(0, 1), ylim=(-1, 1))
    heading = label(ax, title, title, title)
    (line,) = ax.plot([0, 1], [0, 0], color="#ff0000", linewidth=6)

    def update(a):
        time.sleep(delay)
        line.set_ydata([1 / a, 1 / a])
        return f"1 / {a} = {1 / a}"

    return LiveFigure(figure, update, [line, heading] * listed, a=Slider("a", -4, 4, 1, value=2))


def red_row(live):
    data, _ = live._repr_mimebundle_()
    pixels = np.array(Image.open(BytesIO(b64decode(data["image/png"]))).convert("RGB"))
    rows = np.nonzero((pixels == [255, 0, 0]).all(axis=2))[0]
    assert np.ptp(rows) < 30, "the line is drawn twice"
    return rows.mean() / len(pixels)


@pytest.mark.parametrize("listed", [True, False])
def test_the_still_and_the_frame_put_the_line_in_the_same_place(listed):
    live = reciprocal(listed=listed)
    for a in 2, -2:
        live.set(a=a)
        height = re.search(r'<path d="M \S+ (\S+)[^>]*#ff0000', live.frame().svg)[1]
        assert red_row(live) == pytest.approx(float(height) / live.scene.size[1], abs=0.003)
    assert live.scene.redraws is not listed
    assert ("#ffffff" in live.frame().svg) is not listed, "a full frame must hide the background"


def test_the_bundle_reads_without_widgets():
    data, _ = reciprocal()._repr_mimebundle_()
    assert set(data) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert data["text/plain"] == "1 / 2 = 0.5"


def test_an_error_becomes_the_frame_and_the_figure_recovers():
    live = reciprocal()
    assert live.frame(a=0).failed
    assert "ZeroDivisionError" in live.frame(a=0).sentence
    assert live.frame(a=4).sentence == "1 / 4 = 0.25"


def test_an_update_must_return_its_sentence():
    with pytest.raises(TypeError, match="must return a sentence"):
        LiveFigure(canvas()[0], lambda a: None, a=Slider("a", 0, 1))


def test_moving_takes_one_artist_and_explains_a_list_of_lists():
    figure, ax = canvas()
    lines = ax.plot([0, 1])
    assert LiveFigure(figure, lambda: "1", lines[0]).scene.moving == lines
    with pytest.raises(TypeError, match="take the line out"):
        LiveFigure(figure, lambda: "1", [lines])


def test_a_bad_setting_moves_nothing():
    live = reciprocal()
    with pytest.raises(ValueError, match="runs from -4 to 4"):
        live.set(a=9)
    with pytest.raises(ValueError, match="No control is named 'b'"):
        live.set(a=1, b=1)
    assert live.values == {"a": 2}


def test_labels_are_only_text():
    typed = '<b>$x_1$ "0.12345" & 50%'
    svg = reciprocal(typed).frame().svg
    assert [text.text for text in ElementTree.fromstring(f"<g>{svg}</g>").iter("text")] == [typed]


def test_drawing_leaves_matplotlibs_settings_alone():
    before = dict(mpl.rcParams)
    reciprocal().frame()
    assert dict(mpl.rcParams) == before


def test_a_batch_ends_when_its_time_is_up():
    view = reciprocal(delay=0.06).widget.children[1]
    replies = []
    view.send = lambda reply, buffers: replies.append(json.loads(zlib.decompress(buffers[0])))
    view._handle_custom_msg({"id": 1, "positions": [[8], [7], [6]], "budget": 1e6}, [])
    [[(position, frame)]] = replies
    assert (position, frame[1]) == ([8], "1 / 4 = 0.25")


def test_closing_frees_every_widget_and_keeps_the_values():
    live, before = reciprocal(), set(_instances)
    live.widget.children[0].children[0].value = -3
    live.close()
    assert set(_instances) == before
    assert live.values == {"a": -3}
    assert live.widget.children[0].children[0].value == -3


def test_a_follower_remembers_moves():
    seen = []
    live = reciprocal().follow(lambda a: seen.append(a) or f"best {max(seen)}")
    slider = live.widget.children[0].children[0]
    slider.value, slider.value = 4, 1
    assert live.widget.children[1].note == "best 4"


def test_a_move_of_two_controls_is_followed_once():
    seen, sliders = [], {name: Slider(name, 0, 9, 1) for name in "ab"}
    live = LiveFigure(canvas()[0], lambda a, b: "", **sliders)
    live.follow(lambda a, b: seen.append((a, b)) or "")
    row, view, _ = live.widget.children
    live.set(a=1, b=2)
    assert [slider.value for slider in row.children] == [1, 2]
    # As from the browser: the whole move, and then each slider's own report.
    view._handle_custom_msg({"path": [[7, 8]]}, [])
    row.children[0].index, row.children[1].index = 7, 8
    assert seen == [(0, 0), (1, 2), (7, 8)]


def test_the_engines_words_are_translated(pseudo_language):
    figure, ax = canvas()
    controls = {"on": Toggle("1"), "points": Points(ax, [0.5], [0.5])}
    live = LiveFigure(figure, lambda on, points: str(1 / (not on)), **controls)
    _, view, notice = live.widget.children
    said = [*view.scene["words"].values(), *view.scene["points"][0]["titles"], notice.advice]
    said += [*controls["on"].texts, live.frame(on=True).sentence.partition("Zero")[0]]
    for mistake in lambda: live.set(b=1), lambda: Slider("1", 1, 0), lambda: Choice("1", [1]):
        with pytest.raises(Refusal) as refusal:
            mistake()
        said.append(str(refusal.value))
    assert not english_in(" ".join(said), but=["points"])


def test_the_documented_figure():
    page = (Path(__file__).parents[2] / "docs/live-figures.md").read_text(encoding="utf-8")
    *body, last = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1].splitlines()
    names = {}
    exec("\n".join(body), names)
    live = eval(last, names)
    check_figure(live)
    assert live.frame(rate=2).sentence == "At rate 2.0, the mean wait is 0.50."


def test_a_later_still_is_the_same_as_the_first():
    live = reciprocal("title")
    first = live.scene.still({"a": 2})
    assert live.scene.still({"a": -2})[0] != first[0]
    assert live.scene.still({"a": 2}) == first
