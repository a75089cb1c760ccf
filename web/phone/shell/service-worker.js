// Keeps the site's files on the device, and hands the app's requests to a tab in which Python runs.
// `qwirkle site` puts SITE in front: {version, files: {name: {from, bytes, sha256, type, part}}}.

const HOME = new URL(registration.scope);
const POLICY = "default-src 'self'; script-src 'self' 'unsafe-eval'"; // for the worker: nothing goes elsewhere
const shelf = () => caches.open(`files of ${HOME.pathname}`);
const moment = () => new Promise((resolve) => setTimeout(resolve, 500));
const fetching = new Map();

/** Files are kept by their content, so two versions share what they can and never mix. */
const keyOf = (name) => new URL(`${SITE.files[name].from}?${SITE.files[name].sha256}`, HOME).href;

async function tabs() {
  const all = await clients.matchAll({ includeUncontrolled: true });
  return all.filter(({ url }) => [HOME.pathname, `${HOME.pathname}index.html`].includes(new URL(url).pathname));
}

async function missing() {
  const kept = new Set((await (await shelf()).keys()).map(({ url }) => url));
  return Object.keys(SITE.files).filter((name) => !kept.has(keyOf(name)));
}

async function download(name) {
  const response = await fetch(keyOf(name), { cache: "no-store" });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  const [reader, pieces, watching] = [response.body.getReader(), [], await tabs()];
  for (let piece, got = 0; (piece = (await reader.read()).value); ) {
    pieces.push(piece);
    got += piece.length;
    for (const tab of watching) tab.postMessage({ name, got });
  }
  return new Blob(pieces);
}

/** Some hosts add lines of their own to a page, so that is known by its version. */
async function isRight(name, blob) {
  if (name === "index.html") return (await blob.text()).includes(SITE.version);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("") === SITE.files[name].sha256;
}

async function keep(name) {
  const { from, type } = SITE.files[name];
  let blob = await download(name);
  if (!(await isRight(name, blob))) throw new Error(`${name} is not of this version`);
  if (from !== name) blob = await new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  const headers = { "Content-Type": type, ...(name === "shell/worker.js" && { "Content-Security-Policy": POLICY }) };
  await (await shelf()).put(keyOf(name), new Response(blob, { headers }));
}

async function file(name) {
  const kept = async () => (await shelf()).match(keyOf(name));
  const found = await kept();
  if (found) return found;
  if (!fetching.has(name)) fetching.set(name, keep(name).finally(() => fetching.delete(name)));
  await fetching.get(name);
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

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  if (origin !== HOME.origin || !pathname.startsWith(HOME.pathname)) return;
  const path = pathname.slice(HOME.pathname.length);
  const [, root, route] = path.match(/^(app|demo)(\/.*)/) ?? path.match(/^()(api\/.*)/) ?? [];
  const name = route?.startsWith("/static/") ? route.slice(1) : path || "index.html";
  if (Object.hasOwn(SITE.files, name)) event.respondWith(file(name));
  else if (route && request.destination === "document") event.respondWith(Response.redirect(`${HOME}#${root === "app" ? route + search : ""}`));
  else if (route) event.respondWith(relay(request, root === "demo"));
});

// The first version is fetched by the page, which shows the progress. A later one counts only when it is whole.
addEventListener("install", (event) => {
  const fetchAll = async () => {
    for (const name of await missing()) await file(name);
  };
  if (registration.active) event.waitUntil(fetchAll());
});

addEventListener("activate", (event) => {
  const tidy = async () => {
    const [cache, wanted] = [await shelf(), new Set(Object.keys(SITE.files).map(keyOf))];
    for (const key of await cache.keys()) {
      if (!wanted.has(key.url) && !registration.installing && !registration.waiting) await cache.delete(key);
    }
  };
  event.waitUntil(tidy());
});

const QUESTIONS = {
  async stock() {
    await clients.claim();
    return { ...SITE, missing: await missing() };
  },
  /** Never while another tab may be in a game. */
  async takeOver() {
    for (let looks = 0; looks < 4 && (await tabs()).length > 1; looks++) await moment(); // one may be closing
    const free = (await tabs()).length === 1 && !(await missing()).length;
    if (free) skipWaiting();
    return free;
  },
  keep: (name) => file(name).then(() => true),
};

addEventListener("message", (event) => {
  const [[question, ...details], [port]] = [event.data, event.ports];
  const answering = QUESTIONS[question](...details).then(
    (answer) => port.postMessage({ answer }),
    ({ name, message }) => port.postMessage({ error: { name, message } }),
  );
  event.waitUntil(answering);
});
