// Entering a turn as tiles, or laying an old turn's tiles again.

import { $, fill, memory, on } from "./dom.js";
import { ask, attempt, complain, inOrder } from "./net.js";
import { sketchControls } from "./picker.js";
import { table } from "./table.js";

const panel = $("#tiles-panel");
const kept = memory(`tiles-${table.id}`);
const queue = inOrder();
let { sketch, turn } = kept.get() ?? {}; // `turn` is the id of the old turn being laid again

async function draw(action) {
  const answer = await ask(`${table.url}/draft`, { sketch, turn, action, player: table.player }).catch((refusal) => {
    if (refusal.status !== 409) throw refusal;
    begin(); // the old turn was deleted on another page
    return ask(`${table.url}/draft`, {});
  });
  sketch = answer.sketch;
  kept.set(sketch.move.length ? { sketch, turn } : null);
  table.root.toggleAttribute("data-editing", turn !== undefined);
  if (action?.tap) $("[data-all]").setAttribute("aria-pressed", false);
  fill(answer.regions);
  if (!panel.hidden) table.board.show(answer.board);
}

function begin(withSketch, forTurn) {
  [sketch, turn] = [withSketch, forTurn];
  table.board.fit();
}

async function save(selector) {
  const button = $(selector, panel);
  if (!button) return;
  const event = JSON.parse(button.dataset.save);
  await table.send(event, Number(button.dataset.version));
  if (event.type === "correct") sketch = { move: sketch.move };
  else begin();
  await draw();
}

const run = (job) => queue(() => attempt(panel, job));
const restart = (withSketch, forTurn) => run(() => (begin(withSketch, forTurn), draw()));
const sketchKey = sketchControls(panel, table.board, (action) => run(() => draw(action)));

on(panel, "click", "[data-save]", ({ className }) => run(() => save(className ? ".primary[data-save]" : "[data-save]")));
on(panel, "click", "[data-cancel]", () => restart());
on(panel, "click", "[data-all]", (button) => {
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
});

export const tiles = {
  // Not `run`: a redraw must not wipe the message that says why a save was refused.
  draw: () => queue(() => draw().catch((refusal) => complain(panel, refusal.message))),
  leave: () => turn !== undefined && restart(),
  play: (kind) => run(() => turn || sketch?.move?.length || table.send({ type: kind, player: table.player })),
  layAgain: (turnId) => restart(undefined, turnId),
  lay: (move) => restart({ move }),
  key(key) {
    if (key === "enter") run(() => save(".primary[data-save]"));
    else if (key === "escape") restart();
    else return sketchKey(key);
    return true;
  },
};
