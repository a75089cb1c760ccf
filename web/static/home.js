// The form for a new game.

import { $, $$, memory, on } from "./dom.js";
import { ask, complain } from "./net.js";

const form = $("#new-game");
const typed = memory("new-game", "sessionStorage");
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
  for (const button of $$("[data-remove]")) button.disabled = seated.length <= form.dataset.fewest;
  for (const button of $$("[data-add]")) {
    const { add } = button.dataset;
    button.hidden = seated.length >= form.dataset.most || (add !== "" && seated.includes(add));
  }
}

function changed() {
  tidy();
  typed.set(names());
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
    const game = await ask("/api/games", { players: names(), variant: form.variant.value, first });
    typed.set(null);
    location.href = `/games/${game.id}`;
  } catch (refusal) {
    const field = nameFields()[refusal.answer.seat];
    complain(field ?? form, refusal.message);
    field?.focus();
  }
  start.disabled = false;
});

(typed.get() ?? JSON.parse(form.dataset.players)).forEach(addSeat);
tidy();
