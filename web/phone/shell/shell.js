// The lasting page: it keeps Python running, and shows the app's pages in a frame.

import { playDemo } from "./demo.js";
import { watchPhotos } from "./photos.js";
import { demo, root, routeOf, serve } from "./requests.js";
import { fetchPart, takeStock } from "./stock.js";

const RETRY = 15000; // milliseconds, until the camera's parts are asked for again
const TOLD_FOR = 30000; // milliseconds, that a photo was dropped

const { say, stop } = window.words;
const $ = (selector) => document.querySelector(selector);
const frame = $("iframe");
const notes = {};

function tell(news) {
  const { unsaved, waiting, note, dropped } = Object.assign(notes, news);
  say($("#note"), unsaved ?? note ?? (waiting ? "waiting" : dropped ? "dropped" : null));
}

function failing(word) {
  return (error) => {
    const named = { QuotaExceededError: "full", SecurityError: "private", NotSupportedError: "private" }[error.name];
    stop(named ?? word, error.message);
    throw error;
  };
}

function startWorker() {
  const worker = new Worker("shell/worker.js", { type: "module" });
  worker.onerror = ({ message }) => stop("broken", message);
  worker.onmessage = ({ data }) => (data.failed ? stop(data.failed, data.detail) : tell(data));
  worker.postMessage({ root, demo });
  return worker;
}

function open(route) {
  const url = new URL(root + route, location);
  const target = routeOf(url) === null ? `${root}/` : url.href;
  frame.contentWindow.location.replace(target);
  return new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
}

const wanted = () => (/^#\/(?!api\/|ui\/|static\/)/.test(location.hash) ? location.hash.slice(1) : "/"); // pages alone

/** This page's address follows the frame's, so that a reload comes back to the same place. */
function follow() {
  const page = frame.contentDocument;
  if (!page) return stop("broken");
  if (page.URL === "about:blank") return;
  if (!demo) history.replaceState(null, "", `#${routeOf(page.location)}${page.location.search}`);
  document.title = page.title;
  document.documentElement.dataset.theme = page.documentElement.dataset.theme;
  if (!$("#start").dataset.stopped) [$("#start").hidden, frame.hidden] = [true, false];
  frame.contentWindow.focus();
}

async function fetchRest(stock) {
  for (const bar = $("#rest"); ; await new Promise((resolve) => setTimeout(resolve, RETRY))) {
    try {
      return await fetchPart(stock, "camera", (share) => Object.assign(bar, { hidden: false, value: share }));
    } catch (error) {
      console.warn(error); // whoever needs them is told
    } finally {
      bar.hidden = true;
    }
  }
}

async function fetchPad() {
  const stock = await takeStock(document.body.dataset.version).catch(failing("offline"));
  await fetchPart(stock, "pad", (share) => {
    say($("#status"), "fetching");
    $("#start progress").value = share;
  }).catch(failing("offline"));
  say($("#status"), "starting");
  $("#start progress").removeAttribute("value");
  return stock;
}

async function run() {
  const fetched = fetchPad();
  serve(fetched.then(startWorker), watchPhotos((dropped) => tell({ dropped })));
  const stock = await fetched;
  // The app's pages tell of these two: whether the browser keeps the games for good, and works without a network.
  window.kept = Promise.resolve(navigator.storage?.persist?.()).catch(() => false);
  window.stocked = new Promise((resolve) => frame.addEventListener("load", resolve)).then(() => fetchRest(stock));
  frame.addEventListener("load", follow);
  addEventListener("hashchange", () => open(wanted()));
  $("#demo").hidden = !demo;
  await (demo ? playDemo(stock.files, open).catch(failing("offline")) : open(wanted()));
  setTimeout(tell, TOLD_FOR, { dropped: false });
}

if (!$("#start").dataset.stopped) run().catch((error) => console.warn(error)); // it has been said on the page
