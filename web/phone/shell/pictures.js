// The browser decodes a request's picture before Python sees it. That settles orientation and colour profiles.

import { free } from "./memory.js";

const LONGEST_SIDE = 2100; // pixels; larger photos are halved until they fit, to spare a phone's memory

const canvas = new OffscreenCanvas(1, 1); // one for all pictures, because a discarded one keeps its pixels for long

/** A frame is the whole body, and a photo is the field "photo" of a form. Null if there is none, or it is none. */
export async function pictureIn(body, type = "") {
  try {
    if (type.startsWith("image/")) return await decode(new Blob([body], { type }));
    if (!type.startsWith("multipart/form-data")) return null;
    const photo = (await new Response(body, { headers: { "content-type": type } }).formData()).get("photo");
    return photo instanceof Blob ? await decode(photo) : null;
  } catch {
    return null; // Python says so, if it wanted one
  }
}

async function decode(blob) {
  const bitmap = await createImageBitmap(blob);
  const { width: fullWidth, height: fullHeight } = bitmap;
  const shrunk = 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(fullWidth, fullHeight) / LONGEST_SIDE)));
  const [width, height] = [fullWidth, fullHeight].map((side) => Math.ceil(side / shrunk));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  Object.assign(pen, { fillStyle: "#fff", imageSmoothingQuality: "medium" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { fullWidth, fullHeight, width, height, pixels: toBgr(pen.getImageData(0, 0, width, height).data) };
}

function toBgr(rgba) {
  const bgr = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += 3) {
    bgr[to] = rgba[from + 2];
    bgr[to + 1] = rgba[from + 1];
    bgr[to + 2] = rgba[from];
  }
  free(rgba);
  return bgr;
}
