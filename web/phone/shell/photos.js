// A reload ends Python, and with it the reading of a photo. The next start has to say so.

import { memory } from "../static/dom.js";
import { demo, root } from "./requests.js";

/** Tells whether a photo was dropped. Returns a function that is given each request, and the promise of its answer. */
export function watchPhotos(tell) {
  const underWay = memory(`photos of ${root}`, "sessionStorage");
  let count = 0;
  tell(!demo && Boolean(underWay.get()));
  underWay.set(null);
  return ({ headers }, answering) => {
    if (!headers["content-type"]?.startsWith("multipart/form-data")) return;
    tell(false);
    underWay.set(++count);
    answering.then(() => underWay.set(--count));
  };
}
