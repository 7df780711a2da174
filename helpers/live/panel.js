// Hosts the view in a notebook: the controls are ipywidgets, and frames come from the kernel.

// A stopped kernel makes sending throw. Cached frames must go on, and the view reports the rest.
function ifConnected(send) {
  try {
    send();
  } catch (error) {
    console.debug("The kernel cannot be reached.", error);
  }
}

async function render({ model, el }) {
  const links = model.get("links");
  const inputs = await Promise.all(
    links.map((link) => link.model && model.widget_manager.get_model(link.model)),
  );
  // ipywidgets gives a slider's handle no name for a screen reader to say.
  const nameHandles = () =>
    el.closest(".widget-vbox")?.querySelectorAll(".live-controls .widget-slider").forEach((slider) => {
      const handle = slider.querySelector(".noUi-handle");
      handle?.setAttribute("aria-label", slider.querySelector("label").textContent);
    });
  new ResizeObserver(nameHandles).observe(el);
  // Keeps JupyterLab from taking the arrow keys to move between cells.
  el.dataset.lmSuppressShortcuts = "true";
  const view = mount(el.appendChild(document.createElement("div")), model.get("scene"), {
    position: () =>
      links.map(({ points, trait }, i) =>
        points ? model.get("moves")[points] : Number(inputs[i].get(trait)),
      ),
    move(i, index) {
      const { points, trait } = links[i];
      if (points) model.set("moves", { ...model.get("moves"), [points]: index });
      else inputs[i].set(trait, trait === "value" ? Boolean(index) : index);
      ifConnected(() => (inputs[i] ?? model).save_changes());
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
