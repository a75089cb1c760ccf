"""One game with all that belongs to it, in and out of the database's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from scorer.tiles import Cell
from web.games.store.database import Database
from web.games.store.games import GameStore, Settings
from web.games.store.logs import LogRow
from web.games.store.stored_game import StoredGame


class Origin(NamedTuple):
    """Where a game stood among the others of its database."""

    rowid: int | None = None
    taken_up: int | None = None
    action: str | None = None


@dataclass(frozen=True, slots=True)
class Bundle:
    game: StoredGame
    origin: Origin = field(default_factory=Origin)
    settings: Settings = field(default_factory=Settings)
    log: tuple[LogRow, ...] = ()
    actions: frozenset[str] = frozenset()
    counted: Mapping[int, int | None] = field(default_factory=dict)  # by the turns' ids, as are the photos
    photos: Mapping[int, bytes] = field(default_factory=dict)
    tile_pictures: Mapping[Cell, bytes] = field(default_factory=dict)
    set_aside: Mapping[str, bytes] = field(default_factory=dict)  # files by their names
    awaited: int | None = None  # the turn that ended the game, while it waits to be counted
    ended: str | None = None  # the time at which it last came to an end

    def without_photos(self) -> "Bundle":
        set_aside = {name: data for name, data in self.set_aside.items() if not name.endswith(".jpg")}
        return replace(self, photos={}, set_aside=set_aside)

    def rows(self) -> dict[str, Sequence[tuple[object, ...]]]:
        """For each table but those of `game`, without the game's id."""
        return {
            "log": [(number, *line) for number, line in enumerate(self.log, 1)],
            "actions": [(action,) for action in sorted(self.actions)],
            "counted": list(self.counted.items()),
            "photos": list(self.photos.items()),
            "tile_pictures": [(*cell, jpeg) for cell, jpeg in self.tile_pictures.items()],
            "set_aside": list(self.set_aside.items()),
        }


class BundleStore:
    def __init__(self, db: Database, games: GameStore) -> None:
        self._db = db
        self._games = games

    def read(self, game_id: str) -> Bundle | None:
        """The casts give a damaged value its type again."""

        def select(columns: str, table: str, order: str = "rowid") -> list[Any]:
            return self._db.rows(f"SELECT {columns} FROM {table} WHERE game = ? ORDER BY {order}", [game_id])

        turn, jpeg = "CAST(turn AS INTEGER)", "CAST(jpeg AS BLOB)"
        with self._db.transaction():
            if (game := self._games.read(game_id)) is None:
                return None
            rowid, taken_up, action, awaited, ended, *settings = self._db.row(
                "SELECT rowid, taken_up, action, CAST(awaited AS INTEGER), CAST(ended AS TEXT),"
                " coach, paused, turn_time FROM games WHERE id = ?",
                [game_id],
            )
            tiles = select(f"CAST(x AS INTEGER), CAST(y AS INTEGER), {jpeg}", "tile_pictures")
            return Bundle(
                game,
                Origin(rowid, taken_up, action),
                Settings(*settings),
                log=tuple(select("version, wrote, CAST(change AS TEXT)", "log", "number")),
                actions=frozenset(one for (one,) in select("CAST(id AS TEXT)", "actions", "id")),
                counted=dict(select(f"{turn}, said", "counted")),
                photos=dict(select(f"{turn}, {jpeg}", "photos")),
                tile_pictures={(x, y): picture for x, y, picture in tiles},
                set_aside=dict(select("CAST(name AS TEXT), CAST(content AS BLOB)", "set_aside")),
                awaited=awaited,
                ended=ended,
            )

    def insert(self, bundle: Bundle) -> None:
        """Rowids order the games of one second, so the game keeps its own wherever that order allows it."""
        game, (rowid, taken_up, action) = bundle.game, bundle.origin
        with self._db.transaction():
            last = self._db.value("SELECT max(rowid) FROM games")
            self._games.insert(
                game, action, rowid if rowid is not None and (last is None or rowid > last) else None
            )
            self._db.execute("UPDATE games SET taken_up = ? WHERE id = ?", [taken_up, game.id])
            self.update(Bundle(game), bundle)

    def update(self, before: Bundle, after: Bundle) -> None:
        """Saves all that differs, except for the game's events."""
        game_id, old = after.game.id, before.rows()
        with self._db.transaction():
            self._db.execute(
                "UPDATE games SET note = ?, awaited = ?, ended = ?, coach = ?, paused = ?, turn_time = ?"
                " WHERE id = ?",
                [after.game.note, after.awaited, after.ended, *after.settings, game_id],
            )
            for table, rows in after.rows().items():
                if rows != old[table]:
                    self._db.execute(f"DELETE FROM {table} WHERE game = ?", [game_id])
                    for row in rows:
                        self._db.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(row)})", [game_id, *row])
