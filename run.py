"""Sets the project up in .venv if need be, and starts it. It needs only Python 3.11 or newer.

python run.py              start the score pad
python run.py demo         or any other arguments of the `qwirkle` command
python run.py test [ARGS]  run the tests on every core; ARGS go to pytest
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
EXTRAS = ("test", "benchmark")  # commands that need the extra of their own name
ON_EVERY_CORE = ("--numprocesses", "auto", "--dist", "worksteal")


def set_up(extra: str | None) -> None:
    """Installs again only when pyproject.toml has changed, so that later starts need no network."""
    stamp = ENVIRONMENT / (f"installed-for-{extra}" if extra else "installed")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up in {ENVIRONMENT}. The first time takes a minute or two.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode:
        try:
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Could not make the environment: {error}\nOn Debian and Ubuntu, install python3-venv.")
    install(f".[{extra}]" if extra else ".")
    for done in {stamp, ENVIRONMENT / "installed"}:
        done.write_text(wanted)


def install(project: str) -> None:
    """From wheels alone: compiling OpenCV would take an hour without a word, and then most likely fail."""
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--editable"]
    command = [str(PYTHON), "-m", "pip", "install", *options, project]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(why_not_installed(done.stdout + done.stderr))


def why_not_installed(complaint: str) -> str:
    missing = re.search(r"No matching distribution found for ([\w.-]+)", complaint)
    # Without a connection pip ends in the same words, but it fails on the build tool, which runs anywhere.
    if not missing or missing[1] == "hatchling" or "Retrying" in complaint:
        return f"{complaint}\nThe installation failed, for the reason above. It needs the internet once."
    return (
        f"This cannot be installed here, because {missing[1]} has no ready-made package for Python "
        f"{platform.python_version()} on {sysconfig.get_platform()} (the README lists what works)."
    )


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This needs Python 3.11 or newer, not {sys.version.split()[0]}.")
    extra = next((word for word in arguments[:1] if word in EXTRAS), None)
    set_up(extra)
    if extra == "test":
        os.chdir(ROOT)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command itself does
        command = [str(PYTHON), "-m", "pytest", *ON_EVERY_CORE, *arguments[1:]]
    else:
        command = [str(PROGRAMS / "qwirkle"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(0)  # the console sent it to the program too


if __name__ == "__main__":
    main(sys.argv[1:])
