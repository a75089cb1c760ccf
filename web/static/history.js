// Adding and deleting games.

import "./backup.js";
import { $, $$, on } from "./dom.js";
import { attempt, insist } from "./net.js";
import "./paper.js";

let doomed = null;

on(document, "click", "[data-game]", (button) => {
  doomed = button.dataset.game;
  $("#doomed").replaceChildren(...$$("h3, ul", button.closest("article")).map((part) => part.cloneNode(true)));
});
on(document, "click", "[data-delete]", (button) =>
  attempt(button, async () => {
    await insist(`/api/games/${doomed}`, undefined, "DELETE").catch((refusal) => {
      if (refusal.status !== 404) throw refusal; // it is gone already
    });
    const kept = [...new URLSearchParams(location.search)].filter(([key]) => ["page", "from", "to"].includes(key));
    location.replace(location.pathname + (kept.length ? `?${new URLSearchParams(kept)}` : ""));
  }),
);
