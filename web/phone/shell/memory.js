// A browser lets hundreds of megabytes of unused arrays pile up before it collects them.

/** Frees an array's memory now, where the browser can. The array is empty afterwards. */
export function free(array) {
  if (array?.buffer.byteLength) array.buffer.transfer?.(0);
}
