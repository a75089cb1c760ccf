// A puzzle: the page holds the position and what has been laid, and the referee marks it after each tap.

import { BoardView } from "./board.js";
import { $, fill, on, onKey } from "./dom.js";
import { ask, attempt, inOrder } from "./net.js";
import { sketchControls } from "./picker.js";

const root = $("#puzzle");
const panel = $(".dock");
const board = new BoardView($("#board"));
const puzzle = JSON.parse(root.dataset.puzzle);
const queue = inOrder();
let sketch;
let step = "none"; // how far the hint has gone

async function draw(action) {
  const answer = await ask("/ui/puzzle", { ...puzzle, sketch, step, action });
  sketch = answer.sketch;
  fill(answer.regions);
  board.show(answer.board);
  $("#as-played").hidden = !answer.solved;
  $("#next-puzzle").classList.toggle("primary", answer.solved);
}

/** A hint takes back what was laid, which might lie in its way. */
function hint(further) {
  [step, sketch] = [further, undefined];
  board.fit();
  return draw();
}

const run = (job) => queue(() => attempt(panel, job));

on(panel, "click", "[data-step]", ({ dataset }) => run(() => hint(dataset.step)));
onKey(sketchControls(panel, board, (action) => run(() => draw(action))));
run(draw);
