"""Asks `pip download` whether the project installs from wheels alone on each system and Python.

    .venv/bin/python .ci/platforms.py [PYTHON...]

Prints a table of the OpenCV that each would get and what it would lack. Nothing is installed or run.
"""

import re
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEM_NAMES = {"win32": "Windows", "darwin": "Darwin", "linux": "Linux"}


class NoWheel(Exception):
    pass


@dataclass(frozen=True, slots=True)
class System:
    name: str
    platform: str
    machine: str
    tags: tuple[str, ...]  # pip adds the older versions of macOS by itself, but not those of glibc


def linux(name: str, machine: str) -> System:
    tags = [f"manylinux_2_{glibc}_{machine}" for glibc in range(28, 16, -1)]
    return System(name, "linux", machine, (*tags, f"manylinux2014_{machine}"))


SYSTEMS = (
    System("Windows, x86-64", "win32", "AMD64", ("win_amd64",)),
    System("Windows, Arm", "win32", "ARM64", ("win_arm64",)),
    System("macOS 12, Intel", "darwin", "x86_64", ("macosx_12_0_x86_64",)),
    System("macOS 13, Intel", "darwin", "x86_64", ("macosx_13_0_x86_64",)),
    System("macOS 12, Arm", "darwin", "arm64", ("macosx_12_0_arm64",)),
    System("macOS 13, Arm", "darwin", "arm64", ("macosx_13_0_arm64",)),
    linux("Linux (glibc 2.28), x86-64", "x86_64"),
    linux("Linux (glibc 2.28), Arm", "aarch64"),
)


def needed(requirements: Iterable[str], system: System, python: str) -> set[str]:
    """Those whose markers hold there. pip would judge the markers by this computer."""
    there = {
        "sys_platform": system.platform,
        "os_name": "nt" if system.platform == "win32" else "posix",
        "platform_system": SYSTEM_NAMES[system.platform],
        "platform_machine": system.machine,
        "python_version": python,
        "python_full_version": f"{python}.0",
        "extra": "",
    }
    return {
        f"{canonicalize_name(one.name)}{one.specifier}"
        for one in map(Requirement, requirements)
        if not one.marker or one.marker.evaluate(there)
    }


def requirements_of(wheel: Path) -> list[str]:
    with ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        return message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])


def download(wanted: set[str], system: System, python: str, folder: Path) -> dict[str, Path]:
    command = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", f"--dest={folder}"]
    command += [f"--python-version={python}", *(f"--platform={tag}" for tag in system.tags), *sorted(wanted)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        missing = re.search(r"No matching distribution found for (\S+)", done.stderr)
        raise NoWheel(f"no wheel of {missing[1]}" if missing else done.stderr.strip().splitlines()[-1])
    return {parse_wheel_filename(wheel.name)[0]: wheel for wheel in folder.glob("*.whl")}


def outcome(declared: list[str], system: System, python: str) -> str:
    wanted = needed(declared, system, python)
    while True:  # once more for what the wheels need only there, such as colorama on Windows
        with TemporaryDirectory() as folder:
            wheels = download(wanted, system, python, Path(folder))
            further = needed(
                (one for wheel in wheels.values() for one in requirements_of(wheel)), system, python
            )
            if not (missing := {one for one in further if Requirement(one).name not in wheels}):
                return summary(wheels)
        wanted |= missing


def summary(wheels: dict[str, Path]) -> str:
    opencv = wheels["opencv-python-headless"]
    major, minor, *_ = parse_wheel_filename(opencv.name)[1].release
    lacking = {
        "FFmpeg": not holds(opencv, r"avcodec|ffmpeg.*\.dll"),
        "AVIF": not holds(wheels["pillow"], r"_avif\..*(so|pyd)$"),
        "HEIC": "pillow-heif" not in wheels,
    }
    return ", no ".join([f"{major}.{minor}", *(name for name, lacks in lacking.items() if lacks)])


def holds(wheel: Path, pattern: str) -> bool:
    with ZipFile(wheel) as archive:
        return any(re.search(pattern, name) for name in archive.namelist())


def main(pythons: list[str]) -> None:
    declared = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["dependencies"]
    print("| system |", " | ".join(pythons), "|")
    print("|---" * (len(pythons) + 1) + "|")
    failed = False
    for system in SYSTEMS:
        cells = []
        for python in pythons:
            try:
                cells.append(outcome(declared, system, python))
            except NoWheel as cause:
                cells.append(str(cause))
                failed = True
        print("|", " | ".join([system.name, *cells]), "|", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main(sys.argv[1:] or list(PYTHONS))
