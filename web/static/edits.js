// Buttons and forms that each send one event: undo, the bag, the end, and corrections to old turns.

import { $, $$, fill, on, valuesIn } from "./dom.js";
import { ask, attempt, complain } from "./net.js";
import { table } from "./table.js";

const dialog = $("#turn");

async function showTurn(id) {
  fill(await ask(`${table.url}/turns/${id}`));
  if (!dialog.open) dialog.showModal();
}

/** Shows the turn as it is now, with the form still open and filled in. */
async function showAgain(shown, form, message) {
  await showTurn(shown.dataset.shownTurn);
  const fresh = form && $(`form[data-type=${form.dataset.type}]`, dialog);
  const fields = (within) => $$("[name]:not([type=hidden])", within);
  for (const [index, { value, checked }] of fresh ? fields(form).entries() : []) {
    Object.assign(fields(fresh)[index], { value, checked });
  }
  fresh?.closest("details")?.setAttribute("open", "");
  complain(fresh ?? $("[data-shown-turn]"), message);
}

async function send(source, event) {
  if (source.ariaBusy === "true") return;
  const shown = source.closest("[data-shown-turn]");
  const open = source.closest("dialog");
  let stale = null;
  source.ariaBusy = "true";
  const done = await attempt(open ? source : $("#trouble"), () =>
    table.send(event, shown ? Number(shown.dataset.version) : undefined).catch((refusal) => {
      if (refusal.status === 409) stale = refusal.message;
      throw refusal;
    }),
  );
  source.ariaBusy = null;
  if (done) open?.close();
  else if (shown && stale) await showAgain(shown, source.closest("form"), stale).catch(() => {});
}

on(document, "click", "[data-turn]", ({ dataset }) => attempt($("#trouble"), () => showTurn(dataset.turn)));
on(document, "click", "[data-event]", (button) => send(button, JSON.parse(button.dataset.event)));
on(document, "submit", "form[data-type]", (form, event) => {
  event.preventDefault();
  send(form, { type: form.dataset.type, ...valuesIn(form) });
});
dialog.addEventListener("close", () => dialog.open || fill({ "turn-details": "" }));
