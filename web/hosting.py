"""What the app needs of the device that it runs on. `host/` is a computer, and `phone/` a browser."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from scorer.messages import Refusal
from web.following.followers import Followers, FrameSource
from web.games.event_stream import Hub
from web.games.service import Games
from web.games.store import Store

if TYPE_CHECKING:
    from vision.read.model import Model
    from vision.read.reading import Photo

ROUND = 0.5  # seconds between looks at the cameras


class Host(Protocol):
    def open_store(self) -> Store:
        """The host closes it again."""

    def open_hub(self) -> Hub:
        """The way by which news reaches the open pages."""

    def decode(self, data: bytes, most_pixels: int) -> Photo:
        """An uploaded picture, upright and in sRGB. Raises `BadPhoto`."""

    def model(self) -> Model:
        """With the fastest way to multiply matrices that this device has."""

    def repeat(self, seconds: float, work: Callable[[], object]) -> None:
        """Does the work that often, for as long as the store is open."""


def open_games(
    host: Host, open_feed: Callable[[], FrameSource | None] = lambda: None
) -> tuple[Games, Followers]:
    games = Games(host.open_store(), hub=host.open_hub())
    followers = Followers(games, open_feed(), decode=host.decode, model=host.model)
    due = time.monotonic() + ROUND

    def check() -> None:
        nonlocal due
        try:
            followers.check(late=max(0, time.monotonic() - due))
        except Refusal as refusal:  # a game was deleted meanwhile, or the disk is failing
            logging.getLogger(__name__).warning("%s", refusal)
        due = time.monotonic() + ROUND

    host.repeat(ROUND, check)
    return games, followers
