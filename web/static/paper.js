// The form for a game that was played on paper.

import { $, $$, clearErrors, memory, on, randomId } from "./dom.js";
import { complain, insist } from "./net.js";
import { fillInPartner, seating } from "./pairs.js";

const form = $("#paper form");
const typed = memory("paper", "sessionStorage");
const rows = () => $$("#paper-seats li");
const valuesOf = (row) => $$("input", row).map((field) => field.value);
let actionId = typed.get()?.actionId ?? randomId(); // the same form adds one game, however often it is sent

/** On this device's calendar: `toISOString` alone gives the day in Greenwich. */
function today() {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toISOString().slice(0, 10);
}

function addRow([name, total = "", partner = ""]) {
  const row = $("#paper-seat").content.firstElementChild.cloneNode(true);
  [$("[name=player]", row).value, $("[name=total]", row).value] = [name, total];
  fillInPartner($("[name=player]", row), $("[name=partner]", row), partner);
  if (partner) form.toggleAttribute("data-shared", true);
  $("#paper-seats").append(row);
  return row;
}

function tidy() {
  $("[data-add]", form).hidden = rows().length >= form.dataset.most;
  for (const button of $$("[data-remove]", form)) button.disabled = rows().length <= form.dataset.fewest;
}

const details = () => ({ date: form.date.value, variant: form.variant.value, note: form.note.value });

function changed() {
  clearErrors(form);
  tidy();
  actionId = randomId();
  typed.set({ ...details(), seats: rows().map(valuesOf), actionId });
}

form.addEventListener("input", changed);
on(form, "click", "[data-add]", () => {
  $("input", addRow([""])).focus();
  changed();
});
on(form, "click", "[data-pairs]", () => {
  form.toggleAttribute("data-shared", true);
  $("[name=partner]", form).focus();
});
on(form, "click", "[data-remove]", (button) => {
  button.closest("li").remove();
  changed();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const used = rows().filter((row) => valuesOf(row).join("").trim());
  const seats = seating(used.map(valuesOf).map(([name, , partner]) => [name, partner]));
  const totals = used.map((row) => valuesOf(row)[1]);
  $(".primary", form).disabled = true;
  try {
    const { id } = await insist("/ui/paper", { ...details(), ...seats, totals, today: today(), action_id: actionId });
    typed.set(null);
    location.replace(`${location.pathname}?added=${id}`);
  } catch (refusal) {
    complain(form, refusal.message);
    if (refusal.answer.seat in used) $("input", used[refusal.answer.seat]).focus();
    $(".primary", form).disabled = false;
  }
});

const before = typed.get();
(before?.seats ?? JSON.parse(form.dataset.players).map(([name, partner]) => [name, "", partner])).forEach(addRow);
form.date.value = before?.date ?? today();
form.date.max = today();
if (before) [form.variant.value, form.note.value] = [before.variant, before.note];
tidy();
