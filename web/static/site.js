// What every page has: dialogs, and this device's settings.

import "./back.js";
import "./devices.js";
import { $, clearErrors, memory, on, openDialog } from "./dom.js";
import { cookiePath } from "./host.js";
import "./taps.js";

const YEAR = 365 * 24 * 60 * 60;

// A reload returns to the table display, but a way back from another page does not.
if (!$("#game")) memory("display", "sessionStorage").set(null);

on(document, "click", "[data-opens]", ({ dataset }) => openDialog(document.getElementById(dataset.opens)));
on(document, "click", "[data-closes]", (button) => button.closest("dialog").close());
on(document, "input", "dialog", clearErrors); // a refusal was about what the fields held then
let pressedBeside = false;
on(document, "pointerdown", "dialog", (dialog, { clientX, clientY, target }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  pressedBeside = target === dialog && outside;
});
on(document, "click", "dialog", (dialog, { target }) => pressedBeside && target === dialog && dialog.close());

on(document, "change", "[data-setting]", (input) => {
  const { setting } = input.dataset;
  const value = input.type === "checkbox" ? (input.checked ? "on" : "off") : input.value;
  document.cookie = `${setting}=${value}; path=${cookiePath}; max-age=${YEAR}; samesite=lax`;
  if (setting === "language") location.reload();
  else document.documentElement.dataset[setting] = value;
});
