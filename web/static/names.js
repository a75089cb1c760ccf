// Where a name does not fit, shows the longest of the server's short forms that does. They all differ.

import { $$ } from "./dom.js";

/** Each group is one row of [data-short] names. A row takes forms of one length, which keeps them apart. */
export function fitNames(...groups) {
  for (const names of groups.map((group) => $$("[data-short]", group))) {
    const forms = names.map((name) => JSON.parse(name.dataset.short));
    const cut = (name) => name.scrollWidth > name.clientWidth;
    for (const name of names) name.textContent = name.title;
    const long = new Set(names.filter(cut));
    for (let step = 0; names.some(cut) && step < forms[0].length; step++) {
      for (const [seat, name] of names.entries()) if (long.has(name)) name.textContent = forms[seat][step];
    }
  }
}
