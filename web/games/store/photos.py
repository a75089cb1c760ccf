"""The photo of each turn, and the pictures of the tiles that are in question."""

from collections.abc import Mapping

from scorer.tiles import Cell
from web.games.limits import Limits, Usage
from web.games.store.database import Database

PHOTOS_AT_ONCE = 4  # deleted in one write, which has to fit into the room that a full disk has spare


class PhotoStore:
    def __init__(self, db: Database, limits: Limits) -> None:
        self._db = db
        self._limits = limits

    def usage(self) -> Usage:
        return Usage(self._db.size(), self._db.value("SELECT count(*) FROM photos"), self._limits.photos)

    def read(self, game_id: str, turn_id: int) -> bytes | None:
        jpeg: bytes | None = self._db.value(
            "SELECT jpeg FROM photos WHERE game = ? AND turn = ?", [game_id, turn_id]
        )
        return jpeg

    def save(self, game_id: str, photos: Mapping[int, bytes]) -> None:
        """By their turns' ids. Nothing is saved once the room for photos is used up."""
        if self._limits.photos is None or self._db.size() < self._limits.photos:
            self._db.execute_many(
                "INSERT OR REPLACE INTO photos VALUES (?, ?, ?)", [(game_id, *one) for one in photos.items()]
            )

    def delete(self, game_id: str, turn_id: int) -> None:
        self._db.execute("DELETE FROM photos WHERE game = ? AND turn = ?", [game_id, turn_id])

    def sizes(self, turn_id: int) -> dict[str, int]:
        """Of the photo with that id, in each game that has one."""
        return dict(self._db.rows("SELECT game, length(jpeg) FROM photos WHERE turn = ?", [turn_id]))

    def tile_pictures(self, game_id: str) -> dict[Cell, bytes]:
        rows = self._db.rows("SELECT x, y, jpeg FROM tile_pictures WHERE game = ?", [game_id])
        return {(x, y): jpeg for x, y, jpeg in rows if isinstance(jpeg, bytes)}

    def save_tile_pictures(self, game_id: str, pictures: Mapping[Cell, bytes]) -> None:
        """They take the place of all that the game had."""
        with self._db.transaction():
            self._db.execute("DELETE FROM tile_pictures WHERE game = ?", [game_id])
            self._db.execute_many(
                "INSERT INTO tile_pictures SELECT id, ?, ?, ? FROM games WHERE id = ?",
                [(int(x), int(y), jpeg, game_id) for (x, y), jpeg in pictures.items()],
            )

    def delete_old(self, kept_games: int) -> int:
        """Of the games that have photos, the latest keep theirs. Says how many photos were deleted."""
        old = self._db.column(
            "SELECT id FROM games WHERE id IN (SELECT game FROM photos)"
            " ORDER BY started DESC, rowid DESC LIMIT -1 OFFSET ?",
            [kept_games],
        )
        with self._db.spare_room():
            return sum(map(self.delete_of_game, old))

    def delete_of_game(self, game_id: str) -> int:
        deleted = 0
        for rows in ("photos WHERE game = :game", "set_aside WHERE game = :game AND name LIKE '%.jpg'"):
            statement = f"DELETE FROM {rows} AND rowid IN (SELECT rowid FROM {rows} LIMIT {PHOTOS_AT_ONCE})"
            while step := self._db.execute(statement, {"game": game_id}):
                deleted += step
        return deleted
