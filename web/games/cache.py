"""The games that lie open in memory."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import datetime

from scorer.formats.exports import LoadedGame
from vision.turns.engine import Engine
from vision.turns.log import Logged
from vision.turns.logged_game import recalled
from web.games.camera_status import CameraStatus, is_camera_game
from web.games.event_stream import Hub
from web.games.notices import Pictures
from web.games.state import GameState
from web.games.store import Store
from web.games.store.database import UNREADABLE
from web.games.timer import TurnStart

GAMES_IN_MEMORY = 16


class GameCache:
    """Call `sheet` and `locked` without the lock of `Games`, and all other methods with it."""

    def __init__(
        self,
        store: Store,
        lock: AbstractContextManager[object],
        hub: Hub,
        played: Callable[[str], LoadedGame],
        now: Callable[[], datetime],
    ) -> None:
        self._store = store
        self._lock = lock
        self._hub = hub
        self._played = played
        self._now = now
        self._sheets: dict[str, GameState] = {}  # the least recently used first
        self._opening: dict[str, LoadedGame] = {}  # the games whose logs are being played again

    @property
    def sheets(self) -> list[GameState]:
        return list(self._sheets.values())

    def sheet(self, game_id: str) -> GameState:
        """Opening a game plays its log again. That takes time, so it is done without the lock."""
        while True:
            with self._lock:
                if sheet := self._sheets.get(game_id):
                    return self._keep(sheet)
                played = self._opening.setdefault(game_id, self._played(game_id))
                log = self._store.log(game_id, played.game.version)
            engine = None
            if log is not None:
                with suppress(*UNREADABLE):  # lines that read well may still make no sense together
                    engine = recalled(played.saved, log)
            with self._lock:
                if self._opening.get(game_id) is played:
                    del self._opening[game_id]
                    return self._keep(self._opened(played, engine, log or ()))

    @contextmanager
    def locked(self, game_id: str) -> Iterator[GameState]:
        """The game's sheet, which nobody else can change meanwhile. It is for quick work alone."""
        opened = False
        while not opened:
            self.sheet(game_id)
            with self._lock:
                if opened := game_id in self._sheets:
                    yield self._sheets[game_id]

    def is_current(self, sheet: GameState) -> bool:
        return self._sheets.get(sheet.id) is sheet

    def show(self, sheet: GameState) -> GameState:
        """Takes it for its game's sheet, and tells that game's pages."""
        if timed_turn(sheet) != timed_turn(self._sheets.get(sheet.id, sheet)):
            sheet = replace(sheet, turn_start=TurnStart(self._now(), exact=True))
        self._hub.publish(sheet.id, "game", sheet.stamp)
        return self._keep(sheet)

    def close(self, game_id: str) -> None:
        """For a game that has changed on the disk, or is gone from it."""
        self._sheets.pop(game_id, None)
        self._opening.pop(game_id, None)
        self._hub.publish(game_id, "game", None)

    def _keep(self, sheet: GameState) -> GameState:
        self._sheets.pop(sheet.id, None)
        self._sheets[sheet.id] = sheet
        if len(self._sheets) > GAMES_IN_MEMORY:
            del self._sheets[next(iter(self._sheets))]
        return sheet

    def _opened(self, played: LoadedGame, engine: Engine | None, log: Sequence[Logged]) -> GameState:
        """There is no engine if the log is damaged."""
        saved, game = played
        game_id = saved.id
        if engine is None:
            logging.getLogger(__name__).warning("The log of game %s is damaged, and starts anew.", game_id)
            self._store.restart_log(game_id)
            engine, log = Engine.start(game.opening), ()
        return GameState(
            game_id,
            game,
            engine,
            self._store.profiles.of(game.players),
            TurnStart(self._now(), exact=False),
            logged=len(log),
            coached=self._store.is_on(game_id, "coach"),
            turn_time=self._store.turn_time(game_id),
            note=saved.note,
            counted=self._store.counted(game_id),
            awaited=self._store.awaited(game_id),
            glimpse=Pictures(doubts=self._store.tile_pictures(game_id)),
            camera=CameraStatus() if is_camera_game(log) else None,
        )


def timed_turn(sheet: GameState) -> tuple[int, bool, int]:
    """The timer starts anew when this changes. Giving the turn to another player does not change it."""
    return len(sheet.game.turns), sheet.game.over, sheet.turn_time
