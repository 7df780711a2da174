// Three ways to hand over a table. What was typed stays in its box, whatever the kernel says.

// Running a cell again makes a new panel, so the page holds what was typed, under the cell's id.
// The kernel could not: the text may be too long to send. Each panel loads this module afresh.
const drafts = (globalThis.workbenchDrafts ??= new Map());

function render({ model, el }) {
  el.classList.add("workbench-inbox");
  el.dataset.lmSuppressShortcuts = "true"; // typing here must not run JupyterLab's shortcuts
  el.innerHTML = `
    <span>Upload a file</span><input type="file" aria-label="Upload a file"><span></span>
    <span>or paste cells</span>
    <textarea rows="2" wrap="off" aria-label="Paste cells"
      placeholder="Copy them from a spreadsheet, with their names"></textarea>
    <button class="jupyter-button">Read the cells</button>
    <span>or name a file</span>
    <input type="text" aria-label="Name a file" placeholder="pendulum.csv">
    <button class="jupyter-button">Read the file</button>`;
  const [upload, cells, name] = el.querySelectorAll("input, textarea");
  const [readCells, readFile] = el.querySelectorAll("button");

  for (const box of [cells, name]) {
    const key = `${box.tagName} ${model.get("cell")}`;
    box.value = drafts.get(key) ?? "";
    box.oninput = () => drafts.set(key, box.value);
  }

  function addFont() {
    const font = model.get("font");
    if (font?.byteLength) document.fonts.add(new FontFace("Workbench Chinese", font));
  }
  model.on("change:font", addFont);
  addFont();

  // The server drops the connection at a message that is too long, so that one is never sent.
  async function send(message, blob) {
    const fits = blob.size <= model.get("most_bytes");
    const content = fits ? await blob.arrayBuffer().catch(() => null) : null;
    model.send({ ...message, size: blob.size }, undefined, content ? [content] : []);
  }
  upload.onchange = async () => {
    const [file] = upload.files;
    if (file) await send({ name: file.name }, file);
    upload.value = ""; // so that a corrected file of the same name can be chosen again
  };
  // The byte-order mark says that the text is UTF-8.
  readCells.onclick = () => send({ name: "pasted.txt" }, new Blob(["\ufeff", cells.value]));
  readFile.onclick = () => model.send({ path: name.value.slice(0, 4096) });
  name.addEventListener("keydown", (event) => event.key === "Enter" && readFile.click());
}

export default { render };
