"""A missing glyph warns or is logged, and here either is a failure."""

from io import BytesIO

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from helpers import LiveFigure, Toggle, canvas


@pytest.fixture(autouse=True)
def quiet(caplog):
    before = dict(mpl.rcParams)
    yield
    assert not caplog.get_records("call") and dict(mpl.rcParams) == before


def write_everywhere(ax):
    ax.set_xlabel("长度 σ² (cm)")
    ax.set_ylabel(r"似然 $\ell(p)$")
    ax.set_title("标题", weight="bold")
    ax.text(0, 1, "文字", path_effects=[withStroke(linewidth=3, foreground="white")])
    ax.bar(["甲", "乙"], [1, 2], label="数据")
    ax.legend()


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_canvas_saves_chinese_whichever_call_set_it(kind):
    figure, ax = canvas()
    write_everywhere(ax)
    figure.savefig(out := BytesIO(), format=kind, bbox_inches="tight")
    assert out.tell() > 1000


@pytest.mark.parametrize("make", [lambda: canvas()[0].axes[0], lambda: Figure().subplots()])
def test_moving_text_may_turn_chinese_and_back(make):
    write_everywhere(ax := make())
    readout = ax.text(0, 0, "")

    def update(chinese):
        readout.set_text("斜率 1" if chinese else "slope 1")
        return ""

    live = LiveFigure(ax.figure, update, [readout], chinese=Toggle("中文"))
    english, chinese = live.frame(), live.frame(chinese=True)
    assert chinese.svg.count("<use") == len("斜率 1") and "<text" not in chinese.svg
    assert live.frame() == english and not live.scene.redraws
    assert live.scene.still({"chinese": True}) != live.scene.still({"chinese": False})
