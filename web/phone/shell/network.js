// ONNX Runtime, as `web/phone/opencv/dnn.py` calls it. Python cannot wait for a promise, so this uses the
// exports beneath the package's asynchronous interface. They are those of the pinned version.

const [FLOAT, ON_CPU, ALL_OPTIMIZATIONS, ONLY_ERRORS] = [1, 1, 99, 3];

/** `heap` gives Python's memory, which moves when it grows. */
export function networks(ort, heap) {
  const sessions = [];
  let output = null;

  const word = (at) => ort.getValue(at, "i32");

  function check(fine, doing) {
    if (!fine) throw new Error(`ONNX Runtime failed at ${doing}.`);
  }

  /** Whole numbers on the stack. */
  function words(...values) {
    const at = ort.stackAlloc(4 * values.length);
    values.forEach((value, place) => ort.setValue(at + 4 * place, value, "i32"));
    return at;
  }

  /** Runs the work, and then frees the stack and whatever it has borrowed from Python's memory. */
  function borrowing(work) {
    const [stack, copies] = [ort.stackSave(), []];
    try {
      return work((from, length) => {
        const at = ort._malloc(length);
        ort.HEAPU8.set(heap().subarray(from, from + length), at);
        return (copies.push(at), at);
      });
    } finally {
      for (const at of copies) ort._free(at);
      ort.stackRestore(stack);
    }
  }

  function nameOf(session, place) {
    const found = words(0, 0);
    check(!ort._OrtGetInputOutputMetadata(session, place, found, found + 4), "finding a name");
    return word(found);
  }

  function read(tensor) {
    const found = words(0, 0, 0, 0);
    check(!ort._OrtGetTensorData(tensor, found, found + 4, found + 8, found + 12), "reading the output");
    const [data, sides] = [word(found + 4), word(found + 8)];
    const shape = Array.from({ length: word(found + 12) }, (_, axis) => word(sides + 4 * axis));
    ort._OrtFree(sides);
    output = ort.HEAPU8.slice(data, data + bytesIn(shape));
    return shape;
  }

  const bytesIn = (shape) => shape.reduce((size, side) => size * side, 4);

  check(!ort._OrtInit(1, ONLY_ERRORS), "starting");
  const running = ort._OrtCreateRunOptions(ONLY_ERRORS, 0, false, 0);

  return {
    openNetwork: (from, length) =>
      borrowing((copy) => {
        const options = ort._OrtCreateSessionOptions(ALL_OPTIMIZATIONS, true, true, 0, false, 0, 0, ONLY_ERRORS, 0, 0);
        const session = ort._OrtCreateSession(copy(from, length), length, options);
        ort._OrtReleaseSessionOptions(options);
        check(session, "opening the network");
        const counts = words(0, 0);
        check(!ort._OrtGetInputOutputCount(session, counts, counts + 4), "counting the inputs");
        const inputNames = Array.from({ length: word(counts) }, (_, place) => nameOf(session, place));
        return sessions.push({ session, inputNames, outputName: nameOf(session, inputNames.length) }) - 1;
      }),

    /** The JSON lists each input's address and shape. Returns the output's shape. */
    runNetwork: (number, json) =>
      borrowing((copy) => {
        const { session, inputNames, outputName } = sessions[number];
        const inputs = JSON.parse(json).map(([from, shape]) =>
          ort._OrtCreateTensor(FLOAT, copy(from, bytesIn(shape)), bytesIn(shape), words(...shape), shape.length, ON_CPU),
        );
        const result = words(0);
        try {
          const failed = ort._OrtRun(session, words(...inputNames), words(...inputs), inputs.length, words(outputName), 1, result, running);
          check(!failed, "running the network");
          return JSON.stringify(read(word(result)));
        } finally {
          for (const tensor of [...inputs, word(result)]) if (tensor) ort._OrtReleaseTensor(tensor);
        }
      }),

    fetchOutput: (at) => heap().set(output, at),
  };
}
