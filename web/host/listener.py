"""One port on a production WSGI server."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import wsgi
from werkzeug.wsgi import ClosingIterator

from scorer.messages import Message, Refusal
from web.games.event_stream import MOST_LISTENERS
from web.host.demo import MOST_VIEWERS
from web.host.tls import DeferredHandshakeTls, TlsOrRedirect

THREADS = MOST_LISTENERS + MOST_VIEWERS + 16
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


class PortTaken(Refusal):
    def __init__(self, port: int) -> None:
        super().__init__(
            Message(
                "Port %(port)d is not free. Is another copy running? If not, choose another with --port.",
                port=port,
            )
        )


class Server(wsgi.Server):
    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # cheroot reports each page that closes in the middle of its stream; Flask logs the real errors.
        logging.getLogger(__name__).debug(msg, exc_info=traceback)


@contextmanager
def listening(app: WSGIApplication, port: int, certificate: Path | None = None) -> Iterator[int]:
    """With a certificate it speaks HTTPS to the network, and otherwise HTTP to this computer alone.

    Gives the port that it took. When the block ends, so do the answers that are still being sent.
    """
    closed = threading.Event()
    address = EVERYWHERE if certificate else LOOPBACK, port
    server = Server(
        address, _end_responses_on(closed, app), THREADS, request_queue_size=128, shutdown_timeout=2
    )
    if certificate:
        server.ssl_adapter, server.ConnectionClass = DeferredHandshakeTls(certificate), TlsOrRedirect
    try:
        server.prepare()
    except OSError as error:
        raise PortTaken(port) from error
    thread = threading.Thread(target=server.serve, name="server", daemon=True)
    thread.start()
    try:
        yield server.bind_addr[1]
    finally:
        closed.set()
        server.stop()
        thread.join()


def _end_responses_on(closed: threading.Event, app: WSGIApplication) -> WSGIApplication:
    """The server stops only when every response has ended, and an event stream never ends by itself."""

    def cut_short(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body = app(environ, start_response)
        return ClosingIterator(takewhile(lambda _: not closed.is_set(), body), getattr(body, "close", None))

    return cut_short
