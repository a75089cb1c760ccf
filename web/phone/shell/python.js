// Starts Python from the site's files, and later adds the camera's parts to it.

import { free } from "./memory.js";
import { networks } from "./network.js";
import { bridge } from "./opencv.js";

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

export async function startPython() {
  const loading = import(runtime("pyodide.mjs")).then(({ loadPyodide }) => loadPyodide({ env: { PYTHONPATH: "/app" } }));
  const [python, pack] = await Promise.all([loading, bytesOf("pad.pack")]);
  unpack(python, pack);
  python.runPython("import importlib; importlib.invalidate_caches()");
  return python;
}

export async function addCameraParts(python) {
  // A browser remembers that an import has failed, and would not try it again.
  for (const name of ["opencv.js", "jpeg.js", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
    await (await found(name)).body.cancel();
  }
  globalThis.opencvBinary = await bytesOf("opencv.wasm"); // its script looks there
  const [pack, { default: startOrt }, { JPEGEncoder }] = await Promise.all([
    bytesOf("camera.pack"),
    import(runtime("ort-wasm-simd-threaded.mjs")),
    import(runtime("jpeg.js")),
    import(runtime("opencv.js")),
  ]);
  const [cv, ort] = await Promise.all([globalThis.cv, startOrt({ numThreads: 1 })]);
  free(globalThis.opencvBinary);
  const heap = () => python._module.HEAPU8;
  const encoder = new JPEGEncoder(); // one for all pictures, because its tables are large
  const jpeg = (at, width, height, quality) => encoder.encode({ data: heap().subarray(at), width, height }, quality);
  unpack(python, pack);
  python.registerJsModule("camera_parts", { ...bridge(cv, heap), ...networks(ort, heap), jpeg });
  python.runPython(`
import importlib, sys
importlib.invalidate_caches()
sys.modules["cv2"] = importlib.import_module("web.phone.opencv")
importlib.import_module("web.phone.products").install()
`);
}
