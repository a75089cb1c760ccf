// Where names do not fit, sets them smaller; and then shows the longest of the server's short forms that does.

import { $$ } from "./dom.js";

const SMALLEST = 11; // pixels
const SHRINKS = [0.85, 0.72, 0.6];

/** Each group is one row of [data-short] names. A row takes forms of one length, which keeps them apart. */
export function fitNames(...groups) {
  for (const names of groups.map((group) => $$("[data-short]", group))) {
    const cut = (name) => name.scrollWidth > name.clientWidth || name.scrollHeight > 1.25 * name.clientHeight; // or a whole line too many
    for (const name of names) [name.textContent, name.style.fontSize] = [name.title, ""];
    if (!names.some(cut)) continue;
    const usual = parseFloat(getComputedStyle(names[0]).fontSize);
    for (const shrink of SHRINKS) {
      if (names.some(cut)) for (const name of names) name.style.fontSize = `${Math.max(Math.min(usual, SMALLEST), usual * shrink)}px`;
    }
    shorten(names.filter(cut), cut);
  }
}

function shorten(long, cut) {
  const forms = long.map((name) => JSON.parse(name.dataset.short));
  for (let step = 0; long.some(cut) && step < forms[0].length; step++) {
    for (const [at, name] of long.entries()) name.textContent = forms[at][step];
  }
  // The browser's own ellipsis does as well where the start tells enough, and the text stays whole.
  for (const name of long) if (name.title.startsWith(name.textContent.replace(/…$/, ""))) name.textContent = name.title;
}
