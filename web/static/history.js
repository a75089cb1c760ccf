// Importing, adding and deleting games.

import { $, $$, on } from "./dom.js";
import { ask, attempt, insist, takeFiles } from "./net.js";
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
    const page = new URLSearchParams(location.search).get("page");
    location.replace(page ? `?${new URLSearchParams({ page })}` : location.pathname);
  }),
);
on(document, "change", "[name=import]", (input) => {
  const [file] = takeFiles(input);
  if (!file) return;
  $("#done")?.remove(); // it tells of what went before
  attempt(input, async () => {
    const { imported } = await ask("/ui/import", file);
    location.replace(`?imported=${imported}`);
  });
});
