// A game's ending and its record: the note, and the picture to share.

import { $, $$, fill, memory, on, openDialog } from "./dom.js";
import { canShare, download, handOver } from "./files.js";
import { address } from "./host.js";
import { ask, askAboutPhoto, attempt, insist, Refusal, takeFiles, untilPhotosCanBeRead } from "./net.js";
import { table } from "./table.js";

const SHARPNESS = 1.5; // of the PNG, against the drawing's own size

const field = $("#note textarea");
const draft = memory(`note-${table.id}`); // {note, was}, until it is saved
let was = ""; // the saved note from which the writer started

const keepDraft = () => draft.set(field.value === was ? null : { note: field.value, was });

on(document, "click", "[data-note]", (button) =>
  attempt(button, async () => {
    const { note } = await ask(`${table.url}/note`);
    ({ note: field.value, was } = draft.get() ?? { note, was: note });
    openDialog($("#note"));
    field.focus();
  }),
);
field.addEventListener("input", keepDraft);
on($("#note"), "click", "[data-discard]", () => draft.set(null));
field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(field, async () => {
    await insist(`${table.url}/note`, { note: field.value, was }).catch((refusal) => {
      if (refusal.status === 409) join(refusal.answer.note);
      throw refusal;
    });
    draft.set(null);
    $("#note").close();
    await table.refresh();
  });
});

/** Another page has saved a note meanwhile: the field gets both, and what they share only once. */
function join(theirs) {
  const lines = new Set(theirs.split("\n"));
  const own = field.value.split("\n").filter((line) => !lines.has(line));
  field.value = [theirs, ...own].join("\n").trim();
  was = theirs;
  keepDraft();
}

const dialog = $("#picture");
let file = null; // made ahead, because a share sheet opens only straight after a tap
let fileName = "";

async function asPng(image, name) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth * SHARPNESS, image.naturalHeight * SHARPNESS];
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const blob = await new Promise((made) => canvas.toBlob(made));
  if (!blob) throw new Refusal(0, { error: dialog.dataset.failed });
  return new File([blob], name, { type: blob.type });
}

function offer(made) {
  file = made;
  for (const button of $$(".actions button", dialog)) button.disabled = !file;
  $("[data-share]", dialog).hidden = !(file && canShare(file));
  $("[data-download]", dialog).classList.toggle("primary", $("[data-share]", dialog).hidden);
}

async function showPicture() {
  const image = Object.assign(new Image(), { alt: dialog.dataset.alt });
  offer(null);
  $(".poster", dialog).replaceChildren(image);
  await new Promise((loaded, failed) => {
    image.onload = loaded;
    image.onerror = () => failed(new Refusal(0, { error: dialog.dataset.failed }));
    image.src = address(`${table.url}/picture.svg?at=${Date.now()}`); // a page reuses a picture of the same address
  });
  fill(await ask(`${table.url}/last-board`));
  const made = await asPng(image, fileName);
  if (image.isConnected) offer(made);
}

on(document, "click", "[data-poster]", ({ dataset }) => {
  fileName = dataset.poster;
  attempt(dialog, showPicture);
  openDialog(dialog);
});
on(dialog, "change", "[name=last-board]", (input) => {
  const [photo] = takeFiles(input);
  if (!photo) return;
  attempt(dialog, async () => {
    await untilPhotosCanBeRead(dialog);
    await askAboutPhoto(`${table.url}/last-board`, photo, dialog);
    await showPicture();
  });
});
on(dialog, "click", "[data-remove-board]", () =>
  attempt(dialog, async () => {
    await insist(`${table.url}/last-board`, undefined, "DELETE");
    await showPicture();
  }),
);
on(dialog, "click", "[data-share]", () => handOver(file));
on(dialog, "click", "[data-download]", () => download(file));

// A game on paper has no replay.
new MutationObserver(() => document.body.toggleAttribute("data-paper", Boolean($("#result .on-paper")))).observe($("#result"), { childList: true });
