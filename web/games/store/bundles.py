"""One game with all that belongs to it, in and out of the database's tables."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scorer.tiles import Cell
from web.games.store.stored_game import StoredGame, read_game

LogRow = tuple[int, int, str]  # the game's version, how many events the engine wrote, and the change's JSON


class Settings(NamedTuple):
    """The columns of a game that the table can change. All are 0 until it does."""

    coach: int = 0
    paused: int = 0
    turn_time: int = 0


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


def read_bundle(db: sqlite3.Connection, game_id: str) -> Bundle | None:
    def select(columns: str, table: str, order: str = "rowid") -> Iterable[Any]:
        return db.execute(f"SELECT {columns} FROM {table} WHERE game = ? ORDER BY {order}", [game_id])

    if (game := read_game(db, game_id)) is None:
        return None
    origin, settings = (
        db.execute(f"SELECT {', '.join(kind._fields)} FROM games WHERE id = ?", [game_id]).fetchone()
        for kind in (Origin, Settings)
    )
    (awaited,) = db.execute("SELECT CAST(awaited AS INTEGER) FROM games WHERE id = ?", [game_id]).fetchone()
    # The casts give a damaged value its type again.
    turn, jpeg = "CAST(turn AS INTEGER)", "CAST(jpeg AS BLOB)"
    tiles = select(f"CAST(x AS INTEGER), CAST(y AS INTEGER), {jpeg}", "tile_pictures")
    return Bundle(
        game,
        Origin(*origin),
        Settings(*settings),
        tuple(select("version, wrote, CAST(change AS TEXT)", "log", "number")),
        frozenset(action for (action,) in select("CAST(id AS TEXT)", "actions", "id")),
        dict(select(f"{turn}, said", "counted")),
        dict(select(f"{turn}, {jpeg}", "photos")),
        {(x, y): picture for x, y, picture in tiles},
        dict(select("CAST(name AS TEXT), CAST(content AS BLOB)", "set_aside")),
        awaited,
    )


def write_changes(db: sqlite3.Connection, before: Bundle, after: Bundle) -> None:
    """Of all but the game's events."""
    game_id, old = after.game.id, before.rows()
    db.execute(
        "UPDATE games SET note = ?, coach = ?, paused = ?, turn_time = ? WHERE id = ?",
        [after.game.note, *after.settings, game_id],
    )
    if after.awaited != before.awaited:  # the game is summed up anew
        db.execute("UPDATE games SET awaited = ?, outcome = NULL WHERE id = ?", [after.awaited, game_id])
    for table, rows in after.rows().items():
        if rows != old[table]:
            db.execute(f"DELETE FROM {table} WHERE game = ?", [game_id])
            for row in rows:
                db.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(row)})", [game_id, *row])
