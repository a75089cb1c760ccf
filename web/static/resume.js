// Keeps the first screen's "Go on with the last game" true, while other devices and tabs start, play and end games.

import { $, fill } from "./dom.js";
import { ask, sleep } from "./net.js";

const PAUSE = 1500; // milliseconds

/** A field that is being typed in stays where it is on the screen. */
function show(regions) {
  const field = document.activeElement.closest("#new-game [type=text]");
  const top = field?.getBoundingClientRect().top;
  const focused = document.activeElement.matches(".resume");
  fill(regions);
  if (field) scrollBy(0, field.getBoundingClientRect().top - top);
  if (focused) $(".resume")?.focus({ preventScroll: true });
}

async function watch() {
  for (;;) {
    await sleep(PAUSE);
    if (!document.hidden) await ask("/ui/resume").then(show, () => {}); // "Start the game" says when the server is gone
  }
}

watch();
