// Check my total: a tap on a player steps through their turns.

import { $, fill, on, openDialog } from "./dom.js";
import { ask, attempt, inOrder } from "./net.js";
import { table } from "./table.js";

const dialog = $("#ledger");
const slider = $("input", dialog);
const queue = inOrder();
let seat = 0;
let wanted = ""; // the query for the step that shows; empty for the last

/** Of several steps that are asked for while an answer is under way, only the last is fetched. */
function draw() {
  const asked = wanted;
  return queue(async () => {
    if (asked !== wanted) return;
    const { step, steps, regions } = await ask(`${table.url}/players/${seat}/ledger${asked}`);
    fill(regions);
    $("#ledger-said").textContent = $(".ledger-sums").textContent;
    slider.parentElement.hidden = steps < 2;
    dialog.classList.toggle("with-board", Boolean($(".figure", dialog)));
    slider.max = steps;
    if (asked === wanted) slider.value = step;
  });
}

function show(step) {
  slider.value = step;
  wanted = `?step=${slider.value}`;
  attempt(dialog, draw);
}

on(table.root, "click", "[data-ledger]", async ({ dataset }) => {
  [seat, wanted] = [Number(dataset.ledger), ""];
  if (await attempt($("#trouble"), draw)) openDialog(dialog);
});
on(dialog, "click", "[data-ledger-step]", ({ dataset }) =>
  show(Number(slider.value) + Number(dataset.ledgerStep)),
);
on(dialog, "input", "input", ({ value }) => show(value));
on(dialog, "click", "[data-turn]", () => dialog.close());
on(dialog, "click", "[data-give-turn]", () => {
  dialog.close();
  attempt($("#trouble"), () => table.choosePlayer(seat));
});
dialog.addEventListener("close", () => dialog.open || fill({ "ledger-details": "" }));
table.addEventListener("change", () => dialog.open && draw().catch(() => {})); // the pad says when the server is gone
