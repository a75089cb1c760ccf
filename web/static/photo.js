// Scoring a move from a photo. What the photo shows comes back to every page as the game's call.

import { $, on } from "./dom.js";
import { askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { table } from "./table.js";

const panel = $("#photo-panel");
const queue = inOrder();
const byName = new Intl.Collator(undefined, { numeric: true });

on(panel, "change", "input[type=file]", (input) => {
  const files = takeFiles(input).sort((one, other) => byName.compare(one.name, other.name));
  queue(() =>
    attempt(panel, async () => {
      for (const file of files) {
        await askAboutPhoto(`/api/games/${table.id}/photo`, file, panel).catch((refusal) => {
          if (files.length > 1) refusal.message = `${file.name}: ${refusal.message}`;
          throw refusal;
        });
        await table.refresh();
      }
    }),
  );
});

export const photo = {
  key(key) {
    if (key === "enter") $("[name=photos]", panel).click();
    return key === "enter";
  },
};
