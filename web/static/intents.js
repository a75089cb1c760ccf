// What the players mean to write. Each intent has its effect once, on the turn for which it was begun.

import { randomId } from "./dom.js";
import { inOrder } from "./net.js";

const GLANCE = 800; // milliseconds; what reached the page more lately than this, nobody has seen yet
const SLOW = 1000; // for an answer, after which people enter the same again

export class Intents extends EventTarget {
  #view;
  #before = null; // {view, until}: the view that news from elsewhere replaced
  #pending = [];
  #queue = inOrder();

  /** Dispatches "change" when `saving` does. */
  constructor(view) {
    super();
    this.#view = view;
  }

  get saving() {
    return this.#pending.length > 0;
  }

  /** The turns that this page has sent, and that its view does not have yet. */
  get turnsAhead() {
    return this.#pending.filter(({ isTurn }) => isTurn).length;
  }

  shows(view, own) {
    if (own) this.#before = null;
    else if (view.version !== this.#view.version) this.#before = { view: this.#glanced, until: performance.now() };
    this.#view = view;
  }

  /** The moment at which someone begins an entry. Without `ahead`, it can be kept as JSON. */
  begin() {
    const { version, turns, next } = this.#view;
    const glanced = this.#glanced;
    return { id: randomId(), version, turns, seat: next, since: glanced.turns, glanced: glanced.version, ahead: [...this.#pending] };
  }

  /** Calls `post` with the fields that make the event happen once. It resolves to the server's answer. */
  send(event, begun, post) {
    const words = JSON.stringify({ ...event, player: null });
    const isTurn = ["place", "points", "trade", "pass", "reroll"].includes(event.type);
    const same = this.#pending.find((one) => one.id === begun.id || (one.words === words && event.type !== "points"));
    if (same) return same.answer;
    const intent = { id: begun.id, words, isTurn, sent: performance.now() };
    intent.answer = this.#queue(async () => {
      try {
        const answer = await post({ event, action_id: begun.id, ...this.#basis(event, isTurn, begun) });
        return ((intent.did = answer.did), answer);
      } finally {
        intent.slow = performance.now() - intent.sent > SLOW;
        this.#pending = this.#pending.filter((one) => one !== intent);
        this.dispatchEvent(new Event("change"));
      }
    });
    this.#pending.push(intent);
    this.dispatchEvent(new Event("change"));
    return intent.answer;
  }

  get #glanced() {
    return this.#before && performance.now() - this.#before.until < GLANCE ? this.#before.view : this.#view;
  }

  /** An entry that was begun while others were on their way follows on from those that were saved. */
  #basis(event, isTurn, { ahead = [], ...begun }) {
    let { version, turns, seat, since } = begun;
    for (const { did, slow } of ahead.filter((one) => one.did)) {
      [version, turns, seat, since] = [did.version, did.turns, null, slow ? since : did.turns];
    }
    if (isTurn) return { begun: { turns, seat, since } };
    const echo = !ahead.length && begun.glanced < version && this.#view.latest === event.type;
    return { version: echo ? begun.glanced : version };
  }
}
