// Entering a turn as points.

import { $, memory, on } from "./dom.js";
import { attempt, complain, Refusal } from "./net.js";
import { table } from "./table.js";

const panel = $("#points-panel");
const QWIRKLE = Number($("[data-qwirkle]").dataset.qwirkle);
const BLANK = { addends: [], digits: "", qwirkles: 0 };
const kept = memory(`points-${table.id}`, "sessionStorage");

// {addends, digits, qwirkles, begun, sure, saving, complete}. The addends are the numbers before a "+".
// It stays on the display until it is saved, or another is begun.
// A number is complete once Score was tapped for it, or when a reload finds its turn gone: a digit then begins another.
let entry = { ...BLANK, ...kept.get() };
if (entry.begun?.turns < table.view.turns && !entry.begun.ahead.length) entry = { ...entry, complete: true };

const isBlank = () => !entry.addends.length && !entry.digits && !entry.qwirkles;
const typed = () => !isBlank() && !entry.saving;
const sum = (numbers) => numbers.reduce((total, number) => total + Number(number), 0);

/** With a Qwirkle, "15" or "6 + 6 + 3" is the whole turn. "3" is the rest of it, and so is "5 + 4 + 4": no line of six. */
function points() {
  const [numbers, stars] = [[...entry.addends, entry.digits], QWIRKLE * entry.qwirkles];
  const whole = sum(numbers) >= stars && Math.max(...numbers) >= QWIRKLE / 2;
  return sum(numbers) + (whole ? 0 : stars);
}

/** All before the last number is added up, so that the sum fits on a phone. */
function written() {
  const { addends, digits } = entry;
  if (!digits) return addends.length ? `${points()} +` : points();
  return points() === Number(digits) ? digits : `${points() - digits} + ${digits} = ${points()}`;
}

function show(newEntry = entry) {
  const { addends, digits, qwirkles, begun, complete } = (entry = newEntry);
  const blank = isBlank();
  $("#points").value = blank ? "" : `${"★".repeat(qwirkles)} ${written()}`.trim();
  $("[data-score]").disabled = blank;
  const { order, next } = table.view;
  const settled = !blank && !begun.ahead.length; // otherwise it follows on from what is still being saved
  const place = order.indexOf(next) + table.intents.turnsAhead - Boolean(entry.saving);
  const seat = table.chosen ?? (settled ? begun.seat : order[(place + order.length) % order.length]);
  $("[data-next-name]").textContent = $(`[data-seat="${seat}"]`)?.dataset.name ?? "";
  kept.set(typed() ? { addends, digits, qwirkles, begun, complete } : null);
}

/** The first key of an entry says which turn it is for. Every key gives it a new id, which thus stands for one number. */
function edit(change, goesOn = typed() && !entry.complete) {
  $(".error", panel).textContent = "";
  const now = table.begin();
  const old = goesOn ? entry : { ...BLANK, begun: now };
  show({ ...old, sure: false, complete: false, begun: { ...old.begun, id: now.id }, ...change(old) });
}

/** A number that is refused comes back. Whatever was entered after it must then be entered again. */
async function send(play) {
  const sent = { ...entry, saving: true, complete: true };
  show(sent);
  try {
    await table.send(play, sent.begun, sent.sure);
    if (entry === sent) show(BLANK);
    return true;
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const { already, query, fell } = refusal.answer;
    if (fell && $(".error", panel).textContent) return false; // that has been said
    const dropped = !already && !fell && (entry !== sent || table.intents.saving);
    complain(panel, dropped ? `${refusal.message} ${document.body.dataset.unsaved}` : refusal.message);
    const now = table.begin(); // after a conflict, the table knows what came between
    const begun = refusal.status === 409 ? { ...now, ahead: [] } : { ...sent.begun, id: now.id };
    if (!already) show({ ...sent, saving: false, sure: Boolean(query), begun });
    else if (entry === sent) show(BLANK);
    return false;
  }
}

function withoutLastKey({ addends, digits, qwirkles }) {
  if (digits) return { digits: digits.slice(0, -1) };
  if (addends.length) return { addends: addends.slice(0, -1), digits: addends[addends.length - 1] };
  return { qwirkles: Math.max(0, qwirkles - 1) };
}

const type = (digit) => edit(({ digits }) => ({ digits: String(Number(digits + digit)).slice(0, 2) }));
const plus = () => edit(({ addends, digits }) => (digits ? { addends: [...addends, digits], digits: "" } : {}), typed());
const erase = () => edit(withoutLastKey, typed());
const qwirkle = () => edit(({ qwirkles }) => ({ qwirkles: qwirkles + 1 }));
const score = () => !typed() || send({ type: "points", points: points(), qwirkles: entry.qwirkles });
const KEYS = { backspace: erase, "+": plus, q: qwirkle, enter: score, escape: () => edit(() => BLANK) };

on(panel, "click", "[data-digit]", (button) => type(button.dataset.digit));
on(panel, "click", "[data-plus]", plus);
on(panel, "click", "[data-erase]", erase);
on(panel, "click", "[data-qwirkle]", qwirkle);
on(panel, "click", "[data-score]", score);
table.intents.addEventListener("change", () => show());
table.addEventListener("chosen", () => typed() && show({ ...entry, begun: table.begin() }));

export const keypad = {
  label: () => show(),
  get typed() {
    return typed() && points();
  },
  /** Scores a number that is still on the display. Resolves to whether none is left. */
  finish: score,
  /** A number typed before "Trade" is how many tiles. Before anything else, it must not get lost. */
  play(kind) {
    if (!typed()) attempt(panel, () => table.send({ type: kind }));
    else if (kind === "trade" && !entry.qwirkles && !entry.addends.length) send({ type: kind, count: entry.digits });
    else complain(panel, panel.dataset.unscored);
  },
  key(key) {
    const action = /^\d$/.test(key) ? () => type(key) : KEYS[key];
    action?.();
    return Boolean(action);
  },
};
