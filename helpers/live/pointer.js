// Reports drags in the picture, in the figure's own points. Python says what they mean.

const NUDGE = 3; // points that an arrow key moves a data point
const TREMOR = 8; // pixels that a resting finger may stray; a browser scrolls after a few more
const FINGER = 24; // pixels by which a finger may miss what it means to hold
const HOLD = 300; // ms for which it rests there
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const percent = (length, whole) => `${(100 * length) / whole}%`;
const nearest = (distances) => distances.indexOf(Math.min(...distances));

function addTo(stage, className) {
  return stage.appendChild(Object.assign(document.createElement("div"), { className }));
}

// Follows a drag with the function that `begin(place)` returns. A mouse drags as it is pressed.
// A finger may only be scrolling, so it drags once it has set off sideways, or has rested on the
// thing to drag, which is `away(place)` points from it. A tap is a drag of no length.
function onDrag(element, stage, size, begin, away = () => 0) {
  const scale = () => size[0] / stage.getBoundingClientRect().width;
  const place = (event) => {
    const { left, top } = stage.getBoundingClientRect();
    return [(event.clientX - left) * scale(), (event.clientY - top) * scale()];
  };
  let down, follow, undecided, timer;
  const held = () => element.classList.contains("held");
  const decide = (holds) => {
    clearTimeout(timer);
    removeEventListener("pointerdown", pinch, true);
    undecided = false;
    element.classList.toggle("held", holds);
  };
  const pinch = () => decide(false);

  element.onpointerdown = (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    down = event;
    if (!["touch", "pen"].includes(down.pointerType)) return void (follow = begin(place(down)));
    if (!down.isPrimary) return;
    undecided = true;
    addEventListener("pointerdown", pinch, true);
    if (away(place(down)) < FINGER * scale()) timer = setTimeout(() => decide(true), HOLD);
  };
  element.onpointermove = (event) => {
    if (undecided) {
      const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (Math.hypot(across, along) < TREMOR) return;
      // A page that has been enlarged scrolls sideways too.
      decide(Math.abs(across) > 2 * Math.abs(along) && visualViewport.scale < 1.05);
    }
    if (held()) follow ??= begin(place(down));
    follow?.(place(event));
  };
  element.onlostpointercapture = () => {
    if (follow) down = null;
    follow = null;
    decide(false);
  };
  // There is no click for a touch that only stops the page from gliding.
  element.onclick = () => down && begin(place(down));
  element.oncontextmenu = () => !held();
  element.addEventListener("touchmove", (event) => held() && event.preventDefault(), {
    passive: false,
  });
}

// Keeps a key from JupyterLab, which would move to another cell or fold the section.
function take(event) {
  event.preventDefault();
  event.stopPropagation();
}

// An area in which the pointer, and then the arrow keys, move sliders.
function addZone(stage, size, { box: [left, top, right, bottom], tracks }, position, move, step) {
  const zone = addTo(stage, `zone along-${tracks.map((track) => "xy"[track.axis]).join("")}`);
  Object.assign(zone.style, {
    left: percent(left, size[0]),
    top: percent(top, size[1]),
    width: percent(right - left, size[0]),
    height: percent(bottom - top, size[1]),
  });
  const stop = ({ places, axis }, at) => nearest(places.map((p) => Math.abs(p - at[axis])));
  const follow = (at) => move(tracks.map((t) => [t.control, stop(t, at)]), tracks.length > 1);
  const begin = (at) => {
    follow(at);
    setTimeout(() => zone.focus({ preventScroll: true }));
    return follow;
  };
  const away = (at) =>
    Math.hypot(...tracks.map((t) => t.places[position()[t.control]] - at[t.axis]));
  onDrag(zone, stage, size, begin, away);
  zone.tabIndex = -1;
  zone.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    take(event);
    // Along a track the dot goes the way of the arrow. Across it, the keys act as on a slider.
    const along = tracks.find((track) => arrow[track.axis]);
    const { control, axis, places } = along ?? tracks[0];
    const way = along ? arrow[axis] * Math.sign(places.at(-1) - places[0]) : arrow[0] - arrow[1];
    if (way) step(control, way, places.length);
  };
}

// A handle over each data point. Returns a function that puts them where the points now are.
function addPoints(stage, size, { control, box, places, free, titles }, position, move) {
  const placeOf = (i) => position()[control].find((moved) => moved[0] === i)?.slice(1) ?? places[i];
  const moveTo = (i, at) => {
    const inside = at.map((v, axis) =>
      free[axis] ? Math.round(Math.min(Math.max(v, box[axis]), box[axis + 2])) : places[i][axis],
    );
    const others = position()[control].filter((moved) => moved[0] !== i);
    move([[control, [...others, [i, ...inside]].sort((a, b) => a[0] - b[0])]]);
  };
  const select = (i) => {
    handles.forEach((handle, j) => (handle.tabIndex = i === j ? 0 : -1));
    handles[i].focus({ preventScroll: true });
  };
  const handles = places.map((_, i) => {
    const handle = addTo(stage, "handle");
    handle.tabIndex = i ? -1 : 0;
    handle.role = "application";
    handle.title = handle.ariaLabel = titles[i];
    handle.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      const turn = { PageUp: -1, PageDown: 1 }[event.key];
      if (arrow) moveTo(i, placeOf(i).map((v, axis) => v + NUDGE * arrow[axis]));
      else if (turn) select((i + turn + places.length) % places.length);
      else return;
      take(event);
    };
    // Handles overlap in a crowd, so a press takes the nearest point, not the uppermost handle.
    onDrag(handle, stage, size, (from) => {
      const all = places.map((_, j) => placeOf(j));
      const held = nearest(all.map(([x, y]) => Math.hypot(x - from[0], y - from[1])));
      setTimeout(() => select(held));
      return (at) => moveTo(held, at.map((v, axis) => v + all[held][axis] - from[axis]));
    });
    return handle;
  });
  return () =>
    handles.forEach(({ style }, i) => {
      [style.left, style.top] = placeOf(i).map((v, axis) => percent(v, size[axis]));
    });
}
