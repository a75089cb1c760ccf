"""Each game's log of what its turn engine was told."""

import json
from collections.abc import Sequence

from scorer.formats.parsing import whole_number
from vision.turns.log import Logged, change_json, parse_change
from web.games.store.database import UNREADABLE, Database
from web.games.store.stored_game import compact_json

LogRow = tuple[int, int, str]  # the game's version, how many events the engine wrote, and the change's JSON

FRESH_START = "null"  # in place of a change: the lines before it are kept, but not read


class LogStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read(self, game_id: str, events: int) -> list[Logged] | None:
        """The log of a game with that many events, or None if it is damaged."""
        rows = self._db.rows(
            "SELECT version, wrote, change FROM log WHERE game = :game AND number >"
            " (SELECT coalesce(max(number), 0) FROM log WHERE game = :game AND change = :fresh)"
            " ORDER BY number",
            {"game": game_id, "fresh": FRESH_START},
        )
        try:
            log = [_parse_line(*row) for row in rows]
        except UNREADABLE:
            return None
        versions = [0, *(at for one in log for at in (one.version, one.version + one.wrote)), events]
        return log if versions == sorted(versions) else None

    def append(self, game_id: str, log: Sequence[Logged]) -> None:
        self._insert(
            game_id, [(one.version, one.wrote, compact_json(change_json(one.change))) for one in log]
        )

    def restart(self, game_id: str) -> None:
        self._insert(game_id, [(0, 0, FRESH_START)])

    def _insert(self, game_id: str, rows: Sequence[LogRow]) -> None:
        self._db.execute_many(
            "INSERT INTO log SELECT ?, coalesce(max(number), 0) + 1, ?, ?, ? FROM log WHERE game = ?",
            [(game_id, *row, game_id) for row in rows],
        )


def _parse_line(version: object, wrote: object, change: str) -> Logged:
    return Logged(
        parse_change(json.loads(change)), whole_number(version, "version"), whole_number(wrote, "wrote")
    )
