// The page's one stream of news from the server. Browsers allow few, so it closes while the page is hidden.

import { listen } from "./host.js";

const RETRY = 2000; // milliseconds

export class Live extends EventTarget {
  #game;
  #source = null;
  #handlers = [];

  /** Dispatches "open" on every connection, after which news may have been missed, and "lost". */
  constructor(game) {
    super();
    this.#game = game;
    document.addEventListener("visibilitychange", () => this.#connect());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#connect());
    addEventListener("pagehide", () => this.#source?.close());
    this.#connect();
  }

  /** Calls `handle` with the data of each piece of news that the server publishes under the name. */
  on(name, handle) {
    const listener = ({ data }) => handle(JSON.parse(data));
    this.#handlers.push([name, listener]);
    this.#source?.addEventListener(name, listener);
  }

  #connect() {
    this.#source?.close();
    this.#source = null;
    if (document.hidden) return;
    const source = (this.#source = listen(this.#game));
    for (const [name, listener] of this.#handlers) source.addEventListener(name, listener);
    source.onopen = () => this.dispatchEvent(new Event("open"));
    source.onerror = () => {
      source.close();
      this.dispatchEvent(new Event("lost"));
      setTimeout(() => source === this.#source && this.#connect(), RETRY);
    };
  }
}
