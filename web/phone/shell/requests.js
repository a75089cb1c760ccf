// Takes the app's requests, from this page, its frame and the service worker, to Python.

import { free } from "./memory.js";

const HOME = new URL(".", location).pathname;

export const demo = new URLSearchParams(location.search).has("demo");
export const root = `${HOME}${demo ? "demo" : "app"}`;

/** The path as the app knows it, or null if it is not the app's. The public routes also lie beside this page. */
export function routeOf({ origin, pathname }) {
  if (origin !== location.origin) return null;
  if (pathname.startsWith(`${root}/`)) return pathname.slice(root.length);
  return pathname.startsWith(`${HOME}api/`) ? pathname.slice(HOME.length - 1) : null;
}

/** WebKit cannot read a request whose form holds a file that a script has made, but it can read a Blob. */
function asBlob(form) {
  const boundary = crypto.randomUUID();
  const quoted = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [...form].flatMap(([name, value]) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`,
    typeof value === "string" ? "" : `; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || "application/octet-stream"}`,
    "\r\n\r\n",
    value,
    "\r\n",
  ]);
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

/** A camera's frame goes beside the request, so that its pixels are handed over and not copied. */
function contentOf(body) {
  const kind = body?.[Symbol.toStringTag]; // the app's pages have classes of their own
  if (kind === "ImageData") return { frame: { width: body.width, height: body.height, rgba: body.data } };
  return { body: kind === "FormData" ? asBlob(body) : body };
}

/** `starting` resolves to the worker. Requests wait for it, so they work from the first moment. `watch` sees each. */
export function serve(starting, watch) {
  async function answer({ url, method, headers, body, frame }) {
    const { port1, port2 } = new MessageChannel();
    const address = new URL(url);
    // A browser adds these two only on the way to a network.
    const all = { "accept-language": navigator.languages.join(), ...Object.fromEntries(headers), cookie: document.cookie };
    const head = { method, path: routeOf(address), query: address.search.slice(1), headers: all };
    const answering = new Promise((resolve) => (port1.onmessage = resolve));
    watch(head, answering);
    (await starting).postMessage({ head, body: new Uint8Array(body), frame }, [port2, body, ...(frame ? [frame.rgba.buffer] : [])]);
    const { data } = await answering;
    port1.close();
    return data;
  }

  const fromNetwork = window.fetch;
  window.fetch = async (resource, options) => {
    const { body, frame } = contentOf(options?.body);
    const request = new Request(resource, options && { ...options, body });
    const { url, method, headers } = request;
    if (routeOf(new URL(url)) === null) return fromNetwork(request);
    const answered = await answer({ url, method, headers, body: await request.arrayBuffer(), frame });
    if (!answered) throw new TypeError("The score pad has stopped.");
    const response = new Response(answered.body.length ? new Blob([answered.body]) : null, answered);
    free(answered.body); // the Blob has its own copy, which WebKit's Response would not have made
    return response;
  };

  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => port?.postMessage(await answer(data).catch(() => null));
}
