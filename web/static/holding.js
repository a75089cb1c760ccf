// "What am I holding?" The answer is on this screen alone, and only while the dialog is open.

import { $, fill, on } from "./dom.js";
import { askAboutPhoto, attempt, takeFiles } from "./net.js";
import { table } from "./table.js";

const dialog = $("#holding");
let wanted = null; // the photo whose answer may be shown

function forget() {
  wanted = null;
  fill({ held: "" });
}

on(dialog, "change", "input[type=file]", (input) => {
  const [file] = takeFiles(input);
  if (!file) return;
  forget();
  wanted = file;
  attempt(dialog, async () => {
    const answer = await askAboutPhoto(`${table.url}/holding`, file, dialog);
    if (wanted === file) fill(answer);
  });
});
dialog.addEventListener("close", forget);
