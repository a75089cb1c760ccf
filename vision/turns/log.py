"""A game's log as JSON: every change that its engine was told, and where among the game's events.

Stored logs depend on every name here. Types and optional fields may be added; none may change.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from scorer.formats.event_json import FORMS, Form, parse_typed, typed_json
from scorer.formats.parsing import (
    MOST_TILES,
    Malformed,
    fields_of,
    flag,
    list_of,
    parse_cell,
    parse_tile,
    quoted,
    required,
    text,
)
from scorer.formats.public_json import Json, cell_json, tile_json
from scorer.messages import Message
from scorer.tiles import ALL_TILES
from vision.turns import changes
from vision.turns.changes import Arm, Change, Seen
from vision.turns.old_logs import Linked, OldChange, PhotoDifference, WhoseTile

MOST_CHANGES = 20_000  # in one log, where a filmed game has about 400
LONGEST = 10**9  # seconds on a log's clock
LEAST_STRAY = 1e-6  # no arm is beyond all doubt, or some tile could fit no story

Line: TypeAlias = Change | OldChange

TYPES: dict[str, type[Line]] = {
    "landed": changes.Landed,
    "lifted": changes.Lifted,
    "reread": changes.Reread,
    "photo": changes.Photographed,
    "obscured": changes.Obscured,
    "drew": changes.Drew,
    "waited": changes.Waited,
    "edited": changes.Edited,
    "paced": changes.Paced,
    "named": changes.Named,
    "turn": changes.Whose,
    "withdrawn": changes.Withdrawn,
    "released": changes.Released,
    "closed": changes.Closed,
    # These are read, and no longer written.
    "photographed": PhotoDifference,
    "whose": WhoseTile,
    "linked": Linked,
}
TYPE_NAMES = {kind: name for name, kind in TYPES.items()}


@dataclass(frozen=True, slots=True)
class Logged:
    change: Line
    version: int  # of the game, when the engine was told
    wrote: int = 0  # how many of the events that follow are the engine's


def change_json(change: Line) -> Json:
    return typed_json(TYPE_NAMES[type(change)], change, FIELDS)


def parse_change(value: object) -> Line:
    change: Line = parse_typed(fields_of(value, "CHANGE"), TYPES, FIELDS)
    return change


def _number(least: float, most: float) -> Callable[[object, str], float]:
    def read(value: object, what: str) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise Malformed(Message('"%(what)s" cannot be %(value)s.', what=what, value=quoted(value)))
        return value

    return read


def _seen_json(seen: Seen) -> Json:
    odds = [tile_json(tile) | {"odds": odds} for tile, odds in seen.odds]
    return cell_json(seen.cell) | {"presence": seen.presence, "guesses": odds}


def _parse_seen(value: object) -> Seen:
    given, share = fields_of(value, "TILE"), _number(0, 1)
    guesses = list_of(required(given, "guesses"), "guesses", len(ALL_TILES))
    if not guesses:
        raise Malformed(Message('"%(key)s" is missing.', key="guesses"))
    odds = tuple(
        (parse_tile(one), share(required(fields_of(one, "TILE"), "odds"), "odds")) for one in guesses
    )
    return Seen(parse_cell(value), odds, share(required(given, "presence"), "presence"))


def _parse_arm(value: object, what: str) -> Arm:
    given = fields_of(value, what)
    side = _number(-720, 720)(required(given, "side"), "side")
    stray = _number(LEAST_STRAY, 1 - LEAST_STRAY)(required(given, "stray"), "stray")
    if "sleeve" not in given:
        return Arm(side, None, stray)
    levels = [int(_number(0, 255)(level, "sleeve")) for level in list_of(given["sleeve"], "sleeve", 3)]
    if len(levels) < 3:
        raise Malformed(Message('"%(what)s" cannot be %(value)s.', what="sleeve", value=quoted(levels)))
    return Arm(side, (levels[0], levels[1], levels[2]), stray)


def _many(read: Callable[[object], Any], write: Callable[[Any], object]) -> Form:
    return Form(
        lambda value, what: tuple(map(read, list_of(value, what, MOST_TILES))),
        lambda values: list(map(write, values)),
    )


FIELDS: dict[str, Form] = {
    **dict.fromkeys(["at", "since"], Form(_number(0, LONGEST), float)),
    **dict.fromkeys(["cell", "other"], FORMS["cell"]),
    **dict.fromkeys(["cells", "hidden", "lifted"], _many(parse_cell, cell_json)),
    "arm": Form(_parse_arm, Arm._asdict),
    "key": Form(text, str),
    "openings": _many(
        lambda value: FIELDS["tiles"].read(value, "openings"), lambda tiles: list(map(_seen_json, tiles))
    ),
    "player": FORMS["player"],
    "quiet": Form(_number(1, 600), float),
    "tile": FORMS["tile"],
    "tiles": _many(_parse_seen, _seen_json),
    "together": Form(flag, bool),
}
