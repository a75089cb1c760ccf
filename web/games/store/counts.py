"""What players who count for themselves have said, and which game waits for such a count."""

from collections.abc import Mapping

from web.games.store.database import Database
from web.games.store.summaries import SummaryStore


class CountStore:
    def __init__(self, db: Database, summaries: SummaryStore) -> None:
        self._db = db
        self._summaries = summaries

    def read(self, game_id: str) -> dict[int, int | None]:
        """The number that was said for each turn, by its id. It is None if the points were only shown."""
        rows = self._db.rows("SELECT turn, said FROM counted WHERE game = ? ORDER BY rowid", [game_id])
        return {turn: said if isinstance(said, int) else None for turn, said in rows}

    def save(self, game_id: str, counts: Mapping[int, int | None]) -> None:
        """The first count of a turn stays. A game that has waited for one of these gets its results."""
        with self._db.transaction():
            self._db.execute_many(
                "INSERT OR IGNORE INTO counted VALUES (?, ?, ?)", [(game_id, *one) for one in counts.items()]
            )
            if self.awaited(game_id) in counts:
                self.set_awaited(game_id, None)
                self._summaries.rebuild(game_id)

    def awaited(self, game_id: str) -> int | None:
        """The id of the turn that ended the game, while it waits to be counted."""
        turn_id: int | None = self._db.value("SELECT awaited FROM games WHERE id = ?", [game_id])
        return turn_id

    def set_awaited(self, game_id: str, turn_id: int | None) -> None:
        self._db.execute("UPDATE games SET awaited = ? WHERE id = ?", [turn_id, game_id])
