// The browser decodes a request's picture before Python sees it. That settles orientation and colour profiles.

const LONGEST_SIDE = 2100; // pixels; larger photos are halved until they fit, to spare a phone's memory

const canvas = new OffscreenCanvas(1, 1); // one for all pictures, because a discarded one keeps its pixels for long

export class Picture {
  /** The full size is that before it was halved. */
  constructor({ rgba, width, height, fullWidth = width, fullHeight = height }) {
    Object.assign(this, { rgba, width, height, fullWidth, fullHeight });
  }

  /** Writes the pixels as blue, green and red into a NumPy array of that size. */
  copyTo(array) {
    const buffer = array.getBuffer("dataview");
    const [bgr, pixels] = [buffer.data, new Uint32Array(this.rgba.buffer)];
    const last = pixels.length - 1;
    // A pixel is read as 0xAABBGGRR and written as BB GG RR 00. The next one covers that fourth byte.
    for (let at = 0; at < last; at++) bgr.setUint32(3 * at, pixels[at] << 8);
    bgr.setUint16(3 * last, pixels[last] >> 8);
    bgr.setUint8(3 * last + 2, pixels[last]);
    buffer.release();
  }
}

/** The whole body if that is a picture, or the field "photo" of a form. Null if there is none, or it cannot be opened. */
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
  return new Picture({ fullWidth, fullHeight, width, height, rgba: pen.getImageData(0, 0, width, height).data });
}
