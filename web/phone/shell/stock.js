// Gets the site's files onto the device, through the service worker.

const { serviceWorker } = navigator;
const AT_ONCE = 4; // files
const PATIENCE = 5000; // milliseconds

const never = new Promise(() => {});
const event = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

async function ask(worker, ...question) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  if (data.error) throw Object.assign(new Error(), data.error);
  return data.answer;
}

/** A service worker that the browser replaces meanwhile never answers, so its successor is asked. */
async function askForStock(registration) {
  for (const asked = []; ; ) {
    asked.push(ask(registration.active, "stock"));
    const stock = await Promise.race([...asked, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
    if (stock) return stock;
  }
}

/** An update that has arrived whole is taken now, before anything is under way. Resolves to what is here. */
export async function takeStock(version) {
  const known = await serviceWorker.getRegistration();
  const own = known?.active && known.scope === new URL(".", location).href;
  const registration = own ? known : await serviceWorker.register("service-worker.js");
  if (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    while (!registration.active && worker.state !== "redundant") await event(worker, "statechange");
  }
  const stock = await askForStock(registration);
  if (!serviceWorker.controller) await event(serviceWorker, "controllerchange");
  if (stock.version === version) return stock;
  await ask(serviceWorker.controller, "keep", "index.html");
  location.reload();
  return never;
}

/** Fetches what is missing of one part, and tells which share of it is here. */
export async function fetchPart({ files, missing }, part, progress) {
  const names = missing.filter((name) => files[name].part === part);
  const got = new Map(names.map((name) => [name, 0]));
  const sum = (numbers) => [...numbers].reduce((all, one) => all + one, 0);
  const total = sum(names.map((name) => files[name].bytes));
  const note = ({ data }) => got.has(data.name) && progress(sum(got.set(data.name, data.got).values()) / total);
  const work = async () => {
    for (let name; (name = names.shift()); ) {
      await ask(serviceWorker.controller, "keep", name);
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
