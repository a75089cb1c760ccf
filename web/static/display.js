// The table display: the mode of the game's page that is made to be read from across a room.

import { screen } from "./awake.js";
import { back } from "./back.js";
import { $, $$, fill, memory, on, openDialog } from "./dom.js";
import { fullScreen } from "./fullscreen.js";
import { fitNames } from "./names.js";
import { showMostPressing } from "./notices.js";
import { sounds } from "./sounds.js";
import { table } from "./table.js";

const SHOWER_TIME = 3500; // milliseconds
const TAP_HINT = [1500, 12000]; // milliseconds after the page has opened, from and until
const SMALLEST = { result: 15, moment: 8, asides: 11 }; // pixels to the em

const show = $("#show");
const wrong = $("#wrong");
const shownGame = memory("display", "sessionStorage"); // the phone edition's address does not keep "#display"
// Each element that the display borrows, and a marker of its place on the ordinary page.
const loans = new Map(
  [...new Set($$("[data-borrows]").map(({ dataset }) => dataset.borrows))].map((selector) => {
    const [element, home] = [$(selector), new Text()];
    element.before(home);
    return [selector, { element, home }];
  }),
);

function lend() {
  const borrowers = table.onDisplay ? [...(wrong.open ? [wrong] : []), show] : [];
  for (const [selector, { element, home }] of loans) {
    const place = borrowers.map((borrower) => $(`[data-borrows="${selector}"]`, borrower)).find(Boolean);
    if (!place && element.previousSibling !== home) home.after(element);
    else if (place && element.parentElement !== place) place.append(element);
  }
}

function turn(on) {
  if (on === table.onDisplay) return;
  table.onDisplay = on;
  shownGame.set(on ? table.id : null);
  document.documentElement.toggleAttribute("data-display", on);
  show.hidden = !on;
  $("dialog[open]")?.close();
  back.record();
  if (on) sounds.prepare();
  else fullScreen.set(false);
  lend();
  table.dispatchEvent(new Event("change"));
}

function draw() {
  const { board, display, podium } = table.view;
  const regions = Object.entries({ ...display.regions, "show-board": board });
  fill(Object.fromEntries(regions.map(([id, content]) => [id, table.onDisplay ? content : ""])));
  show.dataset.layout = podium ? "over" : display.board ? "board" : "points";
  show.toggleAttribute("data-boardless", !display.board);
  show.toggleAttribute("data-foul", Boolean(display.foul));
  show.toggleAttribute("data-question", Boolean($("#notices .asks")));
  show.toggleAttribute("data-photo", Boolean($("#show-photo img")));
  $("#show-board svg")?.setAttribute("viewBox", $("#show-lights svg").getAttribute("viewBox"));
  if (!$("#show-board .lit")) delete $("#show-board").dataset.lit; // the name of a colour that was tapped
  fit();
}

/** Nobody scrolls a TV, so a box's text is set as large as it can be while all of it shows. */
function shrink(box, smallest, refit) {
  box.style.fontSize = "";
  refit?.();
  let size = parseFloat(getComputedStyle(box).fontSize);
  while (box.scrollHeight > box.clientHeight + 1 && size > smallest) {
    box.style.fontSize = `${(size *= 0.95)}px`;
    refit?.();
  }
}

function fit() {
  if (!table.onDisplay) return;
  shrink($(".show-result"), SMALLEST.result, () => fitNames($(".podium"), $(".awards")));
  shrink($(".show-asides"), SMALLEST.asides);
  $(".show-asides .asks .answers")?.scrollIntoView({ block: "nearest" });
  fitNames($("#show-moment"), $("#show-scores"));
  if (show.dataset.layout === "points") shrink($(".moment"), SMALLEST.moment, () => fitNames($("#show-moment")));
}

let before = table.view;
let latestTurn = before.display.turn;
const cheered = new Set([before.display.qwirkle]);

/** What has just happened, if anything. A turn that comes back by an undo or a redo is no news. */
function news() {
  const { podium, display } = table.view;
  const played = display.turn > latestTurn;
  if (podium && !before.podium) return "end";
  if (display.foul && display.foul !== before.display.foul) return "foul";
  if (display.qwirkle && !cheered.has(display.qwirkle) && (played || display.laying)) return "qwirkle";
  return played ? "turn" : null;
}

let falling = null;
function celebrate() {
  const what = table.onDisplay && news();
  before = table.view;
  latestTurn = Math.max(latestTurn, before.display.turn);
  cheered.add(before.display.qwirkle);
  if (what) sounds.play(what);
  if (what !== "qwirkle") return;
  $("#shower").hidden = false;
  clearTimeout(falling);
  falling = setTimeout(() => ($("#shower").hidden = true), SHOWER_TIME);
}

function askForTap(wanted) {
  $("#show-tap").hidden = !wanted;
  showMostPressing();
}

export const display = {
  leave: () => turn(false),
  /** Call it once, when the ordinary page is drawn. */
  start() {
    table.addEventListener("change", draw);
    table.addEventListener("change", celebrate);
    if (location.hash ? location.hash !== "#display" : shownGame.get() !== table.id) return shownGame.set(null);
    turn(true);
    if (table.view.current && table.view.current !== table.id) table.moveTo(table.view.current);
    if ("demo" in document.body.dataset) return;
    setTimeout(() => askForTap(sounds.heldBack || (navigator.wakeLock && screen.atRisk)), TAP_HINT[0]);
    setTimeout(() => askForTap(false), TAP_HINT[1]);
  },
};

back.add({
  hash: "#display",
  get open() {
    return table.onDisplay;
  },
  close: display.leave,
});
$("[data-full-screen]").hidden = !fullScreen.possible;
on(document, "click", "[data-to-display]", () => {
  turn(true);
  fullScreen.set(true);
});
on(show, "click", "[data-menu]", () => openDialog($("#menu")));
on(show, "click", "[data-leave-display]", display.leave);
on(show, "click", "[data-full-screen]", () => fullScreen.toggle());
show.addEventListener("click", () => {
  askForTap(false);
  fullScreen.regain();
});
addEventListener("hashchange", () => turn(location.hash === "#display"));
addEventListener("resize", fit);
new ResizeObserver(() => requestAnimationFrame(fit)).observe($(".show-asides"));

new MutationObserver(() => {
  lend();
  fitNames($("#players"), $("#pad"));
  $("#pad").scrollTop = $("#pad").scrollHeight;
}).observe(wrong, { attributeFilter: ["open"] });
on(wrong, "click", "[data-choice], [data-seat], [data-turn], [data-count]", () => wrong.close());
$(".misread").addEventListener("toggle", ({ target }) => {
  table.board.fit();
  target.scrollIntoView({ block: "nearest" });
});
table.board.addEventListener("tile", () => wrong.close());
