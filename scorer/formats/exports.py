"""Saved games, and their export and import as JSON and CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from scorer.formats.csv_rows import rows
from scorer.formats.event_json import MOST_SAVED_EVENTS, event_json, parse_event
from scorer.formats.parsing import (
    Malformed,
    fields_of,
    list_of,
    parse_players,
    parse_variant,
    quoted,
    required,
    text,
    too_many,
    whole_number,
)
from scorer.formats.public_json import Json, turn_json
from scorer.formats.rules_json import parse_rules, rules_json
from scorer.formats.streaming import JsonStream
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.house_rules import PLAIN, HouseRules
from scorer.game.paper import on_paper
from scorer.messages import Message, Refusal
from scorer.names import MOST_PLAYERS
from scorer.tiles import Variant

FORMAT, FORMAT_VERSION = "qwirkle-games", 6
MOST_GAMES = 10_000  # in one file
LARGEST_EXPORT = 2**30  # bytes; a whole game takes about 16 kB, and a filmed one a few times that
LARGEST_TOTAL = 10**12  # totals that were adopted at their limit go on growing
LONGEST_NOTE = 1_000  # characters
LONGEST_JOINED_NOTE = 10_000  # an import keeps the notes of both copies of a game
GAME_ID = re.compile(r"[0-9a-z]{1,40}")
CSV_COLUMNS = [
    "game",
    "started",
    "variant",
    "turn",
    "player",
    "kind",
    "points",
    "bonus",
    "qwirkles",
    "total",
    "tiles",
]


@dataclass(frozen=True, slots=True)
class SavedGame:
    id: str
    started: datetime  # in UTC
    players: tuple[str, ...]
    variant: Variant
    first: int
    events: tuple[Event, ...] = ()
    rules: HouseRules = PLAIN
    note: str = ""

    def opening(self) -> Game:
        return Game.new(self.players, self.variant, self.first, self.rules)

    def play(self) -> Game:
        return self.opening().restore(self.events)


class TooNew(Malformed):
    def __init__(self) -> None:
        super().__init__(Message("This file comes from a newer version. Update the program to import it."))


class DamagedInFile(Malformed):
    def __init__(self, number: int, cause: Message) -> None:
        super().__init__(
            Message("Game %(number)d in the file is damaged: %(cause)s", number=number, cause=cause)
        )
        self.number = number


class LoadedGame(NamedTuple):
    saved: SavedGame
    game: Game


def export_json(games: Iterable[LoadedGame], left_out: Sequence[str] = ()) -> list[bytes]:
    """The file in pieces. `left_out` names damaged games, and is read after the last of `games`."""
    pieces = [
        f"{', ' if number else ''}{json.dumps(saved_json(saved, game), ensure_ascii=False)}".encode()
        for number, (saved, game) in enumerate(games)
    ]
    head = {"format": FORMAT, "version": FORMAT_VERSION} | ({"damaged": list(left_out)} if left_out else {})
    return [f'{json.dumps(head)[:-1]}, "games": ['.encode(), *pieces, b"]}"]


def saved_json(saved: SavedGame, game: Game) -> Json:
    return {
        "id": saved.id,
        "started": saved.started.isoformat(),
        "players": list(saved.players),
        "variant": saved.variant.name,
        "first": saved.first,
        **rules_json(saved.rules, saved.players),
        **({"note": saved.note} if saved.note else {}),
        "events": [event_json(event) for event in saved.events],
        "totals": list(game.totals),
        "turns": [turn_json(game, turn) for turn in game.turns],
    }


def parse_export(read: Callable[[int], bytes]) -> Iterator[LoadedGame]:
    """Each game of an exported file, played through to prove it whole.

    A refusal comes after the last game, so keep none of them until then.
    """
    stream, damage = JsonStream(read), None
    for number, value in enumerate(stream.take_items("games"), 1):
        if number > MOST_GAMES:
            raise too_many("games", MOST_GAMES)
        try:
            if damage is None:  # else read on: a newer version, which may come last, would explain it
                yield parse_saved(value)
        except Refusal as error:
            damage = DamagedInFile(number, error.message)
    check_head(fields_of(stream.rest, "FILE") if isinstance(stream.rest, dict) else {})
    if damage:
        raise damage


def check_head(fields: Json) -> None:
    if str(fields.get("format")).strip().lower() != FORMAT:
        raise Malformed(Message("This is not a file of exported games."))
    if whole_number(required(fields, "version"), "version") > FORMAT_VERSION:
        raise TooNew
    list_of(required(fields, "games"), "games", MOST_GAMES)


def parse_saved(value: object) -> LoadedGame:
    fields = fields_of(value, "GAME")
    players, variant = parse_players(required(fields, "players")), parse_variant(required(fields, "variant"))
    saved = SavedGame(
        parse_id(required(fields, "id")),
        parse_time(required(fields, "started")),
        players,
        variant,
        whole_number(required(fields, "first"), "first"),
        tuple(map(parse_event, list_of(required(fields, "events"), "events", MOST_SAVED_EVENTS))),
        parse_rules(fields, players, variant),
        parse_note(fields.get("note", ""), LONGEST_JOINED_NOTE),
    )
    totals = list_of(required(fields, "totals"), "totals", MOST_PLAYERS)
    game = saved.play()
    if tuple(whole_number(total, "totals", LARGEST_TOTAL) for total in totals) != game.totals:
        raise Malformed(Message("Its turns do not add up to its totals."))
    return LoadedGame(saved, game)


def parse_id(value: object) -> str:
    if not GAME_ID.fullmatch(game_id := text(value, "id").strip().lower()):
        raise Malformed(Message("%(value)s is not the id of a game.", value=quoted(value)))
    return game_id


def parse_note(value: object, most: int = LONGEST_NOTE) -> str:
    """Its lines are kept. Other control characters become spaces."""
    note = "\n".join(
        re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", line) for line in text(value, "note").splitlines()
    )
    if len(note := note.strip()) > most:
        raise Malformed(Message("A note can have at most %(most)d letters.", most=most))
    return note


def parse_time(value: object) -> datetime:
    try:
        time = datetime.fromisoformat(text(value, "started").strip())
    except ValueError:
        time = datetime.min
    if not 1970 <= time.year < 3000:  # a computer that has lost the time starts from 1970
        raise Malformed(Message("%(value)s is not a time such as 2025-12-24T18:30.", value=quoted(value)))
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def export_csv(games: Iterable[LoadedGame]) -> bytes:
    """A row for each turn, with the byte order mark by which Excel knows UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(CSV_COLUMNS)
    for saved, game in games:
        started = saved.started.date() if on_paper(game) else saved.started
        about = [saved.id, started.isoformat(), saved.variant.name]
        for row in rows(game):
            laid = row.turn.tiles if row.turn else ()
            tiles = " | ".join(f"{tile.color} {tile.shape} at {x} {y}" for (x, y), tile in laid)
            name = escape_formula(game.players[row.seat])
            writer.writerow([*about, row.number or "", name, row.kind, *row.figures, tiles])
    return sheet.getvalue().encode("utf-8-sig")


def escape_formula(name: str, separator: str = ",") -> str:
    """The name so that no spreadsheet takes it for a formula, even one that expects the other separator."""
    other = ";" if separator == "," else ","
    return re.sub(rf'(^|{other}[\s"]*)(?=[-=+@])', r"\1'", name)
