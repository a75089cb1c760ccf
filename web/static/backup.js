// Importing a file, removing old photos, and taking up a player's choices from another copy.

import { importing } from "./backed-up.js";
import { $, on } from "./dom.js";
import { ask, attempt, complain, takeFiles } from "./net.js";

on(document, "change", "[name=import]", async (input) => {
  const [file] = takeFiles(input);
  if (!file) return;
  $("#done")?.remove(); // it tells of what went before
  // A phone would run out of memory before Python could refuse it.
  if (file.size > input.dataset.most) return complain(input, input.dataset.tooLarge);
  complain(input, "");
  [input.disabled, $("#files .busy").hidden] = [true, false];
  await attempt(input, async () =>
    location.replace((await importing(() => ask("/ui/import", file))).address),
  );
  [input.disabled, $("#files .busy").hidden] = [false, true];
});

on(document, "submit", "#old-photos form", (form, event) => {
  event.preventDefault();
  // As a file, it may take its time.
  const request = new File([JSON.stringify({ keep: form.keep.value })], "request");
  attempt(form, async () => location.replace((await ask("/ui/photos/remove", request)).address));
});

on(document, "click", "[data-choices]", (button) =>
  attempt(button, async () => {
    await ask("/ui/player/choices", JSON.parse(button.dataset.choices));
    location.reload();
  }),
);
