// Entering a turn as points.

import { $, memory, on } from "./dom.js";
import { attempt, inOrder } from "./net.js";
import { table } from "./table.js";

const panel = $("#points-panel");
const QWIRKLE = Number($("[data-qwirkle]").dataset.qwirkle);
const kept = memory(`points-${table.id}`);
const queue = inOrder();
let { digits, qwirkles } = kept.get() ?? { digits: "", qwirkles: 0 };

/** "15" with a Qwirkle is the whole turn; "3" with a Qwirkle can only be the rest of it. */
function points() {
  const typed = Number(digits);
  return typed >= QWIRKLE * qwirkles ? typed : typed + QWIRKLE * qwirkles;
}

function show(newDigits, newQwirkles) {
  [digits, qwirkles] = [newDigits, newQwirkles];
  const blank = !digits && !qwirkles;
  const addends = digits && points() !== Number(digits) ? `${QWIRKLE * qwirkles} + ${digits} = ` : "";
  $("#points").value = blank ? "" : `${"★".repeat(qwirkles)} ${addends}${points()}`.trim();
  $("[data-score]").disabled = blank;
  kept.set(blank ? null : { digits, qwirkles });
}

function set(newDigits, newQwirkles) {
  $(".error", panel).textContent = "";
  show(newDigits, newQwirkles);
}

/** Clears the display at once, so that the next turn can be typed, and puts it back if refused. */
async function send(play) {
  const typed = [digits, qwirkles];
  set("", 0);
  const saved = await queue(() => attempt(panel, () => table.send({ ...play, player: table.player })));
  if (!saved) show(...typed);
}

const type = (digit) => set(String(Number(digits + digit)).slice(0, 2), qwirkles);
const erase = () => (digits ? set(digits.slice(0, -1), qwirkles) : set("", Math.max(0, qwirkles - 1)));
const qwirkle = () => set(digits, qwirkles + 1);
const score = () => (digits || qwirkles) && send({ type: "points", points: points(), qwirkles });
const KEYS = { backspace: erase, q: qwirkle, enter: score, escape: () => set("", 0) };

on(panel, "click", "[data-digit]", (button) => type(button.dataset.digit));
on(panel, "click", "[data-erase]", erase);
on(panel, "click", "[data-qwirkle]", qwirkle);
on(panel, "click", "[data-score]", score);
set(digits, qwirkles);

export const keypad = {
  /** A number typed before "Trade" is how many tiles. */
  play: (kind) => send({ type: kind, count: digits || null }),
  key(key) {
    const action = /^\d$/.test(key) ? () => type(key) : KEYS[key];
    action?.();
    return Boolean(action);
  },
};
