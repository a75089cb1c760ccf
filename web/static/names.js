// Keeps names and numbers whole. What does not fit is set smaller, and a name then takes more lines.
// A word that is still too long is broken; or, where the style sheet allows an ellipsis, the names become the longest of
// the server's short forms that fit.

import { $$ } from "./dom.js";

const READABLE = 11; // pixels
const SMALLEST = 9; // rather than cut a word or a number
const ONE_LINE = 0.72; // of its size, to which a name shrinks before it takes a second line
const STEP = 0.94;

const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);
const tooWide = (element) => element.scrollWidth > element.clientWidth;
const tooTall = (element) => element.scrollHeight > element.clientHeight + 1;

/** Sets all of them smaller, in step, while `cut` holds for one. They still follow the size of what is around them. */
function shrink(elements, cut, smallest) {
  if (!elements.some(cut)) return;
  const sizes = elements.map((element) => [element, sizeOf(element), sizeOf(element.parentElement)]);
  const least = smallest / Math.max(...sizes.map(([, size]) => size));
  for (let scale = 1; scale > least && elements.some(cut); ) {
    scale = Math.max(least, scale * STEP);
    for (const [element, size, around] of sizes)
      element.style.fontSize = `${(scale * Math.max(size, smallest)) / around}em`;
  }
}

function shorten(long) {
  const forms = long.map((name) => JSON.parse(name.dataset.short));
  for (let step = 0; long.some(tooWide) && step < forms[0].length; step++) {
    for (const [at, name] of long.entries()) name.textContent = forms[at][step];
  }
  // The browser's own ellipsis does as well where the start tells enough, and the text stays whole.
  for (const name of long)
    if (name.title.startsWith(name.textContent.replace(/…$/, ""))) name.textContent = name.title;
}

function restyle(names, style) {
  for (const name of names) Object.assign(name.style, style);
}

function fitRow(names) {
  restyle(names, { whiteSpace: "nowrap" });
  shrink(names, tooWide, Math.max(READABLE, ONE_LINE * sizeOf(names[0])));
  if (names.some(tooWide)) restyle(names, { fontSize: "" });
  restyle(names, { whiteSpace: "normal", overflowWrap: "normal" });
  shrink(names, tooWide, READABLE);
  for (const name of names.filter(tooWide)) shrink([name], tooWide, SMALLEST);
  if (!names.some(tooWide)) return;
  if (getComputedStyle(names[0]).textOverflow !== "ellipsis")
    return restyle(names.filter(tooWide), { overflowWrap: "anywhere" });
  restyle(names, { whiteSpace: "nowrap", fontSize: "" });
  shrink(names, tooWide, READABLE);
  shorten(names.filter(tooWide));
}

/** Each group is one row of [data-short] names, with their totals; or it is the pad. */
export function fitNames(...groups) {
  for (const group of groups.filter(Boolean)) {
    const [names, totals, cards, turns] = [
      "[data-short]",
      ".total, .tally, .gain",
      ".score",
      ".points, .running",
    ].map((kind) => $$(kind, group));
    for (const element of [...names, ...totals, ...cards, ...turns]) element.removeAttribute("style");
    for (const name of names) name.textContent = name.title;
    shrink(totals, tooWide, SMALLEST);
    for (const number of turns.filter(tooWide)) shrink([number], tooWide, SMALLEST);
    if (names.length) fitRow(names);
    shrink(cards, tooTall, SMALLEST);
  }
}
