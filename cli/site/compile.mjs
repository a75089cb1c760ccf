// Runs precompile.py in the phone edition's own Python. Its working folder holds pyodide/ and app/.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide/pyodide.mjs"));
const python = await loadPyodide({ env: { PYTHONPATH: "/app", PYTHONHASHSEED: "0" } });
python.mountNodeFS("/app", resolve("app"));
python.mountNodeFS("/pyodide", resolve("pyodide"));
try {
  python.runPython("import importlib; importlib.invalidate_caches()");
  python.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
