// Looks answers up in the verdicts that answers.py worked out, and keeps them in the browser.
(() => {
  const said = JSON.parse(document.getElementById("said").textContent);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const forms = all("form[data-key]");

  // Stored as {version, answers: {key: {typed: [text], right}}}, for every page and language.
  const STORE = "likelihood-lab-book";
  const VERSION = 1;
  let answers = {};
  let isKept = true;

  // Applies `change` to what is stored now, since another page may have added to it.
  function update(change) {
    const stored = withStorage((storage) => JSON.parse(storage.getItem(STORE)));
    // What a later version stored is left as it is.
    const isLater = stored?.version > VERSION;
    if (isKept && !isLater) answers = { ...stored?.answers };
    change();
    const save = (storage) => {
      storage.setItem(STORE, JSON.stringify({ version: VERSION, answers }));
      return true;
    };
    isKept = !isLater && withStorage(save);
    showProgress();
  }

  function showProgress() {
    for (const count of all("[data-count]")) {
      const keys = count.dataset.count.split(" ").filter(Boolean);
      const done = keys.filter((key) => answers[key]?.right).length;
      count.textContent = said.done.replace("{done}", done).replace("{count}", keys.length);
    }
    for (const state of all("[data-state]")) {
      const answer = answers[state.dataset.state];
      state.textContent = said[answer ? (answer.right ? "right" : "wrong") : "blank"];
    }
    for (const note of all(".kept")) note.textContent = isKept ? said.kept : said.not_kept;
  }

  function lookUp(form) {
    const { start, table } = JSON.parse(form.querySelector("script").textContent);
    const texts = typedIn(form).filter((text) => text.trim());
    if (!texts.length) return { text: said.blank };
    if (form.querySelector(".options")) return table[start[texts[0]]];
    const numbers = texts.map((text) => readNumber(text, said.pattern));
    if (numbers.includes(null)) return { text: said.unreadable };
    const next = (ranges, number) => table[ranges.find(([end]) => number <= end)[1]];
    return numbers.reduce(next, table[start[numbers.length]]);
  }

  function show(form, { html, text }) {
    const verdict = form.querySelector(".verdict");
    if (html) verdict.innerHTML = html;
    else verdict.textContent = text;
    return Boolean(html);
  }

  update(() => {});
  for (const form of forms) {
    const { key } = form.dataset;
    if (Array.isArray(answers[key]?.typed)) {
      fillIn(form, answers[key].typed);
      show(form, lookUp(form));
    }
    // A verdict never stands beside an answer that it was not given for.
    form.addEventListener("input", () => show(form, { text: "" }));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const result = lookUp(form);
      if (!show(form, result)) return;
      // As in the notebook, trying a wrong answer does not undo a right one.
      const right = () => Boolean(result.right || answers[key]?.right);
      update(() => (answers[key] = { typed: typedIn(form), right: right() }));
    });
  }

  for (const draw of all(".draw")) {
    draw.querySelector("button").addEventListener("click", () => {
      const next = draw.nextElementSibling ?? draw.parentElement.querySelector(".draw");
      draw.hidden = true;
      next.hidden = false;
      next.querySelector("button").focus();
    });
  }
  document.querySelector(".progress button")?.addEventListener("click", () => {
    if (!confirm(said.sure)) return;
    update(() => forms.forEach((form) => delete answers[form.dataset.key]));
    for (const form of forms) {
      form.reset();
      show(form, { text: "" });
    }
  });
  // The Back button brings a page back as it was left.
  addEventListener("pageshow", (event) => event.persisted && update(() => {}));
  for (const button of all(":is(.exercise, .draw, .progress) button")) button.disabled = false;
})();
