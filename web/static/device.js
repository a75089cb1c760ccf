// What only the phone edition's pages do: hand over files, and say how safe the games are on this device.

import { $$, on } from "./dom.js";
import { address } from "./host.js";
import { attempt, Refusal } from "./net.js";

async function fileAt(url) {
  const response = await parent.fetch(url);
  if (!response.ok) throw new Refusal(response.status, await response.json());
  const [, name] = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition")) ?? [];
  return new File([await response.arrayBuffer()], name ?? "qwirkle", { type: response.headers.get("Content-Type").split(";")[0] });
}

/** Whether the share sheet has dealt with it. Some refuse a kind of file only when they are given one. */
async function shared(file) {
  const { navigator } = parent;
  if (!navigator.canShare?.({ files: [file] })) return false;
  return navigator.share({ files: [file] }).then(() => true, ({ name }) => ["AbortError", "InvalidStateError"].includes(name));
}

function download(file) {
  const link = Object.assign(parent.document.createElement("a"), { href: parent.URL.createObjectURL(file), download: file.name });
  link.click();
  parent.setTimeout(parent.URL.revokeObjectURL, 60_000, link.href);
}

on(document, "click", "a[href]", (link, event) => {
  if (!["/api/", "/ui/"].some((files) => link.pathname.startsWith(address(files)))) return;
  event.preventDefault();
  attempt(link, async () => {
    const file = await fileAt(link.href);
    if (!(await shared(file))) download(file);
  });
});

function reveal(selector) {
  for (const line of $$(selector)) line.hidden = false;
}

parent.kept.then((kept) => kept || reveal("[data-unkept]"));
parent.stocked.then(() => reveal("[data-stocked]"));
