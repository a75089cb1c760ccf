// What every page has: dialogs, and this device's settings.

import { $, $$, fill, on } from "./dom.js";
import { ask, attempt } from "./net.js";

const YEAR = 365 * 24 * 60 * 60;

on(document, "click", "[data-opens]", (button) => {
  $("dialog[open]")?.close();
  const dialog = document.getElementById(button.dataset.opens);
  for (const line of $$(".error", dialog)) line.textContent = "";
  dialog.showModal();
});
on(document, "click", "[data-opens=devices]", () => attempt($("#devices"), () => ask("/ui/pairing").then(fill)));
on(document, "click", "[data-closes]", (button) => button.closest("dialog").close());
on(document, "pointerdown", "dialog", (dialog, { clientX, clientY, target }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target === dialog && outside) dialog.addEventListener("click", () => dialog.close(), { once: true });
});

on(document, "change", "[data-setting]", (input) => {
  const { setting } = input.dataset;
  const value = input.type === "checkbox" ? (input.checked ? "on" : "off") : input.value;
  document.cookie = `${setting}=${value}; path=/; max-age=${YEAR}; samesite=lax`;
  if (setting === "language") location.reload();
  else document.documentElement.dataset[setting] = value;
});
