// One notice at a time: of all that the page has to tell or ask, it shows the most pressing.

import { $, $$, on, valuesIn } from "./dom.js";
import { attempt } from "./net.js";
import { table } from "./table.js";

// The most pressing first. The server has chosen among its own calls already.
const RANKING = [
  "#uncounted",
  "#moved-on",
  "#notices .calls",
  "#counting > :last-child",
  "#counting > *",
  "#notices .call:not(.remark)",
  "#camera-sleeps",
  "#notices .misfits",
  ".game:not([data-podium]) #news > *",
  ".game:not([data-showing=tiles]) .needs-board", // in Tiles it waits for no other, since a move's points depend on it
  "#notices .notice:not(.needs-board)",
  "#show-tap",
];

export function showMostPressing() {
  const { root } = table;
  for (const notice of $$("[data-queued]")) notice.removeAttribute("data-queued");
  const notices = RANKING.flatMap((selector) => $$(selector));
  const shown = notices.find((notice) => notice.getClientRects().length);
  for (const notice of notices) notice.toggleAttribute("data-queued", notice !== shown);
  root.toggleAttribute("data-empty-pad", Boolean($("#pad .opening")));
  root.toggleAttribute("data-noticed", Boolean(shown));
  root.toggleAttribute("data-called", Boolean(shown?.matches(".calls")));
  root.toggleAttribute("data-joining", shown?.dataset.kind === "join");
  root.toggleAttribute("data-tight", "called" in root.dataset);
  const { scrollHeight, clientHeight } = $(".side");
  if (scrollHeight > clientHeight + 1 && (shown || $("#move .move")))
    root.toggleAttribute("data-tight", true);
}

addEventListener("resize", showMostPressing);

on(table.root, "click", "[data-choice]", (button) => {
  const notice = button.closest("[data-call]");
  const answer = { call: notice.dataset.call, choice: button.dataset.choice || null, ...valuesIn(notice) };
  attempt($("#trouble"), () => table.post("answer", { ...answer, action_id: table.begin().id }));
});
