"""The app on a production WSGI server."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cheroot import wsgi
from flask import Flask

from scorer.messages import Message, Refusal
from web.following.followers import Followers
from web.games.hub import MOST_LISTENERS
from web.games.service import Games, utc_now
from web.host.awake import KeepAwake, Wakefulness
from web.host.certificate import certificate
from web.host.computer import Computer, networked_app
from web.host.feed import Feed, Source
from web.host.network import Lan, own_addresses
from web.host.pairing import Pairing
from web.host.tls import PatientTls, TlsOrRedirect
from web.hosting import ROUND, open_games

THREADS = MOST_LISTENERS + 16
HOST, EVERYWHERE = "127.0.0.1", "0.0.0.0"


class Server(wsgi.Server):
    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # cheroot reports each page that closes in the middle of its stream; Flask logs the real errors.
        logging.getLogger(__name__).debug(msg, exc_info=traceback)


@dataclass(frozen=True, slots=True)
class Running:
    url: str  # for a browser on this computer
    games: Games
    followers: Followers
    lan: Lan | None


@contextmanager
def serving(
    folder: Path,
    port: int = 0,
    camera: Source | None = None,
    lan: bool = False,
    keep_awake: KeepAwake = nullcontext,
) -> Iterator[Running]:
    """Serves the games in the folder, in the background, until the block ends. Port 0 takes a free one."""
    with ExitStack() as stack:
        host = Computer(folder, stack)
        games, followers = open_games(
            host, lambda: None if camera is None else stack.enter_context(closing(Feed(camera)))
        )
        network = Lan(Pairing(folder), own_addresses(), port) if lan else None
        app = networked_app(games, followers, network)
        if network:
            tls = PatientTls(certificate(folder, network.addresses, utc_now()))
            network.port = stack.enter_context(_listening(app, EVERYWHERE, port, tls))
            # This computer's own browser needs no certificate, and so meets no warning.
            try:
                port = stack.enter_context(_listening(app, HOST, (network.port + 1) % 2**16))
            except Refusal:
                port = stack.enter_context(_listening(app, HOST, 0))
        else:
            port = stack.enter_context(_listening(app, HOST, port))
        stack.callback(games.hub.close)
        host.in_background(followers.run_feed)
        host.in_background(partial(_stay_awake, Wakefulness(games, keep_awake)))
        yield Running(f"http://{HOST}:{port}", games, followers, network)


@contextmanager
def _listening(app: Flask, host: str, port: int, tls: PatientTls | None = None) -> Iterator[int]:
    server = Server((host, port), app, numthreads=THREADS, request_queue_size=128, shutdown_timeout=2)
    if tls:
        server.ssl_adapter, server.ConnectionClass = tls, TlsOrRedirect
    try:
        server.prepare()
    except OSError as error:
        message = Message(
            "Port %(port)d is not free. Is another copy running? If not, choose another with --port.",
            port=port,
        )
        raise Refusal(message) from error
    thread = threading.Thread(target=server.serve, name="server", daemon=True)
    thread.start()
    try:
        yield server.bind_addr[1]
    finally:
        server.stop()
        thread.join()


def _stay_awake(wakefulness: Wakefulness, stop: threading.Event) -> None:
    with closing(wakefulness):
        while not stop.wait(ROUND):
            wakefulness.check(time.monotonic())
