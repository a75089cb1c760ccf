"""The games on disk: their events, logs and photos."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from scorer.formats.archive import SavedGame, parse_note, parse_time
from scorer.formats.house import parse_rules, rules_json
from scorer.formats.journal import event_json, parse_event
from scorer.formats.parsing import Malformed, fields_of, parse_players, parse_variant, whole_number
from scorer.game.events import Event
from scorer.game.standings import Outcome
from scorer.messages import Message, Refusal
from scorer.tiles import Cell
from vision.turns.log import Logged, change_json, parse_change
from web.games.annals import Annals
from web.games.database import UNREADABLE, Database
from web.games.profiles import Profiles
from web.games.summaries import Summaries, write_outcome

PHOTO_BUDGET = 200 * 2**20  # bytes for all evidence photos; past it the oldest go
TURN_TIMES = (0, 30, 60, 120, 180, 300)  # seconds that the turn timer can be set to; 0 is off
FRESH_START = "null"  # in a log, in place of a change: the lines before it are kept, but not read

Switch = Literal["coach", "paused"]  # columns of a game that are on or off


class DamagedGame(Refusal):
    def __init__(self, game_id: str) -> None:
        super().__init__(
            Message(
                "The game %(id)s is damaged and cannot be read. You can delete it in History.", id=game_id
            )
        )


class Store:
    """Each write is one transaction, and is on the disk when its method returns. Safe across threads."""

    def __init__(self, folder: Path, photo_budget: int = PHOTO_BUDGET, on_disk: bool = True) -> None:
        self.database = Database(folder, on_disk)
        self.summaries = Summaries(self.database)
        self.annals = Annals(self.database)
        self.profiles = Profiles(self.database)
        self._transaction = self.database.transaction
        self._photo_budget = photo_budget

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

    def load(self, game_id: str) -> SavedGame | None:
        with self._transaction() as db:
            row = db.execute(
                "SELECT started, players, variant, first, version, rules, note FROM games WHERE id = ?",
                [game_id],
            ).fetchone()
            found = db.execute(
                "SELECT version, event FROM events WHERE game = ? ORDER BY version", [game_id]
            ).fetchall()
        if row is None:
            return None
        started, players, variant, first, saved, rules, note = row
        try:
            if [version for version, _ in found] != list(range(1, len(found) + 1)) or len(found) < saved:
                raise ValueError("events are missing")
            players, variant = parse_players(json.loads(players)), parse_variant(variant)
            return SavedGame(
                game_id,
                parse_time(started),
                players,
                variant,
                whole_number(first, "first"),
                tuple(parse_event(json.loads(event)) for _, event in found),
                parse_rules(fields_of(json.loads(rules), "rules"), players, variant),
                parse_note(note),
            )
        except UNREADABLE as error:
            raise DamagedGame(game_id) from error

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
            write_game(db, game, outcome)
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

    def add(self, games: Sequence[tuple[SavedGame, Outcome]]) -> None:
        """Saves new games, and the further events of those that are here already.

        If there is no current game, the newest that is unfinished becomes it.
        """
        unfinished = sorted(
            (game for game, outcome in games if not outcome.over and not outcome.on_paper),
            key=lambda one: one.started,
        )
        with self._transaction() as db:
            for game, outcome in games:
                write_game(db, game, outcome)
            if unfinished and current(db) is None:
                take_up(db, unfinished[-1].id)

    def append(
        self,
        game_id: str,
        version: int,
        events: Sequence[Event],
        outcome: Outcome,
        log: Sequence[Logged],
        photos: Mapping[int, bytes],
        action: str | None = None,
    ) -> None:
        """Saves the events that follow `version`, more of the log, and photos by their turns' ids."""
        check_readable(events)
        with self._transaction() as db:
            if action:
                db.execute("INSERT INTO actions VALUES (?, ?)", [game_id, action])
            if events:
                db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows(game_id, version, events))
                write_version(db, game_id, version + len(events))
                write_outcome(db, game_id, outcome)
            write_log(
                db, game_id, [(one.version, one.wrote, compact(change_json(one.change))) for one in log]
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

    def delete(self, game_id: str) -> bool:
        """Whether there was such a game."""
        with self._transaction() as db:
            return db.execute("DELETE FROM games WHERE id = ?", [game_id]).rowcount > 0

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

    def write_count(self, game_id: str, turn_id: int, said: int | None) -> None:
        with self._transaction() as db:
            db.execute("INSERT OR IGNORE INTO counted VALUES (?, ?, ?)", [game_id, turn_id, said])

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


def write_game(db: sqlite3.Connection, game: SavedGame, outcome: Outcome) -> None:
    """A game that is here already keeps its note, if it has one."""
    players, rules = json.dumps(game.players), compact(rules_json(game.rules, game.players))
    db.execute(
        "INSERT OR IGNORE INTO games (id, started, players, variant, first, rules) VALUES (?, ?, ?, ?, ?, ?)",
        [game.id, game.started.isoformat(), players, game.variant.name, game.first, rules],
    )
    db.execute("UPDATE games SET note = ? WHERE id = ? AND note = ''", [game.note, game.id])
    db.executemany("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", rows(game.id, 0, game.events))
    write_version(db, game.id, len(game.events))
    write_outcome(db, game.id, outcome)


def write_version(db: sqlite3.Connection, game_id: str, version: int) -> None:
    db.execute("UPDATE games SET version = ? WHERE id = ?", [version, game_id])


def write_log(db: sqlite3.Connection, game_id: str, lines: Sequence[tuple[int, int, str]]) -> None:
    db.executemany(
        "INSERT INTO log SELECT ?, coalesce(max(number), 0) + 1, ?, ?, ? FROM log WHERE game = ?",
        [(game_id, *line, game_id) for line in lines],
    )


def rows(game_id: str, version: int, events: Sequence[Event]) -> list[tuple[str, int, str]]:
    return [(game_id, number, compact(event_json(event))) for number, event in enumerate(events, version + 1)]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
