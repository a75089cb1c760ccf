// Scoring a move from a photo. What the photo shows comes back to every page as a notice.

import { $, memory, on } from "./dom.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles, untilPhotosCanBeRead } from "./net.js";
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

// A page that is left takes its files with it. So it notes how far it has got, for the next one to say.
const unread = memory(`unread-${table.id}`);
let chosen = []; // since the page last had nothing to read
let waiting = [];
let sentAt; // how many turns the pad had when the first of those was sent, until its answer comes

function noteUnread() {
  unread.set(
    waiting.length && chosen.length > 1
      ? { names: waiting.map(({ name }) => name), all: chosen.length, sentAt }
      : null,
  );
}

function showUnread() {
  const line = $("[data-unread]", panel);
  const { names = [], all, sentAt: turnsThen } = unread.get() ?? {};
  const left = table.view.turns > turnsThen ? names.slice(1) : names; // a photo on its way is read without its page
  const note = { left: left.length, all, name: left[0] };
  line.hidden = !left.length || waiting.length > 0;
  $("span", line).textContent = line.dataset.unread.replace(/\{(\w+)\}/g, (_, field) => note[field]);
}

async function read(files) {
  await untilPhotosCanBeRead(panel); // before it takes its place among the turns, or typed ones would wait too
  const ordered = await asTaken(files);
  waiting = [...ordered, ...waiting.slice(files.length)];
  for (const file of ordered) {
    noteUnread();
    const upload = () => {
      sentAt = table.view.turns;
      noteUnread();
      return askAboutPhoto(`/api/games/${table.id}/photo`, file, panel).finally(() => table.refresh());
    };
    await table.intents
      .sendPhoto(upload)
      .finally(() => (sentAt = undefined))
      .catch((refusal) => {
        if (refusal.status) noteUnread(); // one that got no answer may still be read
        if (chosen.length > 1) refusal.message = `${file.name}: ${refusal.message}`;
        throw refusal;
      });
    waiting.shift();
  }
  noteUnread();
}

on(panel, "change", "input[type=file]", (input) => {
  const files = takeFiles(input);
  chosen = waiting.length ? [...chosen, ...files] : files;
  waiting.push(...files);
  noteUnread();
  showUnread();
  queue(async () => {
    // Later photos would be held against a pad that lacks this one's move.
    if (waiting.includes(files[0]) && !(await attempt(panel, () => read(files)))) waiting = [];
    showUnread();
  });
});
on(panel, "click", "[data-unread] button", () => {
  unread.set(null);
  showUnread();
});
addEventListener("storage", showUnread);
table.addEventListener("change", showUnread);
showUnread();

export const photo = {
  key(key) {
    if (key === "enter") $("[name=photos]", panel).click();
    return key === "enter";
  },
};
