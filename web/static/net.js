// Requests to the server, and showing why one was refused.

import { $, $$ } from "./dom.js";

export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error);
    Object.assign(this, { status, answer });
  }
}

/** A GET, or with a body a POST. Resolves to the answer's JSON, or rejects with a Refusal. */
export async function ask(url, body, method = body === undefined ? "GET" : "POST") {
  const raw = body === undefined || body instanceof FormData || body instanceof Blob;
  let response, answer;
  try {
    response = await fetch(url, { method, body: raw ? body : JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new Refusal(0, { error: document.body.dataset.offline });
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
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

/** Writes a message on the error line that is nearest to the element. */
export function complain(element, message) {
  const own = element.matches(".error") ? element : null;
  const line = own ?? $(":scope > .error", element.closest(":has(> .error)") ?? element) ?? $(".error");
  line.textContent = message;
  if (message) line.scrollIntoView({ block: "nearest" });
}

/** Does the work, and shows a refusal beside the element. Resolves to whether it went through. */
export async function attempt(element, work) {
  const place = element.closest(".error, :has(> .error)") ?? $(".error");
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
