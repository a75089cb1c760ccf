// The lasting page: it keeps Python running, and shows the app's pages in a frame.

import { memory } from "../static/dom.js";
import { playDemo } from "./demo.js";
import { watchPhotos } from "./photos.js";
import { demo, root, routeOf, serve } from "./requests.js";
import { dropDamaged, fetchPart, isRenewed, takeStock } from "./stock.js";
import { Supply } from "./supply.js";
import { Vault } from "./vault.js";

const TOLD_FOR = 30000; // milliseconds, that Python was restarted or a photo dropped

const { say, stop, megabytes, goingOn } = window.words;
const $ = (selector) => document.querySelector(selector);
const frame = $("iframe");
const restart = memory(`restart of ${root}`, "sessionStorage");
const notes = { restarted: Boolean(restart.get()) };
let firstRoute = null;
let hasFailed = false;

// For the app's pages. They get the event "device" when it has changed: a listener here would keep them in memory.
const device = (window.device = { kept: false, supply: null, vault: new Vault(`games of ${root}`) });

function deviceChanged() {
  const { state, got, total } = device.supply;
  Object.assign($("#rest"), { hidden: state !== "fetching", value: got / (total || 1) });
  frame.contentWindow.dispatchEvent(new Event("device"));
}

/** Firefox asks the player, who may never answer. */
async function askToKeep() {
  device.kept = Boolean(await navigator.storage?.persist?.().catch(() => false));
  deviceChanged();
}

function tell(news) {
  const { unsaved, note } = Object.assign(notes, news);
  say($("#note"), unsaved ?? note ?? ["waiting", "dropped", "restarted"].find((word) => notes[word]));
}

function failing(word) {
  return (error) => {
    const named = { QuotaExceededError: "full", SecurityError: "private", NotSupportedError: "private" }[error.name];
    stop(named ?? word, error.message);
    throw error;
  };
}

/**
 * A file that was damaged on this device can look like any other failure. Later failures follow from the first.
 * WebAssembly can fail by chance, so a failure without a known cause gets one new start before it is shown.
 */
async function failed(word, detail) {
  if (hasFailed) return;
  hasFailed = true;
  const damaged = await dropDamaged().catch(() => []);
  if (damaged.length) return stop("damaged", damaged.join(", "));
  restart.set(word === "broken" && !notes.restarted); // so a browser that remembers nothing cannot reload for ever
  if (restart.get()) location.reload();
  else stop(word, detail);
}

async function heard(news) {
  if (news.failed) return failed(news.failed, news.detail);
  tell(news);
  if (news.unloaded && !(await dropDamaged()).length && news.unloaded === "old") tell({ note: "old" });
  if (news.unloaded || news.waiting === false) device.supply.complete();
}

function startWorker() {
  const worker = new Worker("shell/worker.js", { type: "module" });
  worker.onerror = ({ message }) => failed("broken", message);
  worker.onmessage = ({ data }) => heard(data);
  worker.postMessage({ root, demo });
  return worker;
}

/** WebKit waits only about a minute for a page from the service worker, and then asks the host, which has none. */
const hasStarted = (worker) => new Promise((resolve) => worker.addEventListener("message", resolve, { once: true }));

function open(route) {
  firstRoute ??= route;
  const url = new URL(root + route, location);
  const target = routeOf(url) === null ? `${root}/` : url.href;
  frame.contentWindow.location.replace(target);
  return new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
}

const wanted = () => (/^#\/(?!api\/|ui\/|static\/)/.test(location.hash) ? location.hash.slice(1) : "/"); // pages alone

/** This page's address follows the frame's, so that a reload comes back to the same place. */
function follow() {
  const page = frame.contentDocument;
  if (!page) return failed("broken");
  // After a reload, WebKit's history remembers the empty frame in place of the page that was then opened in it.
  if (page.URL === "about:blank" && !frame.hidden) return open(firstRoute);
  if (routeOf(page.location) === null) return;
  if (!demo) history.replaceState(null, "", `#${routeOf(page.location)}${page.location.search}`);
  document.title = page.title;
  document.documentElement.dataset.theme = page.documentElement.dataset.theme;
  if (!$("#start").dataset.stopped) [$("#start").hidden, frame.hidden] = [true, false];
  frame.contentWindow.focus();
}

async function fetchPad() {
  const stock = await takeStock(document.body.dataset.version).catch(failing("offline"));
  await fetchPart(stock, "pad", (got, total) => {
    say($("#status"), "fetching", megabytes(got, total));
    $("#start progress").value = got / total;
    goingOn();
  }).catch(async (error) => failing((await isRenewed()) ? "renewed" : "offline")(error));
  say($("#status"), "starting");
  $("#start progress").removeAttribute("value");
  return stock;
}

async function run() {
  restart.set(null);
  const fetched = fetchPad();
  const starting = fetched.then(startWorker);
  serve(starting, watchPhotos((dropped) => tell({ dropped })));
  const stock = await fetched;
  device.supply = new Supply(stock, deviceChanged);
  askToKeep();
  addEventListener("appinstalled", askToKeep);
  // A page that has loaded also looks for files that have gone, since it may say that all are here.
  const complete = () => frame.hidden || device.supply.complete();
  frame.addEventListener("load", follow);
  frame.addEventListener("load", complete);
  addEventListener("online", complete);
  document.addEventListener("visibilitychange", complete);
  addEventListener("hashchange", () => open(wanted()));
  $("#demo").hidden = !demo;
  await starting.then(hasStarted);
  await (demo ? playDemo(stock.files, open).catch(failing("offline")) : open(wanted()));
  setTimeout(tell, TOLD_FOR, { dropped: false, restarted: false });
}

if (!$("#start").dataset.stopped) run().catch((error) => console.warn(error)); // it has been said on the page
