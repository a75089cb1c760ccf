// The table display while there is no game: it moves on as soon as there is one.

import { screen } from "./awake.js";
import { $ } from "./dom.js";
import { address } from "./host.js";
import { ask, attempt, sleep } from "./net.js";

const PAUSE = 1000; // milliseconds

async function wait(page) {
  let { current } = page.dataset;
  while (!current) {
    await sleep(PAUSE);
    await attempt(page, async () => ({ current } = await ask("/ui/display")));
  }
  location.replace(address(`/games/${current}#display`));
}

screen.keepOn(true);
wait($("#waiting"));
