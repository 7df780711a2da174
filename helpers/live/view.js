// Shows the frame for the controls' position on top of the fixed background.

const BEHIND = 250; // ms with no new picture, after which one that is not current is dimmed
const SILENT = 2000; // ms after which the figure says that the kernel is not answering

// Frames reach a host as compressed JSON.
function unpack(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// `host` owns the controls and the source of frames:
//   position()                each control's index
//   move(position, controls)  goes to a position that differs in those controls
//   send(request)             asks for frames
//   snap(position)            optional: the nearest position that has a frame
// It calls `refresh` when a control moves and `receive` when frames arrive.
function mount(element, scene, host) {
  element.classList.add("live-figure");
  // The shadow root keeps a frame's ids and styles from touching the rest of the page.
  const root = element.attachShadow({ mode: "open" });
  root.innerHTML = `<style>${STYLE}</style>
    <div class="stage">
      <img alt="" draggable="false">
      <svg role="img" aria-labelledby="sentence" viewBox="0 0 ${scene.size.join(" ")}"></svg>
      <p class="alarm" role="alert"></p>
    </div>
    <div class="foot">
      <p id="sentence" aria-live="polite" aria-atomic="true"></p>
      <button type="button"></button>
    </div>
    <p class="hint"></p>
    <p class="note"></p>`;
  const [stage, image, layer, alarm, sentence, reset, note] =
    [".stage", "img", "svg", ".alarm", "#sentence", "button", ".note"].map((s) => root.querySelector(s));
  reset.textContent = scene.words.reset;
  if (scene.zones.length || scene.points.length) {
    root.querySelector(".hint").textContent = scene.words.touch;
  }
  element.style.maxWidth = `${scene.width}px`;
  stage.style.aspectRatio = scene.size.join("/");
  image.src = `data:image/png;base64,${scene.background}`;

  const supply = new Supply(scene.stops, host.send);
  supply.put(...scene.first);
  let shown, moving, timers = [];
  let currentAt = 0; // when the picture on show was last the controls' own

  function show(frame) {
    if (frame !== shown) {
      shown = frame;
      layer.innerHTML = frame[0];
      sentence.textContent = frame[1];
    }
    alarm.textContent = frame[2] ? frame[1] : "";
    timers.forEach(clearTimeout);
    timers = [];
  }

  function setState(state) {
    if (element.dataset.state !== state) element.dataset.state = state;
  }

  function present() {
    const frame = supply.get(supply.position);
    if (frame) {
      show(frame);
      currentAt = performance.now();
      return setState("current");
    }
    if (timers.length) return;
    setState("waiting");
    if (!supply.visible) return;
    timers = [
      setTimeout(() => setState("behind"), BEHIND),
      setTimeout(() => {
        setState("silent");
        alarm.textContent = scene.words.silent;
      }, SILENT),
    ];
  }

  function go(position, dragged) {
    if (keyOf(position) === keyOf(supply.position)) return;
    supply.moveTo(position, dragged);
    present();
    placeHandles.forEach((place) => place());
  }

  function refresh() {
    if (!moving) go(host.position());
  }

  function receive(reply, frames) {
    const askedAt = supply.receive(reply, frames);
    // While the hand runs ahead, show the latest place that it passed, but never go back.
    if (askedAt >= currentAt && !supply.get(supply.position)) {
      currentAt = askedAt;
      show(frames[0][1]);
    }
    present();
    supply.ask();
  }

  const snap = host.snap ?? ((position) => position);

  function move(changes, dragged) {
    const [before, wanted] = [host.position(), [...host.position()]];
    for (const [control, index] of changes) wanted[control] = index;
    const position = snap(wanted);
    // The frame is asked for before the controls report the move, so as not to queue behind that.
    go(position, dragged);
    moving = true;
    host.move(position, [...position.keys()].filter((i) => keyOf(position[i]) !== keyOf(before[i])));
    moving = false;
    refresh();
  }

  // Moves a control to the next of its `stops`, up or down, that has a frame.
  function step(control, way, stops) {
    const from = host.position();
    for (let i = from[control] + way; 0 <= i && i < stops; i += way) {
      if (snap(from.with(control, i))[control] !== from[control]) return move([[control, i]]);
    }
  }

  const at = () => supply.position;
  scene.zones.forEach((zone) => addZone(stage, scene.size, zone, at, move, step));
  const placeHandles = scene.points.map((p) => addPoints(stage, scene.size, p, at, move));
  reset.onclick = () => move([...scene.start.entries()]);
  const watcher = new IntersectionObserver((entries) => {
    supply.visible = entries.at(-1).isIntersecting;
    present();
    supply.ask();
  });
  watcher.observe(element);
  refresh();

  return {
    supply,
    receive,
    refresh,
    move,
    step,
    setNote: (text) => (note.textContent = text),
    dispose() {
      watcher.disconnect();
      supply.visible = false;
    },
  };
}
