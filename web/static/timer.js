// The turn timer. It only shows the time: no score depends on it.

import { $, memory } from "./dom.js";
import { attempt } from "./net.js";
import { sounds } from "./sounds.js";
import { table } from "./table.js";

const TICK = 250; // milliseconds

const timer = $("#timer");
const choice = $("#turn-time");
const kept = memory("turn-began");
let began = null; // {view, at}, with `at` on this device's clock
let running = false;
let ticking = null;

/** The server says how long the turn has run. If it was started in mid-turn, this device may know of longer. */
function beginning({ turns, turn_time: seconds, turn_start: { ago, exact } }) {
  const [turn, known] = [`${table.id} ${turns} ${seconds}`, kept.get()];
  const at = Math.min(Date.now() - 1000 * ago, !exact && known?.turn === turn ? known.at : Infinity);
  kept.set({ turn, at });
  return at;
}

function tick() {
  clearTimeout(ticking);
  const { view } = table;
  const { over, display, turn_time: seconds } = view;
  timer.hidden = !seconds || over;
  if (timer.hidden) return;
  if (view !== began?.view) began = { view, at: beginning(view) };
  const left = Math.min(seconds, Math.max(0, seconds - (Date.now() - began.at) / 1000));
  const up = !left && !display.laying; // whoever is laying tiles is not hurried
  const whole = Math.ceil(left);
  if (up && running) sounds.play("time");
  running = left > 0;
  timer.classList.toggle("up", up);
  $("progress", timer).value = left / seconds;
  $("b", timer).textContent = up ? timer.dataset.up : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  if (running) ticking = setTimeout(tick, TICK);
}

function start() {
  choice.value = table.view.turn_time;
  if (table.view.turn_time) sounds.prepare();
  tick();
}

choice.addEventListener("change", async () => {
  await attempt(choice, () => table.post("timer", { seconds: Number(choice.value) }));
  start();
});
table.addEventListener("change", start);
start();
