// The game as this page knows it. The panels read it, write through it, and listen for "change".

import { BoardView } from "./board.js";
import { $ } from "./dom.js";
import { address, go } from "./host.js";
import { Intents } from "./intents.js";
import { Live } from "./live.js";
import { ask, complain, inOrder, insist, withdraw } from "./net.js";

const RETRY = 2000; // milliseconds

class Table extends EventTarget {
  root = $("#game");
  id = this.root.dataset.id;
  url = `/ui/games/${this.id}`;
  view = JSON.parse(this.root.dataset.view);
  board = new BoardView($("#board"));
  live = new Live(this.id);
  intents = new Intents(this.id, this.view, (fields) => this.post("events", fields));
  /** The seat that this page has tapped, until the server has heard of it. */
  chosen = null;
  /** Whether the page shows the table display, which follows the table from game to game. */
  onDisplay = false;
  #queue = inOrder();
  #retry = null;
  #whyNoView = null;

  constructor() {
    super();
    this.live.on("game", (stamp) => this.refresh(stamp));
    this.live.on("table", () => this.refresh());
    for (const type of ["open", "lost"]) this.live.addEventListener(type, () => this.refresh());
  }

  /** Fetches the game again, unless it already has that stamp. */
  refresh(stamp) {
    return this.#queue(async () => {
      if (stamp === this.view.stamp) return;
      await ask(`${this.url}/view`).then(
        (view) => {
          this.root.toggleAttribute("data-offline", false);
          withdraw(this.#whyNoView);
          this.#take(view, false);
        },
        (refusal) => {
          this.root.toggleAttribute("data-offline", !refusal.status); // the camera's status may no longer be true
          // The game has been deleted. Its own address now says so.
          if (refusal.status === 404) return location.replace(address(this.onDisplay ? "/display" : `/games/${this.id}`));
          complain($("#trouble"), (this.#whyNoView = refusal.message));
          clearTimeout(this.#retry);
          if (!refusal.status) this.#retry = setTimeout(() => this.refresh(), RETRY);
        },
      );
    });
  }

  /** Posts to one of the routes that answer with the new view. All of them can be repeated safely. */
  post(route, body) {
    return this.#queue(async () => {
      try {
        const view = await insist(`${this.url}/${route}`, body);
        return (this.#take(view, true), view);
      } catch (refusal) {
        if (refusal.status === 409) await ask(`${this.url}/view`).then((view) => this.#take(view, true), () => {});
        throw refusal;
      }
    });
  }

  /** The moment for which an entry is meant: take it when the entry is begun, and send it with the event. */
  begin() {
    return { ...this.intents.begin(), ...(this.chosen === null ? {} : { seat: this.chosen }) };
  }

  /** With `sure`, the table has confirmed an entry that was queried. */
  send(event, begun = this.begin(), sure = false) {
    return this.intents.send(event, begun, sure);
  }

  async choosePlayer(seat) {
    this.chosen = seat;
    this.dispatchEvent(new Event("chosen"));
    this.dispatchEvent(new Event("change"));
    try {
      await this.post("whose", { player: seat, turns: this.view.turns + this.intents.turnsAhead });
    } finally {
      if (this.chosen === seat) this.chosen = null;
      this.dispatchEvent(new Event("change"));
    }
  }

  /** Opens another game: on the display if this one is, or else perhaps with a certain panel. */
  moveTo(game, panel) {
    if (this.onDisplay) location.replace(address(`/games/${game}#display`));
    else go(`/games/${game}${panel ? `#${panel}` : ""}`);
  }

  #take(view, own) {
    if (view.stamp === this.view.stamp && view.current === this.view.current) return;
    const moved = view.current && ![this.id, this.view.current].includes(view.current);
    const follows = this.onDisplay || (view.over && this.view.current === this.id);
    if (view.version !== this.view.version) withdraw(); // a refusal was about the game as it stood then
    this.intents.shows(view, own);
    this.view = view;
    if (moved && follows) this.moveTo(view.current);
    else this.dispatchEvent(new Event("change"));
  }
}

export const table = new Table();
