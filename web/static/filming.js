// This device as a game's camera. It films on from page to page of that game.

import { $, memory } from "./dom.js";
import { Lens } from "./lens.js";
import { ask, sleep } from "./net.js";

export const RETRY = 1000; // milliseconds, after a frame that did not get through

export const lens = new Lens($("#lens"));
export const chosenLens = memory("lens");
const kept = memory("filming", "sessionStorage"); // {game, device}; it outlasts the page

/** Waits for `pause` milliseconds, and for up to `rest` while the picture stays the same. */
async function restWhileStill(pause, rest) {
  const lastLook = performance.now() + rest - pause / 2;
  do await sleep(pause);
  while (performance.now() < lastLook && lens.isStill());
}

export class Filming {
  /** @type {string | null} This page's name while it is the camera. */
  device = null;
  #game;
  #page;

  /**
   * The page has answered(answer) for each frame, moved(game) for the table's next game, and stopped(error).
   * While its isAiming() is true, an answer has a mark for each tile.
   */
  constructor(game, page) {
    [this.#game, this.#page] = [game, page];
  }

  /** The name under which this tab was filming: this game, or the one before if this is the `current` one. */
  earlierName(current) {
    return kept.get() && [kept.get().game, current].includes(this.#game) ? kept.get().device : null;
  }

  /** Sends one frame at a time, at the pace that the server asks for, for as long as this page is the camera. */
  async film(name) {
    this.device = name;
    kept.set({ game: this.#game, device: name });
    while (this.device === name) {
      let [pause, rest] = [RETRY, RETRY];
      try {
        const frame = await lens.frame();
        const url = `/ui/games/${this.#game}/camera/frame?device=${name}&marks=${this.#page.isAiming()}`;
        const answer = frame && (await ask(url, frame));
        if (answer && this.device === name) {
          this.#page.answered(answer);
          [pause, rest] = [answer.pause * 1000, answer.rest * 1000];
          if (answer.moved) this.#moveTo(answer.moved);
        }
      } catch (error) {
        if (this.device === name && ([404, 409].includes(error.status) || error.name === "NotAllowedError"))
          this.stop(error);
      }
      await restWhileStill(pause, rest);
    }
  }

  stop(error) {
    this.device = null;
    kept.set(null);
    lens.close();
    this.#page.stopped(error);
  }

  #moveTo(game) {
    kept.set({ game, device: this.device });
    this.device = null;
    this.#page.moved(game);
  }
}
