// A game again, turn by turn. It plays by itself until someone steps.

import { BoardView } from "./board.js";
import { $, fill, on, onKey } from "./dom.js";
import { fitNames } from "./names.js";
import { ask, attempt, inOrder, sleep } from "./net.js";

const TURN_TIME = 1400; // milliseconds

const root = $("#replay");
const slider = $("input[type=range]");
const board = new BoardView($("#board"));
const queue = inOrder();
let shown = null;
let run = null; // stands for the playing that goes on now

/** Resolves to whether the turn is shown. */
function draw() {
  return queue(() =>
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
      fitNames($("#pad"), $("#step"));
    }),
  );
}

const atEnd = () => slider.value === slider.max;

function setRun(now) {
  run = now;
  const button = $("[data-plays]");
  button.toggleAttribute("data-playing", Boolean(run));
  button.setAttribute("aria-label", run ? button.dataset.pause : button.dataset.plays);
  $("#step").setAttribute("aria-live", run ? "off" : "polite"); // a screen reader could not keep up
}

async function play() {
  const mine = {};
  setRun(mine);
  while ((await draw()) && !atEnd()) {
    await sleep(TURN_TIME);
    if (run !== mine) return;
    if (!document.hidden) slider.stepUp();
  }
  if (run === mine) setRun(null);
}

function toggle() {
  if (run) return setRun(null);
  slider.value = atEnd() ? 0 : Number(slider.value) + 1;
  play();
}

function step(by) {
  setRun(null);
  slider.stepUp(by);
  draw();
}

slider.addEventListener("input", () => step(0));
slider.addEventListener("keydown", ({ key }) => key === " " && toggle());
on(root, "click", "[data-step]", (button) => step(Number(button.dataset.step)));
on(root, "click", "[data-plays]", toggle);
onKey((key) => {
  const by = { arrowleft: -1, arrowright: 1 }[key];
  if (by) step(by);
  if (key === " ") toggle();
  return Boolean(by) || key === " ";
});
if (matchMedia("(prefers-reduced-motion: reduce)").matches) draw();
else play();
