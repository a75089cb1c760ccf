// The game as this page knows it. The panels read it, write through it, and listen for "change".

import { BoardView } from "./board.js";
import { $ } from "./dom.js";
import { Live } from "./live.js";
import { ask, attempt, inOrder } from "./net.js";

class Table extends EventTarget {
  root = $("#game");
  id = this.root.dataset.id;
  url = `/ui/games/${this.id}`;
  view = JSON.parse(this.root.dataset.view);
  board = new BoardView($("#board"));
  live = new Live(`${this.url}/stream`);
  /** The seat that plays out of order, or null. */
  player = this.view.player;
  #queue = inOrder();

  constructor() {
    super();
    this.live.on("game", (stamp) => this.refresh(stamp));
    for (const type of ["open", "lost"]) this.live.addEventListener(type, () => this.refresh());
  }

  /** Fetches the game again, unless it already has that stamp. */
  refresh(stamp) {
    return this.#queue(async () => {
      if (stamp !== this.view.stamp) await attempt($("#trouble"), async () => this.#take(await ask(`${this.url}/view`)));
    });
  }

  /** Posts to one of the routes that answer with the new view. */
  post(route, body) {
    return this.#queue(async () => {
      try {
        this.#take(await ask(`${this.url}/${route}`, body));
      } catch (refusal) {
        if (refusal.status === 409) this.#take(await ask(`${this.url}/view`));
        throw refusal;
      }
    });
  }

  /** Sends an event for the version that the player saw. */
  send(event, version = this.view.version) {
    return this.post("events", { version, event });
  }

  choosePlayer(seat) {
    this.player = seat; // at once, for a turn that is entered before the answer comes
    this.dispatchEvent(new Event("change"));
    return this.post("whose", { player: seat }).finally(() => {
      this.player = this.view.player;
      this.dispatchEvent(new Event("change"));
    });
  }

  #take(view) {
    if (view.stamp === this.view.stamp) return;
    this.player = view.player;
    this.view = view;
    this.dispatchEvent(new Event("change"));
  }
}

export const table = new Table();
