// "Add a device": the QR code, and the switch that allows phones.

import { $, $$, fill, on } from "./dom.js";
import { ask, attempt, inOrder } from "./net.js";

const queue = inOrder(); // the last tap decides

/** Shows how things stand, after asking for a change if there is one. */
async function show(change) {
  const { invitation, allowed } = await ask("/ui/pairing", change);
  fill({ invitation });
  for (const button of $$("[data-while]")) button.hidden = (button.dataset.while === "allowed") !== allowed;
}

on(document, "click", "[data-opens=devices], [data-phones]", ({ dataset: { phones } }) =>
  queue(async () => {
    const dialog = $("#devices");
    dialog.setAttribute("aria-busy", true);
    const done = await attempt(dialog, () => show(phones && { on: phones === "on" }));
    if (phones && !done) await show().catch(() => {}); // the cause is on the error line already
    dialog.removeAttribute("aria-busy");
    if (dialog.open && !dialog.contains(document.activeElement)) $("[data-closes]", dialog).focus();
  }),
);
