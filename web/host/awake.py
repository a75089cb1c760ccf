"""Keeps the serving computer from sleeping while a game is on."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from web.games.service import Games

KeepAwake = Callable[[], AbstractContextManager[object]]

ABANDONED = 30 * 60  # seconds without a turn


@contextmanager
def system_awake() -> Iterator[None]:
    """Does nothing on a system that offers no way, such as Linux without a desktop."""
    from wakepy import keep

    with ExitStack() as stack:
        with warnings.catch_warnings(action="ignore"):
            stack.enter_context(keep.presenting(on_fail="pass"))
        yield


class SleepBlocker:
    """Use it from one thread: Windows ties the request to the thread that made it."""

    def __init__(self, games: Games, keep_awake: KeepAwake) -> None:
        self._games = games
        self._keep_awake = keep_awake
        self._hold = ExitStack()
        self._holding = False
        self._until = 0.0
        self._changes = games.changes

    def check(self, now: float) -> None:
        if self._games.changes != self._changes:
            self._changes, self._until = self._games.changes, now + ABANDONED
        wanted = now < self._until and self._games.playing
        if wanted and not self._holding:
            self._hold.enter_context(self._keep_awake())
        elif not wanted:
            self._hold.close()
        self._holding = wanted

    def close(self) -> None:
        self._hold.close()
