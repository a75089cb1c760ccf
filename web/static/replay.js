// A game again, turn by turn.

import { BoardView } from "./board.js";
import { $, fill, on, onKey } from "./dom.js";
import { fitNames } from "./names.js";
import { ask, attempt, inOrder } from "./net.js";

const root = $("#replay");
const slider = $("input[type=range]");
const board = new BoardView($("#board"));
const queue = inOrder();
let shown = null;

function draw() {
  queue(() =>
    attempt(slider, async () => {
      const wanted = slider.value;
      if (wanted === shown) return; // a drag asks far more often than it needs answers
      const answer = await ask(`/ui/games/${root.dataset.id}/replay/${wanted}`);
      shown = wanted;
      fill(answer.regions);
      $(".board-pane").hidden = !answer.board;
      if (answer.board) board.show(answer.board);
      $("#pad").hidden = Boolean(answer.board);
      $("#pad").scrollTop = $("#pad").scrollHeight;
      fitNames($("#pad"));
    }),
  );
}

function step(by) {
  slider.stepUp(by);
  draw();
}

slider.addEventListener("input", draw);
on(root, "click", "[data-step]", (button) => step(Number(button.dataset.step)));
onKey((key) => {
  const by = { arrowleft: -1, arrowright: 1 }[key];
  if (by) step(by);
  return Boolean(by);
});
draw();
