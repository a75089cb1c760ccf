// The form for a new game.

import { $, $$, memory, on, randomId } from "./dom.js";
import { go } from "./host.js";
import { complain, insist } from "./net.js";

const form = $("#new-game");
const typed = memory("new-game", "sessionStorage");
let actionId = randomId(); // the same form starts one game, however often it is sent
const nameFields = () => $$("[name=player]", form);
const names = () => nameFields().map((field) => field.value);

function addSeat(name) {
  const seat = $("#seat").content.firstElementChild.cloneNode(true);
  $("[name=player]", seat).value = name;
  $("#seats").append(seat);
  return $("[name=player]", seat);
}

function tidy() {
  const seated = names();
  if (!$("[name=first]:checked")) $("[name=first]").checked = true;
  form.dataset.variant = form.variant.value;
  for (const button of $$("[data-remove]")) button.disabled = seated.length <= form.dataset.fewest;
  for (const button of $$("[data-add]")) {
    const { add } = button.dataset;
    button.hidden = seated.length >= form.dataset.most || (add !== "" && seated.includes(add));
  }
}

function changed() {
  tidy();
  actionId = randomId();
  typed.set({ names: names(), variant: form.variant.value, first: $$("[name=first]").findIndex(({ checked }) => checked) });
}

on(form, "click", "[data-add]", ({ dataset: { add } }) => {
  if (add) (nameFields().find((field) => !field.value) ?? addSeat("")).value = add;
  else addSeat("").focus();
  changed();
});
on(form, "click", "[data-remove]", (button) => {
  button.closest("li").remove();
  changed();
});
form.addEventListener("input", changed);

on(form, "keydown", "[name=player]", (field, event) => {
  const next = nameFields()[nameFields().indexOf(field) + 1];
  if (event.key === "Enter" && !event.isComposing && next?.value === "") {
    event.preventDefault();
    next.focus();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  for (const line of $$(".error", form)) line.textContent = "";
  const first = $("[name=player]", $("[name=first]:checked").closest("li")).value;
  const start = $("button.primary", form);
  start.disabled = true;
  try {
    const game = await insist("/api/games", { players: names(), variant: form.variant.value, first, action_id: actionId });
    typed.set(null);
    go(`/games/${game.id}`);
  } catch (refusal) {
    const field = nameFields()[refusal.answer.seat];
    complain(field ?? form, refusal.message);
    field?.focus();
    start.disabled = false;
  }
});
addEventListener("pageshow", () => {
  actionId = randomId();
  $("button.primary", form).disabled = false;
});

const before = typed.get();
(before?.names ?? JSON.parse(form.dataset.players)).forEach(addSeat);
if (before?.names) {
  form.variant.value = before.variant;
  $$("[name=first]")[before.first].checked = true;
}
tidy();
