// OpenCV's browser build, as `web/phone/opencv/bridge.py` calls it. It knows no function by name.

/** `heap` gives Python's memory, which moves when it grows. */
export function bridge(cv, heap) {
  const types = ["8U", "8S", "16U", "16S", "32S", "32F", "64F"].map((depth) => cv[`CV_${depth}`]);
  const perChannel = cv.CV_8UC2 - cv.CV_8UC1;
  let made = []; // OpenCV frees nothing by itself; these go with the next call
  let held = []; // the bytes of the last call's arrays, until Python has made room for them
  let kept = null; // {number, mat}: the copy of an array that cannot change

  const own = (thing) => (made.push(thing), thing);

  function toMat(array) {
    if (!array.keep) return own(copyOf(array));
    if (kept?.number !== array.keep) {
      if (kept) own(kept.mat); // it may be another argument of this call
      kept = { number: array.keep, mat: copyOf(array) };
    }
    return kept.mat;
  }

  function copyOf({ at, shape: [rows, columns, channels], depth }) {
    const mat = new cv.Mat(rows, columns, types[depth] + perChannel * (channels - 1));
    const { data } = mat;
    data.set(heap().subarray(at, at + data.length));
    return mat;
  }

  function toArgument(value) {
    if (value?.shape) return toMat(value);
    if (value?.out) return own(value.out === "mat" ? new cv.Mat() : new cv.MatVector());
    if (!value?.mats) return value;
    const vector = own(new cv.MatVector());
    for (const one of value.mats) vector.push_back(toMat(one));
    return vector;
  }

  function toResult(value) {
    if (value instanceof cv.MatVector) return contours(value);
    if (!(value instanceof cv.Mat)) return value ?? null;
    const shape = value.empty() ? [0, 0, 1] : [value.rows, value.cols, value.channels()];
    return { shape, depth: types.indexOf(value.depth()), held: held.push(() => value.data) - 1 };
  }

  /** All in one array, because a picture has thousands. */
  function contours(vector) {
    const [ends, count] = [[], vector.size()];
    let points = new Int32Array(2 ** 14);
    let filled = 0;
    for (let number = 0; number < count; number++) {
      const contour = vector.get(number);
      const more = contour.data32S;
      if (filled + more.length > points.length) {
        const before = points;
        (points = new Int32Array(2 * (filled + more.length))).set(before);
      }
      points.set(more, filled);
      ends.push((filled += more.length) / 2);
      contour.delete();
    }
    const bytes = () => new Uint8Array(points.buffer, 0, 4 * filled);
    return { shape: [filled / 2, 1, 2], depth: types.indexOf(cv.CV_32S), ends, held: held.push(bytes) - 1 };
  }

  return {
    constant: (name) => (typeof cv[name] === "number" ? cv[name] : undefined),

    call(name, json) {
      for (const thing of made) thing.delete();
      [made, held] = [[], []];
      const given = JSON.parse(json);
      const passed = given.map(toArgument);
      let returned;
      try {
        returned = cv[name](...passed);
      } catch (error) {
        throw new Error(`cv2.${name}: ${typeof error === "number" ? cv.exceptionFromPtr(error).msg : error}`);
      }
      if (returned instanceof cv.Mat) own(returned);
      return JSON.stringify([returned, ...passed.filter((_, place) => given[place]?.out)].map(toResult));
    },

    fetch: (number, at) => heap().set(held[number](), at),
  };
}
