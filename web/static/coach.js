// The coach's panel. The hands stay in this tab, and each shows only when its player asks for it.

import { $, fill, memory, on } from "./dom.js";
import "./holding.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { tilePicker } from "./picker.js";
import { table } from "./table.js";

const panel = $("#coach-panel");
const kept = memory(`hands-${table.id}`, "sessionStorage");
const queue = inOrder();
const NOTHING = { hand: [], unsure: [], move: [], keep: null };
const REMEMBERED = 12; // earlier states of each hand

const state = kept.get() ?? {
  hands: [], // by seat: the tiles as entered, and how many turns there were. The server takes out those laid since
  owner: null, // the seat whose own device this is
  turn: null, // for which the rest holds
  seat: null,
  covered: true,
  rolled: null, // the seat that has
  asked: {}, // {version, step, shown}
};
state.earlier ??= []; // by seat: the hand as it was entered in earlier turns, for an undo
let answer = NOTHING;
let looks = 0; // counts each turning away from a hand, so that a late answer cannot bring it back

function turnTo(seat) {
  Object.assign(state, { seat, covered: seat !== state.owner, asked: {} });
  kept.set(state);
  answer = NOTHING;
  looks++;
  panel.scrollTop = 0;
  fill({ hand: "", advice: "", unseen: "" });
  if (!panel.hidden) table.board.show(table.view.board);
}

/** After an undo. The player whose turn was taken back holds again what they held before it. */
function rewind(turns, next) {
  for (const [seat, hand] of state.hands.entries()) {
    if (!hand || hand.since <= turns) continue;
    const earlier = seat === next && state.earlier[seat]?.filter(({ since }) => since <= turns);
    if (earlier?.length) [state.hands[seat], state.earlier[seat]] = [earlier.pop(), earlier];
    else hand.since = turns;
  }
}

function followTurn() {
  const { turns, next } = table.view;
  if (state.turn === `${turns} ${next}`) return;
  rewind(turns, next);
  Object.assign(state, { turn: `${turns} ${next}`, rolled: null });
  turnTo(state.owner ?? next);
}

async function draw() {
  kept.set(state);
  const { hands, seat, covered, asked, owner } = state;
  const [look, rolled] = [looks, state.rolled === seat];
  const fresh = await ask(`${table.url}/coach`, { hands, seat, covered, rolled, ...asked });
  if (look !== looks) return;
  answer = fresh;
  fill(answer.regions);
  const { offsetLeft, offsetWidth, parentElement: holders } = $("[data-holder][aria-pressed=true]");
  holders.scrollLeft = offsetLeft - (holders.clientWidth - offsetWidth) / 2;
  panel.dataset.shows = answer.shows;
  panel.toggleAttribute("data-full", !$(".slot", panel) || answer.unsure.length > 0);
  option($("#rolled"), answer.may_roll, rolled);
  option($("#own-device"), answer.hand.length > 0 || owner === seat, owner === seat);
  if (!panel.hidden) table.board.show(answer.board ?? table.view.board);
}

function option(box, offered, checked) {
  box.parentElement.hidden = !offered;
  box.checked = checked;
}

function enter(seat, tiles, unsure) {
  const [old, since] = [state.hands[seat], table.view.turns];
  if (old?.since < since) state.earlier[seat] = [...(state.earlier[seat] ?? []), old].slice(-REMEMBERED);
  state.hands[seat] = { tiles, unsure, since };
  state.asked = {};
  kept.set(state);
}

const run = (job) =>
  queue(async () => {
    await attempt(panel, async () => (await job?.(), draw()));
    panel.toggleAttribute("data-offline", $(".error", panel).textContent === document.body.dataset.offline);
  });

/** Does the job only if the hand at which it was aimed is still on show. */
function onThisHand(job) {
  const look = looks;
  return run(() => look === looks && job());
}

/** With `settled`, the unsure tile at that place goes. */
function change(edit, settled) {
  onThisHand(() => {
    if (panel.dataset.shows !== "tiles" || answer === NOTHING) return;
    enter(state.seat, edit(answer.hand), answer.unsure.filter((_, at) => at !== settled));
    state.covered = false;
  });
}

async function askFor(wish) {
  const { version } = table.view;
  await onThisHand(() => (state.asked = { version, ...wish }));
  $("#advice [aria-pressed=true], #advice .bubble")?.scrollIntoView({ block: "nearest" });
}

const pickerKey = tilePicker(panel, (tile) => change((hand) => ($(".slot", panel) ? [...hand, tile] : hand)));

on(panel, "click", "[data-holder]", ({ dataset }) => run(() => turnTo(Number(dataset.holder))));
on(panel, "click", "[data-uncover]", () => onThisHand(() => (state.covered = false)));
on(panel, "click", "[data-drop]", ({ dataset }) => change((hand) => hand.filter((_, at) => at !== Number(dataset.drop))));
on(panel, "click", "[data-drop-unsure]", ({ dataset }) => change((hand) => hand, Number(dataset.dropUnsure)));
on(panel, "click", "[data-settle]", ({ dataset }) => {
  const asked = answer; // a second tap must not answer for the next tile
  onThisHand(() => {
    const [tiles, ...rest] = asked.unsure;
    if (tiles && answer.unsure.length === asked.unsure.length) enter(state.seat, [...answer.hand, tiles[dataset.settle]], rest);
  });
});
on(panel, "click", "[data-step]", ({ dataset }) => askFor({ step: dataset.step }));
on(panel, "click", "[data-hint]", ({ dataset }) => askFor({ step: "move", shown: dataset.hint }));
on(panel, "click", "[data-rolled]", ({ dataset }) =>
  onThisHand(() => {
    if (!answer.keep) return;
    if (JSON.parse(dataset.rolled)) state.rolled = state.seat;
    enter(state.seat, answer.keep, answer.rolled);
  }),
);
on(panel, "change", "#rolled", ({ checked }) => onThisHand(() => Object.assign(state, { rolled: checked ? state.seat : null, asked: {} })));
on(panel, "change", "#own-device", ({ checked }) => onThisHand(() => (state.owner = checked ? state.seat : null)));

// The turn may pass while the photo is being taken.
let photographer = null;
on(panel, "click", "input[type=file]", () => (photographer = state.seat));
on(panel, "change", "input[type=file]", (input) => {
  const [[file], seat] = [takeFiles(input), photographer ?? state.seat];
  if (!file) return;
  run(async () => {
    const { hand, unsure } = await askAboutPhoto(`${table.url}/hand`, file, panel);
    enter(seat, hand, unsure);
    if (seat === state.seat) state.covered = false;
  });
});

table.addEventListener("change", followTurn);
followTurn();

export const coach = {
  draw: () => run(),
  claimMove: () => answer.move,
  /** A trade or a roll that is on show takes its tiles out of the hand. */
  play(type) {
    const [{ seat }, { hand, keep, rolled }, begun] = [state, answer, table.begin()];
    const advised = keep && $(`[data-play=${type}]`, panel);
    run(async () => {
      await table.send({ type, ...(advised && type === "trade" && { count: hand.length - keep.length }) }, begun);
      if (advised) enter(seat, keep, rolled);
    });
  },
  key(key) {
    if (key === "backspace") change((hand) => hand.slice(0, -1));
    return key === "backspace" || pickerKey(key);
  },
};
