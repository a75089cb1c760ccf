// Small helpers for pages whose HTML is all rendered by the server.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Plain HTTP has no `crypto.randomUUID`. */
export const randomId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

/** Handles an event on whatever matches the selector, now or later. */
export function on(within, type, selector, handle) {
  within.addEventListener(type, (event) => {
    const target = event.target.closest(selector);
    if (target) handle(target, event);
  });
}

export function clearErrors(within) {
  for (const line of $$(".error", within)) line.textContent = "";
}

export function openDialog(dialog) {
  $("dialog[open]")?.close();
  clearErrors(dialog);
  dialog.showModal();
}

/** A field named "play.points" becomes {play: {points}}. A checkbox is its value, or else true or false. */
export function valuesIn(form) {
  const values = {};
  for (const field of $$("[name]", form)) {
    const [name, inner] = field.name.split(".");
    let { value } = field;
    if (field.type === "checkbox") value = value === "on" ? field.checked : field.checked ? value : null;
    if (name === "totals") values.totals = [...(values.totals ?? []), value];
    else values[name] = inner ? { ...values[name], [inner]: value } : value;
  }
  return values;
}

const drawn = new WeakMap();
const touched = new WeakSet();
for (const type of ["input", "focusin"]) addEventListener(type, ({ target }) => touched.add(target), true);

/** Draws the region anew, but for the [data-kept] fields that someone has used: they stay as they are. */
function redraw(region, html) {
  const focused = document.activeElement;
  const kept = $$("[data-kept]", region).filter((field) => touched.has(field));
  region.innerHTML = html.trim();
  for (const field of kept) $(`[data-kept="${field.dataset.kept}"]`, region)?.replaceWith(field);
  if (kept.includes(focused)) focused.focus({ preventScroll: true });
}

/** Puts each region's HTML into the element of that id, and keeps the keyboard's place in it. */
export function fill(regions) {
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    if (drawn.get(region) === html) continue;
    const focused = $$("button", region).indexOf(document.activeElement);
    redraw(region, html);
    drawn.set(region, html);
    if (keyboardLed) $$("button", region)[focused]?.focus({ preventScroll: true });
  }
}

// Whether the focus got where it is by the Tab key. Only then does Enter belong to the focused button.
let keyboardLed = false;
addEventListener("keydown", (event) => (keyboardLed ||= event.key === "Tab"), true);
addEventListener("pointerdown", () => (keyboardLed = false), true);

/** Offers each key to `handle`, which returns true if it used it. Fields and dialogs keep their keys. */
export function onKey(handle) {
  addEventListener("keydown", (event) => {
    if (event.altKey || $("dialog[open]") || event.target.matches("[type=range], [type=text], [type=number]")) return;
    const presses = event.key === "Enter" || event.key === " ";
    if (keyboardLed && event.target.matches(presses ? "button, a, input" : "input")) return;
    const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
    if (event.repeat && !/^(arrow|backspace)/.test(key)) return; // a key that is held is one entry
    if (handle(key, event)) {
      event.preventDefault();
      keyboardLed = false;
    }
  });
}

/** A value that outlasts a reload. A browser that refuses storage just forgets it. */
export function memory(key, storage = "localStorage") {
  if ("demo" in document.body.dataset) key = `demo ${key}`; // or the table's camera would start in the demo
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        if (value === null) window[storage].removeItem(key);
        else window[storage].setItem(key, JSON.stringify(value));
      } catch {
        // Private browsing, or storage is full.
      }
    },
  };
}
