"""The licences of all that the site holds, as one text."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from cli.site.packages import Package

TEXTS = Path(__file__).parent / "licences"  # for the packages that do not bring their own


def licences(packages: dict[str, Package]) -> bytes:
    own = distribution("qwirkle-companion").read_text("licenses/LICENSE") or "MIT licence"
    parts = [
        ("Qwirkle table companion", own.encode()),
        ("Works inside other works", (TEXTS / "inside.txt").read_bytes()),
        *((path.stem, path.read_bytes()) for path in sorted((TEXTS / "inside").iterdir())),
    ]
    for package in packages.values():
        parts += [(f"{package.name} {package.version}{note}", text) for note, text in _of(package)]
    return b"\xef\xbb\xbf" + b"".join(
        f"{'=' * 78}\n{title}\n\n".encode() + text + b"\n" for title, text in parts
    )


def _of(package: Package) -> Iterator[tuple[str, bytes]]:
    if package.registry != "npm":
        yield from ((f": {name}", text) for name, text in package.unzipped(_is_licence).items())
    elif package.name == "pyodide":
        yield ", whose source is at https://github.com/pyodide/pyodide", (TEXTS / "pyodide.txt").read_bytes()
        yield ": Python", (TEXTS / "python.txt").read_bytes()
    elif package.name == "onnxruntime-web":
        yield "", b"Its licence and notices are those of onnxruntime, below.\n"
    else:
        found = package.read("LICENSE", "lib/encoder.js").items()
        yield from ((f": {name}", text.partition(b"*/")[0]) for name, text in found)


def _is_licence(name: str) -> bool:
    return ".dist-info/licenses/" in name or name.rpartition("/")[2].startswith(
        ("LICENSE", "ThirdPartyNotices")
    )
