"""How much the database holds, how much it may, and making room in it when the family asks."""

import sqlite3
from dataclasses import dataclass

from scorer.messages import Message, Refusal
from web.games.database import Database

MEGABYTE = 2**20
NEARLY_FULL = 0.75  # of the room for photos; on a phone that leaves several games to act in
PHOTOS_AT_ONCE = 4  # removed in one write, which has to fit into the room that a full disk has spare


class TooLarge(Refusal):
    pass


@dataclass(frozen=True, slots=True)
class Limits:
    """In bytes. A computer has only its disk."""

    file: int = 16 * 2**30  # of an import, packed or unpacked
    photos: int | None = None  # once the database holds this much, turns are saved without photos
    imports: int | None = None  # an import may fill the database up to this

    @property
    def file_too_large(self) -> Message:
        return Message(
            "Nothing was imported: that file holds more than %(most)d MB, which is the limit on this device."
            " A backup without photos is much smaller.",
            most=self.file // MEGABYTE,
        )


@dataclass(frozen=True, slots=True)
class Usage:
    used: int  # bytes
    photos: int
    room: int | None  # bytes, up to which photos are kept

    @property
    def full(self) -> bool:
        return self.room is not None and self.used >= self.room

    @property
    def nearly_full(self) -> bool:
        return self.room is not None and self.used >= NEARLY_FULL * self.room


class Quota:
    def __init__(self, database: Database, limits: Limits) -> None:
        self.limits = limits
        self._database = database

    def usage(self) -> Usage:
        with self._database.transaction() as db:
            return Usage(
                used(db), db.execute("SELECT count(*) FROM photos").fetchone()[0], self.limits.photos
            )

    def takes_photos(self, db: sqlite3.Connection) -> bool:
        return self.limits.photos is None or used(db) < self.limits.photos

    def check_import(self, db: sqlite3.Connection) -> None:
        if self.limits.imports is not None and used(db) > self.limits.imports:
            raise TooLarge(
                Message(
                    "Nothing was imported: with that file, this device would hold more than its limit of"
                    " %(most)d MB. Remove old photos here, or import a backup without photos.",
                    most=self.limits.imports // MEGABYTE,
                )
            )

    def delete_game(self, game_id: str) -> bool:
        """Whether there was such a game."""
        with self._database.spare_room():
            self._remove_photos(game_id)
            with self._database.transaction() as db:
                return db.execute("DELETE FROM games WHERE id = ?", [game_id]).rowcount > 0

    def remove_old_photos(self, kept_games: int) -> int:
        """Of the games that have photos, the latest keep theirs. Says how many photos went."""
        with self._database.transaction() as db:
            old = db.execute(
                "SELECT id FROM games WHERE id IN (SELECT game FROM photos)"
                " ORDER BY started DESC, rowid DESC LIMIT -1 OFFSET ?",
                [kept_games],
            ).fetchall()
        with self._database.spare_room():
            return sum(self._remove_photos(game_id) for (game_id,) in old)

    def _remove_photos(self, game_id: str) -> int:
        return sum(
            self._remove_in_steps(rows, game_id)
            for rows in ("photos WHERE game = ?", "set_aside WHERE game = ? AND name LIKE '%.jpg'")
        )

    def _remove_in_steps(self, rows: str, game_id: str) -> int:
        statement = f"DELETE FROM {rows} AND rowid IN (SELECT rowid FROM {rows} LIMIT {PHOTOS_AT_ONCE})"
        removed = 0
        while True:
            with self._database.transaction() as db:
                if not (step := db.execute(statement, [game_id, game_id]).rowcount):
                    return removed
            removed += step


def used(db: sqlite3.Connection) -> int:
    """In bytes, without the pages that deleted games have left free."""
    pages, free, size = (
        int(db.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
