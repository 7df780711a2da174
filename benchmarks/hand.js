// Drags a map's dot or a data point as a hand might, and reads its place off the picture itself.
// This follows probe.js, in the same scope. Places are in the page's pixels.

const MOVED = 4; // pixels that the pointer has gone when the wait for a first answer begins
const SPAN = 4; // animation frames over which its speed is taken
const CREEP = 0.03; // pixels a ms, below which it is as good as still
const AFTERWARDS = 700; // ms for which the hand rests after each gesture

const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const mix = (a, b, share) => a.map((v, axis) => v + share * (b[axis] - v));
const ease = (t) => t ** 3 * (10 - 15 * t + 6 * t * t); // the least jerky way from rest to rest

// The picture's markers, one of which is the thing that is dragged.
function markers(root) {
  const layer = root.querySelector("svg");
  const box = layer.getBoundingClientRect();
  const scale = box.width / layer.viewBox.baseVal.width;
  return all(layer, "polyline")
    .flatMap((line) => [...line.points].slice(1, -1))
    .map(({ x, y }) => [box.x + scale * x, box.y + scale * y]);
}

// The element to press, where to press it, and the place that shares of its room stand for.
function target(root, kind, [across, down]) {
  const handles = all(root, ".handle");
  const element =
    kind === "dot" ? root.querySelector(".along-xy") : handles[Math.floor(across * handles.length)];
  const { x, y, width, height } = element.getBoundingClientRect();
  if (kind === "dot") {
    const place = ([u, v]) => [x + u * width, y + v * height];
    return { element, from: place([across, down]), place };
  }
  const [left, top, right, bottom] = window.probe.figure.pointsBox;
  const stage = root.querySelector(".stage").getBoundingClientRect();
  const from = centre(element);
  const place = ([u, v]) => [
    stage.x + stage.width * (left + u * (right - left)),
    stage.y + stage.height * (top + v * (bottom - top)),
  ];
  return { element, from, place };
}

// Calls `step` with the share of `ms` that has passed, in each animation frame.
async function during(ms, step) {
  for (let began = now(), share = 0; share < 1; ) {
    await animationFrame();
    step((share = Math.min((now() - began) / ms, 1)));
  }
}

// Presses at `start`, follows `path`, which lists places at even times, and stops. With no path,
// the press is a jump. Places in both are shares of the axes.
async function gesture({ kind, start, path, ms, hover }) {
  const { view, pointsFree } = window.probe.figure;
  const root = view.shadowRoot;
  const { element, from, place } = target(root, kind, start);
  const free = (at) => at.map((v, axis) => (kind === "dot" || pointsFree[axis] ? v : from[axis]));
  const offset = from.map((v, axis) => v - place(start)[axis]);
  const at = (share) => {
    const i = Math.min(Math.floor(share * (path.length - 1)), path.length - 2);
    const [bare, home] = [mix(path[i], path[i + 1], share * (path.length - 1) - i), 1 - share];
    return free(place(bare).map((v, axis) => v + home * offset[axis]));
  };
  if (hover) {
    const afar = [from[0] - 90, from[1] + 70];
    await during(400, (t) => send(element, "pointermove", mix(afar, from, ease(t)), 0));
    await sleep(200);
  }

  const seen = [];
  let [pointer, picture, places] = [from];
  function look() {
    const first = root.querySelector("svg").firstChild;
    if (first !== picture) [picture, places] = [first, markers(root)];
    seen.push({ time: now(), pointer, places });
  }
  look();
  send(element, "pointerdown", from);
  let stoppedAt = now();
  if (path.length) {
    await during(ms, (share) => {
      look();
      send(element, "pointermove", (pointer = at(share)));
      stoppedAt = now();
    });
  }
  send(element, "lostpointercapture", pointer, 0);
  do await animationFrame().then(look);
  while (view.dataset.state !== "current" && now() - stoppedAt < PATIENCE);
  send(root.querySelector(".stage"), "pointerleave", pointer, 0);
  await sleep(AFTERWARDS);
  return judge(seen, stoppedAt, path.length > 0);
}

// A new picture is an answer only if its marker is nearer to the pointer than the last one's.
function judge(seen, stoppedAt, dragged) {
  const last = seen.at(-1);
  const misses = last.places.map((place) => gap(place, last.pointer));
  const index = misses.indexOf(Math.min(...misses));
  // The number of markers may vary, so count from whichever end of the list follows the pointer.
  const [marker] = [index, index - last.places.length]
    .map((i) => (look) => look.places.at(i) ?? [Infinity, Infinity])
    .map((pick) => [pick, seen.reduce((sum, look) => sum + gap(pick(look), look.pointer), 0)])
    .sort((a, b) => a[1] - b[1])[0];
  const off = (look, pointer = look.pointer) => gap(marker(look), pointer);
  const answers = seen.filter((look, i) => i && off(look) < off(seen[i - 1], look.pointer));
  const moving = seen.slice(1).filter((look) => look.time <= stoppedAt);
  const wait = (since) => (answers.find((look) => look.time > since) ?? last).time - since;
  // A look holds the pointer that was sent just after the look before it.
  const setOff = seen[seen.findIndex((look) => gap(look.pointer, seen[0].pointer) > MOVED) - 1];
  const follows = seen.find(
    (look) => look.time > setOff?.time && off(look) < gap(seen[0].pointer, look.pointer) - 1,
  );
  // Late pictures can follow each other briskly, so a drag's lag is how far off they are, in time.
  const lags = moving.slice(SPAN).flatMap((look, i) => {
    const speed = gap(look.pointer, moving[i].pointer) / (look.time - moving[i].time);
    return speed > CREEP ? [off(look) / speed] : [];
  });
  return {
    first: dragged ? (follows ?? last).time - (setOff ?? last).time : wait(stoppedAt),
    lags: dragged ? lags : [wait(stoppedAt)],
    answers: answers.filter((look) => look.time <= stoppedAt).length,
    refreshes: moving.length,
    off: (dragged ? moving : answers.slice(0, 1)).map((look) => off(look)),
    exact: last.time - stoppedAt,
    endsOff: misses[index],
  };
}

// What the figure on show offers to drag.
async function draggable() {
  const figure = window.probe.figure;
  const id = figure.output.data[WIDGET].model_id;
  const renderer = figure.cell.outputArea.widgets.at(-1).widgets.at(-1);
  const box = await (await renderer._manager.promise).get_model(id);
  const scenes = box.get("children").map((child) => child.get?.("scene"));
  const { size, points } = scenes.find(Boolean) ?? { points: [] };
  figure.pointsBox = points[0]?.box.map((v, i) => v / size[i % 2]);
  figure.pointsFree = points[0]?.free;
  const dot = figure.view.shadowRoot.querySelector(".along-xy");
  return [dot && "dot", points.length && "point"].filter(Boolean);
}

Object.assign(window.probe, { gesture, draggable });
