"""A game as the database spells it, and the checksum by which any change to it shows."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from scorer.formats.event_json import event_json, parse_event
from scorer.formats.exports import LONGEST_JOINED_NOTE, LoadedGame, SavedGame, parse_note, parse_time
from scorer.formats.parsing import fields_of, parse_players, parse_variant, whole_number
from scorer.formats.rules_json import parse_rules, rules_json
from scorer.game.events import Event
from scorer.messages import Message, Refusal
from web.games.store.database import UNREADABLE

EventRow = tuple[int, str]  # its version, from 1, and its JSON


class DamagedGame(Refusal):
    def __init__(self, game_id: str) -> None:
        super().__init__(
            Message(
                "The game %(id)s is damaged and cannot be read. You can delete it in History.", id=game_id
            )
        )


class Setup(NamedTuple):
    """The columns of a game that never change."""

    started: str
    players: str
    variant: str
    first: int
    rules: str


@dataclass(frozen=True, slots=True)
class StoredGame:
    """It may be damaged. Then its values need not have their types."""

    id: str
    setup: Setup
    events: tuple[EventRow, ...]
    checksum: int | None  # of the setup and the events, as they were saved
    note: str = ""

    @classmethod
    def of(cls, game: SavedGame) -> "StoredGame":
        players, rules = json.dumps(game.players), compact(rules_json(game.rules, game.players))
        setup = Setup(game.started.isoformat(), players, game.variant.name, game.first, rules)
        events = event_rows(0, game.events)
        return cls(game.id, setup, events, checksum_of([setup, *events]), game.note)

    @property
    def present_checksum(self) -> int:
        return checksum_of([self.setup, *self.events])

    def parsed(self) -> SavedGame:
        if self.checksum != self.present_checksum:
            raise DamagedGame(self.id)
        try:
            players = parse_players(json.loads(self.setup.players))
            variant = parse_variant(self.setup.variant)
            return SavedGame(
                self.id,
                parse_time(self.setup.started),
                players,
                variant,
                whole_number(self.setup.first, "first"),
                tuple(parse_event(json.loads(event)) for _, event in self.events),
                parse_rules(fields_of(json.loads(self.setup.rules), "rules"), players, variant),
                parse_note(self.note, LONGEST_JOINED_NOTE),
            )
        except UNREADABLE as error:
            raise DamagedGame(self.id) from error

    def played(self) -> LoadedGame:
        saved = self.parsed()
        try:
            return LoadedGame(saved, saved.play())
        except Refusal as error:
            raise DamagedGame(self.id) from error


def checksum_of(rows: Iterable[Sequence[object]], before: int = 0) -> int:
    """A checksum goes on from the one `before`, so that a later write cannot make damage look whole."""
    return crc32("".join("\t".join(map(str, row)) + "\n" for row in rows).encode(), before)


def read_game(db: sqlite3.Connection, game_id: str) -> StoredGame | None:
    texts = ", ".join(f"CAST({name} AS TEXT)" for name in ("note", "started", "players", "variant"))
    query = f"SELECT checksum, {texts}, first, CAST(rules AS TEXT) FROM games WHERE id = ?"
    if (row := db.execute(query, [game_id]).fetchone()) is None:
        return None
    checksum, note, *setup = row
    events = db.execute(
        "SELECT version, CAST(event AS TEXT) FROM events WHERE game = ? ORDER BY version", [game_id]
    )
    return StoredGame(game_id, Setup(*setup), tuple(events), checksum, note)


def insert_game(db: sqlite3.Connection, game: StoredGame, rowid: int | None = None) -> None:
    db.execute(
        f"INSERT INTO games (rowid, id, note, version, checksum, {', '.join(Setup._fields)})"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [rowid, game.id, game.note, len(game.events), game.checksum, *game.setup],
    )
    db.executemany("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", [(game.id, *row) for row in game.events])


def append_events(db: sqlite3.Connection, game_id: str, events: Sequence[EventRow]) -> None:
    db.executemany("INSERT INTO events VALUES (?, ?, ?)", [(game_id, *row) for row in events])
    (before,) = db.execute("SELECT checksum FROM games WHERE id = ?", [game_id]).fetchone()
    if not isinstance(before, int):
        raise DamagedGame(game_id)
    db.execute(
        "UPDATE games SET version = version + ?, checksum = ? WHERE id = ?",
        [len(events), checksum_of(events, before), game_id],
    )


def event_rows(version: int, events: Sequence[Event]) -> tuple[EventRow, ...]:
    """For the events that follow that version."""
    return tuple((number, compact(event_json(event))) for number, event in enumerate(events, version + 1))


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
