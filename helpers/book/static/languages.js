// Links a page to itself in each other edition. EDITIONS is in a file that every build rewrites.
(() => {
  const links = document.querySelector(".languages");
  const { code, page, root } = links.dataset;
  for (const other of globalThis.EDITIONS ?? []) {
    if (other.code === code) continue;
    const link = document.createElement("a");
    const name = other.pages.includes(page) ? page : "index.html";
    link.href = `${root}${other.folder}${encodeURIComponent(name)}`;
    link.lang = link.hreflang = other.code;
    link.textContent = other.name;
    links.append(link);
  }
})();
