// "Add a device": the QR code, the switch that allows phones, and the reminder of it after a restart.

import { $, $$, fill, memory, on } from "./dom.js";
import { ask, attempt, connection, inOrder } from "./net.js";

const PAUSE = 1500; // milliseconds between looks for a device that has joined

const dialog = $("#devices");
const reminder = $("#phones-off"); // only on the computer's own pages
const dismissed = memory("phones-off"); // for which run of the program
const queue = inOrder(); // the last tap decides
let joinedBefore = Infinity; // when the dialog last drew its code

function mark({ allowed, joined, shut_out: shutOut, run }) {
  for (const button of $$("[data-while]")) button.hidden = (button.dataset.while === "allowed") !== allowed;
  $("#joined").hidden = joined <= joinedBefore;
  if (!reminder) return;
  reminder.dataset.run = run;
  reminder.hidden = !shutOut || dismissed.get() === run;
}

const look = () => queue(() => ask("/ui/pairing/state").then(mark, () => {})); // the page itself says when the server is gone

/** Shows how things stand, after asking for a change if there is one. */
async function show(change) {
  const { invitation, ...state } = await ask("/ui/pairing", change);
  fill({ invitation });
  joinedBefore = state.joined;
  mark(state);
}

on(document, "click", "[data-opens=devices], [data-phones]", ({ dataset: { phones } }) =>
  queue(async () => {
    dialog.setAttribute("aria-busy", true);
    const done = await attempt(dialog, () => show(phones && { on: phones === "on" }));
    if (phones && !done) await show().catch(() => {}); // the cause is on the error line already
    dialog.removeAttribute("aria-busy");
    if (dialog.open && !dialog.contains(document.activeElement)) $("[data-closes]", dialog).focus();
  }),
);
if (dialog) setInterval(() => dialog.open && $(".qr", dialog) && look(), PAUSE);

if (reminder) {
  on(reminder, "click", "[data-dismiss]", () => {
    dismissed.set(reminder.dataset.run);
    reminder.hidden = true;
  });
  connection.addEventListener("back", look);
  document.addEventListener("visibilitychange", () => document.hidden || look());
  look();
}
