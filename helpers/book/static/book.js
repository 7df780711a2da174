// Whatever is too wide, even with its lines broken, is made smaller. If that is not enough, it
// scrolls, says so, and can be reached by the keyboard.
(() => {
  const SMALLEST = 0.7;
  const sign = JSON.parse(document.getElementById("said")?.textContent ?? "{}").wide ?? "↔";
  const isCut = (box) => box.scrollWidth > box.clientWidth + 1;

  // All boxes are measured, and then all are changed, so that the page is laid out only a few times.
  function fit(boxes) {
    for (const box of boxes) {
      box.style.setProperty("--fit", 1);
      box.removeAttribute("tabindex");
      delete box.dataset.sign;
    }
    let cut = boxes.filter(isCut);
    for (let size = 0.94; size > SMALLEST - 0.01 && cut.length; size -= 0.06) {
      for (const box of cut) box.style.setProperty("--fit", size);
      cut = cut.filter(isCut);
    }
    for (const box of cut) {
      box.style.setProperty("--fit", 0.88); // it has to scroll anyway, so it may as well be legible
      box.tabIndex = 0;
      box.dataset.sign = sign;
    }
  }

  const widths = new Map();
  const watcher = new ResizeObserver((entries) => {
    const changed = entries.filter((each) => widths.get(each.target) !== each.contentRect.width);
    for (const each of changed) widths.set(each.target, each.contentRect.width);
    requestAnimationFrame(() => fit(changed.map((each) => each.target)));
  });
  // Formulas change their width when their font arrives.
  document.fonts
    .load('1em "Book Math"')
    .finally(() => document.querySelectorAll(".scroll").forEach((box) => watcher.observe(box)));
})();
