// Gets the site's files onto the device, through the service worker.

const { serviceWorker } = navigator;
const AT_ONCE = 4; // files
const PATIENCE = 5000; // milliseconds

const never = new Promise(() => {});
const patience = () => new Promise((resolve) => setTimeout(resolve, PATIENCE));
const event = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

async function ask(worker, ...question) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  if (data.error) throw Object.assign(new Error(), data.error);
  return data.answer;
}

/** A service worker that the browser ends or replaces meanwhile never answers, so the question is repeated. */
async function insist(worker, ...question) {
  for (const asked = []; ; ) {
    asked.push(ask(worker(), ...question).then((answer) => ({ answer })));
    const reply = await Promise.race([...asked, patience()]);
    if (reply) return reply.answer;
  }
}

const askController = (...question) => insist(() => serviceWorker.controller, ...question);

/** An update that has arrived whole is taken now, before anything is under way. Resolves to what is here. */
export async function takeStock(version) {
  const known = await serviceWorker.getRegistration();
  const own = known?.active && known.scope === new URL(".", location).href;
  const registration = own ? known : await serviceWorker.register("service-worker.js");
  if (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    while (!registration.active && worker.state !== "redundant") await event(worker, "statechange");
  }
  const stock = await insist(() => registration.active, "stock");
  if (!serviceWorker.controller) await event(serviceWorker, "controllerchange");
  if (stock.version === version) return stock;
  await askController("keep", "index.html");
  location.reload();
  return never;
}

/** Whether the site has a later version, all of which has now arrived. The files of this one may be gone there. */
export async function isRenewed() {
  const registration = await serviceWorker.getRegistration();
  await Promise.race([registration.update().catch(() => {}), patience()]);
  const worker = registration.installing;
  while (worker?.state === "installing") await event(worker, "statechange");
  return Boolean(registration.waiting);
}

// An earlier version's service worker does not know these two questions.
export const missingNow = async (stock) => (await askController("missing")) ?? stock.missing;
export const dropDamaged = async () => (await askController("damaged")) ?? [];

/** Fetches what is missing of one part. `progress` is told how many of how many bytes are here. */
export async function fetchPart({ files, missing }, part, progress) {
  const all = Object.keys(files).filter((name) => files[name].part === part);
  const names = all.filter((name) => missing.includes(name));
  const got = new Map(all.map((name) => [name, names.includes(name) ? 0 : files[name].bytes]));
  const sum = (numbers) => [...numbers].reduce((all, one) => all + one, 0);
  const total = sum(all.map((name) => files[name].bytes));
  const note = ({ data }) => got.has(data.name) && progress(sum(got.set(data.name, data.got).values()), total);
  if (names.length) progress(sum(got.values()), total);
  const work = async () => {
    for (let name; (name = names.shift()); ) {
      await askController("keep", name);
      note({ data: { name, got: files[name].bytes } });
    }
  };
  serviceWorker.addEventListener("message", note);
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  } finally {
    serviceWorker.removeEventListener("message", note);
  }
}
