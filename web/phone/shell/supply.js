// Fetches the camera's parts while the pad is in use, and again whatever goes missing later.

import { fetchPart, isRenewed, missingNow } from "./stock.js";

const RETRY = 15000; // milliseconds

/** Its `state` is "checking", "fetching", "ready", or why it has stopped: "offline", "full" or "renewed". */
export class Supply {
  state = "checking";
  got = 0; // bytes, as is the total
  total = 0;
  #stock;
  #changed;
  /** @type {Promise<void> | null} */
  #running = null;
  #retry;

  constructor(stock, changed) {
    [this.#stock, this.#changed] = [stock, changed];
  }

  complete() {
    clearTimeout(this.#retry);
    this.#running ??= this.#fetchMissing().finally(() => (this.#running = null));
    return this.#running;
  }

  async #fetchMissing() {
    try {
      const stock = { ...this.#stock, missing: await missingNow(this.#stock) };
      for (const part of ["pad", "camera"])
        await fetchPart(stock, part, (got, total) => this.#become("fetching", { got, total }));
      this.#become("ready");
    } catch (error) {
      console.warn(error);
      if (await isRenewed()) return this.#become("renewed");
      this.#become(error.name === "QuotaExceededError" ? "full" : "offline");
      this.#retry = setTimeout(() => this.complete(), RETRY);
    }
  }

  #become(state, sizes) {
    Object.assign(this, { state }, sizes);
    this.#changed();
  }
}
