"""JSON as people save it, turned into typed values or refused with the cause."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from unicodedata import normalize

from scorer.messages import Message, Refusal
from scorer.names import check_visible, player_names, tidy
from scorer.tiles import HAND_SIZE, VARIANTS, Board, Cell, Color, Move, Shape, Tile, Variant

T = TypeVar("T")

LARGEST_JSON = 32 * 2**20  # bytes that are decoded at once
DEEPEST_JSON = 32
FARTHEST_CELL = 1_000_000  # in a move or a case that a person or a program gives
FARTHEST_SAVED = 2 * FARTHEST_CELL  # a camera adds tiles beyond one that was given at the limit
MOST_TILES = 500  # in one list: more than four sets

COLORS = {color.value: color for color in Color} | {"white": Color.PURPLE, "violet": Color.PURPLE}
SHAPES = {shape.value: shape for shape in Shape} | {
    spelling.format(points): shape
    for shape, counts in [(Shape.STAR4, ("4", "four")), (Shape.STAR8, ("8", "eight"))]
    for points in counts
    for spelling in ("{}star", "{}pointstar", "{}pointedstar")
}
STRINGS = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
BRACKETS = re.compile(r"[\[\]{}]")

NO_JSON = Message("There is no JSON here: it is empty.")
NOT_TEXT = Message("This is not text in UTF-8 or UTF-16. Save it as UTF-8.")
TOO_DEEP = Message("The JSON is nested more than %(most)d deep.", most=DEEPEST_JSON)
UNEXPECTED = Message("this character does not belong here")
JSON_FAULTS = {
    "Expecting ','": Message("a comma or a closing bracket is missing"),
    "Expecting ':'": Message("a colon is missing"),
    "Expecting property": Message("a name in double quotes is missing"),
    "Expecting value": Message("a value is missing"),
    "Extra data": Message("more follows after the end"),
    "Unterminated": Message("a text is not closed"),
}


class Malformed(Refusal):
    """The input does not have the form that was asked for."""


@dataclass(frozen=True, slots=True)
class Case:
    """A position to check or to give a hint for."""

    variant: Variant
    board: Board
    fields: Mapping[str, Any]


class ShallowDecoder(json.JSONDecoder):
    """Refuses deep nesting before it parses: in a browser, running out of stack would end Python."""

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        depth = 0
        for bracket in BRACKETS.findall(STRINGS.sub("", s)):
            depth += 1 if bracket in "[{" else -1
            if depth > DEEPEST_JSON:
                raise Malformed(TOO_DEEP)
        return super().raw_decode(s, idx)


def decode_json(data: bytes) -> Any:
    if len(data) > LARGEST_JSON:
        raise Malformed(Message("The file is larger than %(most)d MB.", most=LARGEST_JSON >> 20))
    try:
        return json.loads(data, cls=ShallowDecoder, object_pairs_hook=without_repeats)
    except UnicodeDecodeError as error:
        raise Malformed(NOT_TEXT) from error
    except json.JSONDecodeError as error:
        raise Malformed(_describe_fault(error) if error.doc.strip() else NO_JSON) from error
    except ValueError as error:
        raise Malformed(Message("The JSON holds a number with too many digits.")) from error


def _describe_fault(error: json.JSONDecodeError) -> Message:
    """The decoder's own words are English in every language."""
    cause = next((plain for start, plain in JSON_FAULTS.items() if error.msg.startswith(start)), UNEXPECTED)
    return Message(
        "This is not valid JSON (line %(line)d, column %(column)d: %(cause)s).",
        line=error.lineno,
        column=error.colno,
        cause=cause,
    )


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise repeated_key(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return found


def repeated_key(key: str) -> Malformed:
    return Malformed(Message("The key %(key)s is given twice.", key=quoted(key)))


def quoted(value: object) -> str:
    """A value short enough for a message, and safe to print."""
    text = json.dumps(value, ensure_ascii=False)
    return (text if len(text) <= 40 else text[:39] + "…").encode(errors="replace").decode()


def fields_of(value: object, what: str) -> dict[str, Any]:
    """An object's fields by their lower-case keys, without those that are null."""
    if not isinstance(value, dict):
        raise Malformed(
            Message("%(what)s must be a JSON object, not %(value)s.", what=what, value=quoted(value))
        )
    pairs = [(plain_key(key), item) for key, item in value.items()]
    return {key: item for key, item in without_repeats(pairs).items() if item is not None}


def plain_key(key: str) -> str:
    return key.strip().lower().replace("colour", "color")


def required(fields: Mapping[str, Any], key: str) -> Any:
    if key not in fields:
        raise missing_key(key)
    return fields[key]


def missing_key(key: str) -> Malformed:
    return Malformed(Message('"%(key)s" is missing.', key=key))


def list_of(value: object, what: str, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise Malformed(Message('"%(what)s" must be a list, not %(value)s.', what=what, value=quoted(value)))
    if len(value) > most:
        raise too_many(what, most)
    return value


def too_many(what: str, most: int) -> Malformed:
    return Malformed(Message('"%(what)s" can hold at most %(most)d items.', what=what, most=most))


def whole_number(value: object, what: str, most: int = FARTHEST_CELL) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,18}\s*", value):
        value = int(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise Malformed(
            Message('"%(what)s" must be a whole number, not %(value)s.', what=what, value=quoted(value))
        )
    if abs(value) > most:
        raise Malformed(Message('"%(what)s" must lie between -%(most)d and %(most)d.', what=what, most=most))
    return value


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise Malformed(
            Message('"%(what)s" must be true or false, not %(value)s.', what=what, value=quoted(value))
        )
    return value


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise Malformed(Message('"%(what)s" must be text, not %(value)s.', what=what, value=quoted(value)))
    return value


def one_of(choices: Mapping[str, T], value: object, what: str, usual: Iterable[str] = ()) -> T:
    """The choice that the value spells, whatever its case, spaces and hyphens."""
    if isinstance(value, str) and value in choices:
        return choices[value]
    if isinstance(value, str) and (key := re.sub(r"[\W_]", "", normalize("NFKC", value).lower())) in choices:
        return choices[key]
    raise Malformed(
        Message(
            '"%(what)s" cannot be %(value)s. Use one of: %(choices)s.',
            what=what,
            value=quoted(value),
            choices=", ".join(usual or choices),
        )
    )


def parse_variant(value: object) -> Variant:
    return one_of(VARIANTS, value, "variant")


def parse_tile(value: object) -> Tile:
    fields = fields_of(value, "TILE")
    return Tile(
        one_of(COLORS, required(fields, "color"), "color", Color),
        one_of(SHAPES, required(fields, "shape"), "shape", Shape),
    )


def parse_cell(value: object, farthest: int = FARTHEST_SAVED) -> Cell:
    fields = fields_of(value, "TILE")
    return whole_number(required(fields, "x"), "x", farthest), whole_number(
        required(fields, "y"), "y", farthest
    )


def parse_move(value: object, what: str = "tiles", farthest: int = FARTHEST_SAVED) -> Move:
    move = []
    for number, item in enumerate(list_of(value, what, MOST_TILES), 1):
        try:
            move.append((parse_cell(item, farthest), parse_tile(item)))
        except Malformed as error:
            raise Malformed(
                Message(
                    'Tile %(number)d of "%(what)s": %(cause)s', number=number, what=what, cause=error.message
                )
            ) from error
    return tuple(move)


def parse_new_tiles(value: object, what: str = "tiles") -> Move:
    if move := parse_move(value, what, FARTHEST_CELL):
        return move
    raise Malformed(Message("A move needs at least one tile."))


def parse_board(value: object, farthest: int = FARTHEST_SAVED) -> Board:
    move = parse_move(value, "board", farthest)
    if len(board := dict(move)) < len(move):
        x, y = Counter(cell for cell, _ in move).most_common(1)[0][0]
        raise Malformed(Message("The board has two tiles at x %(x)d, y %(y)d.", x=x, y=y))
    return board


def parse_hand(value: object) -> tuple[Tile, ...]:
    return tuple(map(parse_tile, list_of(value, "hand", HAND_SIZE)))


def parse_case(value: object) -> Case:
    fields = fields_of(value, "CASE")
    return Case(
        parse_variant(fields.get("variant", "classic")),
        parse_board(required(fields, "board"), FARTHEST_CELL),
        fields,
    )


def parse_players(value: object) -> tuple[str, ...]:
    return player_names([text(name, "players") for name in list_of(value, "players", MOST_TILES)])


def parse_new_players(value: object) -> tuple[str, ...]:
    players = parse_players(value)
    for seat, name in enumerate(players):
        check_visible(name, seat)
    return players


def parse_seat(players: Sequence[str], value: object, what: str) -> int:
    """The player of that name, whatever its case."""
    name = tidy(text(value, what)).casefold()
    for seat, player in enumerate(players):
        if player.casefold() == name:
            return seat
    raise Refusal(Message("Nobody in this game is called %(name)s.", name=quoted(value)))
