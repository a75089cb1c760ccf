// The coach's panel. The hand stays in this tab.

import { $, fill, memory, on } from "./dom.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { tilePicker } from "./picker.js";
import { table } from "./table.js";

const panel = $("#coach-panel");
const kept = memory(`coach-${table.id}`, "sessionStorage");
const queue = inOrder();
// The tiles as they were entered, and how many turns there were then. The server takes out those played since.
let entered = kept.get() ?? { hand: [], since: table.view.turns };
let hand = entered.hand;
let move = [];

async function draw(shown) {
  kept.set(entered);
  const answer = await ask(`${table.url}/coach`, { ...entered, shown });
  ({ move, hand } = answer);
  fill(answer.regions);
  panel.toggleAttribute("data-full", !$(".slot", panel));
  if (!panel.hidden) table.board.show(answer.board);
}

async function enter(tiles) {
  entered = { hand: tiles, since: table.view.turns, holder: tiles.length ? entered.holder : null };
  await draw();
}

const run = (job) => queue(() => attempt(panel, job));
const change = (edit) => run(async () => enter(await edit()));
const pickerKey = tilePicker(panel, (tile) => change(() => ($(".slot", panel) ? [...hand, tile] : hand)));

on(panel, "click", "[data-drop]", ({ dataset }) => change(() => hand.filter((_, at) => at !== Number(dataset.drop))));
on(panel, "click", "[data-hint]", ({ dataset }) => run(() => draw(dataset.hint)));
on(panel, "change", "input[type=file]", (input) => {
  const [file] = takeFiles(input);
  if (file) change(async () => (await askAboutPhoto(`${table.url}/hand`, file, panel)).hand);
});

export const coach = {
  draw: () => run(draw),
  /** The move on show. Whoever lays it holds this hand. */
  claimMove() {
    kept.set((entered = { hand, since: table.view.turns, holder: table.view.next }));
    return move;
  },
  key(key) {
    if (key === "backspace") change(() => hand.slice(0, -1));
    return key === "backspace" || pickerKey(key);
  },
};
