"""The games themselves: their setup, their events and their settings, and which one is the current game."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from zlib import crc32

from web.games.date_span import ALL_DAYS, DateSpan
from web.games.errors import DamagedGame
from web.games.store.database import Database
from web.games.store.spans import within
from web.games.store.stored_game import EventRow, Setup, StoredGame, checksum_of

TURN_TIMES = (0, 30, 60, 120, 180, 300)  # seconds that the turn timer can be set to; 0 is off


class Settings(NamedTuple):
    """What the table can switch in a game. The fields are named as the columns, here and in a backup."""

    coach: int = 0
    paused: int = 0
    turn_time: int = 0


class GameStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self, span: DateSpan = ALL_DAYS) -> int:
        return int(self._db.value(f"SELECT count(*) FROM games WHERE {within(span, 'started')}"))

    def ids(self) -> list[str]:
        """The newest game first."""
        return self._db.column("SELECT id FROM games ORDER BY started DESC, rowid DESC")

    def ids_before(self, game_id: str, most: int) -> list[str]:
        """Of the whole games that began before that one, the newest first."""
        return self._db.column(
            "SELECT other.id FROM games AS own JOIN games AS other ON other.damaged = 0"
            " AND other.started <= own.started AND (other.started < own.started OR other.rowid < own.rowid)"
            " WHERE own.id = ? ORDER BY other.started DESC, other.rowid DESC LIMIT ?",
            [game_id, most],
        )

    def ids_as_added(self) -> list[str]:
        return self._db.column("SELECT CAST(id AS TEXT) FROM games ORDER BY rowid")

    def read(self, game_id: str) -> StoredGame | None:
        """The casts give a damaged value its type again."""
        with self._db.transaction():
            row = self._db.row(
                "SELECT checksum, CAST(note AS TEXT), CAST(started AS TEXT), CAST(players AS TEXT),"
                " CAST(variant AS TEXT), first, CAST(rules AS TEXT) FROM games WHERE id = ?",
                [game_id],
            )
            events = self._db.rows(
                "SELECT version, CAST(event AS TEXT) FROM events WHERE game = ? ORDER BY version", [game_id]
            )
        if row is None:
            return None
        checksum, note, *setup = row
        return StoredGame(game_id, Setup(*setup), tuple(events), checksum, note)

    def insert(self, game: StoredGame, action: str | None = None, rowid: int | None = None) -> None:
        """`action` is the id of the request that started the game."""
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO games (rowid, id, action, note, version, checksum,"
                " started, players, variant, first, rules) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [rowid, game.id, action, game.note, len(game.events), game.checksum, *game.setup],
            )
            self._db.execute_many(
                "INSERT OR IGNORE INTO events VALUES (?, ?, ?)", [(game.id, *row) for row in game.events]
            )

    def append_events(self, game_id: str, events: Sequence[EventRow]) -> None:
        with self._db.transaction():
            before = self._db.value("SELECT checksum FROM games WHERE id = ?", [game_id])
            if not isinstance(before, int):
                raise DamagedGame(game_id)
            self._db.execute_many("INSERT INTO events VALUES (?, ?, ?)", [(game_id, *row) for row in events])
            self._db.execute(
                "UPDATE games SET version = version + ?, checksum = ? WHERE id = ?",
                [len(events), checksum_of(events, before), game_id],
            )

    def delete(self, game_id: str) -> bool:
        return self._db.execute("DELETE FROM games WHERE id = ?", [game_id]) > 0

    def settings(self, game_id: str) -> Settings:
        row = self._db.row("SELECT coach, paused, turn_time FROM games WHERE id = ?", [game_id])
        coach, paused, turn_time = row or Settings()
        return Settings(coach, paused, turn_time if turn_time in TURN_TIMES else 0)

    def save_settings(self, game_id: str, settings: Settings) -> None:
        self._db.execute(
            "UPDATE games SET coach = ?, paused = ?, turn_time = ? WHERE id = ?", [*settings, game_id]
        )

    def save_note(self, game_id: str, note: str) -> None:
        self._db.execute("UPDATE games SET note = ? WHERE id = ?", [note, game_id])

    def save_end(self, game_id: str, time: datetime) -> None:
        self._db.execute(
            "UPDATE games SET ended = ? WHERE id = ?", [time.isoformat(timespec="seconds"), game_id]
        )

    def current(self) -> str | None:
        return next(iter(self.recently_current(1)), None)

    def recently_current(self, most: int) -> list[str]:
        """The current game, and then those that were current before it."""
        return self._db.column(
            "SELECT id FROM games INDEXED BY games_taken_up WHERE taken_up > 0 AND NOT damaged"
            " ORDER BY taken_up DESC LIMIT ?",
            [most],
        )

    def last_taken_up(self) -> int:
        """Each time that a game is made current, it gets the next number."""
        return int(self._db.value("SELECT coalesce(max(taken_up), 0) FROM games"))

    def make_current(self, game_id: str) -> None:
        with self._db.transaction():
            self._db.execute(
                "UPDATE games SET taken_up = ? WHERE id = ?", [self.last_taken_up() + 1, game_id]
            )

    def started_by(self, action: str | None) -> str | None:
        game_id: str | None = self._db.value("SELECT id FROM games WHERE action = ?", [action])
        return game_id

    def has_action(self, game_id: str, action: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM actions WHERE game = ? AND id = ?", [game_id, action]))

    def add_action(self, game_id: str, action: str) -> None:
        self._db.execute("INSERT INTO actions VALUES (?, ?)", [game_id, action])

    def fingerprints(self) -> dict[str, str]:
        """For each game in which something was played, a text that changes with its turns and its note."""
        rows = self._db.rows("SELECT id, checksum, CAST(note AS BLOB) FROM games WHERE version > 0")
        return {game_id: f"{checksum} {crc32(note)}" for game_id, checksum, note in rows}
