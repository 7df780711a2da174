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
      <p id="preview" aria-hidden="true"></p>
      <button type="button"></button>
    </div>
    <p class="hint"></p>
    <p class="note"></p>`;
  const [stage, image, layer, alarm, sentence, reset, note] =
    [".stage", "img", "svg", ".alarm", "#sentence", "button", ".note"].map((s) => root.querySelector(s));
  reset.textContent = scene.words.reset;
  root.querySelector("#preview").textContent = scene.words.preview;
  if (scene.zones.length || scene.points.length) {
    root.querySelector(".hint").textContent = scene.words.touch;
  }
  element.style.maxWidth = `${scene.width}px`;
  stage.style.aspectRatio = scene.size.join("/");
  image.src = `data:image/png;base64,${scene.background}`;

  const grips = gripsOf(scene);
  const supply = new Supply(grips, host.send);
  supply.put(...scene.first);
  let shown = scene.first[0]; // the position of the picture on show
  let drawn, moving, timers = [];
  let currentAt = 0; // when the picture on show was last the controls' own

  // A preview stands in for a frame that is on its way. Its sentence is neither shown nor spoken.
  function markPreview(on) {
    if (on === element.hasAttribute("data-preview")) return;
    element.toggleAttribute("data-preview", on);
    layer.setAttribute("aria-labelledby", on ? "preview" : "sentence");
    sentence.setAttribute("aria-hidden", on);
  }

  function show(position, preview = false) {
    const frame = supply.get(position);
    shown = position;
    markPreview(preview);
    if (frame !== drawn) layer.innerHTML = (drawn = frame)[0];
    if (!preview && sentence.textContent !== frame[1]) sentence.textContent = frame[1];
    alarm.textContent = frame[2] ? frame[1] : "";
    timers.forEach(clearTimeout);
    timers = [];
  }

  function setState(state) {
    if (element.dataset.state !== state) element.dataset.state = state;
  }

  function present() {
    if (supply.get(supply.position)) {
      show(supply.position);
      currentAt = performance.now();
      return setState("current");
    }
    if (supply.distant) {
      const nearer = supply.nearer(shown);
      if (nearer) show(nearer, true);
      else markPreview(true);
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

  function go(position, grip) {
    if (keyOf(position) === keyOf(supply.position)) return;
    supply.moveTo(position, grip);
    present();
    placeHandles.forEach((place) => place());
  }

  function refresh() {
    if (!moving) go(host.position());
  }

  function receive(reply, frames) {
    const askedAt = supply.receive(reply, frames);
    // While the hand runs a moment ahead, show the latest place that it passed, but never go back.
    if (!supply.distant && askedAt >= currentAt && !supply.get(supply.position)) {
      currentAt = askedAt;
      show(frames[0][0]);
    }
    present();
    supply.ask();
  }

  function moveTo(position, grip) {
    const before = host.position();
    // The frame is asked for before the controls report the move, so as not to queue behind that.
    go(position, grip);
    moving = true;
    host.move(position, [...position.keys()].filter((i) => keyOf(position[i]) !== keyOf(before[i])));
    moving = false;
    refresh();
  }

  const move = (changes) =>
    moveTo(changes.reduce((to, [control, index]) => to.with(control, index), host.position()));

  const hand = { position: () => supply.position, move: moveTo, aim: supply.aim.bind(supply) };
  scene.zones.forEach((zone, i) => addZone(stage, scene.size, zone, grips.zones[i], hand));
  const placeHandles = scene.points.map(({ titles }, i) =>
    addPoints(stage, scene.size, titles, grips.points[i], hand),
  );
  watchHover(stage, scene.size, grips, hand);
  reset.onclick = () => moveTo([...scene.start]);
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
    setNote: (text) => (note.textContent = text),
    dispose() {
      watcher.disconnect();
      supply.visible = false;
    },
  };
}
