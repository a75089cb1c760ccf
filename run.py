"""Sets the project up in .venv if need be, and starts it. It needs only Python 3.11 or newer.

python run.py              start the score pad
python run.py demo         or any other arguments of the `qwirkle` command
python run.py test [ARGS]  run the tests; ARGS go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def set_up(testing: bool) -> None:
    """Installs again only when pyproject.toml has changed, so that later starts need no network."""
    stamp = ENVIRONMENT / ("installed-for-tests" if testing else "installed")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up in {ENVIRONMENT}. The first time takes a minute or two.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode:
        try:
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Could not make the environment: {error}\nOn Debian and Ubuntu, install python3-venv.")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    if subprocess.run([*install, ".[test]" if testing else "."], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The installation failed, for the reason above. It needs the internet once.")
    for done in {stamp, ENVIRONMENT / "installed"}:
        done.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This needs Python 3.11 or newer, not {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    set_up(testing)
    if testing:
        os.chdir(ROOT)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command itself does
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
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
