"""Games as they are saved, and the files in which they travel."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from scorer.formats.journal import MOST_EVENTS, TYPE_NAMES, event_json, parse_event
from scorer.formats.parsing import (
    Malformed,
    decode_json,
    fields_of,
    list_of,
    parse_players,
    parse_variant,
    quoted,
    required,
    text,
    whole_number,
)
from scorer.formats.serial import Json, turn_json
from scorer.game.events import Amend, Event, Retell
from scorer.game.game import Game
from scorer.game.pad import boxes
from scorer.messages import Message, Refusal
from scorer.tiles import Variant

FORMAT, FORMAT_VERSION = "qwirkle-games", 2
MOST_GAMES = 10_000  # in one file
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

    def play(self) -> Game:
        return Game.new(self.players, self.variant, self.first).apply(*self.events)


def export_json(games: Iterable[SavedGame]) -> Json:
    """Under the lowest version that has all their events, so that as many programs as possible open it."""
    listed = list(games)
    newer = any(isinstance(event, Amend | Retell) for saved in listed for event in saved.events)
    return {"format": FORMAT, "version": 2 if newer else 1, "games": [saved_json(saved) for saved in listed]}


def saved_json(saved: SavedGame) -> Json:
    game = saved.play()
    return {
        "id": saved.id,
        "started": saved.started.isoformat(),
        "players": list(saved.players),
        "variant": saved.variant.name,
        "first": saved.first,
        "events": [event_json(event) for event in saved.events],
        "totals": list(game.totals),
        "turns": [turn_json(game, turn) for turn in game.turns],
    }


def parse_export(data: bytes) -> list[SavedGame]:
    """All the games in an exported file, each played through to prove it whole; or a refusal."""
    document = decode_json(data)
    fields = fields_of(document, "FILE") if isinstance(document, dict) else {}
    if str(fields.get("format")).strip().lower() != FORMAT:
        raise Malformed(Message("This is not a file of exported games."))
    if whole_number(required(fields, "version"), "version") > FORMAT_VERSION:
        raise Malformed(Message("This file comes from a newer version. Update the program to import it."))
    games = []
    for number, value in enumerate(list_of(required(fields, "games"), "games", MOST_GAMES), 1):
        try:
            games.append(parse_saved(value))
        except Refusal as error:
            raise Malformed(
                Message(
                    "Game %(number)d in the file is damaged: %(cause)s", number=number, cause=error.message
                )
            ) from error
    return games


def parse_saved(value: object) -> SavedGame:
    fields = fields_of(value, "GAME")
    saved = SavedGame(
        parse_id(required(fields, "id")),
        parse_time(required(fields, "started")),
        parse_players(required(fields, "players")),
        parse_variant(required(fields, "variant")),
        whole_number(required(fields, "first"), "first"),
        tuple(map(parse_event, list_of(required(fields, "events"), "events", MOST_EVENTS))),
    )
    totals = list_of(required(fields, "totals"), "totals", len(saved.players))
    if tuple(whole_number(total, "totals") for total in totals) != saved.play().totals:
        raise Malformed(Message("Its turns do not add up to its totals."))
    return saved


def parse_id(value: object) -> str:
    if not re.fullmatch(r"[0-9a-z]{1,40}", game_id := text(value, "id").strip().lower()):
        raise Malformed(Message("%(value)s is not the id of a game.", value=quoted(value)))
    return game_id


def parse_time(value: object) -> datetime:
    try:
        time = datetime.fromisoformat(text(value, "started").strip())
    except ValueError:
        time = datetime.min
    if not 1971 <= time.year < 3000:  # what every platform can show as local time
        raise Malformed(Message("%(value)s is not a time such as 2025-12-24T18:30.", value=quoted(value)))
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def export_csv(games: Iterable[SavedGame]) -> bytes:
    """A row for each turn, with the byte order mark by which Excel knows UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(CSV_COLUMNS)
    for saved in games:
        game = saved.play()
        about = [saved.id, saved.started.isoformat(), saved.variant.name]
        for box in boxes(game):
            turn = box.turn
            tiles = " | ".join(f"{tile.color} {tile.shape} at {x} {y}" for (x, y), tile in turn.tiles)
            play = [box.index + 1, as_text(game.players[turn.player]), TYPE_NAMES[type(turn.play)]]
            writer.writerow([*about, *play, turn.points, turn.bonus, turn.qwirkles, box.total, tiles])
        if game.went_out is not None and not any(turn.bonus for turn in game.turns):
            name, total = as_text(game.players[game.went_out]), game.totals[game.went_out]
            writer.writerow([*about, "", name, "end", 0, total - game.scores[game.went_out], 0, total, ""])
    return sheet.getvalue().encode("utf-8-sig")


def as_text(name: str) -> str:
    """The name so that no spreadsheet takes it for a formula, even one that splits rows at semicolons."""
    return re.sub(r"(^|;\s*)(?=[-=+@])", r"\1'", name)
