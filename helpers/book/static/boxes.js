// An answer's boxes, in the book and on a homework's page.

// The text of each box, or the option chosen.
const typedIn = (part) =>
  [...part.querySelectorAll("[type=text], :checked")].map((input) => input.value);

function fillIn(part, texts) {
  part.querySelectorAll("input").forEach((input, place) => {
    if (input.type === "radio") input.checked = input.value === texts[0];
    else input.value = texts[place] ?? "";
  });
}

// Returns null for what `pattern`, which comes from boxes.py, does not take as a number.
function readNumber(text, pattern) {
  const found = text.normalize("NFKC").replaceAll("−", "-").replaceAll("。", ".").trim().match(pattern);
  if (!found) return null;
  const [, top, percent, bottom] = found;
  // Rounded, so that 9.1% has the two figures of 0.091.
  return percent || bottom ? Number((top / (bottom ?? 100)).toPrecision(15)) : Number(top);
}

// Some browsers refuse a page any storage, and then this returns undefined.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {}
}
