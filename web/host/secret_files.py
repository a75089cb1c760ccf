"""Files that only their owner may read."""

import os
import tempfile
from pathlib import Path

from scorer.messages import Message, Refusal


def read_secret(path: Path) -> bytes:
    """Empty if there is no such file."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Refusal(
            Message("%(file)s cannot be read: %(cause)s.", file=path, cause=error.strerror)
        ) from error


def write_secret(path: Path, content: bytes) -> None:
    """Whole or not at all. On Windows it is as private as the user's own data folder."""
    try:
        handle, name = tempfile.mkstemp(dir=path.parent)  # made with mode 0600
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        Path(name).replace(path)
    except OSError as error:
        raise Refusal(
            Message("%(file)s cannot be written: %(cause)s.", file=path, cause=error.strerror)
        ) from error
