// Keeps the site's files on the device, and hands the app's requests to a tab in which Python runs.
// `qwirkle site` puts LOST_PAGE in front, and SITE: {version, files: {name: {from, bytes, sha256, unpacked, type, part}}}.
//
// The version that is served is noted beside the files, and need not be this script's own. A browser changes its
// service worker whenever it likes, and a start must not wait for that. So a later version's pages may meet this
// script: keep the listing's form, the questions and the relayed messages as they are.

const HOME = new URL(registration.scope);
const POLICY = "default-src 'self'; script-src 'self' 'unsafe-eval'"; // for the worker: nothing goes elsewhere
const STALLED = 20000; // milliseconds without a byte, after which a download is given up
const shelf = () => caches.open(`files of ${HOME.pathname}`);
const moment = () => new Promise((resolve) => setTimeout(resolve, 500));
const fetching = new Map();

const [SERVED, NEWEST] = ["served", "newest"].map((name) => new URL(`versions/${name}`, HOME).href);
const noted = async (key) => (await (await shelf()).match(key))?.json();
const note = async (key, site) => (await shelf()).put(key, new Response(JSON.stringify(site)));
let serving = null;
const served = async () => (serving ??= (await noted(SERVED)) ?? SITE);

/** Files are kept by their content, so two versions share what they can and never mix. */
const keyOf = ({ files }, name) => new URL(`${files[name].from}?${files[name].sha256}`, HOME).href;

async function tabs() {
  const all = await clients.matchAll({ includeUncontrolled: true });
  return all.filter(({ url }) => [HOME.pathname, `${HOME.pathname}index.html`].includes(new URL(url).pathname));
}

async function missing(site) {
  const kept = new Set((await (await shelf()).keys()).map(({ url }) => url));
  return Object.keys(site.files).filter((name) => !kept.has(keyOf(site, name)));
}

async function download(site, name) {
  const limit = new AbortController();
  const wait = () => setTimeout(() => limit.abort(), STALLED);
  let timer = wait();
  try {
    const response = await fetch(keyOf(site, name), { cache: "no-store", signal: limit.signal });
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const [reader, pieces, watching] = [response.body.getReader(), [], await tabs()];
    for (let piece, got = 0; (piece = (await reader.read()).value); ) {
      clearTimeout(timer);
      timer = wait();
      pieces.push(piece);
      got += piece.length;
      for (const tab of watching) tab.postMessage({ name, got });
    }
    return new Blob(pieces);
  } catch (error) {
    throw limit.signal.aborted ? new Error(`${name} has stopped arriving`) : error;
  } finally {
    clearTimeout(timer);
  }
}

async function sha256(body) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await body.arrayBuffer()));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Some hosts add lines of their own to a page, so that is known by its version. */
async function isRight(site, name, blob) {
  return name === "index.html" ? (await blob.text()).includes(site.version) : (await sha256(blob)) === site.files[name].sha256;
}

async function keep(site, name) {
  const { from, type } = site.files[name];
  let blob = await download(site, name);
  if (!(await isRight(site, name, blob))) throw new Error(`${name} is not of this version`);
  if (from !== name) blob = await new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  const headers = { "Content-Type": type, ...(name === "shell/worker.js" && { "Content-Security-Policy": POLICY }) };
  await (await shelf()).put(keyOf(site, name), new Response(blob, { headers }));
}

async function file(site, name) {
  const key = keyOf(site, name);
  const kept = async () => (await shelf()).match(key);
  const found = await kept();
  if (found) return found;
  if (!fetching.has(key)) fetching.set(key, keep(site, name).finally(() => fetching.delete(key)));
  await fetching.get(key);
  return kept();
}

/** Null if the tab cannot answer, or closes first. */
async function askTab(tab, message) {
  const { port1, port2 } = new MessageChannel();
  const answered = new Promise((resolve) => (port1.onmessage = resolve));
  tab.postMessage(message, [port2]);
  do {
    const reply = await Promise.race([answered, moment()]);
    if (reply) return reply.data;
  } while ((await tabs()).some(({ id }) => id === tab.id));
  return null;
}

/** Any tab can answer, since they share the games. Only a camera's pictures are with one tab alone. */
async function relay(request, demo) {
  const fitting = (await tabs()).filter(({ url }) => new URL(url).searchParams.has("demo") === demo);
  const visible = fitting.filter(({ visibilityState }) => visibilityState === "visible"); // others may be frozen
  const { url, method, headers } = request;
  const message = { url, method, headers: [...headers], body: await request.arrayBuffer() };
  let answer = null;
  for (const tab of visible.length ? visible : fitting) {
    answer = (await askTab(tab, message)) ?? answer;
    if (answer && (answer.status !== 404 || method !== "GET")) break;
  }
  return answer ? new Response(answer.body.length ? answer.body : null, answer) : Response.error();
}

async function respond(request, { pathname, search }) {
  const [site, path] = [await served(), pathname.slice(HOME.pathname.length)];
  const [, root, route] = path.match(/^(app|demo)(\/.*)/) ?? path.match(/^()(api\/.*)/) ?? [];
  const name = route?.startsWith("/static/") ? route.slice(1) : path || "index.html";
  if (name === "index.html") return file(site, name).catch(() => new Response(LOST_PAGE, { headers: { "Content-Type": "text/html" } }));
  if (Object.hasOwn(site.files, name)) return file(site, name);
  if (!route) return fetch(request);
  if (request.destination === "document") return Response.redirect(`${HOME}#${root === "app" ? route + search : ""}`);
  return relay(request, root === "demo");
}

addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (url.origin === HOME.origin && url.pathname.startsWith(HOME.pathname)) event.respondWith(respond(event.request, url));
});

// The first version is fetched by the page, which shows the progress. A later one counts only when it is whole.
addEventListener("install", (event) => {
  const fetchAll = async () => {
    if (registration.active) for (const name of await missing(SITE)) await file(SITE, name);
    await note(NEWEST, SITE);
  };
  event.waitUntil(fetchAll());
});

/** Serves that version from now on, and drops the files of older ones. */
async function changeTo(site) {
  await note(SERVED, site);
  serving = site;
  const [cache, wanted] = [await shelf(), new Set([SERVED, NEWEST, ...Object.keys(site.files).map((name) => keyOf(site, name))])];
  const keys = await cache.keys();
  if (registration.installing || (await noted(NEWEST))?.version !== site.version) return; // a still newer one has files here
  for (const key of keys) if (!wanted.has(key.url)) await cache.delete(key);
}

// That happens only when the last tab has closed.
addEventListener("activate", (event) => event.waitUntil(noted(NEWEST).then((site) => changeTo(site ?? SITE))));

/** Never while another tab may be in a game. */
async function takeUpdate() {
  const newest = await noted(NEWEST);
  if (!newest || newest.version === (await served()).version || (await missing(newest)).length) return;
  for (let looks = 0; looks < 4 && (await tabs()).length > 1; looks++) await moment(); // one may be closing
  if ((await tabs()).length === 1) await changeTo(newest);
}

const QUESTIONS = {
  /** A tab asks this as it starts. */
  async stock() {
    await clients.claim();
    await takeUpdate().catch(console.warn); // with full storage, the old version still starts
    const site = await served();
    return { ...site, missing: await missing(site) };
  },
  keep: async (name) => Boolean(await file(await served(), name)),
  /** Any page of the same host can clear the files, and with them the note of which version is served. */
  async missing() {
    if (!(await noted(SERVED))) await note(SERVED, await served());
    return missing(await served());
  },
  /** Drops the files that are no longer as they were fetched, and names them. */
  async damaged() {
    const [site, cache, dropped] = [await served(), await shelf(), []];
    for (const [name, { unpacked }] of Object.entries(site.files)) {
      const kept = name !== "index.html" && (await cache.match(keyOf(site, name)));
      if (!kept || (await sha256(kept).catch(() => null)) === unpacked) continue;
      await cache.delete(keyOf(site, name));
      dropped.push(name);
    }
    return dropped;
  },
};

addEventListener("message", (event) => {
  const [[question, ...details], [port]] = [event.data, event.ports];
  const answering = Promise.resolve(QUESTIONS[question]?.(...details)).then(
    (answer) => port.postMessage({ answer }),
    ({ name, message }) => port.postMessage({ error: { name, message } }),
  );
  event.waitUntil(answering);
});
