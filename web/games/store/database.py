"""One SQLite file, used by one process at a time: opening it, and saying what is wrong with it."""

import logging
import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import IO, Any
from urllib.parse import quote

from scorer.messages import Message, Refusal
from web.games.store.salvage import FORGIVING, is_damage, is_whole, rebuild, swap_in
from web.games.store.schema import MIGRATIONS, migrate

FILE_NAME = "games.sqlite3"
PRAGMAS = (
    "fullfsync = ON",  # macOS's plain fsync leaves a write in the disk's own cache
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "wal_autocheckpoint = 16",  # pages. On a full disk the write-ahead log has to be used again, not grow
)
SPARE_ROOM = 2**20  # bytes. Opening the games takes room, and so does deleting one
UNREADABLE = (Refusal, ValueError, TypeError, LookupError)  # what comes of using a damaged value

Values = Sequence[object] | Mapping[str, object]  # for the placeholders of a statement


class StoreError(Refusal):
    """The games cannot be read or written. Nothing that was saved before is harmed."""


class DamagedFile(StoreError):
    """The fault is in the file, not in the disk or the folder."""


class Database:
    """A damaged file is rebuilt as it is opened, and a copy of it is kept. Safe across threads."""

    def __init__(self, folder: Path, on_disk: bool = True) -> None:
        """A folder that is not on a disk lies in this program's own memory, and its host has to save it."""
        self.path = folder.resolve() / FILE_NAME
        self._lock = threading.RLock()
        self._in_transaction = False
        self._open = False
        self._spare = self.path.with_suffix(".spare") if on_disk else None
        with ExitStack() as stack, self._explain_errors():
            folder.mkdir(parents=True, exist_ok=True)
            if on_disk:
                stack.enter_context(lock_folder(folder))
            self._free_spare_room()
            applied = self._inspect()
            self._db = stack.enter_context(closing(sqlite3.connect(self.path, check_same_thread=False)))
            self._db.text_factory = lenient_text
            for pragma in (*PRAGMAS, f"journal_mode = {'WAL' if on_disk else 'MEMORY'}"):
                self._db.execute(f"PRAGMA {pragma}")
            migrate(self._db, applied)
            self._keep_spare_room()
            self._resources, self._open = stack.pop_all(), True

    def close(self) -> None:
        with self._lock:
            self._resources.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """No other thread reads or writes meanwhile. A transaction within another is part of that one."""
        with self._lock, self._explain_errors():
            if self._in_transaction:
                yield self._db
                return
            self._in_transaction = True
            try:
                with self._db:
                    yield self._db
            finally:
                self._in_transaction = False

    def rows(self, query: str, values: Values = ()) -> list[Any]:
        with self.transaction() as db:
            return db.execute(query, values).fetchall()

    def row(self, query: str, values: Values = ()) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(query, values)), None)

    def column(self, query: str, values: Values = ()) -> list[Any]:
        return [value for (value,) in self.rows(query, values)]

    def value(self, query: str, values: Values = ()) -> Any:
        """The first row's only value, or None."""
        return next(iter(self.column(query, values)), None)

    def execute(self, statement: str, values: Values = ()) -> int:
        """Says how many rows it changed."""
        with self.transaction() as db:
            return db.execute(statement, values).rowcount

    def execute_many(self, statement: str, rows: Iterable[Values]) -> None:
        with self.transaction() as db:
            db.executemany(statement, rows)

    def size(self) -> int:
        """In bytes, without the pages that deleted games have left free."""
        pages, free, size = (
            self.value(f"PRAGMA {one}") for one in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    @contextmanager
    def spare_room(self) -> Iterator[None]:
        """Within it, small writes succeed although the disk is full."""
        with self.transaction() as db:
            self._free_spare_room()
            with suppress(sqlite3.OperationalError):  # if it works, the log's room can be used again
                db.execute("PRAGMA wal_checkpoint")
        try:
            yield
        finally:
            self._keep_spare_room()

    @contextmanager
    def large_write(self) -> Iterator[None]:
        """Afterwards the write-ahead log gives its room back, whether or not the write succeeded."""
        try:
            yield
        finally:
            with suppress(StoreError), self.transaction() as db:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def temporary_file(self, pieces: Iterable[bytes]) -> Iterator[IO[bytes]]:
        """It lies beside the database, since the temporary folder may lie in memory."""
        with self._explain_errors(), tempfile.TemporaryFile(dir=self.path.parent) as file:
            file.writelines(pieces)
            file.flush()
            yield file

    def _free_spare_room(self) -> None:
        if self._spare:
            self._spare.unlink(missing_ok=True)

    def _keep_spare_room(self) -> None:
        """Half of what is free stays for the games. Random bytes take room even on a disk that compresses."""
        if self._spare:
            with suppress(OSError):
                free = shutil.disk_usage(self.path.parent).free
                self._spare.write_bytes(os.urandom(min(SPARE_ROOM, free // 2)))

    def _inspect(self) -> int:
        """The file's version. It looks without the right to write, so that a newer file stays untouched."""
        if not self.path.exists():
            return 0
        with closing(sqlite3.connect(read_only_uri(self.path), uri=True)) as db:
            db.text_factory = lenient_text
            db.execute(FORGIVING)
            version: int = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise StoreError(
                    Message(
                        "%(path)s was saved by a newer version. Update the program to open it.",
                        path=self.path,
                    )
                )
            if is_whole(db):
                return version
            rebuilt = rebuild(db, version, self.path)
        copy = swap_in(rebuilt, self.path)
        logging.getLogger(__name__).warning(
            "%s was damaged, and has been rebuilt from what could be read. The old file is %s.",
            self.path,
            copy,
        )
        return len(MIGRATIONS)

    @contextmanager
    def _explain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError, UnicodeError) as error:
            raise self._refusal(error) from error

    def _refusal(self, error: Exception) -> StoreError:
        if self._open and is_damage(error):
            return DamagedFile(
                Message("%(path)s is damaged. Start the program again to save what is whole.", path=self.path)
            )
        if isinstance(error, sqlite3.OperationalError | OSError) and not is_damage(error):
            return StoreError(
                Message(
                    "Cannot save in %(folder)s (%(cause)s). Is the disk full, or the folder read-only?",
                    folder=self.path.parent,
                    cause=getattr(error, "strerror", None) or error,
                )
            )
        return DamagedFile(Message("%(path)s cannot be used (%(cause)s).", path=self.path, cause=error))


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Keeps other copies of the program out of the folder."""
    from filelock import FileLock, Timeout  # the phone edition lacks it

    try:
        held = FileLock(folder / "games.lock", thread_local=False).acquire(timeout=0)
    except Timeout as error:
        message = Message(
            "Another copy is already running on %(folder)s. Use its page, or stop it first.", folder=folder
        )
        raise StoreError(message) from error
    with held:
        yield


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so the server of a Windows share has to be part of the path."""
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}?mode=ro"


def lenient_text(data: bytes) -> str:
    """A damaged byte spoils its own value, not the query."""
    return data.decode(errors="replace")
