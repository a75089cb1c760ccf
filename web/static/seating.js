// "Who opens?" and the dialog "Seats and house rules". edits.js sends their buttons and forms.

import { $, fill, on } from "./dom.js";
import { fitNames } from "./names.js";
import { ask, attempt } from "./net.js";
import { table } from "./table.js";

const dialog = $("#seats");

/** What people have typed stays, unless the dialog itself has changed meanwhile. */
async function draw(opened = $("details[open]", dialog)?.id) {
  fill(await ask(`${table.url}/seats`));
  document.getElementById(opened)?.setAttribute("open", "");
  fitNames(dialog);
}

function move(button) {
  const row = button.closest("li");
  if (button.dataset.moves === "up") row.previousElementSibling?.before(row);
  else row.nextElementSibling?.after(row);
  button.focus();
}

on(document, "click", "[data-opens=seats]", ({ dataset }) => attempt(dialog, () => draw(dataset.section)));
on(dialog, "click", "[data-moves]", move);
dialog.addEventListener("close", () => dialog.open || fill({ "seats-details": "" }));
table.addEventListener("change", () => dialog.open && draw().catch(() => {})); // the pad says when the server is gone
new ResizeObserver(() => requestAnimationFrame(() => fitNames($("#opener")))).observe($("#opener"));
