// Full screen, which browsers give only inside a tap, and take away with each new page.

import { memory } from "./dom.js";
import { onDevice } from "./host.js";

// The phone edition's shell outlasts the pages in its frame, and so does its full screen.
const page = (onDevice ? parent : window).document;
const wanted = memory("full-screen", "sessionStorage");
const enter = page.documentElement.requestFullscreen ?? page.documentElement.webkitRequestFullscreen;
const exit = page.exitFullscreen ?? page.webkitExitFullscreen;
const isOn = () => Boolean(page.fullscreenElement ?? page.webkitFullscreenElement);
let owed = Boolean(wanted.get()) && !isOn(); // the page before this one had it

export const fullScreen = {
  possible: Boolean(enter),
  set(on) {
    wanted.set(on);
    owed = false;
    if (on !== isOn()) (on ? enter?.call(page.documentElement) : exit.call(page))?.catch(() => {});
  },
  toggle() {
    this.set(!isOn());
  },
  /** Call it in a tap. */
  regain() {
    if (owed) this.set(true);
  },
};
