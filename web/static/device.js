// What only the phone edition's pages do: hand over files, and know whether the browser keeps the games.

import { backingUp } from "./backed-up.js";
import { on } from "./dom.js";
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
  const take = async () => handOver(await fileAt(link.href));
  attempt(link, link.pathname === address("/api/backup") ? () => backingUp(take) : take);
});

addEventListener("backed-up", () => document.body.toggleAttribute("data-backed-up", true));

/** An iPad says that it is a Mac. On both, every browser has Safari's engine and its rules. */
export const onIphone = /iPhone|iPad/.test(navigator.userAgent) || (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
/** Safari does not tidy away what an app on the home screen has stored. */
export const onIphoneHomeScreen = onIphone && Boolean(parent.navigator.standalone);

const showKept = () => document.body.toggleAttribute("data-unkept", !(parent.device.kept || onIphoneHomeScreen));
addEventListener("device", showKept);
showKept();
