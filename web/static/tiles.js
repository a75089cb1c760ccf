// Entering a turn as tiles, or laying an old turn's tiles again.

import { $, fill, memory, on } from "./dom.js";
import { ask, attempt, complain, inOrder } from "./net.js";
import { showMostPressing } from "./notices.js";
import { sketchControls } from "./picker.js";
import { table } from "./table.js";

const panel = $("#tiles-panel");
const kept = memory(`tiles-${table.id}`, "sessionStorage");
const queue = inOrder();
let { sketch, turn, begun } = kept.get() ?? {}; // `turn` is the id of the old turn being laid again

async function draw(action) {
  const moment = table.begin();
  const answer = await ask(`${table.url}/draft`, { sketch, turn, action, player: table.chosen }).catch((refusal) => {
    if (refusal.status !== 409) throw refusal;
    begin(); // the old turn was deleted on another page
    return ask(`${table.url}/draft`, {});
  });
  sketch = answer.sketch;
  begun = sketch.move.length ? (begun ?? moment) : null; // the first tile says which turn it is for
  if (begun && action) begun = { ...begun, id: moment.id }; // an id stands for one move
  kept.set(begun && { sketch, turn, begun });
  table.root.toggleAttribute("data-editing", turn !== undefined);
  if (action?.tap) showAll(false);
  fill(answer.regions);
  $(".palette", panel).toggleAttribute("data-offers", Boolean($("#offered button")));
  showMostPressing();
  if (!panel.hidden) table.board.show(answer.board);
}

function begin(withSketch, forTurn) {
  [sketch, turn, begun] = [withSketch, forTurn, null];
  table.board.fit();
}

function showAll(all) {
  $("[data-all]").setAttribute("aria-pressed", all);
  $(".palette", panel).toggleAttribute("data-everything", all);
}

async function save(selector) {
  const button = $(selector, panel);
  if (!button) return;
  const event = JSON.parse(button.dataset.save);
  const moment = event.type === "place" ? begun : { ...table.begin(), version: Number(button.dataset.version) };
  await table.send(event, moment ?? undefined).catch((refusal) => {
    if (refusal.answer.already) begin();
    if (refusal.status === 409) begun = null;
    throw refusal;
  });
  if (event.type === "correct") sketch = { move: sketch.move };
  else begin();
  await draw();
}

const run = (job) => queue(() => attempt(panel, job));
const restart = (withSketch, forTurn) => run(() => (begin(withSketch, forTurn), draw()));
const sketchKey = sketchControls(panel, table.board, (action) => run(() => draw(action)));

on(panel, "click", "[data-save]", ({ className }) => run(() => save(className ? ".primary[data-save]" : "[data-save]")));
on(panel, "click", "[data-cancel]", () => restart());
on(panel, "click", "[data-all]", (button) => showAll(button.getAttribute("aria-pressed") !== "true"));
table.addEventListener("chosen", () => (begun = begun && table.begin()));

export const tiles = {
  // Not `run`: a redraw must not wipe the message that says why a save was refused.
  draw: () => queue(() => draw().catch((refusal) => complain(panel, refusal.message))),
  leave: () => turn !== undefined && restart(),
  play: (kind) => (turn || sketch?.move?.length ? complain(panel, panel.dataset.unscored) : attempt(panel, () => table.send({ type: kind }))),
  /** Scores a legal move that is still being laid. Resolves to false if that is refused. */
  finish: () => !begun || turn !== undefined || run(() => draw().then(() => save(".primary[data-save]"))),
  layAgain: (turnId) => restart(undefined, turnId),
  lay: (move) => restart({ move }),
  key(key) {
    if (key === "enter") run(() => save(".primary[data-save]"));
    else if (key === "escape") restart();
    else return sketchKey(key);
    return true;
  },
};
