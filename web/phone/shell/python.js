// Starts Python from the site's files, and later adds the camera's parts to it.

import { free } from "./memory.js";
import { networks } from "./network.js";
import { bridge } from "./opencv.js";

const MOST_PAGES = 4096; // 256 MB; ONNX Runtime stays within its first 16 for a whole game

const runtime = (name) => new URL(`../runtime/${name}`, import.meta.url).href;

async function found(name) {
  const response = await fetch(runtime(name));
  if (!response.ok) throw new TypeError(`${name}: ${response.status}`);
  return response;
}

const bytesOf = async (name) => new Uint8Array(await (await found(name)).arrayBuffer());

/** A pack is a line of JSON, with each file's path and length, and then the files. Nothing is copied. */
function unpack({ FS }, pack) {
  let at = pack.indexOf(10) + 1;
  for (const [path, length] of JSON.parse(new TextDecoder().decode(pack.subarray(0, at)))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, pack.subarray(at, (at += length)), { canOwn: true });
  }
}

/** Pyodide only logs that it cannot compile its binary, and then waits for ever. */
async function validate(name) {
  const binary = await bytesOf(name);
  if (!WebAssembly.validate(binary)) throw new WebAssembly.CompileError(`${name} cannot be compiled`);
  free(binary);
}

/** ONNX Runtime has no option for its memory, and asks for 4 GB of address space. An iPhone may refuse that. */
function withLessMemory(start) {
  const { Memory } = WebAssembly;
  WebAssembly.Memory = new Proxy(Memory, {
    construct: (_, [wish]) => new Memory({ ...wish, maximum: Math.min(wish.maximum, MOST_PAGES) }),
  });
  try {
    return start(); // which makes its memory before it first waits
  } finally {
    WebAssembly.Memory = Memory;
  }
}

export async function startPython() {
  const loading = import(runtime("pyodide.mjs")).then(({ loadPyodide }) => loadPyodide({ env: { PYTHONPATH: "/app" } }));
  const [python, pack] = await Promise.all([loading, bytesOf("pad.pack"), validate("pyodide.asm.wasm")]);
  unpack(python, pack);
  python.runPython("import importlib; importlib.invalidate_caches()");
  return python;
}

export async function addCameraParts(python) {
  // A browser remembers that an import has failed, and would not try it again.
  for (const name of ["opencv.js", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
    await (await found(name)).body.cancel();
  }
  const [pack, { default: startOrt }, jpegScript] = await Promise.all([
    bytesOf("camera.pack"),
    import(runtime("ort-wasm-simd-threaded.mjs")),
    found("jpeg.js").then((response) => response.text()),
    import(runtime("opencv.js")),
  ]);
  const [cv, ort] = await Promise.all([globalThis.cv, withLessMemory(() => startOrt({ numThreads: 1 }))]);
  const heap = () => python._module.HEAPU8;
  globalThis.eval(jpegScript); // a classic script, which a module's worker cannot import
  const encoder = new globalThis.JPEGEncoder(); // one for all pictures, because its tables are large
  const jpeg = (at, width, height, quality) => encoder.encode({ data: heap().subarray(at), width, height }, quality);
  unpack(python, pack);
  python.registerJsModule("camera_parts", { ...bridge(cv, heap), ...networks(ort, heap), jpeg });
  python.runPython(`
import importlib, sys
importlib.invalidate_caches()
sys.modules["cv2"] = importlib.import_module("web.phone.opencv")
`);
}
