"""A game's log as JSON: every change that its engine was told, and where among the game's events.

Stored logs depend on every name here. Types and optional fields may be added; none may change.
"""

from dataclasses import dataclass
from typing import TypeAlias

from scorer.formats.parsing import (
    MOST_TILES,
    Malformed,
    fields_of,
    list_of,
    missing_key,
    parse_cell,
    parse_tile,
    quoted,
    required,
)
from scorer.formats.public_json import Json, cell_json, tile_json
from scorer.formats.tagged_json import TaggedJson
from scorer.messages import Message
from scorer.tiles import ALL_TILES, Cell, Tile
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


@dataclass(frozen=True, slots=True)
class Logged:
    change: Line
    version: int  # of the game, when the engine was told
    wrote: int = 0  # how many of the events that follow are the engine's


def change_json(change: Line) -> Json:
    return CHANGES.write(change)


def parse_change(value: object) -> Line:
    change = CHANGES.parse(fields_of(value, "CHANGE"))
    if isinstance(change, changes.Paced):
        _parse_number(change.quiet, "quiet", 1, 600)
    return change


def _parse_number(value: object, what: str, least: float = 0, most: float = LONGEST) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise Malformed(Message('"%(what)s" cannot be %(value)s.', what=what, value=quoted(value)))
    return value


def _parse_cells(value: object, what: str) -> tuple[Cell, ...]:
    return tuple(map(parse_cell, list_of(value, what, MOST_TILES)))


def _tiles_json(tiles: tuple[Seen, ...]) -> list[Json]:
    return list(map(_seen_json, tiles))


def _parse_tiles(value: object, what: str) -> tuple[Seen, ...]:
    return tuple(map(_parse_seen, list_of(value, what, MOST_TILES)))


def _parse_openings(value: object, what: str) -> tuple[tuple[Seen, ...], ...]:
    return tuple(_parse_tiles(tiles, what) for tiles in list_of(value, what, MOST_TILES))


def _seen_json(seen: Seen) -> Json:
    odds = [tile_json(tile) | {"odds": odds} for tile, odds in seen.odds]
    return cell_json(seen.cell) | {"presence": seen.presence, "guesses": odds}


def _parse_seen(value: object) -> Seen:
    given = fields_of(value, "TILE")
    guesses = list_of(required(given, "guesses"), "guesses", len(ALL_TILES))
    if not guesses:
        raise missing_key("guesses")
    odds = tuple((parse_tile(one), _parse_probability(fields_of(one, "TILE"), "odds")) for one in guesses)
    return Seen(parse_cell(value), odds, _parse_probability(given, "presence"))


def _parse_probability(fields: Json, key: str) -> float:
    return _parse_number(required(fields, key), key, 0, 1)


def _parse_arm(value: object, what: str) -> Arm:
    given = fields_of(value, what)
    side = _parse_number(required(given, "side"), "side", -720, 720)
    stray = _parse_number(required(given, "stray"), "stray", LEAST_STRAY, 1 - LEAST_STRAY)
    if "sleeve" not in given:
        return Arm(side, None, stray)
    levels = [int(_parse_number(level, "sleeve", 0, 255)) for level in list_of(given["sleeve"], "sleeve", 3)]
    if len(levels) < 3:
        raise Malformed(Message('"%(what)s" cannot be %(value)s.', what="sleeve", value=quoted(levels)))
    return Arm(side, (levels[0], levels[1], levels[2]), stray)


CHANGES = TaggedJson(TYPES)
CHANGES.register(Arm, _parse_arm, Arm._asdict)
CHANGES.register(Cell, lambda value, _: parse_cell(value), cell_json)
CHANGES.register(Tile, lambda value, _: parse_tile(value), tile_json)
CHANGES.register(float, _parse_number, float)
CHANGES.register(tuple[Cell, ...], _parse_cells, lambda cells: list(map(cell_json, cells)))
CHANGES.register(tuple[Seen, ...], _parse_tiles, _tiles_json)
CHANGES.register(tuple[tuple[Seen, ...], ...], _parse_openings, lambda groups: list(map(_tiles_json, groups)))
