// The browser's Back closes what lies over the page, one layer at a time, and only then leaves the page.
//
// Each open layer has an entry in the browser's history. A layer that is closed in another way leaves its entry
// behind, because taking it away would cancel a link that is being followed. Back passes over such entries.

import { $ } from "./dom.js";

// The topmost first. A layer has `open` and `close()`, and perhaps a `hash` for the address while it is open.
const layers = [
  {
    get open() {
      return Boolean($("dialog[open]"));
    },
    close: () => $("dialog[open]").close(),
  },
];
const openLayers = () => layers.filter(({ open }) => open);
const hashOf = (some) =>
  some.find(({ hash }) => hash)?.hash ?? (layers.some(({ hash }) => hash === given) ? "" : given);
let given = location.hash; // with which the page was opened
let depth = history.state?.depth ?? 0; // entries above the page's own

function write(method, hash) {
  history[method]({ depth }, "", location.pathname + location.search + hash);
}

/** Brings the history and the address up to date with the layers that are open. */
function record() {
  const open = openLayers();
  write("replaceState", hashOf(depth ? open : []));
  while (depth < open.length) {
    depth++;
    write("pushState", hashOf(open));
  }
}

export const back = {
  add: (layer) => layers.push(layer),
  record,
  forgetHash() {
    given = "";
    record();
  },
};

addEventListener("popstate", ({ state }) => {
  const from = depth;
  depth = state?.depth ?? 0;
  if (!state) {
    given = location.hash; // someone has changed the address
    return write("replaceState", given);
  }
  const covering = openLayers().reverse().slice(depth);
  for (const layer of covering.reverse()) layer.close();
  if (depth < from && !covering.length) history.back();
  else record();
});
const isOpenDialog = (node) => node instanceof Element && node.matches("dialog[open]");
const dialogs = new MutationObserver((changes) => {
  if (changes.some(({ target }) => isOpenDialog(target))) record();
});
dialogs.observe(document.body, { subtree: true, attributeFilter: ["open"] });
write("replaceState", location.hash);
