// The thread in which Python runs, so that the page never waits for a reading.

import { startPython } from "./python.js";
import { Server, Trouble } from "./server.js";
import { NoVault, Vault } from "./vault.js";

const TICK = 250; // milliseconds

function fail(error) {
  const word = error instanceof WebAssembly.CompileError ? "old" : (error.word ?? "broken");
  postMessage({ failed: word, detail: String(error.message).trim().split("\n").pop() });
}

async function start({ root, demo }) {
  const vault = demo ? new NoVault() : new Vault(`games of ${root}`);
  await vault.load().catch((error) => {
    throw new Trouble(error?.name === "QuotaExceededError" ? "full" : "private", error);
  });
  const server = new Server(await startPython(), root, vault, (state) => postMessage(state));
  await server.start();
  postMessage({ started: true });
  const tick = () => server.tick().then(() => setTimeout(tick, TICK), fail);
  tick();
  return server;
}

let starting;

onmessage = async ({ data, ports: [port] }) => {
  try {
    if (!port) return void (await (starting = start(data)));
    const answer = await (await starting).answer(data.head, data.body, data.frame);
    port.postMessage(answer, [answer.body.buffer]);
  } catch (error) {
    port?.postMessage(null);
    fail(error);
  }
};
