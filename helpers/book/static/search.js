// Finds words in PASSAGES, which search.py lists. A word may be part of another, as in Chinese.
(() => {
  const said = JSON.parse(document.getElementById("said").textContent);
  const box = document.querySelector("[type=search]");
  const MOST = 100;
  const BEFORE = 50; // characters of a passage that are shown before the word
  const SHOWN = 220;

  // Each character gives one, so that a place in the result is a place in the text.
  const folded = (text) =>
    text.replace(/[^ -~]|[A-Z]/gu, (sign) =>
      sign.normalize("NFKD").toLowerCase().replace(/[–—−]/, "-").replace("’", "'")[0]
        .padEnd(sign.length, "\u200b"),
    ).replaceAll("-", " ");
  const passages = Object.entries(PASSAGES).flatMap(([chapter, found]) =>
    found.map(([address, heading, terms, text]) => ({
      shown: { address, chapter, heading, text },
      heading: folded(heading),
      terms: terms.map(folded),
      text: folded(text),
    })),
  );

  function find(words) {
    const phrase = words.join(" ");
    const score = ({ heading, terms, text }) =>
      8 * terms.includes(phrase) +
      4 * terms.some((term) => term.includes(phrase)) +
      3 * heading.includes(phrase) +
      Math.min(text.split(phrase).length - 1, 2);
    // Words that are only in a heading find the start of its section, and not every paragraph.
    const telling = ({ heading, text }, i) =>
      heading !== passages[i - 1]?.heading || words.some((word) => text.includes(word));
    return passages
      .filter(telling)
      .filter(({ heading, text }) => words.every((word) => `${heading} ${text}`.includes(word)))
      .sort((one, other) => score(other) - score(one));
  }

  // Chinese words are typed with no spaces. Each is taken to be the longest that the book has.
  function split(run) {
    if (!/^\p{sc=Han}/u.test(run)) return run ? [run] : [];
    let end = run.length;
    while (end > 2 && !find([run.slice(0, end)]).length) end--;
    return [run.slice(0, end), ...split(run.slice(end))];
  }

  const element = (name, properties, ...children) => {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  };

  function item({ shown, text }, words) {
    const places = words.map((word) => text.indexOf(word)).filter((place) => place >= 0);
    const first = Math.max(text.indexOf(words.join(" ")), places[0] ?? 0);
    const start = text.length > SHOWN ? Math.max(first - BEFORE, 0) : 0;
    const end = Math.min(start + SHOWN, text.length);
    const parts = [start ? "… " : ""];
    for (let at = start; at < end; ) {
      const word = words.find((word) => text.startsWith(word, at));
      const part = shown.text.slice(at, (at += word?.length ?? 1));
      parts.push(word ? element("mark", {}, part) : part);
    }
    const extract = element("p", {}, ...parts, end < text.length ? " …" : "");
    extract.normalize();
    const link = element("a", { href: shown.address }, shown.heading);
    return element("li", {}, link, element("small", {}, shown.chapter), extract);
  }

  function search() {
    const asked = folded(box.value);
    const words = (asked.match(/\p{sc=Han}+|[^\s,?。、\p{sc=Han}]+/gu) ?? []).flatMap(split);
    const found = words.length ? find(words) : [];
    document.getElementById("count").textContent = asked.trim()
      ? said.found.replace("{count}", found.length)
      : "";
    const items = found.slice(0, MOST).map((each) => item(each, words));
    document.getElementById("found").replaceChildren(...items);
  }

  box.value = new URLSearchParams(location.search).get("q") ?? "";
  search();
  box.addEventListener("input", search);
  // So that the Back button returns to these results.
  box.addEventListener("change", () =>
    history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`),
  );
})();
