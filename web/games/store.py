"""The games on disk: one SQLite file, used by one process at a time."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from scorer.formats.archive import SavedGame
from scorer.formats.journal import event_json, parse_event
from scorer.game.events import Event
from scorer.messages import Message, Refusal
from scorer.tiles import VARIANTS
from vision.turns.log import Logged, change_json, parse_change

FILE_NAME = "games.sqlite3"
PHOTO_BUDGET = 200 * 2**20  # bytes for all evidence photos; past it the oldest go

# A database's user_version says how many of these it has had. Add to the list; never change an entry.
MIGRATIONS = [
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        started TEXT NOT NULL,
        players TEXT NOT NULL,
        variant TEXT NOT NULL,
        first INTEGER NOT NULL,
        coach INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE events (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        version INTEGER NOT NULL,
        event TEXT NOT NULL,
        PRIMARY KEY (game, version)
    ) WITHOUT ROWID;
    CREATE TABLE photos (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        turn INTEGER NOT NULL,
        jpeg BLOB NOT NULL,
        PRIMARY KEY (game, turn)
    );
    """,
    """
    ALTER TABLE games ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE log (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        version INTEGER NOT NULL,
        wrote INTEGER NOT NULL,
        change TEXT NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    """,
]

Switch = Literal["coach", "paused"]  # columns of a game that are on or off


class StoreError(Refusal):
    """The games cannot be read or written. Nothing that was saved before is harmed."""


class Store:
    """Each write is one transaction, and is on the disk when its method returns. Safe across threads."""

    def __init__(self, folder: Path, photo_budget: int = PHOTO_BUDGET) -> None:
        self.path = folder.resolve() / FILE_NAME
        self._photo_budget = photo_budget
        self._lock = threading.Lock()
        with ExitStack() as stack, self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "games.lock", timeout=0, thread_local=False))
            applied = self._schema_version()
            self._db = stack.enter_context(closing(sqlite3.connect(self.path, check_same_thread=False)))
            for pragma in (
                "journal_mode = WAL",
                "synchronous = FULL",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._db.execute(f"PRAGMA {pragma}")
            for version, script in enumerate(MIGRATIONS[applied:], applied + 1):
                self._db.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")
            self._resources = stack.pop_all()

    def close(self) -> None:
        with self._lock:
            self._resources.close()

    def versions(self) -> dict[str, int]:
        """Every game's id and version, the newest game first."""
        with self._transaction() as db:
            return dict(
                db.execute(
                    "SELECT id, (SELECT count(*) FROM events WHERE game = id) FROM games"
                    " ORDER BY started DESC, rowid DESC"
                )
            )

    def load(self, game_id: str) -> SavedGame | None:
        with self._transaction() as db:
            row = db.execute(
                "SELECT started, players, variant, first FROM games WHERE id = ?", [game_id]
            ).fetchone()
            log = db.execute("SELECT event FROM events WHERE game = ? ORDER BY version", [game_id]).fetchall()
        if row is None:
            return None
        started, players, variant, first = row
        return SavedGame(
            game_id,
            datetime.fromisoformat(started),
            tuple(json.loads(players)),
            VARIANTS[variant],
            first,
            tuple(parse_event(json.loads(event)) for (event,) in log),
        )

    def log(self, game_id: str) -> list[Logged]:
        with self._transaction() as db:
            found = db.execute(
                "SELECT change, version, wrote FROM log WHERE game = ? ORDER BY number", [game_id]
            ).fetchall()
        return [Logged(parse_change(json.loads(change)), version, wrote) for change, version, wrote in found]

    def add(self, games: Sequence[SavedGame]) -> None:
        """Saves new games, and the further events of those that are here already."""
        with self._transaction() as db:
            for game in games:
                db.execute(
                    "INSERT OR IGNORE INTO games (id, started, players, variant, first)"
                    " VALUES (?, ?, ?, ?, ?)",
                    [
                        game.id,
                        game.started.isoformat(),
                        json.dumps(game.players),
                        game.variant.name,
                        game.first,
                    ],
                )
                db.executemany("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", rows(game.id, 0, game.events))

    def append(
        self,
        game_id: str,
        version: int,
        events: Sequence[Event],
        log: Sequence[Logged],
        photos: Mapping[int, bytes],
    ) -> None:
        """Saves the events that follow `version`, more of the log, and photos by their turns' ids."""
        with self._transaction() as db:
            db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows(game_id, version, events))
            db.executemany(
                "INSERT INTO log SELECT :game, coalesce(max(number), 0) + 1, :version, :wrote, :change"
                " FROM log WHERE game = :game",
                [
                    {
                        "game": game_id,
                        "version": one.version,
                        "wrote": one.wrote,
                        "change": compact(change_json(one.change)),
                    }
                    for one in log
                ],
            )
            if photos:
                db.executemany(
                    "INSERT OR REPLACE INTO photos VALUES (?, ?, ?)",
                    [(game_id, *photo) for photo in photos.items()],
                )
                db.execute(
                    "DELETE FROM photos WHERE rowid IN (SELECT number FROM"
                    " (SELECT number, sum(size) OVER (ORDER BY number DESC) AS used FROM"
                    "  (SELECT rowid AS number, length(jpeg) AS size FROM photos)) WHERE used > ?)",
                    [self._photo_budget],
                )

    def delete(self, game_id: str) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM games WHERE id = ?", [game_id])

    def photo(self, game_id: str, turn_id: int) -> bytes | None:
        with self._transaction() as db:
            row = db.execute(
                "SELECT jpeg FROM photos WHERE game = ? AND turn = ?", [game_id, turn_id]
            ).fetchone()
        return row[0] if row else None

    def is_on(self, game_id: str, switch: Switch) -> bool:
        with self._transaction() as db:
            return bool(db.execute(f"SELECT 1 FROM games WHERE id = ? AND {switch}", [game_id]).fetchone())

    def switch(self, game_id: str, switch: Switch, on: bool) -> None:
        with self._transaction() as db:
            db.execute(f"UPDATE games SET {switch} = ? WHERE id = ?", [on, game_id])

    def _schema_version(self) -> int:
        """Looks without the right to write, so that a newer database stays untouched."""
        if not self.path.exists():
            return 0
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as db:
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StoreError(
                Message(
                    "%(path)s was saved by a newer version. Update the program to open it.", path=self.path
                )
            )
        return version

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._db:
            yield self._db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        folder = self.path.parent
        try:
            yield
        except Timeout as error:
            raise StoreError(
                Message(
                    "Another copy is already running on %(folder)s. Use its page, or stop it first.",
                    folder=folder,
                )
            ) from error
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                Message(
                    "Cannot save in %(folder)s (%(cause)s). Is the disk full, or the folder read-only?",
                    folder=folder,
                    cause=getattr(error, "strerror", None) or error,
                )
            ) from error
        except sqlite3.DatabaseError as error:
            raise StoreError(
                Message("%(path)s cannot be used (%(cause)s).", path=self.path, cause=error)
            ) from error


def rows(game_id: str, version: int, events: Sequence[Event]) -> list[tuple[str, int, str]]:
    return [(game_id, number, compact(event_json(event))) for number, event in enumerate(events, version + 1)]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
