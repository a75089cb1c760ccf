"""Builds the phone edition, step by step."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cli.site.contents import PROJECT, WITH_THE_CAMERA, files_in, library_files, own_files
from cli.site.licensing import licences
from cli.site.packages import Files, Package, fetch, program, run
from cli.site.publishing import LOST_PAGE, PAGE, SERVICE_WORKER, check_free, published, write

PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
ORT = ("dist/ort-wasm-simd-threaded.mjs", "dist/ort-wasm-simd-threaded.wasm")
AT_THE_TOP = (PAGE, LOST_PAGE, SERVICE_WORKER, "manifest.json")


def build(folder: Path, report: Callable[[str], object] = lambda step: None) -> int:
    """Returns the site's size in bytes."""
    try:
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            report("Fetching Pyodide, NumPy, OpenCV and the other pinned packages...")
            packages = fetch(Path(scratch))
            report("Compiling the app for the browser...")
            pyodide, app = compiled(packages, Path(scratch))
            site = published(pad_files(pyodide, app), camera_files(packages, app))
        write(site, folder)
    except OSError as error:
        raise click.ClickException(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
    return sum(map(len, site.values()))


def compiled(packages: dict[str, Package], scratch: Path) -> tuple[Files, Files]:
    """Pyodide's files and the app's, with their Python compiled."""
    pyodide, app = scratch / "pyodide", scratch / "app"
    write(packages["pyodide"].read(*PYODIDE), pyodide)
    write(own_files() | library_files(packages), app)
    run(
        "Node.js could not compile the app",
        [program("node"), str(Path(__file__).with_name("compile.mjs"))],
        scratch,
    )
    return files_in(pyodide, pyodide), files_in(app, app)


def pad_files(pyodide: Files, app: Files) -> Files:
    web = PROJECT / "web"
    shell = files_in(web / "phone" / "shell", web / "phone")
    top = {name: shell.pop(f"shell/{name}") for name in AT_THE_TOP}
    runtime = pyodide | {"pad.pack": pack(app, camera=False)}
    return in_runtime(runtime) | shell | files_in(web / "static", web) | top


def camera_files(packages: dict[str, Package], app: Files) -> Files:
    (encoder,) = packages["jpeg-js"].read("lib/encoder.js").values()
    runtime = {
        **packages["@techstark/opencv-js"].read("dist/opencv.js"),
        **packages["onnxruntime-web"].read(*ORT),
        "jpeg.js": encoder,
        "camera.pack": pack(app, camera=True),
    }
    game = PROJECT / "sample_images" / "game"
    samples = {f"samples/{name}": data for name, data in files_in(game, game).items()}
    return in_runtime(runtime) | samples | {"licences.txt": licences(packages)}


def in_runtime(files: Files) -> Files:
    return {f"runtime/{name.removeprefix('dist/')}": data for name, data in files.items()}


def pack(app: Files, camera: bool) -> bytes:
    """As `unpack` in python.js reads it."""
    files = {name: data for name, data in app.items() if bool(WITH_THE_CAMERA.match(name)) == camera}
    index = json.dumps([(f"/app/{name}", len(data)) for name, data in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])
