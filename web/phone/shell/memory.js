// A browser lets tens of megabytes of unused arrays pile up before it collects them.

/** Frees an array's memory now, by sending it to nobody. `buffer.transfer(0)` frees none that the browser has touched. */
export function free(array) {
  if (!array?.buffer.byteLength) return;
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [array.buffer]);
  for (const port of [port1, port2]) port.close();
}
