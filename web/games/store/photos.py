"""How much the database holds, how much it may, and making room in it when the family asks."""

import sqlite3

from scorer.messages import Message
from web.games.limits import MEGABYTE, PHOTOS_AT_ONCE, Limits, TooLarge, Usage
from web.games.store.database import Database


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
