"""The live-figure engine, in JupyterLab."""

from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.lab import point_in

FIGURE = """
from helpers import Choice, Drag, LiveFigure, Points, Slider, Toggle, canvas
import threading
drawn, threads = [], set()

def make():
    figure, (left, right) = canvas(2)
    for ax in left, right:
        ax.set(xlim=(0, 100), ylim=(0, 100))
    (dot,), (dots,) = left.plot([], [], "o"), right.plot([], [], "o")

    def update(a, b, points, on, kind):
        drawn.append((a, b))
        threads.add(threading.get_ident())
        if a == 13:
            raise ValueError("<b>unlucky</b>")
        dot.set_data([a], [b])
        dots.set_data(*points)
        return f"a={a} b={b} y={points[1, 0]:.0f} {on} {kind}"

    return LiveFigure(
        figure, update, [dot, dots], Drag(left, x="a", y="b"),
        a=Slider("a", 0, 100, 1, 10), b=Slider("b", 0, 100, 1, 20),
        points=Points(right, [20, 80], [50, 50]), on=Toggle("on"), kind=Choice("kind", "xy"),
    )
"""
START = "a=10 b=20 y=50 False x"
FILLER = "print('\\n' * 90)"


@pytest.fixture(scope="module")
def notebook(lab, open_notebook):
    name = lab.write("engine.ipynb", FIGURE, "live = make()\nlive", FILLER, "make()")
    with open_notebook(name, has_touch=True) as notebook:
        notebook.run_all()
        yield notebook


@pytest.fixture
def figure(notebook):
    figure = notebook.figure(0)
    figure.reset()
    assert figure.settle() == START
    return figure


def eventually(notebook, code):
    for _ in range(200):
        if notebook.python(f"print({code})") == "True":
            return True
        notebook.page.wait_for_timeout(50)
    return False


def test_every_kind_of_control_reaches_the_picture_and_python(notebook, figure):
    before = figure.layer.inner_html()
    figure.press(0, "ArrowRight", 2)
    figure.press(1, "End")
    figure.box.get_by_role("checkbox").click()
    figure.box.get_by_role("button", name="y").click()
    assert figure.settle() == "a=12 b=100 y=50 True y"
    assert figure.layer.inner_html() != before
    assert eventually(notebook, "live.sentence == 'a=12 b=100 y=50 True y'")
    notebook.python("live.set(a=77, on=False)")
    expect(figure.sentence).to_have_text("a=77 b=100 y=50 False y")
    expect(figure.sliders.first).to_have_attribute("aria-label", "a")


def test_the_picture_follows_before_the_slider_is_released(figure):
    figure.page.mouse.move(*point_in(figure.sliders.first))
    figure.page.mouse.down()
    figure.page.mouse.move(*point_in(figure.box.locator(".noUi-base").first, 1.1), steps=10)
    expect(figure.sentence).to_contain_text("a=100")
    figure.page.mouse.up()


def test_dragging_in_the_picture_moves_the_sliders(figure):
    zone = figure.view.locator(".zone")
    figure.drag(point_in(zone, 0.1, 0.8), point_in(zone, 0.6, 0.25))
    assert figure.settle().startswith("a=60 b=75")
    expect(figure.box.locator(".widget-readout")).to_have_text(["60", "75"])


def test_a_drag_of_two_sliders_is_followed_as_one_move(notebook, figure):
    notebook.python("seen = []; live.follow(lambda a, b, **_: seen.append((a, b)) or '')")
    zone = figure.view.locator(".zone")
    for across, down in (0.9, 0.1), (0.3, 0.7):
        figure.page.mouse.click(*point_in(zone, across, down))
    assert eventually(notebook, "seen[-1] == (30, 30)")
    assert notebook.python("print(seen)") == "[(10, 20), (90, 90), (30, 30)]"


@pytest.mark.parametrize(
    ("typed", "a"), [("100", 100), ("４１．８", 42), ("6,2", 6), ("-5", 0), ("many", 10), ("", 10)]
)
def test_a_typed_number_moves_the_slider_to_its_nearest_stop(notebook, figure, typed, a):
    readout = figure.box.locator(".widget-readout").first
    # With real keys, which JupyterLab might take for its shortcuts: 1 makes a cell a heading.
    readout.click(delay=80)
    figure.page.keyboard.press("Backspace")
    figure.page.keyboard.type(typed)
    figure.page.keyboard.press("Enter")
    expect(readout).to_have_text(str(a))
    assert figure.settle().startswith(f"a={a} b=20")
    assert eventually(notebook, f"live.values['a'] == {a}")


def test_arrow_keys_carry_on_from_a_click_in_the_picture_or_on_a_track(notebook, figure):
    def click_and_press(place, *keys):
        figure.page.mouse.click(*place)
        figure.page.wait_for_timeout(100)
        for key in keys:
            figure.page.keyboard.press(key)

    click_and_press(point_in(figure.view.locator(".zone")), "ArrowLeft", "ArrowUp", "ArrowUp")
    assert figure.settle().startswith("a=49 b=52")
    click_and_press(point_in(figure.box.locator(".noUi-base").last, 0.9), "ArrowDown")
    assert figure.settle().startswith("a=49 b=89")
    assert notebook.page.evaluate(f"{notebook.PANEL}.content.activeCellIndex") == 1


def test_frames_are_drawn_on_the_thread_that_runs_cells(notebook, figure):
    # On a second thread, a frame's mathtext would break that of the student's own plots.
    assert eventually(notebook, "(100, 20) in drawn")
    assert notebook.python("print(threads == {threading.get_ident()})") == "True"


@contextmanager
def fingers(page, *places):
    """Put real fingers on the page, and yield a function that moves them, each its own way."""
    session = page.context.new_cdp_session(page)

    def send(kind, places):
        touches = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def swipe(*ways):
        for share in 0.2, 0.4, 0.6, 0.8, 1, 1:
            send("touchMove", np.add(places, np.multiply(share, ways)).tolist())
        page.wait_for_timeout(150)  # so that the page does not glide on

    # However slow the machine, a finger has rested only once the test calls `rest()`.
    page.evaluate("""() => {
        const real = window.setTimeout, timers = [];
        const later = (run, ms) => ms === 300 ? timers.push(run) * 0 : real(run, ms);
        for (const [capture, timer] of [[true, later], [false, real]])
            addEventListener("pointerdown", () => (setTimeout = timer), {capture, once: true});
        window.rest = () => timers.forEach((run) => run());
    }""")
    send("touchStart", places)
    yield swipe
    send("touchEnd", [])


@pytest.mark.parametrize(
    ("target", "place", "rests", "way"),
    [
        (".zone", (0.5, 0.5), False, (0, -100)),
        (".zone", (0.5, 0.5), True, (-70, -100)),
        (".zone", (0.1, 0.8), False, (0, -100)),  # on the dot
        (".handle", (0.5, 0.5), False, (20, -100)),
    ],
)
def test_a_finger_scrolls_the_page_and_changes_nothing(figure, target, place, rests, way):
    top = figure.view.bounding_box()["y"]
    with fingers(figure.page, point_in(figure.view.locator(target).first, *place)) as swipe:
        if rests:
            figure.page.evaluate("rest()")
        swipe(way)
    assert figure.view.bounding_box()["y"] < top - 50
    assert figure.settle() == START


def test_a_finger_moves_the_dot_sideways_or_after_holding_it_or_by_a_tap(figure):
    zone = figure.view.locator(".zone")
    box = zone.bounding_box()
    with fingers(figure.page, point_in(zone, 0.1, 0.8)) as swipe:
        figure.page.evaluate("rest()")
        swipe((0, -0.6 * box["height"]))
    assert figure.settle().startswith("a=10 b=80")
    with fingers(figure.page, point_in(zone)) as swipe:
        swipe((0.4 * box["width"], 0.1 * box["height"]))
    assert figure.settle().startswith("a=90 b=40")
    figure.page.touchscreen.tap(*point_in(zone, 0.3, 0.7))
    expect(figure.sentence).to_contain_text("a=30 b=30")
    assert zone.bounding_box() == box


def test_a_point_moves_by_touch_and_by_key(notebook, figure):
    with fingers(figure.page, point_in(figure.view.locator(".handle").first)) as swipe:
        figure.page.evaluate("rest()")
        swipe((0, -170))
    expect(figure.sentence).to_contain_text("y=100")
    figure.view.locator(".handle").first.press("ArrowDown")
    expect(figure.sentence).to_contain_text("y=98")
    assert eventually(notebook, "round(live.values['points'][1, 0]) == 98")


def test_an_error_shows_as_text_in_the_figure(figure):
    figure.press(0, "ArrowRight", 3)
    expect(figure.alarm).to_contain_text("ValueError: <b>unlucky</b>")
    figure.press(0, "ArrowRight")
    expect(figure.alarm).to_be_hidden()


def test_a_figure_off_screen_asks_for_nothing(notebook, figure):
    notebook.figure(1).settle()
    notebook.page.wait_for_timeout(200)
    notebook.python("drawn.clear(); live.set(a=91, b=92)")
    notebook.page.wait_for_timeout(400)
    assert notebook.python("print((91, 92) in drawn)") == "False"
    assert notebook.figure(0).settle().startswith("a=91 b=92")
    assert eventually(notebook, "(0, 92) in drawn and (91, 0) in drawn")


def test_running_a_cell_again_frees_its_widgets_and_no_other(notebook):
    census = "import ipywidgets.widgets.widget as registry; print(len(registry._instances))"
    counts = []
    for _ in range(2):
        for _ in range(5):
            notebook.run_cell(3)
        counts.append(notebook.python(census))
    assert counts[0] == counts[1]
    figure = notebook.figure(0)
    figure.press(0, "End")
    figure.press(1, "Home")
    assert figure.settle().startswith("a=100 b=0")


def test_without_a_kernel_cached_frames_work_and_missing_ones_say_so(lab, open_notebook):
    with open_notebook(lab.write("stopped.ipynb", FIGURE, "make()")) as notebook:
        notebook.run_all()
        figure = notebook.figure()
        assert eventually(notebook, "(100, 20) in drawn")
        notebook.stop_kernel()
        figure.press(0, "ArrowRight", 2)
        assert figure.settle() == "a=12 b=20 y=50 False x"
        figure.press(1, "End")
        expect(figure.alarm).to_contain_text("Python is not answering")
        expect(figure.box.locator(".kernel-notice")).to_contain_text("Run All Cells")
        expect(figure.layer).to_have_css("opacity", "0.25")
        figure.reset()
        assert figure.settle() == START
        expect(figure.alarm).to_be_hidden()

        notebook.run_all()  # The advice must work, though there is no kernel.
        expect(figure.box.locator(".kernel-notice")).to_be_hidden()
        figure.press(1, "End")
        assert figure.settle().startswith("a=10 b=100")
