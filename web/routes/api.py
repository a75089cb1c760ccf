"""The public interface to a game."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from scorer.formats.parsing import (
    Malformed,
    flag,
    parse_new_players,
    parse_new_tiles,
    parse_seat,
    parse_variant,
    required,
    whole_number,
)
from scorer.formats.public_json import Json, game_json, verdict_json
from scorer.formats.rules_json import parse_rules
from scorer.game.events import End, Event, Pass, Place, Play, Points, Redo, Reroll, Trade, Undo
from scorer.game.game import Game
from scorer.messages import Message
from web.pages.i18n import say, translate
from web.routes.context import action, body, games, version

blueprint = Blueprint("api", __name__, url_prefix="/api/games")

PLAYS = ("tiles", "points", "trade", "pass", "reroll")


@blueprint.post("")
def create() -> ResponseReturnValue:
    fields = body()
    players = parse_new_players(required(fields, "players"))
    first = parse_seat(players, fields["first"], "first") if "first" in fields else 0
    variant = parse_variant(fields.get("variant", "classic"))
    game_id = games().start(players, variant, first, action(fields), parse_rules(fields, players, variant))
    return show(game_id), 201, {"Location": url_for(".show", game_id=game_id)}


@blueprint.get("/<game_id>")
def show(game_id: str) -> Json:
    return game_json(game_id, games().get(game_id))


@blueprint.post("/<game_id>/turns")
def take_turn(game_id: str) -> Json:
    game, fields = games().get(game_id), body()
    return apply_event(game_id, fields, parse_turn(game, fields))


@blueprint.post("/<game_id>/undo")
def undo(game_id: str) -> Json:
    return apply_event(game_id, body(), Undo())


@blueprint.post("/<game_id>/redo")
def redo(game_id: str) -> Json:
    return apply_event(game_id, body(), Redo())


@blueprint.post("/<game_id>/end")
def end(game_id: str) -> Json:
    game, fields = games().get(game_id), body()
    went_out = parse_seat(game.players, fields["went_out"], "went_out") if "went_out" in fields else None
    return apply_event(game_id, fields, End(went_out))


@blueprint.post("/<game_id>/check")
def check(game_id: str) -> Json:
    game, move = games().get(game_id), parse_new_tiles(required(body(), "tiles"))
    return {**verdict_json(game.judge(move), translate), "warnings": list(map(say, game.warnings(move)))}


def apply_event(game_id: str, fields: Json, event: Event) -> Json:
    return game_json(game_id, games().change(game_id, version(fields), [event], action(fields)))


def parse_turn(game: Game, fields: Json) -> Play:
    player = parse_seat(game.players, fields["player"], "player") if "player" in fields else None
    match [(key, fields[key]) for key in PLAYS if fields.get(key, False) is not False]:
        case [("tiles", tiles)]:
            return Place(parse_new_tiles(tiles), player, flag(fields.get("stands", False), "stands"))
        case [("points", points)]:
            return Points(whole_number(points, "points"), player)
        case [("trade", count)]:
            return Trade(None if count is True else whole_number(count, "trade"), player)
        case [("pass", True)]:
            return Pass(player)
        case [("reroll", True)]:
            return Reroll(player)
    raise Malformed(
        Message('A turn is exactly one of "tiles", "points", "trade", "pass": true, "reroll": true.')
    )
