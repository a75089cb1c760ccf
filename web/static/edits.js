// Buttons and forms that each send one event: undo, the bag, the end, and corrections to old turns.

import { $, $$, fill, on, valuesIn } from "./dom.js";
import { ask, attempt, complain, inOrder } from "./net.js";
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
  if (fresh) preview(fresh);
  complain(fresh ?? $("[data-shown-turn]"), message);
}

/** What is sent from a turn's dialog is meant for the game as that showed it. */
function begunAt(shown) {
  return { ...table.begin(), ...(shown && { version: Number(shown.dataset.version), glanced: null, ahead: [] }) };
}

function gone({ message }) {
  dialog.close();
  complain($("#trouble"), message);
}

async function send(source, event) {
  const shown = source.closest("[data-shown-turn]");
  const open = source.closest("dialog");
  let stale = null;
  const done = await attempt(open ? source : $("#trouble"), () =>
    table.send(event, begunAt(shown), true).catch((refusal) => {
      if (refusal.status === 409) stale = refusal.message;
      throw refusal;
    }),
  );
  if (done) open?.close();
  else if (shown && stale) await showAgain(shown, source.closest("form"), stale).catch(gone);
}

const eventOf = (form) => ({ type: form.dataset.type, ...valuesIn(form) });
const previews = inOrder();

/** Shows the totals that the form would lead to, and anything odd about it. */
function preview(form) {
  const line = $(".preview", form);
  const kind = $("[name='play.type']", form);
  if (kind) kind.parentElement.dataset.kind = kind.value;
  if (!line) return;
  previews(async () => {
    const answer = await ask(`${table.url}/preview`, { event: eventOf(form) }).catch(() => null);
    line.innerHTML = answer?.preview ?? "";
  });
}

on(document, "input", "form[data-type]", preview);
dialog.addEventListener("toggle", ({ target }) => target.open && target !== dialog && preview($("form", target)), true);
on(document, "click", "[data-turn]", ({ dataset }) => attempt($("#trouble"), () => showTurn(dataset.turn)));
on(document, "click", "[data-event]", (button) => send(button, JSON.parse(button.dataset.event)));
on(document, "submit", "form[data-type]", (form, event) => {
  event.preventDefault();
  send(form, eventOf(form));
});
dialog.addEventListener("close", () => dialog.open || fill({ "turn-details": "" }));
