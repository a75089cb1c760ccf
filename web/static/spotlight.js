// Lights every tile of one colour, and names it. This works on any board of the page.

import { $, $$, on, onKey } from "./dom.js";

const lit = new WeakMap(); // the colour, by the element that outlasts its board's redraws

const frameOf = (element) => element.closest(".board-pane") ?? element.closest(".board").parentElement;
const inksIn = (frame) => new Map(JSON.parse($(".board", frame)?.dataset.inks ?? "[]"));

function paint(frame) {
  const color = lit.get(frame);
  for (const tile of $$("[data-ink]", frame)) {
    tile.classList.toggle("lit", tile.dataset.ink === color);
    tile.classList.toggle("unlit", Boolean(color) && tile.dataset.ink !== color);
  }
}

function light(frame, color) {
  if (!lit.has(frame)) new MutationObserver(() => paint(frame)).observe(frame, { childList: true, subtree: true });
  lit.set(frame, color);
  frame.dataset.lit = inksIn(frame).get(color) ?? "";
  for (const label of $$("[data-unlight] span", frame)) label.textContent = frame.dataset.lit;
  paint(frame);
}

/** Lights the colour on the board to which the element belongs, or puts it out if it is lit. */
export function toggleLight(element, color) {
  const frame = frameOf(element);
  light(frame, lit.get(frame) === color ? null : color);
}

// A board that can be dragged knows best what a tap on it means.
on(document, "click", "[data-ink]", (tile) => tile.closest(".board-view") || toggleLight(tile, tile.dataset.ink));
on(document, "click", "[data-light]", (swatch) => {
  const frame = frameOf(swatch);
  light(frame, swatch.dataset.light);
  $("[data-colors]", frame).setAttribute("aria-expanded", false);
  $("[data-unlight]", frame).focus();
});
on(document, "click", "[data-unlight]", (label) => {
  light(frameOf(label), null);
  $("[data-colors]", frameOf(label)).focus();
});
on(document, "click", "[data-colors]", (button) => button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true"));

onKey((key) => {
  const board = key === "l" && $$(".board").find((one) => !one.closest(".figure") && one.getBoundingClientRect().width);
  if (!board) return false;
  const frame = frameOf(board);
  const colors = [...inksIn(frame).keys()];
  light(frame, colors[colors.indexOf(lit.get(frame)) + 1] ?? null);
  return true;
});
