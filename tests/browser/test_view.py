"""The view alone, with a stand-in kernel whose replies the test orders."""

import json
import math
import statistics

import pytest
from playwright.sync_api import expect

from helpers.live.panel import view_script

HOST = """
const scene = SCENE;
window.position = scene.start;
window.requests = [];
window.view = mount(document.querySelector("div"), scene, {
  position: () => [...position],
  move: (to) => (position = to),
  send: (request) => requests.push(request),
});
window.answer = ({ id, positions }, size = 0, ms = 0) => {
  const frame = (p) => [`<desc>${p}</desc>${" ".repeat(size)}`, String(p), false];
  view.receive({ id, ms }, positions.map((p) => [p, frame(p)]));
};
window.shown = () => document.querySelector("div").shadowRoot.querySelector("#sentence").innerText;
window.pause = (ms) => new Promise((done) => setTimeout(done, ms));
"""
SCENE = {
    "size": [400, 200],
    "width": 400,
    "background": "",
    "start": [0, 0],
    "stops": [200, 200],
    "zones": [],
    "points": [],
    "words": {},
    "first": [[0, 0], ["", "0,0", False]],
}


# A pixel is a point here, and a stop of the map.
MAP = SCENE | {
    "zones": [
        {
            "box": [0, 0, 199, 199],
            "tracks": [{"control": i, "axis": i, "places": list(range(200))} for i in (0, 1)],
        }
    ],
    "words": {"preview": "A preview."},
}
POINT = MAP | {
    "start": [[]],
    "stops": [0],
    "zones": [],
    "points": [
        {
            "control": 0,
            "box": [0, 0, 400, 200],
            "places": [[50, 50]],
            "free": [True, True],
            "titles": [""],
        }
    ],
    "first": [[[]], ["<desc>0,50,50</desc>", "home", False]],
}
# A kernel that takes 2 ms a frame, on a clock that only the test moves.
KERNEL = """(travel) => {
  let time = performance.now(), timers = new Map(), last = 1e6;  // past the real timers
  performance.now = () => time;
  window.setTimeout = (run, ms = 0) => (timers.set(++last, [time + ms, run]), last);
  window.clearTimeout = (id) => timers.delete(id);
  window.drawn = 0;
  window.pass = (ms) => {
    for (let i = 0; i < ms; i++, time++) {
      for (const request of requests.splice(0)) {
        drawn += request.positions.length;
        const took = 2 * request.positions.length;
        setTimeout(() => answer(request, 0, took), travel + took);
      }
      for (const [id, [due, run]] of [...timers]) if (due <= time && timers.delete(id)) run();
    }
  };
  for (const request of view.supply.waiting) request.at = time;
  pass(3000);
}"""


@pytest.fixture
def mounted(browser, tmp_path):
    page = browser.new_page()

    def mount(scene):
        host = tmp_path / "host.js"
        host.write_text(HOST.replace("SCENE", json.dumps(scene)), encoding="utf-8")
        page.set_content("<body style='margin: -4px 0'><div style='display: flow-root'></div>")
        page.add_script_tag(content=view_script(host), type="module")
        page.wait_for_function("window.requests?.length")
        return page

    yield mount
    page.close()


@pytest.fixture
def page(mounted):
    return mounted(SCENE)


def place_shown(page):
    return [int(number) for number in page.locator("desc").text_content().split(",")[-2:]]


def test_a_far_jump_shows_a_marked_preview_and_then_the_exact_frame(mounted):
    page = mounted(MAP)
    page.evaluate(KERNEL, 150)
    page.mouse.click(141, 122)
    assert 0 < math.dist(place_shown(page), (141, 122)) < 14
    expect(page.get_by_role("img")).to_have_accessible_name("A preview.")
    expect(page.locator("#preview")).to_have_css("opacity", "1")
    expect(page.locator("#sentence")).to_have_css("opacity", "0")
    assert "0,0" not in page.locator("div").first.aria_snapshot()
    page.evaluate("pass(160)")
    assert place_shown(page) == [141, 122]
    expect(page.get_by_role("img")).to_have_accessible_name("141,122")
    expect(page.locator("#preview")).to_have_css("opacity", "0")


@pytest.mark.parametrize("scene", [MAP, POINT], ids=["dot", "point"])
def test_a_distant_drag_keeps_up_with_the_hand_ends_exact_and_then_costs_nothing(mounted, scene):
    page = mounted(scene)
    page.evaluate(KERNEL, 150)
    page.mouse.move(50, 50)
    page.evaluate("pass(400)")
    page.mouse.down()
    before, seen, misses = page.evaluate("drawn"), set(), []
    for i in range(1, 41):  # 130 pixels in 0.64 s, so that a round trip is worth 30
        place = 50 + 3 * i, 50 + i * i // 40
        page.mouse.move(*place)
        page.evaluate("pass(16)")
        seen.add(tuple(shown := place_shown(page)))
        misses.append(math.dist(shown, place))
    page.mouse.up()
    assert len(seen) >= 20
    assert statistics.median(misses) < 4
    assert page.evaluate("drawn") - before < 80
    page.evaluate("pass(200)")
    assert place_shown(page) == [170, 90]
    assert page.evaluate("pass(3000), drawn") == page.evaluate("pass(9000), drawn")


@pytest.mark.parametrize("travel", [5, 150])
def test_a_zone_with_one_slider_follows_a_drag_and_then_the_keys(mounted, travel):
    [zone] = MAP["zones"]
    page = mounted(MAP | {"zones": [zone | {"tracks": zone["tracks"][:1]}]})
    page.evaluate(KERNEL, travel)
    page.mouse.move(20, 50)
    page.mouse.down()
    page.mouse.move(150, 90, steps=4)
    page.mouse.up()
    assert place_shown(page) == [150, 0]
    page.locator(".zone").press("ArrowLeft")
    assert place_shown(page) == [149, 0]


def test_a_kernel_close_by_is_asked_for_no_guesses_and_shows_no_preview(mounted):
    page = mounted(MAP)
    page.evaluate(KERNEL, 5)
    page.mouse.move(141, 122)
    assert page.evaluate("pass(500), drawn") == 2 * 199
    page.mouse.down()
    expect(page.get_by_role("img")).to_have_accessible_name("0,0")
    page.evaluate("pass(10)")
    assert place_shown(page) == [141, 122]


@pytest.mark.parametrize("order", ["pop()", "shift()", "splice(requests.length >> 1, 1)[0]"])
def test_the_picture_ends_at_the_controls_whatever_the_order_of_replies(page, order):
    urgent, budget, shown = page.evaluate(f"""async () => {{
        await pause(200);
        answer(requests.shift());  // a slow first reply, so that requests will overlap
        for (let i = 1; i <= 12; i++) {{
            position = [10 * i, 11 * i];
            view.refresh();
            await pause(25);
        }}
        const urgent = requests.filter((request) => !request.budget).length;
        const budget = requests.reduce((sum, request) => sum + request.budget, 0);
        for (let i = 0; i < 40; i++, await pause(2)) if (requests.length) answer(requests.{order});
        return [urgent, budget, shown()];
    }}""")
    assert 3 <= urgent <= 6, "requests overlap, but leave no backlog"
    assert budget <= 100, "a cell would wait more than a tenth of a second"
    assert shown == "120,132"


def test_a_jump_by_two_sliders_in_turn_waits_for_no_reply_and_behind_no_batch(page):
    asked = page.evaluate("""async () => {
        for (await pause(5); requests.length; await pause(5)) answer(requests.shift());
        for (position of [[150, 1], [150, 150]]) view.refresh();
        return requests.map((request) => request.positions);
    }""")
    assert asked == [[[150, 1]], [[150, 150]]]


def test_nearest_frames_come_first_along_every_slider(page):
    assert page.evaluate("requests[0].positions.slice(0, 4)") == [[1, 0], [0, 1], [2, 0], [0, 2]]


def test_the_cache_is_bounded_and_large_frames_do_not_thrash_it(page):
    held, asking = page.evaluate("""async () => {
        for (let i = 1; i <= 5; i++) {
            position = [30 * i, 30 * i];
            view.refresh();
            await pause(80);
            for (let n = 0; n < 100 && requests.length; n++) answer(requests.shift(), 100_000);
        }
        return [view.supply.frames.size, requests.length];
    }""")
    assert 60 < held <= 120
    assert asking == 0


def test_distant_sliders_have_every_frame_in_time_though_they_share_a_map(mounted):
    page = mounted(MAP)
    page.evaluate(KERNEL, 150)
    late = page.evaluate("""() => [0, 1].map((slider) => {
        let late = 0;
        for (let stop = 1; stop <= 150; stop++, pass(16)) {
            position = position.with(slider, stop);
            view.refresh();
            late += document.querySelector("div").dataset.state !== "current";
        }
        pass(300);
        return late;
    })""")
    assert late == [0, 0]
