// Hosts the view in a static page: the controls are native inputs, and the frames are baked.

const HOME = document.currentScript.src; // the files of frames lie beside this one
const WIDE = 608; // px, below which the wide picture's smallest text would be under 10 px

// A page on file:// may fetch nothing, but it may run a script, which hands over its frames.
function loadFrames(file) {
  const script = Object.assign(document.createElement("script"), { src: new URL(file, HOME) });
  return new Promise((resolve, reject) => {
    Object.assign(document.head.appendChild(script), { onload: resolve, onerror: reject });
  })
    .then(() => unpack(Uint8Array.from(atob(script.frames), (byte) => byte.charCodeAt(0))))
    .finally(() => script.remove());
}

function host(figure) {
  const { controls, wide, narrow } = JSON.parse(figure.querySelector("script").textContent);
  const boxes = [...figure.querySelectorAll(".control")];
  let position = [...wide.start];
  let scene, view, store, near, record, over;

  function load() {
    store ??= loadFrames(scene.file).catch(() => (store = undefined)); // the next move tries again
    return store;
  }

  // The same rule as `LiveFigure.keep_score`, on turns that Python has worked out.
  async function keepScore(at) {
    const turn = (await load())?.turns[at];
    if (!turn) return;
    over ||= turn.ends;
    if (!record || (!over && turn.score > record.score)) record = turn;
    view.setNote(over ? record.result : record.so_far);
  }

  function move(to) {
    position = to;
    showControls();
    keepScore(to);
  }

  function showControls() {
    controls.forEach(({ kind, texts }, i) => {
      const inputs = boxes[i].querySelectorAll("input");
      if (kind === "choice") inputs[position[i]].checked = true;
      else if (kind === "toggle") inputs[0].checked = Boolean(position[i]);
      else {
        const text = texts[position[i]];
        inputs[0].value = position[i];
        inputs[0].setAttribute("aria-valuetext", text);
        boxes[i].querySelector(".readout").textContent = text;
      }
    });
  }

  function layOut() {
    const wanted = 0 < figure.clientWidth && figure.clientWidth < WIDE ? narrow : wide;
    if (wanted === scene) return;
    [scene, store] = [wanted, undefined];
    view?.dispose();
    const element = document.createElement("div");
    figure.querySelector(".view").replaceChildren(element);
    figure.classList.toggle("narrow", scene === narrow);
    const mounted = mount(element, scene, {
      position: () => position,
      move,
      async send({ id, positions }) {
        const baked = await load();
        if (!baked) return;
        const frames = positions.map((at) => {
          const [lines, ...said] = baked.frames[at];
          return [at, [lines.map((i) => baked.lines[i]).join("\n"), ...said]];
        });
        mounted.receive({ id, ms: 0 }, frames);
      },
    });
    view = mounted;
    for (const part of ["stage", "foot"]) element.shadowRoot.querySelector(`.${part}`).part = part;
    if (near) keepScore(position);
  }

  boxes.forEach((box, i) => {
    box.oninput = ({ target }) =>
      view.move([[i, Number(target.type === "checkbox" ? target.checked : target.value)]]);
    for (const button of box.querySelectorAll("button")) {
      button.onclick = () => {
        const next = position[i] + Number(button.value);
        if (next in controls[i].texts) view.move([[i, next]]);
      };
    }
  });
  showControls();
  figure.querySelector(".controls").hidden = false;
  layOut();
  // In the next frame, since a new picture changes the height that is being observed.
  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(figure);

  // Frames are loaded as their figure comes near, and let go when it is far away.
  const watcher = new IntersectionObserver(
    (entries) => {
      near = entries.at(-1).isIntersecting;
      if (near) keepScore(position);
      else store = undefined;
    },
    { rootMargin: "100% 0px" },
  );
  watcher.observe(figure);
}

document.querySelectorAll("figure.baked").forEach(host);
