// Count it yourself: the dialog in which a player says a number, and then sees the lines.

import { $, $$, fill, on, openDialog } from "./dom.js";
import { ask, attempt, insist } from "./net.js";
import { table } from "./table.js";

const WHY_TIME = 20_000; // milliseconds for which the lines may cover the table display

const dialog = $("#count");
const urlOf = (turn) => `${table.url}/turns/${turn}/count`;
const asking = () => $("[data-counted][data-open]", dialog);
let opened = table.view; // when the dialog was opened
let used = false; // whether the player counts on this page

function type(edit) {
  const output = $("output", dialog);
  output.value = edit(output.value);
  used = true;
  $("[data-count-say]").disabled = !output.value;
}

const add = (digit) => type((digits) => String(Number(digits + digit)).slice(0, 2));
const erase = () => type((digits) => digits.slice(0, -1));

function show(regions) {
  fill(regions);
  const why = $(".count-why", dialog);
  if (why) setTimeout(() => table.onDisplay && why.isConnected && dialog.close(), WHY_TIME);
}

function answer(body) {
  used = true;
  attempt(asking(), async () => {
    show(await insist(urlOf(asking().dataset.counted), body));
    $(".primary", dialog).focus();
    await table.refresh();
  });
}

const say = () => $("output", dialog).value && answer({ said: $("output", dialog).value });

async function open(turn) {
  show(await ask(urlOf(turn)));
  [opened, used] = [table.view, false];
  openDialog(dialog);
}

on(document, "click", "[data-count]", ({ dataset }) => attempt($("#trouble"), () => open(dataset.count)));
on(document, "click", "[data-count-move]", () =>
  attempt($("#trouble"), async () => {
    await table.post("count", {});
    const latest = $$("#counting [data-count]").pop();
    if (latest) await open(latest.dataset.count);
  }),
);
on(dialog, "click", "[data-count-digit]", ({ dataset }) => add(dataset.countDigit));
on(dialog, "click", "[data-count-erase]", erase);
on(dialog, "click", "[data-count-say]", say);
on(dialog, "click", "[data-count-look]", () => answer({}));
dialog.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const enters = key === "Enter" && target.matches("[data-count-say], [data-closes]") && $("output", dialog)?.value;
  const action = /^\d$/.test(key) ? () => add(key) : key === "Backspace" ? erase : enters && say;
  if (!asking() || !action) return;
  event.preventDefault();
  action();
});
dialog.addEventListener("close", () => dialog.open || fill({ "count-details": "" }));

// The turn may be counted on another page, or taken back. Once play has gone on, the dialog is only in the way,
// unless the player is counting here, or reads the lines on a page that the table does not need.
table.addEventListener("change", () => {
  const { turns, podium } = table.view;
  const playedOn = turns !== opened.turns;
  if (used ? playedOn && table.onDisplay && !asking() : playedOn || podium !== opened.podium) return dialog.close();
  const turn = asking()?.dataset.counted;
  if (turn) ask(urlOf(turn)).then((regions) => asking() && show(regions), ({ status }) => status && dialog.close());
});
