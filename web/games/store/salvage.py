"""A new database from all that can still be read in a damaged one."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

from scorer.formats.exports import GAME_ID
from web.games.store.schema import migrate

Row = tuple[Any, ...]

LOST = "lost"  # stands where a value could not be read. Nothing can parse it, so its game counts as damaged
FORGIVING = "PRAGMA writable_schema = ON"  # reads a file that is cut short, or whose indexes make no sense
LONGEST_GAP = 20_000  # unreadable rows in a row, after which a table is given up


def is_damage(error: BaseException) -> bool:
    """Whether the file's contents are at fault. SQLITE_ERROR is a table or a column that is not there."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, UnicodeError) or code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_ERROR,
    )


class AsFarAsReadable:
    """Damage ends the block. A failing disk still raises, since what it hides may be whole."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        return error is not None and is_damage(error)


def is_whole(db: sqlite3.Connection) -> bool:
    db.execute("PRAGMA writable_schema = RESET")
    with AsFarAsReadable():
        return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    return False


def rebuild(old: sqlite3.Connection, version: int, path: Path) -> Path:
    """Writes a file of the latest version beside `path`, unless not even the list of tables can be read."""
    old.execute(FORGIVING)
    for table in ("games", "events"):
        old.execute(f"SELECT * FROM {table} LIMIT 0")
    rebuilt = path.with_suffix(".rebuilt")
    for leftover in path.parent.glob(f"{rebuilt.name}*"):
        leftover.unlink()
    with closing(sqlite3.connect(rebuilt)) as new:
        new.execute("PRAGMA fullfsync = ON")
        migrate(new, 0, version)
        with new:
            ids = copy_games(old, new)
            with AsFarAsReadable():  # a search stops at a row whose key is damaged; a scan goes on
                for row in old.execute("SELECT * FROM events"):
                    if row[0] in ids:
                        insert(new, "events", [row])
            for game_id in ids:
                insert(new, "events", events_of(old, game_id))
                if not complete(old, new, game_id):
                    new.execute(
                        "INSERT OR IGNORE INTO events (game, version, event) VALUES (?, 0, ?)",
                        [game_id, LOST],
                    )
                with AsFarAsReadable():  # half a log is of no use; the first version has none
                    insert(new, "log", old.execute("SELECT * FROM log WHERE game = ?", [game_id]).fetchall())
            tables = {name for (name,) in new.execute("SELECT name FROM sqlite_master")}  # of that version
            for table in tables & {"photos", "counted", "tile_pictures", "set_aside"}:
                for row in numbered(old, table):
                    insert(new, table, [row[1:]] if row[1] in ids else [])
            for table in tables & {"profiles", "other_profiles"}:
                insert(new, table, [row[1:] for row in numbered(old, table)])
        migrate(new, version)
        with new:  # a game without a checksum keeps its outcome, to be held against it
            new.execute("UPDATE games SET outcome = NULL WHERE checksum IS NOT NULL")
            new.execute("UPDATE games SET damaged = 0")
    return rebuilt


def swap_in(rebuilt: Path, path: Path) -> Path:
    """Puts the rebuilt file in the damaged one's place, and says where a copy of that is."""
    names = (path.with_suffix(f".damaged-{number}{path.suffix}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    for ending in ("", "-wal"):
        if (source := Path(f"{path}{ending}")).exists() and source.stat().st_size:
            with source.open("rb") as old, Path(f"{copy}{ending}").open("xb") as kept:
                shutil.copyfileobj(old, kept)
                kept.flush()
                os.fsync(kept.fileno())
    for ending in ("-wal", "-shm"):  # they would be taken for part of the new file
        Path(f"{path}{ending}").unlink(missing_ok=True)
    rebuilt.replace(path)
    return copy


def copy_games(old: sqlite3.Connection, new: sqlite3.Connection) -> set[str]:
    """Their ids. A game whose own row is gone is still known by the index or by its events."""
    insert(new, "games", [row[1:] for row in numbered(old, "games") if is_id(row[1])])
    named = set()
    for query in ("SELECT id FROM games ORDER BY id", "SELECT game FROM events WHERE version = 1"):
        with AsFarAsReadable():
            for (game_id,) in old.execute(query):
                named.add(game_id)
    new.executemany(
        "INSERT OR IGNORE INTO games (rowid, id, started, players, variant, first) VALUES (?, ?, ?, ?, ?, 0)",
        # Below all others, since the last row of an old file is its current game.
        [(-number, one, LOST, LOST, LOST) for number, one in enumerate(filter(is_id, named), 1)],
    )
    return {game_id for (game_id,) in new.execute("SELECT id FROM games")}


def events_of(old: sqlite3.Connection, game_id: str) -> list[Row]:
    with AsFarAsReadable():
        return old.execute("SELECT * FROM events WHERE game = ?", [game_id]).fetchall()
    # A scan looks one row ahead, and so also fails for a whole game that lies just before the damage.
    rows: list[Row] = []
    with AsFarAsReadable():
        while row := event_at(old, game_id, len(rows) + 1):
            rows.append(row)
    return rows


def complete(old: sqlite3.Connection, new: sqlite3.Connection, game_id: str) -> bool:
    """Whether it is certain that no event follows those that were copied."""
    (copied,) = new.execute("SELECT count(*) FROM events WHERE game = ?", [game_id]).fetchone()
    with AsFarAsReadable():
        return event_at(old, game_id, copied + 1) is None
    return False


def event_at(db: sqlite3.Connection, game_id: str, version: int) -> Row | None:
    return db.execute("SELECT * FROM events WHERE game = ? AND version = ?", [game_id, version]).fetchone()


def numbered(old: sqlite3.Connection, table: str) -> Iterator[Row]:
    """Each readable row of a table, with its rowid in front."""
    number, failures = 1, 0
    with AsFarAsReadable():
        for row in old.execute(f"SELECT rowid, * FROM {table}"):
            yield row
            number = row[0] + 1
        return
    query = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
    while failures < LONGEST_GAP and number < 2**63:
        row = None
        with AsFarAsReadable():
            if (row := old.execute(query, [number]).fetchone()) is None:
                return
        if row and row[0] >= number:
            yield row
            number, failures = row[0] + 1, 0
        else:
            number, failures = number + 1, failures + 1


def insert(new: sqlite3.Connection, table: str, rows: Sequence[Row]) -> None:
    if rows:
        new.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def is_id(value: object) -> bool:
    return isinstance(value, str) and bool(GAME_ID.fullmatch(value))
