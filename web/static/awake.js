// Keeps the screen on. Safari allows that only inside a tap, and forgets it with each page.
// So the phone edition asks through the page around this one, which lasts; elsewhere `parent` is this page.

export const screen = new (class extends EventTarget {
  #wanted = false;
  #lock = null;

  /** Dispatches "change" when `atRisk` may be another. */
  constructor() {
    super();
    for (const type of ["click", "keydown"]) addEventListener(type, () => this.#ask(), true);
    document.addEventListener("visibilitychange", () => this.#ask());
    addEventListener("pagehide", () => this.#release());
  }

  get atRisk() {
    return this.#wanted && this.#lock === null;
  }

  keepOn(wanted) {
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    if (wanted) this.#ask();
    else this.#release();
  }

  #release() {
    this.#lock?.then((lock) => lock?.release());
  }

  #ask() {
    if (!this.atRisk || document.hidden) return;
    const lost = () => {
      this.#lock = null;
      this.dispatchEvent(new Event("change"));
    };
    if (!parent.navigator.wakeLock) return lost();
    this.#lock = parent.navigator.wakeLock.request("screen").then((lock) => {
      lock.addEventListener("release", lost);
      this.dispatchEvent(new Event("change"));
      return lock;
    }, lost);
  }
})();
