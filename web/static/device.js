// What only the phone edition's pages do: hand over files, and say how safe the games are on this device.

import { $$, on } from "./dom.js";
import { handOver } from "./files.js";
import { address } from "./host.js";
import { attempt, Refusal } from "./net.js";

async function fileAt(url) {
  const response = await parent.fetch(url);
  if (!response.ok) throw new Refusal(response.status, await response.json());
  const [, name] = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition")) ?? [];
  return new File([await response.blob()], name ?? "qwirkle", { type: response.headers.get("Content-Type").split(";")[0] });
}

on(document, "click", "a[href]", (link, event) => {
  if (!["/api/", "/ui/"].some((files) => link.pathname.startsWith(address(files)))) return;
  event.preventDefault();
  attempt(link, async () => handOver(await fileAt(link.href)));
});

function reveal(selector) {
  for (const line of $$(selector)) line.hidden = false;
}

parent.kept.then((kept) => kept || reveal("[data-unkept]"));
parent.stocked.then(() => reveal("[data-stocked]"));
