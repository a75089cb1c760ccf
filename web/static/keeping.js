// The phone edition's first screen: what is still downloading, and how safe the games are.

import { countWithoutBackup } from "./backed-up.js";
import { onIphone, onIphoneHomeScreen } from "./device.js";
import { $, $$, memory, on } from "./dom.js";
import { handOver } from "./files.js";

const { device, words } = parent;
const postponed = memory("safety postponed", "sessionStorage");
const filled = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);

function showSupply() {
  const { state, got, total } = device.supply;
  for (const line of $$("#supply [data-state]")) line.hidden = line.dataset.state !== state;
  for (const place of $$("#supply [data-sentence]"))
    place.textContent = filled(place.dataset.sentence, words.megabytes(got, total));
  $("#supply progress").value = got / (total || 1);
}

async function showWithoutBackup() {
  const count = await countWithoutBackup();
  const line = $("#without-backup");
  $("b", line).textContent = filled(count === 1 ? line.dataset.one : line.dataset.many, { count });
  line.hidden = !count;
}

function showAdvice() {
  $("#to-home-screen").hidden = !onIphone || Boolean(postponed.get());
  $("#not-promised").hidden = onIphone || Boolean(postponed.get());
}

async function showDamaged() {
  $("#damaged-file").hidden = !(await device.vault.damagedKey());
}

on($("#supply"), "click", "button", () =>
  device.supply.state === "renewed" ? parent.location.reload() : device.supply.complete(),
);
on(document, "click", "[data-postpone]", () => {
  postponed.set(true);
  showAdvice();
});
on($("#damaged-file"), "click", "[data-save]", async () => {
  const bytes = await device.vault.damagedFile(await device.vault.damagedKey());
  await handOver(new File([bytes], "games.damaged.sqlite3", { type: "application/octet-stream" }));
});
on($("#damaged-file"), "click", "[data-forget]", async () => {
  await device.vault.forgetDamaged(await device.vault.damagedKey());
  await showDamaged();
});

addEventListener("device", showSupply);
addEventListener("backed-up", showWithoutBackup);
for (const line of $$("#from-safari")) line.hidden = !onIphoneHomeScreen;
showSupply();
showAdvice();
showWithoutBackup().catch(console.warn); // the shell says when Python has stopped
showDamaged().catch(console.warn);
