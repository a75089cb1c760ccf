// The form for a new game.

import { $, $$, memory, on, randomId } from "./dom.js";
import { go } from "./host.js";
import { complain, insist } from "./net.js";
import { fillInPartner, seating, seatName } from "./pairs.js";
import "./resume.js";

const form = $("#new-game");
const footer = $("footer", form);
const typed = memory("new-game", "sessionStorage");
const lastWay = memory("way");
const lastTab = memory("mode"); // the game's page opens on it, unless its address names another
let actionId = randomId(); // the same form starts one game, however often it is sent

const nameFields = () => $$("[name=player]", form);
const headStartFields = () => $$("[name=headStart]", form);
const partnerFields = () => $$("[name=partner]", form);
const names = () => nameFields().map((field) => field.value);
const partners = () => partnerFields().map((field) => field.value);
const seats = () => seating(names().map((name, seat) => [name, partners()[seat]]));
const firstSeat = () => $$("[name=first]").findIndex(({ checked }) => checked);
const plain = (name) => name.trim().toLowerCase();
const rerollEndsTurn = () => form.variant.value === "cubes" && form.rerollEndsTurn.checked;
/** Digits as a phone's keyboard may give them. */
const numberIn = (field) => field.value.normalize("NFKC").trim();

/** A seat is a row among the players, one among the head starts, and one among the partners. */
function addSeat(name = "", headStart = "", partner = "") {
  const [seat, option, shared] = $("#seat").content.cloneNode(true).children;
  $("[name=player]", seat).value = name;
  $("input", option).value = headStart;
  fillInPartner($("[name=player]", seat), $("input", shared), partner);
  $("#seats").append(seat);
  $("#head-starts").append(option);
  $("#partners").append(shared);
  return $("[name=player]", seat);
}

function showPlayer(field, seat) {
  const who = $(".who", field.closest("li"));
  const chip = $$("[data-add]").find(({ dataset }) => dataset.add && plain(dataset.add) === plain(field.value));
  $(".avatar", who)?.remove();
  if (chip) who.append($(".avatar", chip).cloneNode(true));
  for (const label of [$$("#head-starts bdi")[seat], $$("#partners bdi")[seat]]) {
    label.textContent = field.value.trim() || `${label.dataset.nameless} ${seat + 1}`;
  }
}

/** Whatever differs from the plain game stands above the button that starts it, also while it is folded away. */
function showAgreed() {
  const tags = headStartFields()
    .filter((field) => Number(numberIn(field)) !== 0)
    .map((field) => [$("bdi", field.parentElement).cloneNode(true), ` +${numberIn(field).replace(/^\+/, "")}`]);
  for (const pair of seats().pairs) tags.push([Object.assign(document.createElement("bdi"), { textContent: seatName(pair) })]);
  if (numberIn(form.playTo)) tags.push([`${form.playTo.dataset.tag} ${numberIn(form.playTo)}`]);
  if (rerollEndsTurn()) tags.push([form.rerollEndsTurn.dataset.tag]);
  $("#agreed").replaceChildren(
    ...tags.map((parts) => {
      const tag = Object.assign(document.createElement("li"), { className: "tag" });
      tag.append(...parts);
      return tag;
    }),
  );
  $("#agreed").hidden = !tags.length;
}

function tidy() {
  const seated = names().map(plain);
  if (firstSeat() < 0) $("[name=first]").checked = true;
  form.dataset.variant = form.variant.value;
  for (const line of $$("[data-about]")) line.hidden = line.dataset.about !== form.way.value;
  for (const button of $$("[data-remove]")) button.disabled = seated.length <= form.dataset.fewest;
  for (const button of $$("[data-add]")) {
    const { add } = button.dataset;
    const full = seated.length >= form.dataset.most && !(add && seated.includes(""));
    button.hidden = full || (add !== "" && [...seated, ...partners().map(plain)].includes(plain(add)));
  }
  nameFields().forEach(showPlayer);
  showAgreed();
}

function changed() {
  tidy();
  actionId = randomId();
  lastWay.set(form.way.value);
  typed.set({
    names: names(),
    partners: partners(),
    variant: form.variant.value,
    first: firstSeat(),
    headStarts: headStartFields().map((field) => field.value),
    playTo: form.playTo.value,
    rerollEndsTurn: form.rerollEndsTurn.checked,
  });
}

function restore() {
  const way = lastWay.get() ?? lastTab.get();
  if (["camera", "photo"].includes(way)) form.way.value = way;
  const before = typed.get();
  const seated = before?.names?.map((name, seat) => [name, before.partners?.[seat]]) ?? JSON.parse(form.dataset.players);
  seated.forEach(([name, partner], seat) => addSeat(name, before?.headStarts?.[seat], partner));
  if (before?.names) {
    form.variant.value = before.variant;
    $$("[name=first]")[before.first].checked = true;
  }
  form.playTo.value = before?.playTo ?? "";
  form.rerollEndsTurn.checked = Boolean(before?.rerollEndsTurn);
  tidy();
  $("#options").open = !$("#agreed").hidden;
}

function newGame() {
  const { players, pairs } = seats();
  return {
    players,
    pairs,
    variant: form.variant.value,
    first: players[firstSeat()],
    head_starts: Object.fromEntries(headStartFields().map((field, seat) => [players[seat], Number(numberIn(field))])),
    play_to: numberIn(form.playTo) || undefined,
    reroll_ends_turn: rerollEndsTurn(),
    action_id: actionId,
  };
}

/** "By hand" is the keypad, or the tiles for a table that used those last. */
const openingTab = () => (form.way.value === "points" && lastTab.get() === "tiles" ? "tiles" : form.way.value);

on(form, "click", "[data-add]", ({ dataset: { add } }) => {
  if (add) (nameFields().find((field) => !field.value.trim()) ?? addSeat()).value = add;
  else addSeat().focus();
  changed();
});
on(form, "click", "[data-remove]", (button) => {
  for (const fields of [headStartFields(), partnerFields()]) fields[$$("[data-remove]").indexOf(button)].closest("label").remove();
  button.closest("li").remove();
  changed();
});
form.addEventListener("input", changed);
on(form, "click", "summary", () => setTimeout(() => $("#options").scrollIntoView({ block: "nearest" })));

// Enter goes on to the next empty name, and among the options to the next field.
on(form, "keydown", "[type=text]", (field, event) => {
  const isName = field.name === "player";
  const fields = isName ? nameFields() : $$("#options [type=text]");
  const next = fields[fields.indexOf(field) + 1];
  if (event.key === "Enter" && !event.isComposing && next && !(isName && next.value)) {
    event.preventDefault();
    next.focus();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  for (const line of $$(".error", form)) line.textContent = "";
  const unfit = $$("#options [inputmode=numeric]").find((field) => !/^([+-]?\d{1,6})?$/.test(numberIn(field)));
  if (unfit) {
    $("#options").open = true;
    complain(footer, form.dataset.unfit);
    return unfit.focus();
  }
  const start = $("button.primary", form);
  start.disabled = true;
  try {
    const game = await insist("/api/games", newGame());
    typed.set(null);
    lastWay.set(form.way.value);
    lastTab.set(openingTab());
    if (form.way.value !== "camera") memory("filming", "sessionStorage").set(null); // or this tab would film on
    go(`/games/${game.id}#${openingTab()}`);
  } catch (refusal) {
    const field = nameFields()[refusal.answer.seat];
    if (!field && !$("#agreed").hidden) $("#options").open = true;
    complain(field ?? footer, refusal.message);
    field?.focus();
    start.disabled = false;
  }
});
history.scrollRestoration = "manual"; // after Back, the game to go on with must show, and not only "Start the game"
addEventListener("pageshow", () => {
  scrollTo(0, 0);
  actionId = randomId();
  $("button.primary", form).disabled = false;
});

restore();
