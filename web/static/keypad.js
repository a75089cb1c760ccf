// Entering a turn as points.

import { $, $$, memory, on } from "./dom.js";
import { attempt, complain } from "./net.js";
import { table } from "./table.js";

const panel = $("#points-panel");
const QWIRKLE = Number($("[data-qwirkle]").dataset.qwirkle);
const BLANK = { digits: "", qwirkles: 0 };
const kept = memory(`points-${table.id}`);

// {digits, qwirkles, begun, sure, saving}. It stays on the display, and in storage, until it is saved.
let entry = kept.get() ?? BLANK;

const typed = () => Boolean(entry.digits || entry.qwirkles) && !entry.saving;

/** "15" with a Qwirkle is the whole turn; "3" with a Qwirkle can only be the rest of it. */
function points() {
  const number = Number(entry.digits);
  return number >= QWIRKLE * entry.qwirkles ? number : number + QWIRKLE * entry.qwirkles;
}

function show(newEntry = entry) {
  const { digits, qwirkles, begun } = (entry = newEntry);
  const blank = !digits && !qwirkles;
  const addends = digits && points() !== Number(digits) ? `${QWIRKLE * qwirkles} + ${digits} = ` : "";
  $("#points").value = blank ? "" : `${"★".repeat(qwirkles)} ${addends}${points()}`.trim();
  $("[data-score]").disabled = blank;
  const cards = $$("[data-seat]");
  const seat = table.chosen ?? (blank ? table.view.next : (entry.seat ?? table.view.next));
  $("[data-next-name]").textContent = cards[seat % cards.length]?.dataset.name ?? "";
  kept.set(blank ? null : { digits, qwirkles, seat: entry.seat, begun: { ...begun, ahead: [] } });
}

/** The first key of an entry says which turn it is for. */
function begun() {
  const moment = table.begin();
  return { begun: moment, seat: moment.seat + table.intents.turnsAhead };
}

function edit(change) {
  $(".error", panel).textContent = "";
  const old = typed() ? entry : { ...BLANK, ...begun() };
  show({ ...old, sure: false, begun: { ...old.begun, id: table.begin().id }, ...change(old) });
}

async function send(play) {
  const sent = { ...entry, saving: true };
  let next = BLANK;
  show(sent);
  const saved = await attempt(panel, () =>
    table.send(play, sent.begun, sent.sure).catch((refusal) => {
      const again = refusal.status === 409 ? begun() : {}; // the table has now been told what came between
      if (!refusal.answer.already) next = { ...sent, saving: false, sure: Boolean(refusal.answer.query), ...again };
      throw refusal;
    }),
  );
  if (entry === sent) show(next);
  return saved;
}

const type = (digit) => edit(({ digits }) => ({ digits: String(Number(digits + digit)).slice(0, 2) }));
const erase = () => edit(({ digits, qwirkles }) => (digits ? { digits: digits.slice(0, -1) } : { qwirkles: Math.max(0, qwirkles - 1) }));
const qwirkle = () => edit(({ qwirkles }) => ({ qwirkles: qwirkles + 1 }));
const score = () => !typed() || send({ type: "points", points: points(), qwirkles: entry.qwirkles });
const KEYS = { backspace: erase, q: qwirkle, enter: score, escape: () => edit(() => BLANK) };

on(panel, "click", "[data-digit]", (button) => type(button.dataset.digit));
on(panel, "click", "[data-erase]", erase);
on(panel, "click", "[data-qwirkle]", qwirkle);
on(panel, "click", "[data-score]", score);
table.addEventListener("chosen", () => typed() && show({ ...entry, ...begun() }));

export const keypad = {
  label: () => show(),
  /** Scores a number that is still on the display. Resolves to whether none is left. */
  finish: score,
  /** A number typed before "Trade" is how many tiles. Before anything else, it must not get lost. */
  play(kind) {
    if (!typed()) attempt(panel, () => table.send({ type: kind }));
    else if (kind === "trade" && !entry.qwirkles) send({ type: kind, count: entry.digits });
    else complain(panel, panel.dataset.unscored);
  },
  key(key) {
    const action = /^\d$/.test(key) ? () => type(key) : KEYS[key];
    action?.();
    return Boolean(action);
  },
};
