"""Which devices may come in."""

import secrets
import threading
from pathlib import Path

from scorer.messages import Message, Refusal
from web.host.private import write_secret

FILE = "pairing-token"  # one line; deleting it unpairs every device
TOKEN_BYTES, CODE_DIGITS, TRIES = 24, 6, 5


class NotPaired(Refusal):
    pass


class Pairing:
    """The token is the lasting secret. The short code is a way to get it, for a device without a camera."""

    def __init__(self, folder: Path) -> None:
        path = folder / FILE
        if not path.is_file() or len(path.read_bytes().strip()) < TOKEN_BYTES:
            write_secret(path, secrets.token_urlsafe(TOKEN_BYTES).encode() + b"\n")
        self.token = path.read_text(encoding="ascii", errors="ignore").strip()
        self._lock = threading.Lock()
        self._code = ""
        self._tries = 0

    def admits(self, token: str) -> bool:
        return _same(token, self.token)

    def code(self) -> str:
        """For showing to those who are in. A code that has run out of tries is replaced only here."""
        with self._lock:
            if not self._tries:
                self._code, self._tries = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}", TRIES
            return self._code

    def redeem(self, typed: str) -> str:
        with self._lock:
            if not self._tries:
                raise NotPaired(
                    Message("Too many wrong codes. Open “Add a device” on the laptop for a new one.")
                )
            if not _same("".join(filter(str.isdigit, typed)), self._code):
                self._tries -= 1
                raise NotPaired(Message("That is not the code."))
            return self.token


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode())
