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

/** `eventFor` gives the event, at once or as a promise. */
async function send(source, eventFor) {
  const shown = source.closest("[data-shown-turn]");
  const open = source.closest("dialog");
  let stale = null;
  const begun = begunAt(shown);
  const done = await attempt(open ? source : $("#trouble"), async () => {
    try {
      await table.send(await eventFor(), begun, true);
    } catch (refusal) {
      if (refusal.status === 409) stale = refusal.message;
      throw refusal;
    }
  });
  if (done) open?.close();
  else if (shown && stale) await showAgain(shown, source.closest("form"), stale).catch(gone);
}

/** Fields named "seats[]" become the list "seats". Of checkboxes, it holds those that are ticked. A blank [data-optional] is left out. */
function fieldsOf(form) {
  const fields = { type: form.dataset.type, ...valuesIn(form) };
  for (const name of Object.keys(fields).filter((one) => one.endsWith("[]"))) {
    fields[name.slice(0, -2)] = new FormData(form).getAll(name);
    delete fields[name];
  }
  for (const { name, value, validity } of $$("[data-optional]", form)) if (!value && !validity.badInput) delete fields[name];
  return fields;
}

/** The fields are the event, unless the form is a mend: then the server works out the event from them. */
async function eventOf(form) {
  if (!("mend" in form.dataset)) return fieldsOf(form);
  const { version } = form.closest("[data-shown-turn]").dataset;
  return (await ask(`${table.url}/mend`, { ...fieldsOf(form), version })).event;
}

const previews = inOrder();

/** Shows the totals that the form would lead to, and anything odd about it. */
function preview(form) {
  const line = $(".preview", form);
  const kind = $("[name='play.type']", form);
  if (kind) kind.parentElement.dataset.kind = kind.value;
  if (!line) return;
  previews(async () => {
    const answer = await eventOf(form)
      .then((event) => ask(`${table.url}/preview`, { event }))
      .catch(() => null);
    line.innerHTML = answer?.preview ?? "";
  });
}

on(document, "input", "form[data-type]", preview);
document.addEventListener("toggle", ({ target }) => target.matches("details[open]") && $$("form[data-type]", target).forEach(preview), true);
on(document, "click", "[data-turn]", ({ dataset }) => attempt($("#trouble"), () => showTurn(dataset.turn)));
on(document, "click", "[data-event]", (button) => send(button, () => JSON.parse(button.dataset.event)));
on(document, "submit", "form[data-type]", (form, event) => {
  event.preventDefault();
  send(form, () => eventOf(form));
});
dialog.addEventListener("close", () => dialog.open || fill({ "turn-details": "" }));
