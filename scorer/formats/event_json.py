"""Events as JSON: the form in which they are stored and exported.

Stored games depend on every name here. Types and optional fields may be added; none may change.
"""

from scorer.formats.parsing import (
    Malformed,
    fields_of,
    list_of,
    parse_board,
    parse_cell,
    parse_move,
    parse_tile,
    whole_number,
)
from scorer.formats.public_json import Json, board_json, cell_json, move_json, tile_json
from scorer.formats.tagged_json import TaggedJson
from scorer.game import events
from scorer.game.events import NEW, Entry, Event, Play, Ruling
from scorer.messages import Message
from scorer.names import MOST_PLAYERS
from scorer.tiles import Board, Cell, Move, Tile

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
    "agree": events.Agree,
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
    return EVENTS.write(event)


def parse_event(value: object) -> Event:
    return EVENTS.parse(fields_of(value, "EVENT"))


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


EVENTS = TaggedJson(TYPES)
EVENTS.register(Board, lambda value, _: parse_board(value), board_json)
EVENTS.register(Cell, lambda value, _: parse_cell(value), cell_json)
EVENTS.register(Move, parse_move, move_json)
EVENTS.register(Play, parse_play, event_json)
EVENTS.register(Tile, lambda value, _: parse_tile(value), tile_json)
EVENTS.register(tuple[Entry, ...], parse_entries, entries_json)
EVENTS.register(tuple[int, ...], parse_totals, list)  # a number for each seat
