// Requests to the server, and showing why one was refused.

import { $, $$ } from "./dom.js";
import { onDevice, send } from "./host.js";

export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error);
    Object.assign(this, { status, answer });
  }
}

const PATIENCE = 6000; // milliseconds for an answer; a request can hang for minutes when the Wi-Fi drops
const PAUSES = [300, 700, 1500, 2000]; // between the tries of a request that gets none

/** Dispatches "back" with the first answer after a request that got none: the program may have been restarted. */
export const connection = new EventTarget();
let lost = false;

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** A GET, or with a body a POST. Resolves to the answer's JSON, or rejects with a Refusal. Files take their time. */
export async function ask(url, body, method = body === undefined ? "GET" : "POST") {
  const file = body instanceof FormData || body instanceof File;
  const raw = body === undefined || file || body instanceof Blob || body instanceof ImageData;
  const { offline } = document.body.dataset;
  const limit = new AbortController();
  const timer = file || onDevice ? null : setTimeout(() => limit.abort(), PATIENCE);
  let response, answer;
  try {
    response = await send(url, { method, body: raw ? body : JSON.stringify(body), signal: limit.signal });
    answer = await response.json();
  } catch {
    lost = true;
    throw new Refusal(0, { error: offline });
  } finally {
    clearTimeout(timer);
  }
  withdraw(offline);
  if (lost) {
    lost = false;
    connection.dispatchEvent(new Event("back"));
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

/** Asks again until an answer comes. Only for requests that have their effect once, however often they arrive. */
export async function insist(...request) {
  for (let tries = 0; ; tries++) {
    try {
      return await ask(...request);
    } catch (refusal) {
      if (refusal.status) throw refusal;
      if (tries > 1) complain($("dialog[open] details[open] form") ?? $("dialog[open] .error, #trouble") ?? $("main"), refusal.message);
      await sleep(PAUSES[tries] ?? PAUSES[PAUSES.length - 1]);
    }
  }
}

/** On a phone, waits for the download of the camera's parts, while the place's "busy" line shows. */
export async function untilPhotosCanBeRead(place) {
  if (!onDevice || ["checking", "ready"].includes(parent.device.supply.state)) return;
  $(".busy", place).hidden = false;
  await ask("/ui/photos/ready").finally(() => ($(".busy", place).hidden = true));
}

/** Sends a photo, while the place's "busy" line shows. */
export async function askAboutPhoto(url, file, place) {
  const form = new FormData();
  form.append("photo", file);
  $(".busy", place).hidden = false;
  try {
    return await ask(url, form);
  } finally {
    $(".busy", place).hidden = true;
  }
}

/** Takes the files out of an input, so that choosing the same one again counts as a change. */
export function takeFiles(input) {
  const files = [...input.files];
  input.value = "";
  return files;
}

/** The nearest of the element and its ancestors that is an error line, or has one as a child. */
function placeOf(element) {
  const has = (place) => place.matches(".error") || $(":scope > .error", place);
  while (element && !has(element)) element = element.parentElement;
  return element ?? $(".error");
}

/** Writes a message on the error line that is nearest to the element. */
export function complain(element, message) {
  const place = placeOf(element);
  const line = $(":scope > .error", place) ?? place;
  line.textContent = message;
  if (message) line.scrollIntoView({ block: "nearest" });
}

/** Takes a message off the page, wherever it stands, because its cause has gone. With none, takes all of them off. */
export function withdraw(message) {
  for (const line of $$(".error:not([hidden])")) if (message === undefined || line.textContent === message) line.textContent = "";
}

/** Does the work, and shows a refusal beside the element. Resolves to whether it went through. */
export async function attempt(element, work) {
  const place = placeOf(element);
  try {
    await work();
    for (const line of [place, ...$$(".error", place)]) if (line.matches(".error")) line.textContent = "";
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(place.isConnected ? place : $(".error"), error.message);
    return false;
  }
}

/** Returns a function that runs jobs one after another, so that quick taps keep their order. */
export function inOrder() {
  let last = Promise.resolve();
  return (job) => (last = last.then(job, job));
}
