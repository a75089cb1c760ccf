"""The games on the disk. All SQL of the program is in this folder, with one class for each subject."""

from contextlib import ExitStack
from pathlib import Path

from web.games.limits import Limits
from web.games.store.bundles import BundleStore
from web.games.store.checking import check_games
from web.games.store.counts import CountStore
from web.games.store.database import Database
from web.games.store.games import GameStore
from web.games.store.logs import LogStore
from web.games.store.photos import PhotoStore
from web.games.store.profiles import ProfileStore
from web.games.store.statistics import Statistics
from web.games.store.summaries import SummaryStore


class Store:
    """Safe across threads. A write is on the disk once it returns, or its `transaction` ends."""

    def __init__(self, folder: Path, limits: Limits | None = None, on_disk: bool = True) -> None:
        self.limits = limits or Limits()
        self.database = db = Database(folder, on_disk)
        self.transaction = db.transaction
        self.games = GameStore(db)
        self.summaries = SummaryStore(db, self.games)
        self.counts = CountStore(db, self.summaries)
        self.logs = LogStore(db)
        self.photos = PhotoStore(db, self.limits)
        self.profiles = ProfileStore(db)
        self.bundles = BundleStore(db, self.games)
        self.statistics = Statistics(db)
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            check_games(db, self.games, self.summaries)
            on_failure.pop_all()

    def delete_game(self, game_id: str) -> bool:
        """Says whether there was such a game. It also works on a full disk."""
        with self.database.spare_room():
            self.photos.delete_of_game(game_id)
            return self.games.delete(game_id)

    def close(self) -> None:
        self.database.close()
