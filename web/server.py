"""The app on a production WSGI server."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cheroot import wsgi

from scorer.messages import Message, Refusal
from web.app import create_app
from web.games import Games
from web.hub import MOST_LISTENERS
from web.photos import PhotoScorer
from web.store import Store

THREADS = MOST_LISTENERS + 16
HOST = "127.0.0.1"


class Server(wsgi.Server):
    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # cheroot reports each page that closes in the middle of its stream; Flask logs the real errors.
        logging.getLogger(__name__).debug(msg, exc_info=traceback)


@dataclass(frozen=True, slots=True)
class Running:
    url: str
    games: Games
    photos: PhotoScorer


@contextmanager
def serving(folder: Path, port: int = 0) -> Iterator[Running]:
    """Serves the games in the folder, in the background, until the block ends. Port 0 takes a free one."""
    with closing(Store(folder)) as store:
        games = Games(store)
        app = create_app(games)
        server = Server((HOST, port), app, numthreads=THREADS, request_queue_size=128, shutdown_timeout=2)
        try:
            server.prepare()
        except OSError as error:
            raise Refusal(
                Message(
                    "Port %(port)d is not free. Is another copy running? If not, choose another with --port.",
                    port=port,
                )
            ) from error
        thread = threading.Thread(target=server.serve, name="server", daemon=True)
        thread.start()
        try:
            yield Running(f"http://{HOST}:{server.bind_addr[1]}", games, app.extensions["photos"])
        finally:
            games.hub.close()
            server.stop()
            thread.join()
