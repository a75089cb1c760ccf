// What the players mean to write. Each intent has its effect once, on the turn for which it was begun.
// It waits here, in order and through a reload, until the server has taken it or refused it.

import { memory, randomId } from "./dom.js";
import { inOrder, Refusal } from "./net.js";

const GLANCE = 800; // milliseconds; what reached the page more lately than this, nobody has seen yet
const SLOW = 1000; // for an answer, after which people enter the same again
const MOST_FATES = 20;
const TURNS = ["place", "points", "trade", "pass", "reroll", "photo"];

export class Intents extends EventTarget {
  #view;
  #before = null; // {view, until}: the view that news from elsewhere replaced
  #pending = [];
  #fates; // of the latest, by id: {did, slow}, with no `did` if it was refused
  #queue = inOrder();
  #outbox;
  #post;

  /** `post` resolves to the server's answer. Dispatches "change" when `saving` does. */
  constructor(game, view, post) {
    super();
    [this.#outbox, this.#view, this.#post] = [memory(`outbox-${game}`), view, post];
    this.#fates = new Map(this.#outbox.get()?.fates);
  }

  get saving() {
    return this.#pending.length > 0;
  }

  /** The turns that this page has sent, and that its view does not have yet. */
  get turnsAhead() {
    return this.#pending.filter(({ event }) => TURNS.includes(event.type)).length;
  }

  shows(view, own) {
    if (own) this.#before = null;
    else if (view.version !== this.#view.version) this.#before = { view: this.#glanced, until: performance.now() };
    this.#view = view;
  }

  /** The moment at which someone begins an entry. */
  begin() {
    const { version, turns, next } = this.#view;
    const [glanced, ahead] = [this.#glanced, this.#pending.map(({ begun }) => begun.id)];
    return { id: randomId(), version, turns, seat: next, since: glanced.turns, glanced: glanced.version, ahead };
  }

  /** Sends what an earlier page left unsaved. */
  resume() {
    return Promise.all((this.#outbox.get()?.unsaved ?? []).map(({ event, begun, sure }) => this.send(event, begun, sure)));
  }

  send(event, begun, sure) {
    const isTurn = TURNS.includes(event.type);
    const same = (one) => one.begun.id === begun.id || (!isTurn && JSON.stringify(one.event) === JSON.stringify(event));
    return (
      this.#pending.find(same)?.answer ??
      this.#enqueue({ event, begun, sure }, async () => {
        const { version, ...moment } = this.#basis(event, begun);
        const { did } = await this.#post({ event, sure, action_id: begun.id, ...(isTurn ? { begun: moment } : { version }) });
        return isTurn ? { ...did, turns: moment.turns + 1 } : did; // a late answer may tell of later turns too
      })
    );
  }

  /** A photo's turn comes before whatever is entered while it is on its way. `upload` resolves to the game. */
  sendPhoto(upload) {
    return this.#enqueue({ event: { type: "photo" }, begun: this.begin() }, async () => {
      const { version, turns } = await upload();
      return { version, turns: turns.length, photo: true };
    });
  }

  #enqueue(intent, work) {
    const sent = performance.now();
    intent.answer = this.#queue(async () => {
      let did = null;
      try {
        did = await work();
      } catch (refusal) {
        if (refusal.answer?.already) did = { version: this.#view.version, turns: this.#view.turns };
        throw refusal;
      } finally {
        this.#fates.set(intent.begun.id, { did, slow: !did?.photo && performance.now() - sent > SLOW });
        this.#keep(this.#pending.filter((one) => one !== intent));
      }
    });
    this.#keep([...this.#pending, intent]);
    return intent.answer;
  }

  #keep(pending) {
    this.#pending = pending;
    // The outbox outlasts its tab, so the other tabs of this device keep theirs in it too.
    const { unsaved: stored = [], fates = [] } = this.#outbox.get() ?? {};
    const others = stored.filter(({ begun: { id } }) => !this.#fates.has(id) && !pending.some(({ begun }) => begun.id === id));
    const unsaved = [...others, ...pending.filter(({ event }) => event.type !== "photo")];
    this.#outbox.set(unsaved.length ? { unsaved, fates: [...new Map([...fates, ...this.#fates])].slice(-MOST_FATES) } : null);
    this.dispatchEvent(new Event("change"));
  }

  get #glanced() {
    return this.#before && performance.now() - this.#before.until < GLANCE ? this.#before.view : this.#view;
  }

  /** An entry that was begun while others were on their way follows on from them, and falls with them. */
  #basis(event, { ahead = [], version, turns, seat, since, glanced }) {
    for (const { did, slow } of ahead.map((id) => this.#fates.get(id)).filter(Boolean)) {
      if (!did) throw new Refusal(409, { error: document.body.dataset.unsaved, fell: true });
      [version, turns, seat, since] = [did.version, did.turns, null, did.turns - slow];
    }
    const echo = !ahead.length && (glanced ?? version) < version && this.#view.latest === event.type;
    return { version: echo ? glanced : version, turns, seat, since };
  }
}
