"""The app on this computer's ports."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from flask import Flask

from web.app import create_app
from web.following.followers import Followers
from web.games.service import Games
from web.host import demo_routes, pairing_routes
from web.host.awake import KeepAwake, SleepBlocker
from web.host.computer import Computer
from web.host.demo import Demo
from web.host.feed import CameraSource, Feed
from web.host.listener import LOOPBACK, PortTaken, listening
from web.host.phones import Phones
from web.hosting import ROUND, open_games
from web.routes import guard


@dataclass(frozen=True, slots=True)
class Running:
    url: str  # for a browser on this computer
    games: Games
    followers: Followers
    phones: Phones
    demo: Demo


@contextmanager
def serving(
    folder: Path,
    port: int = 0,
    camera: CameraSource | None = None,
    lan: bool = False,
    keep_awake: KeepAwake = nullcontext,
    temporary: bool = False,
) -> Iterator[Running]:
    """Serves the games in the folder, in the background, until the block ends. Port 0 takes a free one.

    Phones get the next port once they are allowed. With `lan` they are allowed from the start, and the two
    ports change places. If the folder is `temporary`, every page says that nothing is saved.
    """
    with ExitStack() as stack:
        host = Computer(folder, stack)
        games, followers = open_games(
            host, lambda: None if camera is None else stack.enter_context(closing(Feed(camera)))
        )
        demo = stack.enter_context(closing(Demo()))
        phones = stack.enter_context(closing(Phones(folder, port if lan else _next_port(port))))
        app = networked_app(games, followers, phones, demo)
        app.jinja_env.globals.update(demo=temporary)
        if lan:
            phones.allow(app, needs_network=False)
            # This computer's own browser needs no certificate, and so meets no warning.
            try:
                port = stack.enter_context(listening(app, _next_port(phones.port)))
            except PortTaken:
                port = stack.enter_context(listening(app, 0))
        else:
            port = stack.enter_context(listening(app, port))
        stack.callback(games.hub.close)
        host.run_in_background(followers.run_feed)
        host.run_in_background(partial(_stay_awake, SleepBlocker(games, keep_awake)))
        yield Running(f"http://{LOOPBACK}:{port}", games, followers, phones, demo)


def networked_app(
    games: Games, followers: Followers | None = None, phones: Phones | None = None, demo: Demo | None = None
) -> Flask:
    """The app behind a socket. Until phones are allowed, it answers only under the loopback names."""
    app = create_app(games, followers)
    app.extensions.update(phones=phones, demo=demo)
    guard.admit_own_pages(app, by_address=lambda: bool(phones and phones.lan))
    app.register_blueprint(pairing_routes.blueprint)
    app.register_blueprint(demo_routes.blueprint)
    return app


def _next_port(port: int) -> int:
    return port and (port + 1) % 2**16


def _stay_awake(wakefulness: SleepBlocker, stop: threading.Event) -> None:
    with closing(wakefulness):
        while not stop.wait(ROUND):
            wakefulness.check(time.monotonic())
