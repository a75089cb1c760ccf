// The dialog "Players and coach". Each choice is saved as it is made.

import { $, fill, on } from "./dom.js";
import { ask, attempt, inOrder } from "./net.js";
import { table } from "./table.js";

const dialog = $("#roster");
const rename = $("form", dialog);
const queue = inOrder();
let seat = 0;

function draw() {
  return queue(async () => {
    const { id } = document.activeElement;
    fill(await ask(`${table.url}/players/${seat}`));
    if (id && dialog.open) document.getElementById(id)?.focus({ preventScroll: true });
  });
}

function show(newSeat) {
  rename.reset();
  rename.elements.player.value = seat = newSeat;
  attempt(dialog, draw);
}

const choose = (fields) => attempt(dialog, () => table.post(`players/${seat}`, fields));

on(document, "click", "[data-opens=roster]", () => show(seat));
on(dialog, "click", "[data-profile]", ({ dataset }) => show(Number(dataset.profile)));
on(dialog, "click", "[data-choose]", ({ dataset }) => choose(JSON.parse(dataset.choose)));
on(dialog, "change", "[data-field]", ({ dataset, type, checked, value }) => choose({ [dataset.field]: type === "checkbox" ? checked : value }));
// The coach for everyone holds for this game, and takes the place of each player's own hints.
on(dialog, "change", "#profile-hints", ({ value }) =>
  attempt(dialog, async () => {
    const everyone = value === "everyone";
    if (!everyone) await table.post(`players/${seat}`, { hints: value });
    if (everyone !== table.view.coached) await table.post("coached", { on: everyone });
    if (everyone) table.dispatchEvent(new Event("coached"));
  }),
);
table.addEventListener("change", () => dialog.open && draw().catch(() => {})); // the pad says when the server is gone
