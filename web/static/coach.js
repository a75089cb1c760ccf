// The coach's panel. The hand stays in this tab.

import { $, fill, memory, on } from "./dom.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { tilePicker } from "./picker.js";
import { table } from "./table.js";

const panel = $("#coach-panel");
const kept = memory(`hand-${table.id}`, "sessionStorage");
const queue = inOrder();
let hand = kept.get() ?? [];
let move = [];

async function draw(shown) {
  kept.set(hand);
  const answer = await ask(`${table.url}/coach`, { hand, shown });
  move = answer.move;
  fill(answer.regions);
  if (!panel.hidden) table.board.show(answer.board);
}

const run = (job) => queue(() => attempt(panel, job));
const change = (edit) => run(async () => ((hand = await edit()), draw()));
const pickerKey = tilePicker(panel, (tile) => change(() => ($(".slot", panel) ? [...hand, tile] : hand)));

on(panel, "click", "[data-drop]", ({ dataset }) => change(() => hand.filter((_, at) => at !== Number(dataset.drop))));
on(panel, "click", "[data-hint]", ({ dataset }) => run(() => draw(dataset.hint)));
on(panel, "change", "input[type=file]", (input) => {
  const [file] = takeFiles(input);
  if (file) change(async () => (await askAboutPhoto(`${table.url}/hand`, file, panel)).hand);
});

export const coach = {
  draw: () => run(draw),
  /** The move on show, whose tiles leave the hand. */
  takeMove() {
    const first = (tile) => hand.findIndex(({ color, shape }) => color === tile.color && shape === tile.shape);
    const laid = move.map(first);
    hand = hand.filter((_, at) => !laid.includes(at));
    kept.set(hand);
    return move;
  },
  key(key) {
    if (key === "backspace") change(() => hand.slice(0, -1));
    return key === "backspace" || pickerKey(key);
  },
};
