// Hosts the view in a static page: the controls are native inputs, and the frames are baked.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

function host(figure) {
  const { scene, controls, grid, frames } = JSON.parse(figure.querySelector("script").textContent);
  const boxes = [...figure.querySelectorAll(".control")];
  let position = [...scene.start];
  let store;
  const load = () => (store ??= unpack(bytesOf(frames)));

  // Frames exist for every stop of a control that alone has left the start, and for the grid.
  const alone = (control) => position.every((at, i) => i === control || at === scene.start[i]);
  const stopsOf = (control) => (alone(control) ? [...controls[control].texts.keys()] : grid[control]);
  const closest = (stops, index) => stops[nearest(stops.map((stop) => Math.abs(stop - index)))];

  function snap(wanted) {
    const moved = wanted.filter((at, i) => at !== scene.start[i]).length;
    return moved > 1 ? wanted.map((at, i) => closest(grid[i], at)) : wanted;
  }

  function move(control, index) {
    position = snap(position.with(control, index));
    showControls();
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

  const element = figure.querySelector(".view");
  element.replaceChildren();
  const view = mount(element, scene, {
    position: () => position,
    move,
    snap,
    async send({ id, positions }) {
      const baked = await load();
      view.receive({ id, ms: 0 }, positions.map((at) => [at, baked[at]]));
    },
  });

  boxes.forEach((box, i) => {
    box.oninput = ({ target }) => {
      move(i, Number(target.type === "checkbox" ? target.checked : target.value));
      view.refresh();
    };
    // An arrow key goes to the next baked stop: one step alone would be rounded back again.
    box.onkeydown = (event) => {
      const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!way || event.target.type !== "range" || event.altKey || event.metaKey) return;
      event.preventDefault();
      const stops = stopsOf(i);
      move(i, stops[stops.indexOf(position[i]) + way] ?? position[i]);
      view.refresh();
    };
  });
  showControls();
  figure.querySelector(".controls").hidden = false;

  // Frames are unpacked as their figure comes near, and let go when it is far away.
  const watcher = new IntersectionObserver(
    (entries) => (entries.at(-1).isIntersecting ? load() : (store = undefined)),
    { rootMargin: "100%" },
  );
  watcher.observe(figure);
}

document.querySelectorAll("figure.baked").forEach(host);
