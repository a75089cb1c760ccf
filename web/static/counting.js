// Count it yourself: the dialog in which a player says a number, and then sees the lines.

import { $, $$, fill, on, openDialog } from "./dom.js";
import { ask, attempt, insist } from "./net.js";
import { table } from "./table.js";

const WHY_TIME = 20_000; // milliseconds for which the lines may cover the table display

const dialog = $("#count");
const urlOf = (turn) => `${table.url}/turns/${turn}/count`;
const asking = () => $("[data-counted][data-open]", dialog);

function type(edit) {
  const output = $("output", dialog);
  output.value = edit(output.value);
  $("[data-count-say]").disabled = !output.value;
}

const add = (digit) => type((digits) => String(Number(digits + digit)).slice(0, 2));
const erase = () => type((digits) => digits.slice(0, -1));

function answer(body) {
  attempt(asking(), async () => {
    fill(await insist(urlOf(asking().dataset.counted), body));
    $(".primary", dialog).focus();
    const why = $(".count-why", dialog);
    setTimeout(() => table.onDisplay && why?.isConnected && dialog.close(), WHY_TIME);
    await table.refresh();
  });
}

const say = () => $("output", dialog).value && answer({ said: $("output", dialog).value });

async function open(turn) {
  fill(await ask(urlOf(turn)));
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

// The turn may be counted on another page, or taken back.
table.addEventListener("change", () => {
  const turn = asking()?.dataset.counted;
  if (turn) ask(urlOf(turn)).then((regions) => asking() && fill(regions), ({ status }) => status && dialog.close());
});
