"""Events as JSON: the form in which they are stored and exported.

Stored games depend on every name here. Types and optional fields may be added; none may change.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Any

from scorer.formats.parsing import (
    Malformed,
    fields_of,
    flag,
    list_of,
    one_of,
    parse_board,
    parse_cell,
    parse_move,
    parse_tile,
    required,
    text,
    whole_number,
)
from scorer.formats.public_json import Json, board_json, cell_json, move_json, tile_json
from scorer.game import events
from scorer.game.events import NEW, Entry, Event, Play, Ruling
from scorer.messages import Message
from scorer.names import MOST_PLAYERS

TYPES: dict[str, type[Event]] = {
    "place": events.Place,
    "points": events.Points,
    "trade": events.Trade,
    "pass": events.Pass,
    "reroll": events.Reroll,
    "bag": events.SetBag,
    "end": events.End,
    "resume": events.Resume,
    "adopt": events.Adopt,
    "rename": events.Rename,
    "opener": events.Opener,
    "swap": events.Swap,
    "order": events.Order,
    "join": events.Join,
    "leave": events.Leave,
    "rejoin": events.Rejoin,
    "replace": events.Replace,
    "insert": events.Insert,
    "delete": events.Delete,
    "reassign": events.Reassign,
    "fill": events.Fill,
    "correct": events.Correct,
    "amend": events.Amend,
    "retell": events.Retell,
    "undo": events.Undo,
    "redo": events.Redo,
}
MOST_EVENTS = 5_000  # in one game, where a long one has about 100
MOST_SAVED_EVENTS = MOST_EVENTS + 50  # with room to end a game that is full
TYPE_NAMES = {kind: name for name, kind in TYPES.items()}


def event_json(event: Event) -> Json:
    return typed_json(TYPE_NAMES[type(event)], event, FORMS)


def parse_event(value: object) -> Event:
    event: Event = parse_typed(fields_of(value, "EVENT"), TYPES, FORMS)
    return event


def typed_json(name: str, value: Any, forms: Mapping[str, "Form"]) -> Json:
    """A dataclass as its type's name, and each of its fields that differs from the default."""
    written: Json = {"type": name}
    for field in fields(value):
        if (item := getattr(value, field.name)) != field.default:
            written[field.name] = forms[field.name].write(item)
    return written


def parse_typed(given: Json, types: Mapping[str, Any], forms: Mapping[str, "Form"]) -> Any:
    kind = one_of(types, required(given, "type"), "type")
    wanted = (field.name for field in fields(kind) if field.name in given or field.default is MISSING)
    return kind(**{name: forms[name].read(required(given, name), name) for name in wanted})


def parse_play(value: object, what: str) -> Play:
    if isinstance(play := parse_event(value), Play):
        return play
    raise Malformed(Message('"%(what)s" must be a turn.', what=what))


def parse_entries(value: object, what: str) -> tuple[Entry, ...]:
    entries = []
    for item in list_of(value, what, MOST_EVENTS):
        if not isinstance(event := parse_event(item), Play | Ruling):
            raise Malformed(Message('"%(what)s" must be a turn.', what=what))
        entries.append(Entry(whole_number(fields_of(item, what).get("id", NEW), "id"), event))
    return tuple(entries)


def entries_json(entries: tuple[Entry, ...]) -> list[Json]:
    return [event_json(entry.event) | ({} if entry.id == NEW else {"id": entry.id}) for entry in entries]


def parse_totals(value: object, what: str) -> tuple[int, ...]:
    return tuple(whole_number(total, what) for total in list_of(value, what, MOST_PLAYERS))


@dataclass(frozen=True, slots=True)
class Form:
    read: Callable[[object, str], Any]
    write: Callable[[Any], object]


FORMS = {
    **dict.fromkeys(
        ["count", "id", "index", "next", "player", "points", "qwirkles", "start", "went_out"],
        Form(whole_number, int),
    ),
    **dict.fromkeys(["bag_empty", "handover", "joins", "shift", "stands"], Form(flag, bool)),
    **dict.fromkeys(["after", "other", "total"], Form(whole_number, int)),
    **dict.fromkeys(["seats", "totals"], Form(parse_totals, list)),  # both hold a number for each seat
    "board": Form(lambda value, _: parse_board(value), board_json),
    "cell": Form(lambda value, _: parse_cell(value), cell_json),
    "entries": Form(parse_entries, entries_json),
    "name": Form(text, str),
    "play": Form(parse_play, event_json),
    "tile": Form(lambda value, _: parse_tile(value), tile_json),
    "tiles": Form(parse_move, move_json),
}
