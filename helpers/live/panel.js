// Hosts the view in a notebook: the controls are ipywidgets, and frames come from the kernel.

const REPORT_GAP = 80; // ms between a drag's reports to the sliders and the kernel

// A stopped kernel makes sending throw. Cached frames must go on, and the view reports the rest.
function ifConnected(send) {
  try {
    send();
  } catch (error) {
    console.debug("The kernel cannot be reached.", error);
  }
}

// A number as people type it: "−0,5", "1,000", "95%" or in full-width digits.
function numberIn(text) {
  const plain = text.normalize("NFKC").replaceAll("−", "-").replace(/[\s%]/g, "");
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  return plain ? Number(plain.replaceAll(",", grouped ? "" : ".").replace("。", ".")) : NaN;
}

// Does for a slider what ipywidgets leaves undone.
function completeSlider(slider, input) {
  const [handle, readout] = [".noUi-handle", ".widget-readout"].map((s) => slider.querySelector(s));
  if (!handle) return;
  handle.ariaLabel = input.get("description");
  // JupyterLab gives a click's focus to the cell, where the arrow keys leave the figure.
  slider.querySelector(".noUi-target").onpointerup = () =>
    setTimeout(() => handle.focus({ preventScroll: true }));
  readout.onfocus = () => setTimeout(() => getSelection().selectAllChildren(readout));
  readout.onkeydown = ({ key }) => {
    if (key === "Enter") handle.focus({ preventScroll: true });
  };
  readout.onblur = () => {
    const texts = input.get("_options_labels");
    const typed = numberIn(readout.textContent);
    if (Number.isFinite(typed) && readout.textContent !== texts[input.get("index")]) {
      input.set("index", nearest(texts.map((text) => Math.abs(numberIn(text) - typed))));
      ifConnected(() => input.save_changes());
    }
    readout.textContent = texts[input.get("index")];
  };
}

async function render({ model, el }) {
  const links = model.get("links");
  const inputs = await Promise.all(
    links.map((link) => link.model && model.widget_manager.get_model(link.model)),
  );
  const sliders = inputs.filter((input) => input?.get("_view_name") === "SelectionSliderView");
  new ResizeObserver(() => {
    const shown = el.closest(".widget-vbox")?.querySelectorAll(".live-controls .widget-slider");
    shown?.forEach((slider, i) => completeSlider(slider, sliders[i]));
  }).observe(el);

  // A message costs the server and kernel as much as a frame, so a drag's moves travel together.
  let path = [];
  let timer;
  const stored = () =>
    links.map(({ points, trait }, i) =>
      points ? model.get("moves")[points] : Number(inputs[i].get(trait)),
    );
  function report() {
    timer = null;
    if (!path.length) return;
    // Each widget reports only itself, and a move of two is one move.
    ifConnected(() => model.send({ path }));
    const before = stored();
    path.at(-1).forEach((at, i) => {
      if (keyOf(at) === keyOf(before[i])) return;
      const { points, trait } = links[i];
      if (points) model.set("moves", { ...model.get("moves"), [points]: at });
      else inputs[i].set(trait, trait === "value" ? Boolean(at) : at);
      ifConnected(() => (inputs[i] ?? model).save_changes());
    });
    path = [];
    timer = setTimeout(report, REPORT_GAP);
  }

  const view = mount(el.appendChild(document.createElement("div")), model.get("scene"), {
    position: () => path.at(-1) ?? stored(),
    move(position, controls) {
      if (controls.length) path.push(position);
      if (!timer) report();
    },
    send: (request) => ifConnected(() => model.send(request)),
  });
  inputs.forEach((input, i) => input?.on(`change:${links[i].trait}`, view.refresh));
  model.on("change:moves", view.refresh);
  model.on("change:note", () => view.setNote(model.get("note")));
  model.on("msg:custom", async (reply, buffers) =>
    view.receive(reply, reply.frames ?? (await unpack(buffers[0]))),
  );
  view.setNote(model.get("note"));
  return () => {
    inputs.forEach((input) => input?.off(null, view.refresh));
    view.dispose();
  };
}

export default { render };
