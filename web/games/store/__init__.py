"""The games on disk: their events, logs and photos."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from scorer.formats.event_json import event_json, parse_event
from scorer.formats.exports import SavedGame
from scorer.formats.parsing import Malformed, whole_number
from scorer.game.events import Event
from scorer.game.standings import Outcome
from scorer.messages import Message, Refusal
from scorer.tiles import Cell
from vision.turns.log import Logged, change_json, parse_change
from web.games.limits import Limits
from web.games.store.checking import check_games
from web.games.store.database import UNREADABLE, Database
from web.games.store.photos import Quota
from web.games.store.profiles import Profiles
from web.games.store.statistics import Statistics
from web.games.store.stored_game import StoredGame, append_events, compact, event_rows, insert_game, read_game
from web.games.store.summaries import Summaries, write_outcome

TURN_TIMES = (0, 30, 60, 120, 180, 300)  # seconds that the turn timer can be set to; 0 is off
FRESH_START = "null"  # in a log, in place of a change: the lines before it are kept, but not read

Switch = Literal["coach", "paused"]  # columns of a game that are on or off


class Store:
    """Each write is one transaction, and is on the disk when its method returns. Safe across threads."""

    def __init__(self, folder: Path, limits: Limits | None = None, on_disk: bool = True) -> None:
        self.database = Database(folder, on_disk)
        self.summaries = Summaries(self.database)
        self.annals = Statistics(self.database)
        self.profiles = Profiles(self.database)
        self.room = Quota(self.database, limits or Limits())
        self._transaction = self.database.transaction
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            with self._transaction() as db:
                check_games(db)
            on_failure.pop_all()

    def close(self) -> None:
        self.database.close()

    def ids(self) -> list[str]:
        """The newest game first."""
        with self._transaction() as db:
            return [one for (one,) in db.execute("SELECT id FROM games ORDER BY started DESC, rowid DESC")]

    def current(self) -> str | None:
        with self._transaction() as db:
            return current(db)

    def last_taken_up(self, most: int) -> list[str]:
        """The current game, and then those that were current before it."""
        with self._transaction() as db:
            return last_taken_up(db, most)

    def make_current(self, game_id: str) -> None:
        with self._transaction() as db:
            take_up(db, game_id)

    def load(self, game_id: str) -> StoredGame | None:
        with self._transaction() as db:
            return read_game(db, game_id)

    def log(self, game_id: str, events: int) -> list[Logged] | None:
        """The log of a game with that many events, or None if it is damaged."""
        with self._transaction() as db:
            found = db.execute(
                "SELECT change, version, wrote FROM log WHERE game = :game AND number >"
                " (SELECT coalesce(max(number), 0) FROM log WHERE game = :game AND change = :fresh)"
                " ORDER BY number",
                {"game": game_id, "fresh": FRESH_START},
            ).fetchall()
        try:
            log = [
                Logged(
                    parse_change(json.loads(change)), whole_number(at, "version"), whole_number(n, "wrote")
                )
                for change, at, n in found
            ]
        except UNREADABLE:
            return None
        marks = [0, *(mark for one in log for mark in (one.version, one.version + one.wrote)), events]
        return log if marks == sorted(marks) else None

    def restart_log(self, game_id: str) -> None:
        with self._transaction() as db:
            write_log(db, game_id, [(0, 0, FRESH_START)])

    def start(self, game: SavedGame, outcome: Outcome, action: str | None = None) -> None:
        """Saves a new game. Unless it was played on paper, it takes over the table and its turn timer."""
        with self._transaction() as db:
            insert_game(db, StoredGame.of(game))
            write_outcome(db, game.id, outcome)
            db.execute("UPDATE games SET action = ? WHERE id = ?", [action, game.id])
            if not outcome.on_paper:
                write_turn_time(db, game.id, turn_time(db, current(db)))
                take_up(db, game.id)

    def started_by(self, action: str) -> str | None:
        with self._transaction() as db:
            row = db.execute("SELECT id FROM games WHERE action = ?", [action]).fetchone()
        return row[0] if row else None

    def has_acted(self, game_id: str, action: str) -> bool:
        with self._transaction() as db:
            return bool(
                db.execute("SELECT 1 FROM actions WHERE game = ? AND id = ?", [game_id, action]).fetchone()
            )

    def append(
        self,
        game_id: str,
        version: int,
        events: Sequence[Event],
        outcome: Outcome,
        log: Sequence[Logged],
        photos: Mapping[int, bytes],
        action: str | None = None,
        awaited: int | None = None,
    ) -> None:
        """Saves the events that follow `version`, more of the log, and photos by their turns' ids."""
        check_readable(events)
        with self._transaction() as db:
            if action:
                db.execute("INSERT INTO actions VALUES (?, ?)", [game_id, action])
            if events:
                append_events(db, game_id, event_rows(version, events))
                db.execute("UPDATE games SET awaited = ? WHERE id = ?", [awaited, game_id])
                write_outcome(db, game_id, outcome)
            write_log(
                db, game_id, [(one.version, one.wrote, compact(change_json(one.change))) for one in log]
            )
            if photos and self.room.takes_photos(db):
                db.executemany(
                    "INSERT OR REPLACE INTO photos VALUES (?, ?, ?)",
                    [(game_id, *photo) for photo in photos.items()],
                )

    def photo(self, game_id: str, turn_id: int) -> bytes | None:
        with self._transaction() as db:
            row = db.execute(
                "SELECT jpeg FROM photos WHERE game = ? AND turn = ?", [game_id, turn_id]
            ).fetchone()
        return row[0] if row else None

    def tile_pictures(self, game_id: str) -> dict[Cell, bytes]:
        """The JPEGs of the tiles that are in question."""
        with self._transaction() as db:
            found = db.execute("SELECT x, y, jpeg FROM tile_pictures WHERE game = ?", [game_id])
            return {(x, y): jpeg for x, y, jpeg in found if isinstance(jpeg, bytes)}

    def write_tile_pictures(self, game_id: str, pictures: Mapping[Cell, bytes]) -> None:
        """They take the place of all that the game had."""
        with self._transaction() as db:
            db.execute("DELETE FROM tile_pictures WHERE game = ?", [game_id])
            db.executemany(
                "INSERT INTO tile_pictures SELECT id, ?, ?, ? FROM games WHERE id = ?",
                [(int(x), int(y), jpeg, game_id) for (x, y), jpeg in pictures.items()],
            )

    def write_note(self, game_id: str, note: str) -> None:
        with self._transaction() as db:
            db.execute("UPDATE games SET note = ? WHERE id = ?", [note, game_id])

    def turn_time(self, game_id: str) -> int:
        with self._transaction() as db:
            return turn_time(db, game_id)

    def write_turn_time(self, game_id: str, seconds: int) -> None:
        with self._transaction() as db:
            write_turn_time(db, game_id, seconds)

    def counted(self, game_id: str) -> dict[int, int | None]:
        """By the turns' ids, what players who count for themselves have said."""
        with self._transaction() as db:
            found = db.execute("SELECT turn, said FROM counted WHERE game = ? ORDER BY rowid", [game_id])
            return {turn: said if isinstance(said, int) else None for turn, said in found}

    def awaited(self, game_id: str) -> int | None:
        """The id of the turn that ended the game, while it waits to be counted."""
        with self._transaction() as db:
            row = db.execute("SELECT awaited FROM games WHERE id = ?", [game_id]).fetchone()
        return row[0] if row else None

    def write_count(self, game_id: str, turn_id: int, said: int | None) -> None:
        """A game that has waited for this count is summed up anew."""
        with self._transaction() as db:
            db.execute("INSERT OR IGNORE INTO counted VALUES (?, ?, ?)", [game_id, turn_id, said])
            db.execute(
                "UPDATE games SET awaited = NULL, outcome = NULL WHERE id = ? AND awaited = ?",
                [game_id, turn_id],
            )

    def is_on(self, game_id: str, switch: Switch) -> bool:
        with self._transaction() as db:
            return bool(db.execute(f"SELECT 1 FROM games WHERE id = ? AND {switch}", [game_id]).fetchone())

    def switch(self, game_id: str, switch: Switch, on: bool) -> None:
        with self._transaction() as db:
            db.execute(f"UPDATE games SET {switch} = ? WHERE id = ?", [on, game_id])


def check_readable(events: Sequence[Event]) -> None:
    """An event that could be saved but not read again would cost the whole game."""
    try:
        for event in events:
            parse_event(event_json(event))
    except Malformed as error:
        raise Refusal(Message("That cannot be saved: %(cause)s", cause=error.message)) from error


def current(db: sqlite3.Connection) -> str | None:
    return next(iter(last_taken_up(db, 1)), None)


def last_taken_up(db: sqlite3.Connection, most: int) -> list[str]:
    rows = db.execute(
        "SELECT id FROM games INDEXED BY games_taken_up WHERE taken_up > 0 AND NOT damaged"
        " ORDER BY taken_up DESC LIMIT ?",
        [most],
    )
    return [one for (one,) in rows]


def take_up(db: sqlite3.Connection, game_id: str) -> None:
    db.execute(
        "UPDATE games SET taken_up = coalesce((SELECT max(taken_up) FROM games), 0) + 1 WHERE id = ?",
        [game_id],
    )


def turn_time(db: sqlite3.Connection, game_id: str | None) -> int:
    row = db.execute("SELECT turn_time FROM games WHERE id = ?", [game_id]).fetchone()
    return row[0] if row and row[0] in TURN_TIMES else 0


def write_turn_time(db: sqlite3.Connection, game_id: str, seconds: int) -> None:
    db.execute("UPDATE games SET turn_time = ? WHERE id = ?", [seconds, game_id])


def write_log(db: sqlite3.Connection, game_id: str, lines: Sequence[tuple[int, int, str]]) -> None:
    db.executemany(
        "INSERT INTO log SELECT ?, coalesce(max(number), 0) + 1, ?, ?, ? FROM log WHERE game = ?",
        [(game_id, *line, game_id) for line in lines],
    )
