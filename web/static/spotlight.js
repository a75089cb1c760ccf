// Lights every tile of one colour, and names it.

import { $, $$, on } from "./dom.js";

function paint(within, color) {
  for (const tile of $$("[data-ink]", within)) {
    tile.classList.toggle("lit", tile.dataset.ink === color);
    tile.classList.toggle("unlit", Boolean(color) && tile.dataset.ink !== color);
  }
}

/** For a board's pane, with its key of colours. */
export class Spotlight {
  #pane;
  #color = null;

  constructor(pane) {
    this.#pane = pane;
    on(pane, "click", "[data-light]", ({ dataset }) => this.toggle(dataset.light));
    on(pane, "click", "[data-unlight]", () => this.toggle(this.#color));
    on(pane, "click", "[data-colors]", (button) => button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true"));
  }

  toggle(color) {
    this.#color = color === this.#color ? null : color;
    for (const swatch of $$("[data-light]", this.#pane)) swatch.setAttribute("aria-pressed", swatch.dataset.light === this.#color);
    $("[data-unlight]", this.#pane).hidden = !this.#color;
    $("[data-unlight] span", this.#pane).textContent = $(`[data-light=${this.#color}]`, this.#pane)?.title ?? "";
    this.redraw();
  }

  redraw() {
    this.#pane.toggleAttribute("data-empty", !this.#color && !$("[data-ink]", this.#pane));
    paint(this.#pane, this.#color);
  }
}

// A board that only illustrates has no key.
on(document, "click", ".figure [data-ink]", (tile) => {
  const [board, color] = [tile.closest(".board"), tile.matches(".lit") ? null : tile.dataset.ink];
  paint(board, color);
  board.closest(".figure").dataset.lit = JSON.parse(board.dataset.inks)[color] ?? "";
});
