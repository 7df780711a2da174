// Reports drags in the picture, in the figure's own points. Python says what they mean.

const NUDGE = 3; // points that an arrow key moves a data point
const APPROACH = 25; // points from a data point, within which a pointer may be making for it
const TREMOR = 8; // pixels that a resting finger may stray; a browser scrolls after a few more
const FINGER = 24; // pixels by which a finger may miss what it means to hold
const HOLD = 300; // ms for which it rests there
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const percent = (length, whole) => `${(100 * length) / whole}%`;
const isFinger = (event) => ["touch", "pen"].includes(event.pointerType);

function placeIn(stage, size, { clientX, clientY }) {
  const { left, top, width } = stage.getBoundingClientRect();
  return [clientX - left, clientY - top].map((pixels) => (pixels * size[0]) / width);
}

function addTo(stage, className) {
  return stage.appendChild(Object.assign(document.createElement("div"), { className }));
}

// Follows a drag with the function that `begin(place)` returns. A mouse drags as it is pressed.
// A finger may only be scrolling, so it drags once it has set off sideways, or has rested on the
// thing to drag, which is `away(place)` points from it. A tap is a drag of no length.
function onDrag(element, stage, size, begin, away = () => 0) {
  const scale = () => size[0] / stage.getBoundingClientRect().width;
  const place = (event) => placeIn(stage, size, event);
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
    if (!isFinger(down)) return void (follow = begin(place(down)));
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

// `hand` is the view's: position(), move(position, grip) and aim(grip, place, dragging).

// An area in which the pointer, and then the arrow keys, move sliders.
function addZone(stage, size, { box: [left, top, right, bottom], tracks }, grip, hand) {
  const zone = addTo(stage, `zone along-${tracks.map((track) => "xy"[track.axis]).join("")}`);
  Object.assign(zone.style, {
    left: percent(left, size[0]),
    top: percent(top, size[1]),
    width: percent(right - left, size[0]),
    height: percent(bottom - top, size[1]),
  });
  const map = tracks.length > 1 ? grip : undefined;
  const follow = (at) => {
    hand.move(grip.put(hand.position(), at), map);
    hand.aim(map, at, true);
  };
  const begin = (at) => {
    follow(at);
    setTimeout(() => zone.focus({ preventScroll: true }));
    return follow;
  };
  const away = (at) =>
    Math.hypot(...tracks.map(({ axis }) => grip.place(hand.position())[axis] - at[axis]));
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
    const from = hand.position();
    hand.move(from.with(control, within(from[control] + way, 0, places.length - 1)));
  };
}

// A handle over each data point. Returns a function that puts them where the points now are.
function addPoints(stage, size, titles, grips, hand) {
  const placeOf = (i) => grips[i].place(hand.position());
  const moveTo = (i, at) => hand.move(grips[i].put(hand.position(), at), grips[i]);
  const select = (i) => {
    handles.forEach((handle, j) => (handle.tabIndex = i === j ? 0 : -1));
    handles[i].focus({ preventScroll: true });
  };
  const handles = grips.map((_, i) => {
    const handle = addTo(stage, "handle");
    handle.tabIndex = i ? -1 : 0;
    handle.role = "application";
    handle.title = handle.ariaLabel = titles[i];
    handle.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      const turn = { PageUp: -1, PageDown: 1 }[event.key];
      if (arrow) moveTo(i, placeOf(i).map((v, axis) => v + NUDGE * arrow[axis]));
      else if (turn) select((i + turn + grips.length) % grips.length);
      else return;
      take(event);
    };
    // Handles overlap in a crowd, so a press takes the nearest point, not the uppermost handle.
    onDrag(handle, stage, size, (from) => {
      const held = nearest(grips.map((_, j) => between(placeOf(j), from)));
      const home = placeOf(held);
      setTimeout(() => select(held));
      hand.aim(grips[held], home, true);
      return (at) => {
        const to = at.map((v, axis) => v + home[axis] - from[axis]);
        moveTo(held, to);
        hand.aim(grips[held], to, true);
      };
    });
    return handle;
  });
  return () =>
    handles.forEach(({ style }, i) => {
      [style.left, style.top] = placeOf(i).map((v, axis) => percent(v, size[axis]));
    });
}

// Reports what a press would take hold of: a point close by, or else the map under the pointer.
function watchHover(stage, size, { maps, points }, hand) {
  const hover = (event) => {
    const at = placeIn(stage, size, event);
    const places = points.flat().map((grip) => grip.place(hand.position()));
    const i = nearest(places.map((place) => between(place, at)));
    if (i >= 0 && between(places[i], at) < APPROACH) return hand.aim(points.flat()[i], places[i]);
    hand.aim(maps.find(({ box }) => at.every((v, k) => box[k] <= v && v <= box[k + 2])), at);
  };
  stage.onpointermove = (event) => void (event.buttons || hover(event));
  stage.onpointerdown = (event) => void (isFinger(event) && hover(event));
  stage.onlostpointercapture = hover;
  stage.onpointerleave = () => hand.aim();
  stage.onclick = (event) => void (event.pointerType === "mouse" || hand.aim()); // after a tap
}
