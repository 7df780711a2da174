// Shows a deck. A slide is a list of items: paragraphs, formulas, rows of a table. Those that do
// not fit go on to a further screen, which is decided here because only the browser knows its fonts.
(() => {
  const MOST_LINES = 7; // of prose on one screen
  const SMALLEST = 0.5; // share of its size that an item may shrink to

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const slides = all(".slide");
  const items = all(".item");
  const slideOf = (item) => item.closest(".slide");
  const [parts, counter, blank] = ["parts", "counter", "blank"].map((id) => document.getElementById(id));
  let first = 0; // the items from `first` to `last` came with the latest click
  let last = 0;
  let notes; // the speaker's window
  let tabbed = false;

  function showOnly(slide, screen) {
    for (const item of all(".item", slide)) item.classList.toggle("off", !screen.includes(item));
  }

  const tooTall = (box) => box.scrollHeight > box.clientHeight;
  const tooWide = (box) => box.scrollWidth > box.clientWidth;

  function shrink(block, tooLarge) {
    let fit = Number(block.style.getPropertyValue("--scale") || 1);
    while (tooLarge() && (fit -= 0.02) > SMALLEST) block.style.setProperty("--scale", fit);
  }

  function tooWordy(screen) {
    const prose = screen.filter((item) => item.matches(".words"));
    const lines = prose.map((p) => p.offsetHeight / parseFloat(getComputedStyle(p).lineHeight));
    return lines.reduce((sum, each) => sum + Math.floor(each + 0.1), 0) > MOST_LINES;
  }

  // Returns the slide's screens, each a list of its items.
  function layOut(slide) {
    const body = slide.querySelector(".body");
    const own = all(".item", slide);
    showOnly(slide, own);
    for (const block of body.children) {
      block.style.removeProperty("--scale");
      shrink(block, () => tooWide(block));
    }
    const fits = (screen) => (showOnly(slide, screen), !tooTall(body) && !tooWordy(screen));
    const screens = [];
    for (const block of body.children) {
      const rows = own.filter((item) => block.contains(item));
      // A table or a derivation stays together if one screen can hold it.
      for (const run of fits(rows) ? [rows] : rows.map((row) => [row])) {
        const screen = screens.at(-1) ?? [];
        if (screen.length && fits([...screen, ...run])) {
          screen.push(...run);
          continue;
        }
        // A formula takes along the words that lead to it, and a line is repeated above its sequel.
        const above = screen.at(-1);
        const leads = screen.length > 1 && above.matches("p.words") && !run[0].matches("p.words");
        const follows = above?.matches(".line") && (block.contains(above) || run[0].matches("p.words"));
        const carried = (leads || follows) && fits([above, ...run]);
        screens.push(carried ? [leads ? screen.pop() : above, ...run] : run);
        showOnly(slide, screens.at(-1));
        shrink(block, () => tooTall(body));
      }
    }
    return screens;
  }

  function show(index) {
    const item = items[Math.min(Math.max(index, 0), items.length - 1)];
    const slide = slideOf(item);
    for (const each of slides) each.hidden = each !== slide;
    const screens = layOut(slide);
    const page = screens.findIndex((screen) => screen.includes(item));
    const screen = screens[page];
    const fresh = screen.filter((each) => !screens[page - 1]?.includes(each));
    const clicks = fresh.filter((each, i) => !i || each.matches(".step")).map((p) => items.indexOf(p));
    const at = items.indexOf(item);
    first = clicks.findLast((click) => click <= at);
    last = (clicks.find((click) => click > at) ?? items.indexOf(screen.at(-1)) + 1) - 1;
    showOnly(slide, screen);
    for (const each of screen) each.classList.toggle("later", items.indexOf(each) > last);

    const number = slides.indexOf(slide) + 1;
    const step = all(".item", slide).indexOf(items[first]);
    counter.textContent = `${number} / ${slides.length}`;
    parts.value = [...parts.options].findLast((option) => option.value <= number).value;
    showNotes();
    history.replaceState(null, "", step ? `#${number}.${step}` : `#${number}`);
  }

  function showPlace(place) {
    const [number, step] = place.split(".").map((part) => parseInt(part) || 0);
    const own = all(".item", slides[number - 1] ?? slides[0]);
    show(items.indexOf(own[step] ?? own[0]));
  }

  function showNotes() {
    if (!notes || notes.closed) return;
    const own = slideOf(items[first]).querySelector("template").content.cloneNode(true);
    notes.document.querySelector("h1").textContent = `${counter.textContent} · ${parts.selectedOptions[0].text}`;
    notes.document.querySelector("main > div").replaceChildren(own);
  }

  // A blank window is the only other one that a page from file:// may write in.
  function openNotes() {
    notes?.close();
    notes = open("", "", "width=640,height=640");
    if (!notes) return;
    notes.document.write(document.getElementById("speaker").content.textContent);
    notes.document.close();
    notes.addEventListener("keydown", press);
    showNotes();
  }

  const actions = {
    next: () => show(last + 1 < items.length ? last + 1 : last),
    previous: () => show(first - 1),
    start: () => show(0),
    end: () => show(items.length - 1),
    blank: () => (blank.hidden = false),
    notes: openNotes,
    fill: () => document.documentElement.requestFullscreen?.().catch(() => {}),
    leave: () => document.fullscreenElement && document.exitFullscreen(),
  };
  const KEYS = {
    next: ["PageDown", "ArrowRight", "ArrowDown", " ", "Enter"],
    previous: ["PageUp", "ArrowLeft", "ArrowUp", "Backspace"],
    start: ["Home"],
    end: ["End"],
    blank: ["b", "B", "."],
    notes: ["n", "N"],
    fill: ["F5", "f", "F"],
    leave: ["Escape"],
  };

  // A slider keeps the focus after a drag, but the clicker must go on turning slides. So a control
  // gets keys only if it was reached with Tab.
  function press(event) {
    if (event.key === "Tab") tabbed = true;
    const action = Object.keys(KEYS).find((name) => KEYS[name].includes(event.key));
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const inControl = tabbed && event.target.closest("figure, footer, a");
    if (inControl && /^(Arrow.*|Home|End|Enter| )$/.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    tabbed = false;
    if (!blank.hidden) blank.hidden = true;
    else actions[event.key === " " && event.shiftKey ? "previous" : action]();
  }

  addEventListener("keydown", press, true);
  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener("hashchange", () => showPlace(location.hash.slice(1)));
  addEventListener("resize", () => show(first));
  addEventListener("pagehide", () => notes?.close());
  document.fonts.addEventListener("loadingdone", () => show(first));
  for (const button of all("[data-action]")) button.onclick = actions[button.dataset.action];
  parts.onchange = () => showPlace(parts.value);
  blank.onclick = () => (blank.hidden = true);

  // A figure grows when its frames arrive, and when its sentence takes another line.
  const sizes = new ResizeObserver((entries) =>
    requestAnimationFrame(() => {
      for (const { target } of entries) shrink(target, () => tooTall(target.parentNode));
    }),
  );
  for (const figure of all(".body > figure")) sizes.observe(figure);

  showPlace(location.hash.slice(1));
})();
