// The browser decodes a request's picture before Python sees it. That settles orientation and colour profiles.

const LONGEST_SIDE = 2100; // pixels; larger photos are halved until they fit, to spare a phone's memory

let canvas = null;
let spare = null; // for a frame's pixels; what the browser has written into cannot be freed at once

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
  if (canvas?.width !== width || canvas.height !== height) canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  Object.assign(pen, { fillStyle: "#fff", imageSmoothingQuality: "medium" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { fullWidth, fullHeight, width, height, pixels: await pixelsOf(pen) };
}

/** By way of a video frame where there is one, because that can fill the same array each time. */
async function pixelsOf(pen) {
  const { width, height } = pen.canvas;
  const frame = globalThis.VideoFrame && new VideoFrame(pen.canvas, { timestamp: 0 });
  try {
    if (!/^(RGB|BGR)[AX]$/.test(frame?.format)) return toBgr(pen.getImageData(0, 0, width, height).data, "RGBA");
    const pixels = spare?.length === 4 * width * height ? spare : new Uint8Array(4 * width * height);
    spare = null; // another picture may come meanwhile
    await frame.copyTo(pixels);
    return toBgr((spare = pixels), frame.format);
  } finally {
    frame?.close();
  }
}

function toBgr(pixels, format) {
  const bgr = new Uint8Array((pixels.length / 4) * 3);
  const [blue, red] = [format.indexOf("B"), format.indexOf("R")];
  for (let from = 0, to = 0; from < pixels.length; from += 4, to += 3) {
    bgr[to] = pixels[from + blue];
    bgr[to + 1] = pixels[from + 1];
    bgr[to + 2] = pixels[from + red];
  }
  return bgr;
}
