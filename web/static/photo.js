// Scoring a move from a photo. What the photo shows comes back to every page as a notice.

import { $, on } from "./dom.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { table } from "./table.js";

const panel = $("#photo-panel");
const queue = inOrder();
const HEAD = Number(panel.dataset.head); // bytes of a photo that say when it was taken

async function asTaken(files) {
  if (files.length < 2) return files;
  const heads = new FormData();
  for (const file of files) heads.append("head", file.slice(0, HEAD), file.name);
  return (await ask("/ui/photos/order", heads)).order.map((place) => files[place]);
}

on(panel, "change", "input[type=file]", (input) => {
  const files = takeFiles(input);
  queue(() =>
    attempt(panel, async () => {
      for (const file of await asTaken(files)) {
        const upload = () => askAboutPhoto(`/api/games/${table.id}/photo`, file, panel).finally(() => table.refresh());
        await table.intents.sendPhoto(upload).catch((refusal) => {
          if (files.length > 1) refusal.message = `${file.name}: ${refusal.message}`;
          throw refusal;
        });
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
