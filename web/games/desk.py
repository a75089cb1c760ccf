"""The games that lie open in memory. Whoever calls here holds the lock of `Games`."""

import logging
from collections.abc import Callable
from contextlib import suppress

from scorer.formats.archive import Played
from vision.turns.engine import Engine
from vision.turns.history import recalled
from web.games.database import UNREADABLE
from web.games.hub import Hub
from web.games.sheet import Sheet
from web.games.store import Store

GAMES_IN_MEMORY = 16


class Desk:
    def __init__(self, store: Store, hub: Hub, played: Callable[[str], Played]) -> None:
        self._store = store
        self._hub = hub
        self._played = played
        self._sheets: dict[str, Sheet] = {}  # the least recently used first

    @property
    def sheets(self) -> list[Sheet]:
        return list(self._sheets.values())

    def sheet(self, game_id: str) -> Sheet:
        sheet = self._sheets.pop(game_id, None) or self._opened(game_id)
        self._sheets[game_id] = sheet
        if len(self._sheets) > GAMES_IN_MEMORY:
            del self._sheets[next(iter(self._sheets))]
        return sheet

    def show(self, sheet: Sheet) -> Sheet:
        """Takes it for its game's sheet, and tells that game's pages."""
        self._sheets[sheet.id] = sheet
        self._hub.publish(sheet.id, "game", sheet.stamp)
        return sheet

    def reopen(self, game_id: str) -> None:
        """For a game that has changed on the disk."""
        if self._sheets.pop(game_id, None):
            self.show(self.sheet(game_id))

    def remove(self, game_id: str) -> None:
        self._sheets.pop(game_id, None)
        self._hub.publish(game_id, "game", None)

    def _opened(self, game_id: str) -> Sheet:
        saved, game = self._played(game_id)
        engine, log = None, self._store.log(game_id, game.version)
        if log is not None:
            with suppress(*UNREADABLE):  # lines that read well may still make no sense together
                engine = recalled(saved, log)
        if engine is None:
            logging.getLogger(__name__).warning("The log of game %s is damaged, and starts anew.", game_id)
            self._store.restart_log(game_id)
            engine, log = Engine.start(game.opening), None
        return Sheet(
            game_id,
            game,
            engine,
            self._store.profiles.of(game.players),
            logged=len(log or ()),
            coached=self._store.is_on(game_id, "coach"),
            turn_time=self._store.turn_time(game_id),
            note=saved.note,
            counted=self._store.counted(game_id),
        )
