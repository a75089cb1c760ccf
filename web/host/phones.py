"""The switch that lets devices on the home network in."""

import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from wsgiref.types import WSGIApplication

from scorer.messages import Message, Refusal
from web.games.service import utc_now
from web.host import pairing
from web.host.certificate import ensure_certificate
from web.host.listener import listening
from web.host.network import Lan, own_addresses

Listen = Callable[[WSGIApplication, int, Path], AbstractContextManager[int]]

NO_NETWORK = Message("This computer is on no network. Connect it to your Wi-Fi, then allow phones again.")


class Phones:
    """Safe across threads: however many ask at once, there is one listener or none."""

    def __init__(
        self,
        folder: Path,
        port: int = 0,
        find_addresses: Callable[[], list[str]] = own_addresses,
        listen: Listen = listening,
    ) -> None:
        self.lan: Lan | None = None  # while phones are allowed
        self.port = port  # 0 takes a free one, which then stays
        self.run = secrets.token_hex(4)  # tells this start of the program from others
        self.find_addresses = find_addresses
        self._folder = folder
        self._listen = listen
        self._lock = threading.Lock()
        self._listener = ExitStack()
        self._unpairing = False  # unpairing was asked for, and the token could not be deleted yet

    @property
    def remembered(self) -> bool:
        """Whether devices of an earlier evening would get in again."""
        return (self._folder / pairing.FILE).is_file()

    def allow(self, app: WSGIApplication, needs_network: bool = True) -> None:
        with self._lock:
            if self.lan:
                return
            if not (addresses := self.find_addresses()) and needs_network:
                raise Refusal(NO_NETWORK)
            self._finish_unpairing()
            certificate = ensure_certificate(self._folder, addresses, utc_now())
            with ExitStack() as stack:
                self.port = stack.enter_context(self._listen(app, self.port, certificate))
                self.lan = Lan(pairing.Pairing(self._folder), addresses, self.port)
                self._listener = stack.pop_all()

    def turn_off(self) -> None:
        """Unpairs every device for good. The port closes even if that cannot be saved."""
        with self._lock:
            self.lan, self._unpairing = None, True
            with self._listener:
                self._finish_unpairing()

    def close(self) -> None:
        """For the program's end: the pairings stay."""
        with self._lock:
            self.lan = None
            self._listener.close()

    def _finish_unpairing(self) -> None:
        if self._unpairing:
            pairing.forget(self._folder)
            self._unpairing = False
