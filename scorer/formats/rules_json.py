"""House rules as JSON. Requests, exports, logs and the database all have these fields."""

from collections.abc import Sequence

from scorer.formats.parsing import Malformed, flag, list_of, parse_seat, quoted, text, whole_number
from scorer.formats.public_json import Json
from scorer.game.house_rules import HouseRules
from scorer.game.pairs import Pair
from scorer.messages import Message
from scorer.names import MOST_PLAYERS, tidy
from scorer.tiles import Variant


def rules_json(rules: HouseRules, players: Sequence[str]) -> Json:
    """Only what differs from the plain game."""
    fields: Json = {}
    if rules.head_starts:
        fields["head_starts"] = {
            name: points for name, points in zip(players, rules.head_starts, strict=True) if points
        }
    if rules.play_to is not None:
        fields["play_to"] = rules.play_to
    if not rules.reroll_ends_turn:
        fields["reroll_ends_turn"] = False
    if rules.pairs:
        fields["pairs"] = [list(pair) for pair in rules.pairs]
    return fields


def parse_rules(fields: Json, players: Sequence[str], variant: Variant) -> HouseRules:
    return HouseRules(
        _parse_head_starts(fields.get("head_starts", {}), players),
        whole_number(fields["play_to"], "play_to") if "play_to" in fields else None,
        flag(fields.get("reroll_ends_turn", True), "reroll_ends_turn") or not variant.rolls,
        parse_pairs(fields),
    )


def parse_pairs(fields: Json) -> tuple[Pair, ...]:
    return tuple(map(_parse_pair, list_of(fields.get("pairs", []), "pairs", MOST_PLAYERS)))


def _parse_pair(value: object) -> Pair:
    if not isinstance(value, list) or len(value) != len(Pair._fields):
        raise Malformed(Message('"%(what)s" cannot be %(value)s.', what="pairs", value=quoted(value)))
    return Pair(*(tidy(text(name, "pairs")) for name in value))


def _parse_head_starts(value: object, players: Sequence[str]) -> tuple[int, ...]:
    if not isinstance(value, dict):
        raise Malformed(Message('"%(what)s" cannot be %(value)s.', what="head_starts", value=quoted(value)))
    given: dict[int, int] = {}
    for name, points in value.items():
        if (seat := parse_seat(players, name, "head_starts")) in given:
            raise Malformed(Message("%(name)s has two head starts.", name=players[seat]))
        given[seat] = whole_number(points, "head_starts")
    return tuple(given.get(seat, 0) for seat in range(len(players)))
