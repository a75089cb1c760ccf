"""Gets the pinned packages through npm and pip, and unpacks them."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click

PINS = Path(__file__).parent / "pins.toml"
# MarkupSafe has no pure wheel, but any of its wheels works without the compiled part.
WHEELS_FOR = (
    "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
    "--platform=manylinux_2_28_x86_64",
)

Files = dict[str, bytes]  # by path, with forward slashes


@dataclass(frozen=True, slots=True)
class Package:
    name: str
    version: str
    registry: str
    archive: Path

    def read(self, *names: str) -> Files:
        """Those files of an npm package."""
        with tarfile.open(self.archive) as archive:
            return {
                name: file.read()
                for member in archive
                if (name := member.name.partition("/")[2]) in names and (file := archive.extractfile(member))
            }

    def unzipped(self, wanted: Callable[[str], object]) -> Files:
        """Those files of a wheel."""
        with zipfile.ZipFile(self.archive) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if name[-1] != "/" and wanted(name)}


def fetch(folder: Path, pins_file: Path = PINS) -> dict[str, Package]:
    pins = tomllib.loads(pins_file.read_text(encoding="utf-8"))
    from_npm = [f"{name}@{version}" for name, (version, _) in pins["npm"].items()]
    from_pypi = [f"{name}=={version}" for name, (version, _) in (pins["pypi"] | pins["notices"]).items()]
    run("npm could not fetch the packages", [program("npm"), "pack", "--ignore-scripts", *from_npm], folder)
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    run("pip could not fetch the packages", [*pip, "--only-binary=:all:", *WHEELS_FOR, *from_pypi], folder)
    return {
        name: Package(name, version, registry, checked(folder, name, version, sha256))
        for registry, pinned in pins.items()
        for name, (version, sha256) in pinned.items()
    }


def checked(folder: Path, name: str, version: str, sha256: str) -> Path:
    stem = f"{name.lstrip('@').replace('/', '-')}-{version}"
    (archive,) = (path for path in folder.iterdir() if path.name.lower().startswith(stem))
    if (found := hashlib.sha256(archive.read_bytes()).hexdigest()) != sha256:
        raise click.ClickException(f"{archive.name} is not the file that was pinned: its SHA-256 is {found}.")
    return archive


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise click.ClickException(
        f"This needs {name}, which comes with Node.js 20 or newer. Install that first."
    )


def run(failure: str, words: list[str], folder: Path) -> None:
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise click.ClickException(f"{failure}:\n{(done.stdout + done.stderr).strip()[-2000:]}")
