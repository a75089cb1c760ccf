"""The followers of one server's games, and which device films which.

Whatever needs NumPy or OpenCV is imported when it is first used: on a phone, the pad works without them.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from scorer.game.table import GameOver
from scorer.messages import Message, Refusal
from vision.images.limits import MOST_PIXELS
from web.following.frame_rate import RESTING, SLOW, FrameRate
from web.following.outcome import PhotoOutcome
from web.games import commands
from web.games.camera_status import CameraState
from web.games.errors import NoSuchGame
from web.games.service import Games
from web.games.state import GameState

if TYPE_CHECKING:
    from vision.read.model import Model
    from vision.read.reading import Photo, Reading
    from web.following.follower import Follower

SERVER = "server"  # the device of `--camera`
MOST_FOLLOWERS = 4
LEAST_PERIOD = 0.04  # seconds between one device's frames
LARGEST_FRAME = 4 * 2**20  # bytes
MOST_FRAME_PIXELS = 9_000_000


class FrameSource(Protocol):
    """A camera that the server reads itself."""

    trouble: Message | None  # why no frames come

    def newest(self, timeout: float) -> Photo | None:
        """The next frame that the camera takes, or None if it takes none in time."""


class NotTheCamera(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("Another device is the camera now."))


class TooFast(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Message("Frames may come at most %(most)d times a second.", most=round(1 / LEAST_PERIOD))
        )


def decode_with_pillow(data: bytes, most_pixels: int) -> Photo:
    from vision.images.photos import decode

    return decode(data, most_pixels)


def load_default_model() -> Model:
    from vision.read.model import load_model

    return load_model()


class Followers:
    def __init__(
        self,
        games: Games,
        feed: FrameSource | None = None,
        clock: Callable[[], float] = time.monotonic,
        decode: Callable[[bytes, int], Photo] = decode_with_pillow,
        model: Callable[[], Model] = load_default_model,
    ) -> None:
        self._decode = decode
        self._model = model
        self.feed = feed
        self._games = games
        self._clock = clock
        self._lock = threading.RLock()  # for which device films which; never held while a picture is read
        self._decoding = threading.Lock()  # one photo at a time: decoding one can take hundreds of megabytes
        self._followers: dict[str, Follower] = {}  # the oldest first
        self._frame_at: dict[str, float] = {}
        self._current: str | None = None

    def find(self, game_id: str) -> Follower | None:
        return self._followers.get(game_id)

    def of(self, game_id: str) -> Follower:
        from web.following.follower import Follower

        self._games.get(game_id)
        with self._lock:
            followers = self._followers
            if game_id not in followers:
                if len(followers) == MOST_FOLLOWERS:
                    self._forget(min(followers, key=lambda key: followers[key].state is CameraState.WATCHING))
                followers[game_id] = Follower(self._games, game_id, self._clock, self._model)
            return followers[game_id]

    def read(self, data: bytes) -> Reading:
        """What a photo shows, apart from any game."""
        return self.decode_and_read(data)[1]

    def decode_and_read(self, data: bytes) -> tuple[Photo, Reading]:
        from vision.read.reader import read

        photo = self._decode_photo(data)
        return photo, read(photo, self._model())

    def take_photo(self, game_id: str, data: bytes) -> tuple[GameState, PhotoOutcome]:
        if self._games.get(game_id).over:
            raise GameOver
        return self.of(game_id).take_photo(self._decode_photo(data))

    def start(self, game_id: str, device: str) -> None:
        """Makes this device the game's camera, in place of any other. A pause holds until it is lifted."""
        if device == SERVER and not self.feed:
            raise Refusal(Message("No camera is connected. Start the program with --camera."))
        follower, quiet = self.of(game_id), None
        with self._lock:
            for other in self._followers.values():
                if other.device == device and other is not follower:
                    with suppress(NoSuchGame):
                        self._frame_at.pop(other.game_id, None)  # the camera may come back to it
                        other.switch(CameraState.OFF, None)
                        quiet = self._games.state(other.game_id).engine.quiet
        self._games.update(game_id, commands.play_with_camera, quiet)
        follower.switch(
            CameraState.PAUSED if self._games.state(game_id).paused else CameraState.WATCHING, device
        )

    def switch(self, game_id: str, state: CameraState) -> None:
        follower = self.of(game_id)
        with self._lock:
            self._games.update(game_id, commands.set_paused, state is CameraState.PAUSED)
            if follower.device or state is CameraState.OFF:
                follower.switch(state, None if state is CameraState.OFF else follower.device)

    def play_by_hand(self, game_id: str) -> None:
        """Turns the camera off, and the pages stop saying so."""
        self.switch(game_id, CameraState.OFF)
        self._games.update(game_id, commands.play_by_hand)

    def pace(self, game_id: str, quiet: float) -> None:
        self._games.update(game_id, commands.play_with_camera, quiet)

    def take_frame(self, game_id: str, device: str, jpeg: bytes) -> FrameRate:
        """A browser's frame. Says when the next is wanted."""
        follower, now = self.of(game_id), self._clock()
        if follower.device is None and game_id not in self._frame_at:
            self.start(game_id, device)  # the server was restarted under a running camera
        with self._lock:
            if follower.device != device:
                raise NotTheCamera
            if now - self._frame_at.get(game_id, -1) < LEAST_PERIOD:
                raise TooFast
            self._frame_at[game_id] = now
        if follower.state is CameraState.PAUSED:
            return RESTING
        return follower.take_frame(self._decode(jpeg, MOST_FRAME_PIXELS))

    def successor(self, game_id: str) -> str | None:
        """The game that the table has moved on to, and its camera should."""
        current = self._games.history.game_in_play()
        return current if current != game_id else None

    def check(self, late: float = 0) -> None:
        """Call it often: it notices lost cameras, and points the server's own at the current game.

        `late` is the seconds by which other work has held up this call, and so any frame too.
        """
        for follower in list(self._followers.values()):
            try:
                follower.check(self.feed.trouble if self.feed and follower.device == SERVER else None, late)
            except NoSuchGame:
                self._forget(follower.game_id)
        current = self._games.current() if self.feed else None
        if current != self._current:
            self._current = current
            if current and not self._games.get(current).over:
                self.start(current, SERVER)

    def run_feed(self, stop: threading.Event) -> None:
        while self.feed and not stop.is_set():
            filming = (one for one in list(self._followers.values()) if one.device == SERVER)
            follower = next((one for one in filming if one.state is not CameraState.PAUSED), None)
            pause = SLOW.pause
            if follower and (frame := self.feed.newest(timeout=1)) is not None:
                try:
                    pause = follower.take_frame(frame).pause
                except NoSuchGame:
                    self._forget(follower.game_id)
                except Exception:  # one odd frame must not end the evening
                    logging.getLogger(__name__).exception("A frame could not be read")
            stop.wait(pause)

    def _decode_photo(self, data: bytes) -> Photo:
        with self._decoding:
            return self._decode(data, MOST_PIXELS)

    def _forget(self, game_id: str) -> None:
        with self._lock, suppress(NoSuchGame):
            self._frame_at.pop(game_id, None)
            if follower := self._followers.pop(game_id, None):
                follower.switch(CameraState.OFF, None)
