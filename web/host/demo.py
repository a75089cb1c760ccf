"""The bundled game's photos, read and scored one by one at a table of their own."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask

from scorer.formats.parsing import decode_json, parse_variant
from scorer.game.events import End
from scorer.game.game import Game
from scorer.messages import Message, Refusal
from web.app import create_app
from web.games.event_stream import Hub, TooManyPages
from web.host.computer import Computer
from web.hosting import open_games

ROOT = "/demo"  # its pages lie under this path
PACE = 2.0  # seconds a move
BROWSER_WAIT = 10.0  # seconds to wait for the browser, so that the first move is not missed
PICTURES = ("fox", "owl")  # of its players
MOST_VIEWERS = 8  # each holds one of the server's threads

SAMPLE = files("sample_images") / "game"


class DemoHub(Hub):
    def stream(self, game_id: str) -> Iterator[str]:
        if self.listeners >= MOST_VIEWERS:
            raise TooManyPages
        return super().stream(game_id)


class DemoHost(Computer):
    """A second app, with a temporary folder. It shares nothing with the family's games and cameras."""

    def __init__(self, stack: ExitStack) -> None:
        try:
            folder = stack.enter_context(TemporaryDirectory(prefix="qwirkle-demo-"))
        except OSError as error:
            message = Message("The demo needs a temporary folder: %(cause)s.", cause=error.strerror or error)
            raise Refusal(message) from error
        super().__init__(Path(folder), stack)
        self.games, self.followers = open_games(self)
        self.app = create_app(self.games, self.followers)
        self.app.jinja_env.globals.update(demo=True)

    def open_hub(self) -> Hub:
        return DemoHub()


class DemoRun:
    """The sample game, played once in the background."""

    def __init__(self, host: DemoHost, pace: float, browser_wait: float) -> None:
        about = decode_json((SAMPLE / "game.json").read_bytes())
        self._host = host
        for name, picture in zip(about["players"], PICTURES, strict=True):
            host.games.change_profile(name, partial(replace, picture=picture))
        self._game_id = host.games.start(about["players"], parse_variant(about["variant"]))
        self.path = f"{ROOT}/games/{self._game_id}#display"
        self._results: list[tuple[str, Message]] = []
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._play, args=[pace, browser_wait], daemon=True)
        self._thread.start()

    @property
    def open_to_join(self) -> bool:
        """It has yet to begin, or someone is watching it play."""
        return self._thread.is_alive() and (not self._results or self._host.games.hub.listeners > 0)

    @property
    def game(self) -> Game:
        return self._host.games.get(self._game_id)

    def results(self) -> Iterator[tuple[str, Message]]:
        """Each photo's name and what came of it, as it happens, until the game has ended."""
        told = 0
        while self._thread.is_alive() or told < len(self._results):
            time.sleep(0.1)  # on Windows, Ctrl+C breaks a sleep but not a wait for a lock
            news = self._results[told:]
            told += len(news)
            yield from news

    def stop(self) -> None:
        self._stop.set()
        self._thread.join()

    def _play(self, pace: float, browser_wait: float) -> None:
        games, deadline = self._host.games, time.monotonic() + browser_wait
        while not games.hub.listeners and time.monotonic() < deadline:
            if self._stop.wait(0.1):
                return
        for name in sorted(file.name for file in SAMPLE.iterdir() if file.name.endswith(".jpg")):
            if self._stop.wait(pace):
                return
            self._results.append((name, self._score((SAMPLE / name).read_bytes())))
        if not self._stop.wait(pace):
            with suppress(Refusal):  # a viewer has ended or deleted the game
                games.change(self._game_id, self.game.version, [End()])

    def _score(self, photo: bytes) -> Message:
        try:
            return self._host.followers.take_photo(self._game_id, photo)[1].message
        except Refusal as refusal:  # a viewer may be trying the page meanwhile
            return refusal.message


class Demo:
    """Costs nothing until it is first asked for. Safe across threads."""

    def __init__(self) -> None:
        self.pace = PACE
        self._lock = threading.Lock()
        self._stack = ExitStack()
        self._host: DemoHost | None = None
        self._run: DemoRun | None = None

    def app(self) -> Flask:
        with self._lock:
            return self._open_host().app

    def show(self, browser_wait: float = BROWSER_WAIT) -> DemoRun:
        """The run that others are watching, or else a new one."""
        with self._lock:
            if not (self._run and self._run.open_to_join):
                self._stop()
                self._run = DemoRun(self._open_host(), self.pace, browser_wait)
            return self._run

    def close(self) -> None:
        with self._lock:
            self._stop()
            self._stack.close()

    def _open_host(self) -> DemoHost:
        if not self._host:
            with ExitStack() as stack:
                self._host = DemoHost(stack)
                self._stack = stack.pop_all()
        return self._host

    def _stop(self) -> None:
        if self._run:
            self._run.stop()
