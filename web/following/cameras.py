"""All cameras of one server."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from scorer.messages import Message, Refusal
from vision.images.photos import decode
from web.following.watch import SLOW, State, Watch
from web.games.service import Games, NoSuchGame
from web.host.feed import Feed

SERVER = "server"  # the device of `--camera`
MOST_WATCHES = 4
LEAST_PERIOD = 0.04  # seconds between one device's frames
LARGEST_FRAME = 4 * 2**20  # bytes
MOST_FRAME_PIXELS = 9_000_000


class NotTheCamera(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("Another device is the camera now."))


class TooFast(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Message("Frames may come at most %(most)d times a second.", most=round(1 / LEAST_PERIOD))
        )


class Cameras:
    def __init__(
        self, games: Games, feed: Feed | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.feed = feed
        self._games = games
        self._clock = clock
        self._lock = threading.RLock()
        self._watches: dict[str, Watch] = {}  # the oldest first
        self._frame_at: dict[str, float] = {}
        self._newest_game: str | None = None

    def find(self, game_id: str) -> Watch | None:
        return self._watches.get(game_id)

    def watch(self, game_id: str) -> Watch:
        with self._lock:
            self._games.get(game_id)
            if game_id not in self._watches:
                self._watches[game_id] = Watch(self._games, game_id, self._clock)
                if len(self._watches) > MOST_WATCHES:
                    idle = (key for key, watch in self._watches.items() if watch.state is not State.WATCHING)
                    self._forget(next((key for key in idle if key != game_id), next(iter(self._watches))))
            return self._watches[game_id]

    def start(self, game_id: str, device: str) -> None:
        """Makes this device the game's camera, in place of any other."""
        with self._lock:
            if device == SERVER and not self.feed:
                raise Refusal(Message("No camera is connected. Start the program with --camera."))
            watch = self.watch(game_id)
            for other in self._watches.values():
                if other.device == device and other is not watch:
                    other.switch(State.OFF, None)
                    watch.tracker.quiet = other.tracker.quiet
            watch.switch(State.WATCHING, device)

    def take_frame(self, game_id: str, device: str, jpeg: bytes) -> float:
        """A browser's frame. Returns the seconds until the next is wanted."""
        with self._lock:
            watch, now = self.watch(game_id), self._clock()
            if watch.device is None and watch.state is State.OFF and game_id not in self._frame_at:
                self.start(game_id, device)  # the server was restarted under a running camera
            if watch.device != device:
                raise NotTheCamera
            if now - self._frame_at.get(game_id, -1) < LEAST_PERIOD:
                raise TooFast
            self._frame_at[game_id] = now
        return SLOW if watch.state is State.PAUSED else watch.see(decode(jpeg, MOST_FRAME_PIXELS))

    def successor(self, game_id: str) -> str | None:
        """The game that a camera should move on to, once this one is over."""
        newest = self._games.ids()[0] if self._games.get(game_id).over else game_id
        return newest if newest != game_id and not self._games.get(newest).over else None

    def check(self) -> None:
        """Call it often: it notices lost cameras, and points the server's own at each new game."""
        with self._lock:
            for watch in self._watches.values():
                watch.check()
            newest = next(iter(self._games.ids()), None) if self.feed else None
            if newest != self._newest_game:
                self._newest_game = newest
                if newest and not self._games.get(newest).over:
                    self.start(newest, SERVER)

    def run_feed(self, stop: threading.Event) -> None:
        while self.feed and not stop.is_set():
            with self._lock:
                watching = (
                    one for one in self._watches.values() if one.state in (State.WATCHING, State.LOST)
                )
                watch = next((one for one in watching if one.device == SERVER), None)
            pause = SLOW
            if watch and (frame := self.feed.newest(timeout=1)) is not None:
                try:
                    pause = watch.see(frame)
                except NoSuchGame:
                    self._forget(watch.game_id)
                except Exception:  # one odd frame must not end the evening
                    logging.getLogger(__name__).exception("A frame could not be read")
            stop.wait(pause)

    def _forget(self, game_id: str) -> None:
        with self._lock, suppress(NoSuchGame):
            self._frame_at.pop(game_id, None)
            self._watches.pop(game_id).switch(State.OFF, None)
