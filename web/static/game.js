// The game's page: draws the view, and passes taps and keys to the panel that is open.

import { screen } from "./awake.js";
import { back } from "./back.js";
import { camera } from "./camera.js";
import { coach } from "./coach.js";
import "./counting.js";
import { display } from "./display.js";
import { $, $$, fill, memory, on, onKey, openDialog } from "./dom.js";
import "./edits.js";
import "./ending.js";
import { keypad } from "./keypad.js";
import "./ledger.js";
import { fitNames } from "./names.js";
import { attempt, insist } from "./net.js";
import { showMostPressing } from "./notices.js";
import { photo } from "./photo.js";
import "./players.js";
import "./seating.js";
import "./speech.js";
import { table } from "./table.js";
import { tiles } from "./tiles.js";
import "./timer.js";

// A panel may have key(key); draw(), to draw the board its own way; play(kind), for a turn without tiles;
// and leave(). Its name is that of a [data-mode] tab and a [data-panel] section.
const PANELS = { points: keypad, tiles, photo, camera, coach };
const CHEER_TIME = 1800; // milliseconds
const CROWD = 4; // players; more need another layout
const DOUBLE_KEY = 600; // within which a turn's key, pressed again, is a slip

const { root } = table;
const lastMode = memory("mode");
let mode = location.hash.slice(1) in PANELS ? location.hash.slice(1) : lastMode.get();
let cheered = table.view.cheer;

function draw() {
  const { view } = table;
  const turnsBefore = $$("#pad [data-turn]").length;
  fill(view.regions);
  root.toggleAttribute("data-over", view.over);
  root.toggleAttribute("data-opening", Boolean($("#opener section")));
  root.toggleAttribute("data-podium", view.podium);
  root.toggleAttribute("data-bare", view.bare);
  root.toggleAttribute("data-coached", view.coached || view.hinted);
  root.toggleAttribute("data-crowded", view.seats > CROWD);
  root.dataset.seats = view.seats;
  $("#moved-on").hidden = !view.elsewhere;
  $("#uncounted").hidden = !view.over || keypad.typed === false;
  $("#uncounted b").textContent = keypad.typed;
  if (view.over) $("#end").close();
  document.title = $(".bar h1").textContent = view.title;
  screen.keepOn(!view.over || camera.filming || table.onDisplay);
  $("[data-mode=coach]").hidden = !(view.coached || view.hinted);
  drawPlayer(view.over ? null : (table.chosen ?? view.next));
  drawPanel();
  fit();
  if ($$("#pad [data-turn]").length !== turnsBefore) scrollToLatest();
  if (view.cheer > cheered) cheer(view.cheer);
}

function fit() {
  fitNames($("#players"), $("#pad"), $(".podium"), $(".awards"));
}

function drawPlayer(seat) {
  for (const card of $$("[data-seat]")) card.setAttribute("aria-current", Number(card.dataset.seat) === seat);
  keypad.label();
}

function drawPanel() {
  if (!(mode in PANELS) || $(`[data-mode=${mode}]`).hidden) mode = "points";
  root.dataset.showing = table.onDisplay ? "display" : mode;
  for (const tab of $$("[data-mode]")) tab.setAttribute("aria-pressed", tab.dataset.mode === mode);
  for (const panel of $$("[data-panel]")) panel.hidden = panel.dataset.panel !== mode;
  showMostPressing();
  if (PANELS[mode].draw && !table.onDisplay) PANELS[mode].draw();
  else table.board.show(table.view.board);
}

function choose(newMode) {
  if (newMode !== mode) PANELS[mode].leave?.();
  lastMode.set((mode = newMode));
}

function open(newMode) {
  choose(newMode);
  display.leave();
  back.forgetHash();
  table.board.fit();
  drawPanel();
  fit();
  scrollToLatest();
}

function scrollToLatest() {
  $("#pad").scrollTop = $("#pad table") ? $("#pad").scrollHeight : 0;
}

function cheer(turnId) {
  cheered = turnId;
  $("#cheer").hidden = false;
  setTimeout(() => cheered === turnId && ($("#cheer").hidden = true), CHEER_TIME);
}

function play(button) {
  const kind = button.dataset.play;
  if (keypad.typed !== false) open("points");
  if (PANELS[mode].play) PANELS[mode].play(kind);
  else attempt($(`[data-panel=${mode}]`), () => table.send({ type: kind }));
}

on(root, "click", "[data-mode]", (tab) => open(tab.dataset.mode));
on(root, "click", "[data-play]", play);
on(root, "click", "[data-play-hint]", () => {
  tiles.lay(coach.claimMove());
  open("tiles");
});
on(document, "click", "[data-lay]", (button) => {
  button.closest("dialog")?.close();
  tiles.layAgain(Number(button.dataset.lay));
  open("tiles");
});
on(root, "click", "[data-rematch]", (button) =>
  attempt(button, async () => {
    table.moveTo((await insist(`${table.url}/rematch`, {})).id);
  }),
);
on(root, "click", "[data-follow]", () => table.moveTo(table.view.current));
on(root, "click", "[data-stay]", () => attempt($("#trouble"), () => table.post("current", {})));
// What has been entered, and not yet scored, is the game's last turn.
on(document, "click", "[data-ends]", async (button) => {
  button.closest("dialog")?.close();
  if (!(await keypad.finish())) open("points");
  else if (!(await tiles.finish())) open("tiles");
  else if (!table.view.over) openDialog($("#end"));
});
on(document, "click", "[data-print]", (button) => {
  button.closest("dialog").close();
  print();
});
table.addEventListener("coached", () => {
  if (table.onDisplay) return;
  $("#roster").close();
  open("coach");
});

let lastKey = {};
onKey((key, { shiftKey }) => {
  if (table.onDisplay && key === "escape") display.leave();
  if (table.onDisplay && !key.startsWith("ctrl+")) return false;
  const tabs = $$("[data-mode]:not([hidden])");
  const button = {
    "ctrl+z": $(`#status [data-event*=${shiftKey ? "redo" : "undo"}]`),
    "ctrl+y": $("#status [data-event*=redo]"),
    m: tabs[(tabs.findIndex((tab) => tab.dataset.mode === mode) + 1) % tabs.length],
    t: $(".keypad [data-play]:not([data-play=pass])"),
    x: $(".keypad [data-play=pass]"),
  }[key];
  if (!(key in lastKey && performance.now() - lastKey[key] < DOUBLE_KEY)) button?.click();
  lastKey = key === "t" || key === "x" ? { [key]: performance.now() } : {};
  return Boolean(button) || ($(".dock").offsetHeight > 0 && PANELS[mode].key?.(key));
});

// Once a camera keeps the score, the keypad is only in the way: unless someone is using it.
let touched = false;
on(root, "pointerdown", ".dock", () => (touched = true));
table.addEventListener("filmed", () => mode === "points" && !touched && (table.onDisplay ? choose : open)("camera"));

table.addEventListener("change", draw);
table.intents.addEventListener("change", () => ($("#saving").hidden = !table.intents.saving));
new ResizeObserver(scrollToLatest).observe($("#pad"));
addEventListener("resize", fit);
addEventListener("beforeprint", () => fitNames($("#pad")));
draw();
display.start();
attempt($("#trouble"), () => table.intents.resume());
