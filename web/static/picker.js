// Choosing a tile by taps, or by a colour's initial and a shape's number.

import { $, $$, on } from "./dom.js";

const STEPS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** Calls `pick` with {color, shape}. Returns the handler for keys. */
export function tilePicker(panel, pick) {
  const tileOf = ({ dataset: { color, shape } }) => ({ color, shape });

  function showColor(color) {
    for (const swatch of $$("[data-swatch]", panel)) swatch.setAttribute("aria-pressed", swatch.dataset.swatch === color);
    for (const row of $$("[data-row]", panel)) row.classList.toggle("shown", row.dataset.row === color);
  }

  on(panel, "click", "[data-swatch]", (swatch) => showColor(swatch.dataset.swatch));
  on(panel, "click", "[data-shape]", (button) => pick(tileOf(button)));

  return (key) => {
    const swatch = $$("[data-swatch]", panel).find(({ dataset }) => dataset.swatch[0] === key);
    const button = $(".shapes.shown", panel).children[Number(key) - 1];
    if (swatch) showColor(swatch.dataset.swatch);
    else if (button) pick(tileOf(button));
    return Boolean(swatch || button);
  };
}

/** Turns taps and keys into the actions that the server applies to a sketch. Returns the handler for keys. */
export function sketchControls(panel, board, act) {
  board.onTap = (cell) => act({ tap: cell });
  on(panel, "click", "[data-back]", () => act({ back: true }));
  const pickerKey = tilePicker(panel, (tile) => act({ pick: tile }));

  return (key) => {
    if (key in STEPS) act({ step: { x: STEPS[key][0], y: STEPS[key][1] } });
    else if (key === "backspace" || key === "delete") act({ back: true });
    else if (key === " ") act({ press: true });
    else return pickerKey(key);
    return true;
  };
}
