"""Which devices may come in."""

import secrets
import threading
from pathlib import Path

from scorer.messages import Message, Refusal
from web.host.secret_files import read_secret, write_secret

FILE = "pairing-token"  # one line; deleting it unpairs every device
TOKEN_BYTES, CODE_DIGITS, TRIES = 24, 6, 5


class NotPaired(Refusal):
    pass


class Pairing:
    """The token is the lasting secret. The short code is a way to get it, for a device without a camera."""

    def __init__(self, folder: Path) -> None:
        path = folder / FILE
        self.token = read_secret(path).decode("ascii", "ignore").strip()
        if len(self.token) < TOKEN_BYTES:
            self.token = secrets.token_urlsafe(TOKEN_BYTES)
            write_secret(path, f"{self.token}\n".encode())
        self._lock = threading.Lock()
        self._code = ""
        self._tries = 0

    def admits(self, token: str) -> bool:
        return _same(token, self.token)

    def code(self) -> str:
        """The code that paired devices show. One that has run out of tries is replaced only here."""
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


def forget(folder: Path) -> None:
    """The next `Pairing` has a new token. Deleting the old one works on a full disk too."""
    try:
        (folder / FILE).unlink(missing_ok=True)
    except OSError as error:
        message = Message(
            "Phones are off, but still paired: %(file)s cannot be deleted (%(cause)s).",
            file=folder / FILE,
            cause=error.strerror,
        )
        raise Refusal(message) from error


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode())
