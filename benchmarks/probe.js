// Moves a figure's controls and times its picture, inside the page and by the page's own clock.

const PAUSE = 300; // ms that the hand takes to reach a new figure, or the next slider
const READING = 2000; // ms before a later drag
const QUIET = 100; // ms with no change and no unanswered message, after which a peer has finished
const PATIENCE = 60000;
const WIDGET = "application/vnd.jupyter.widget-view+json";

const now = () => performance.now();
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const animationFrame = () => new Promise(requestAnimationFrame);
const all = (root, selector) => [...(root?.querySelectorAll(selector) ?? [])];

async function until(test, what, patience = PATIENCE) {
  for (const began = now(); !test(); await sleep(4)) {
    if (now() - began > patience) throw new Error(`Gave up waiting for ${what}.`);
  }
}

// ---- The kernel

const panel = window.jupyterapp.shell.currentWidget;
const kernel = panel.sessionContext.session.kernel;
const unanswered = new Set();
const fresh = new Set(); // the widgets made by the cell that is being measured
let onBatch; // called when one of those asks for frames ahead of the hand

kernel.anyMessage.connect((_, { msg, direction }) => {
  if (direction === "send" && msg.header.msg_type === "comm_msg") {
    unanswered.add(msg.header.msg_id);
    // An earlier figure may ask too. A cell sent then would wait for the measured cell to run.
    if (msg.content.data.content?.budget && fresh.has(msg.content.comm_id)) onBatch?.();
  }
  if (msg.header.msg_type === "comm_open") fresh.add(msg.content.comm_id);
  if (msg.content.execution_state === "idle") unanswered.delete(msg.parent_header.msg_id);
});

// The ms until the kernel has finished a cell, and from then until the page has taken that in.
// Both are on this machine, so they share a clock.
async function trivialCell() {
  const began = Date.now();
  const reply = await kernel.requestExecute({ code: "pass", store_history: false }).done;
  const finished = Date.parse(reply.header.date);
  return [finished - began, Date.now() - finished];
}

const queue = (code) => void kernel.requestExecute({ code, stop_on_error: false });

// A cell's worst moment is straight behind a batch. Null if none is asked for before `over`.
function cellBehindBatch(over) {
  return new Promise((done) => {
    onBatch = () => {
      onBatch = null;
      done(sleep(0).then(trivialCell));
    };
    over.then(() => ((onBatch = null), done(null)));
  });
}

// ---- Pictures. `picture` differs whenever what is shown does; `frame`, once for each redraw.

const paints = new WeakMap(); // how often each canvas has been painted
const { drawImage } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.drawImage = function (...args) {
  drawImage.apply(this, args);
  paints.set(this.canvas, (paints.get(this.canvas) ?? 0) + 1);
  this.canvas.dispatchEvent(new Event("load"));
};

const viewIn = (root) => root.querySelector(".live-figure");
const shapes = (marks) => marks.map((m) => m.getAttribute("d") ?? m.getAttribute("transform")).join();

const WAYS = {
  // Each frame replaces the layer's children.
  live: { picture: (root) => viewIn(root)?.shadowRoot.querySelector("svg").firstChild },
  interact: { picture: (root) => all(root, "img").find((image) => image.naturalWidth)?.src },
  ipympl: { picture: (root) => all(root, "canvas").reduce((n, c) => n + (paints.get(c) ?? 0), 0) },
  // Its marks change one by one, and that is still one frame.
  bqplot: {
    picture: (root) => shapes(all(root, ".bqplot path.line, .bqplot .object_grp")),
    frame: (root) => shapes(all(root, ".bqplot path.line").slice(0, 1)),
  },
};

// ---- Controls. Each has `stops`, `at()`, `go(stop)`, `key(stop)` and `grab()`.

function send(element, type, [clientX, clientY], buttons = 1) {
  const options = { clientX, clientY, bubbles: true, cancelable: true, buttons, pointerId: 1 };
  element.dispatchEvent(new PointerEvent(type, options));
}

function centre(element) {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function slider(handle) {
  const track = handle.closest(".noUi-target");
  const { range: { min, max }, step } = track.noUiSlider.options;
  const stops = Math.round((max - min) / step) + 1;
  const at = () => Math.round((track.noUiSlider.get(true) - min) / step);
  return {
    stops,
    at,
    go: (stop) => track.noUiSlider.set(min + stop * step),
    key: (stop) => (handle.focus(), stop > at() ? "ArrowRight" : "ArrowLeft"),
    grab() {
      const [[x, y], from] = [centre(handle), at()];
      const pitch = handle.closest(".noUi-base").getBoundingClientRect().width / (stops - 1);
      send(handle, "mousedown", [x, y]);
      return {
        go: (stop) => send(handle, "mousemove", [x + (stop - from) * pitch, y]),
        release: () => send(handle, "mouseup", centre(handle)),
      };
    },
  };
}

function clickable(stops, at, target) {
  const go = (stop) => stop === at() || target(stop).click();
  const key = (stop) => (target(stop).focus(), "Space");
  return { stops, at, go, key, grab: () => ({ go, release() {} }) };
}

function buttons(row) {
  const list = () => all(row, "button");
  const at = () => list().findIndex((button) => button.classList.contains("mod-active"));
  return clickable(list().length, at, (stop) => list()[stop]);
}

const checkbox = (box) => clickable(2, () => Number(box.checked), () => box);

// The stop `steps` on from `from`, setting off towards the further end and turning at each.
function sweep({ stops }, from, steps) {
  const last = stops - 1;
  const phase = ((from < last / 2 ? from : 2 * last - from) + steps) % (2 * last);
  return phase <= last ? phase : 2 * last - phase;
}

// ---- A figure on the page

class Figure {
  constructor(root, way) {
    this.root = root;
    this.way = WAYS[way];
    this.view = viewIn(root);
    const own = root.querySelector(".live-controls") ?? root; // not those of a panel around it
    this.controls = [
      ...all(own, ".noUi-handle").map(slider),
      ...all(own, ".widget-toggle-buttons").map(buttons),
      ...all(own, "input[type=checkbox]").map(checkbox),
    ];
    this.main = this.controls[0];
    this.picture = this.way.picture(root);
    this.observer = new MutationObserver(() => this.look());
    const watched = this.view?.shadowRoot.querySelector("svg") ?? root;
    this.observer.observe(watched, { subtree: true, childList: true, attributes: !this.view });
    root.addEventListener("load", () => this.look(), true);
  }

  // Notes a change of picture, and the time of the first animation frame after it.
  look() {
    const picture = this.way.picture(this.root);
    if (picture === this.picture || (!picture && !this.view)) return;
    this.picture = picture;
    this.changedAt = now();
    this.shownAt = animationFrame().then(now);
  }

  // Waits for the controls' own picture. A live figure says so; for a peer it is the last to come.
  async settle() {
    if (this.view) return until(() => this.view.dataset.state === "current", "the frame");
    let busyAt = now();
    await until(() => {
      if (unanswered.size) busyAt = now();
      return now() - Math.max(busyAt, this.changedAt ?? 0) > QUIET;
    }, "the kernel");
  }

  async delaySince(began) {
    await until(() => this.changedAt >= began, "the picture to change");
    await this.settle();
    return (await this.shownAt) - began;
  }

  // Returns the key that makes the next move of a sweep, for a real press that `pressed` times.
  nextKey(n) {
    const control = this.main;
    if (!n) this.keysFrom = control.at();
    const stop = sweep(control, this.keysFrom, n + 1);
    const note = (event) => (this.pressedAt = event.timeStamp);
    window.addEventListener("keydown", note, { capture: true, once: true });
    return control.key(stop);
  }

  pressed() {
    return this.delaySince(this.pressedAt);
  }

  // Offers a new stop 60 times a second, and counts the animation frames that show a new picture.
  async drag(seconds) {
    const control = this.main;
    const frame = () => (this.way.frame ?? this.way.picture)(this.root);
    const [from, hand] = [control.at(), control.grab()];
    let [shown, frames, steps, firstMove, last] = [frame(), 0, 1, null, null];
    const began = now();
    hand.go(sweep(control, from, steps));
    while (now() - began < 1000 * seconds) {
      const time = await animationFrame();
      if (frame() && frame() !== shown) {
        shown = frame();
        frames++;
        firstMove ??= now() - began;
      }
      // The hand does not wait for a slow page, but on a short slider it must not land where it was.
      steps += Math.max(1, Math.round(((time - (last ?? time)) * 60) / 1000));
      if (sweep(control, from, steps) === control.at()) steps++;
      last = time;
      hand.go(sweep(control, from, steps));
    }
    const rate = (1000 * frames) / (now() - began);
    hand.release();
    this.stoppedAt = now();
    return { rate, firstMove: firstMove ?? now() - began };
  }

  async secondControl() {
    const control = this.controls[1];
    if (!control) return null;
    await sleep(this.stoppedAt + PAUSE - now());
    const began = now();
    control.go(sweep(control, control.at(), 1));
    return this.delaySince(began);
  }
}

// Runs a cell, and returns whether it shows a figure, soon after that appears.
async function meet(index, way) {
  const cell = panel.content.widgets[index];
  const picture = () => WAYS[way].picture(cell.node);
  window.probe.figure?.observer.disconnect();
  cell.model.outputs.clear();
  panel.content.activeCellIndex = index;
  await panel.content.scrollToItem(index, "start");
  fresh.clear();
  const handArrives = Promise.withResolvers();
  const wait = cellBehindBatch(handArrives.promise);
  let appearedAt, output;
  const watch = setInterval(() => {
    if (appearedAt || !picture()) return;
    appearedAt = now();
    cell.outputArea.node.scrollIntoView({ block: "center" });
  }, 4);
  try {
    await window.jupyterapp.commands.execute("notebook:run-cell");
    output = cell.model.outputs.toJSON().findLast(({ data }) => data?.[WIDGET]);
    if (!output) return false;
    // A widget that brings no still picture may have a figure nested in it, or none.
    if (way === "live" && !output.data["image/png"]) {
      await until(() => appearedAt, "", 1000).catch(() => {});
      if (!appearedAt) return false;
    }
    await until(() => appearedAt, "the figure to appear");
    await sleep(appearedAt + PAUSE - now());
  } finally {
    clearInterval(watch);
    handArrives.resolve();
  }
  const figure = (window.probe.figure = new Figure(cell.outputArea.node, way));
  Object.assign(figure, { cell, output, wait });
  // A peer may still be repainting its first picture, which must not pass for a move's.
  if (way !== "live") await figure.settle();
  return true;
}

// Drags the figure as soon as it is met, then moves the next control. Null if it has no control.
async function firstMoves(index, way, seconds) {
  if (!(await meet(index, way)) || !window.probe.figure.main) return null;
  const figure = window.probe.figure;
  const { rate, firstMove } = await figure.drag(seconds);
  const second = await figure.secondControl();
  await figure.settle();
  return { rate, firstMove, second, wait: await figure.wait };
}

// The rate of a drag by someone who has first read the figure's caption.
async function laterRate(seconds) {
  await sleep(READING);
  return (await window.probe.figure.drag(seconds)).rate;
}

window.probe = { meet, firstMoves, laterRate, queue, trivialCell };
