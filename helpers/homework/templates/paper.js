// Shows what was typed, and saves it as it is. The marker reads it; no answer is known here.
const paper = JSON.parse(document.getElementById("paper").textContent);
const parts = [...document.querySelectorAll("[data-part]")];
const saved = document.getElementById("saved");
const isNumber = (text) => readNumber(text, paper.pattern) !== null;
const answers = () => Object.fromEntries(parts.map((part) => [part.dataset.part, typedIn(part)]));

function show() {
  for (const part of parts) {
    const texts = typedIn(part);
    const blank = !texts.join("").trim();
    const readable = part.querySelector("[type=radio]") || texts.every(isNumber);
    const recorded = paper.recorded.replace("{answer}", () => texts.join(", "));
    const words = blank ? paper.blank : readable ? recorded : paper.unreadable;
    const state = part.querySelector(".state");
    const listed = document.getElementById(`list-${part.dataset.part}`);
    state.textContent = blank ? "" : words;
    listed.textContent = words;
    for (const each of [state, listed]) each.classList.toggle("unreadable", !blank && !readable);
  }
}

// A tablet may reload the page at any time.
withStorage((storage) => {
  const before = JSON.parse(storage.getItem(paper.code));
  for (const part of parts) fillIn(part, before[part.dataset.part]);
});
show();

document.addEventListener("input", () => {
  show();
  if (saved.textContent) saved.textContent = paper.changed;
  withStorage((storage) => storage.setItem(paper.code, JSON.stringify(answers())));
});

document.getElementById("save").addEventListener("click", () => {
  const content = JSON.stringify({ ...paper.file, answers: answers() }, null, 1);
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: paper.name }).click();
  saved.textContent = paper.saved.replace("{name}", () => paper.name);
});
