"""A game as the database spells it, and the checksum by which any change to it shows."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from scorer.formats.event_json import event_json, parse_event
from scorer.formats.exports import LONGEST_JOINED_NOTE, LoadedGame, SavedGame, parse_note, parse_time
from scorer.formats.parsing import Malformed, fields_of, parse_players, parse_variant, whole_number
from scorer.formats.rules_json import parse_rules, rules_json
from scorer.game.events import Event
from scorer.game.standings import Outcome, outcome
from scorer.messages import Message, Refusal
from web.games.errors import DamagedGame
from web.games.store.database import UNREADABLE

EventRow = tuple[int, str]  # its version, from 1, and its JSON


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
        players, rules = json.dumps(game.players), compact_json(rules_json(game.rules, game.players))
        setup = Setup(game.started.isoformat(), players, game.variant.name, game.first, rules)
        events = event_rows(0, game.events)
        return cls(game.id, setup, events, checksum_of([setup, *events]), game.note)

    @property
    def present_checksum(self) -> int:
        return checksum_of([self.setup, *self.events])

    @property
    def matches_checksum(self) -> bool:
        return self.checksum == self.present_checksum

    def parse(self) -> SavedGame:
        if not self.matches_checksum:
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

    def play(self) -> LoadedGame:
        saved = self.parse()
        try:
            return LoadedGame(saved, saved.play())
        except Refusal as error:
            raise DamagedGame(self.id) from error

    def outcome(self) -> Outcome | None:
        """Plays the game. A damaged one has no outcome."""
        try:
            return outcome(self.play().game)
        except DamagedGame:
            return None


def checksum_of(rows: Iterable[Sequence[object]], before: int = 0) -> int:
    """A checksum goes on from the one `before`, so that a later write cannot make damage look whole."""
    return crc32("".join("\t".join(map(str, row)) + "\n" for row in rows).encode(), before)


def event_rows(version: int, events: Sequence[Event]) -> tuple[EventRow, ...]:
    """For the events that follow that version."""
    return tuple(
        (number, compact_json(event_json(event))) for number, event in enumerate(events, version + 1)
    )


def check_readable(events: Sequence[Event]) -> None:
    """An event that could be saved but not read again would cost the whole game."""
    try:
        for event in events:
            parse_event(event_json(event))
    except Malformed as error:
        raise Refusal(Message("That cannot be saved: %(cause)s", cause=error.message)) from error


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
