// The camera panel: makes this device the camera, or shows how another one is doing.

import { screen } from "./awake.js";
import { $, memory, on, randomId } from "./dom.js";
import { chosenLens, Filming, lens, RETRY } from "./filming.js";
import { address } from "./host.js";
import { ask, attempt, complain, Refusal } from "./net.js";
import { showMostPressing } from "./notices.js";
import { tilePicker } from "./picker.js";
import { table } from "./table.js";

const panel = $("#camera-panel");
const aim = $("#aim");
const url = `${table.url}/camera`;
const filming = new Filming(table.id, {
  answered: show,
  stopped,
  moved: (game) => table.moveTo(game, "camera"),
  isAiming: () => aim.open,
});
const chosenQuiet = memory("quiet");

export const camera = {
  get filming() {
    return Boolean(filming.device);
  },
};

const warned = memory("knows-of-sleep", "sessionStorage");
function warnOfSleep() {
  $("#camera-sleeps").hidden = !(filming.device && screen.atRisk) || Boolean(warned.get());
  showMostPressing();
}
on($("#camera-sleeps"), "click", "button", () => (warned.set(true), warnOfSleep()));
screen.addEventListener("change", warnOfSleep);

function show({ state, connected, advice, quiet, size, mirrored, tiles }) {
  if (panel.dataset.state === "off" && state !== "off") table.dispatchEvent(new Event("filmed"));
  panel.dataset.state = state;
  const line = $("[data-advice]", aim);
  const words = advice.join(" ") || (state === "watching" && size && line.dataset.fine) || "";
  if (line.textContent !== words) line.textContent = words;
  if (!aim.open) return;
  if (document.activeElement.name !== "quiet") $("[name=quiet]", aim).value = quiet;
  $("[data-report]").hidden = !size || !(filming.device || (connected && location.hostname === "127.0.0.1"));
  $("img", aim).hidden = Boolean(filming.device) || !size;
  if (!filming.device && size) $("img", aim).src = address(`${url}/picture?${Date.now()}`);
  const overlay = $(".viewfinder svg");
  overlay.setAttribute("viewBox", `0 0 ${(size ?? [1, 1]).join(" ")}`);
  $("video", aim).style.scale = mirrored ? "-1 1" : "";
  overlay.replaceChildren(...tiles.map(mark));
}

function mark({ basis, color, shape, letter }) {
  const group = $("template", aim).content.querySelector("g").cloneNode(true);
  group.setAttribute("transform", `matrix(${basis.join(" ")}) scale(.01) translate(-50 -50)`);
  group.classList.toggle("doubtful", letter === "?");
  $("use", group).setAttribute("href", `#shape-${shape}`);
  $("use", group).setAttribute("class", `ink ${color}`);
  $("text", group).textContent = letter;
  return group;
}

async function refresh() {
  await ask(url).then(show, () => {}); // the pad itself says when the server is gone
}

async function openLens(choice) {
  if (!navigator.mediaDevices) throw new Refusal(0, { error: panel.dataset.insecure });
  await lens.open(choice).catch(({ name }) => {
    throw new Refusal(0, { error: name === "NotAllowedError" ? panel.dataset.denied : panel.dataset.missing });
  });
  const choices = await lens.choices();
  const select = $("[name=lens]", aim);
  select.replaceChildren(...choices.map(({ deviceId, label }, index) => new Option(label || index + 1, deviceId)));
  select.value = lens.id;
}

async function start() {
  await openLens(chosenLens.get());
  const name = randomId();
  await ask(url, { device: name, quiet: chosenQuiet.get() }).catch((refusal) => {
    lens.close();
    throw refusal;
  });
  film(name);
}

function stopped(error) {
  if (error?.name === "NotAllowedError") complain(panel, panel.dataset.denied);
  warnOfSleep();
  aim.close();
  refresh();
}

function film(name) {
  filming.film(name);
  warnOfSleep();
  $("[data-report]").search = `device=${name}`;
}

lens.addEventListener("change", () => {
  $("video", aim).srcObject = lens.stream;
  $("video", aim).hidden = !lens.stream;
  $("[name=lens]", aim).parentElement.hidden = !lens.stream;
});
lens.dispatchEvent(new Event("change"));

// These buttons are in the panel, and in the camera's status on every tab.
const errorPlace = (button) => (panel.contains(button) ? panel : $("#trouble"));
on(table.root, "click", "[data-start]", async (button) => (await attempt(errorPlace(button), start)) && aim.showModal());
on(panel, "click", "[data-connected]", () => attempt(panel, () => ask(url, { device: "server" }).then(show)));
on(table.root, "click", "[data-switch]", (button) => {
  attempt(errorPlace(button), () => ask(url, { state: button.dataset.switch }).then(show));
});
on(table.root, "click", "[data-by-hand]", (button) => {
  if (filming.device) filming.stop();
  attempt(errorPlace(button), () => ask(url, { by_hand: true }).then(show));
});
on(aim, "change", "[name=lens]", ({ value }) => {
  chosenLens.set(value);
  attempt(aim, () => openLens(value));
});
on(aim, "change", "[name=quiet]", ({ value }) => {
  chosenQuiet.set(Number(value));
  attempt(aim, () => ask(url, { quiet: Number(value) }));
});

let corrected = null; // the cell
tilePicker($("#correct"), async (tile) => {
  const send = () => table.post("camera/correct", { version: table.view.version, action_id: randomId(), cell: corrected, tile });
  if (await attempt($("#correct"), send)) $("#correct").close();
});
table.board.addEventListener("tile", ({ detail }) => {
  if (!["camera", "photo", "display"].includes(table.root.dataset.showing)) return;
  corrected = detail;
  const square = $(`#board [data-x="${detail.x}"][data-y="${detail.y}"]`);
  const shown = $(`#correct [data-row=${square.dataset.ink}] [href="${$("use", square).getAttribute("href")}"]`);
  $("[data-tapped]").replaceChildren(shown.closest(".piece").cloneNode(true));
  $(`#correct [data-swatch=${square.dataset.ink}]`).click();
  $("#correct").showModal();
});

table.live.on("camera", refresh);
table.live.addEventListener("open", refresh);
setInterval(() => aim.open && !filming.device && refresh(), RETRY);

// After a reload, and in the game that the table has moved on to.
const earlierName = filming.earlierName(table.view.current);
if (earlierName) {
  attempt(panel, () => openLens(chosenLens.get()));
  film(earlierName);
}
