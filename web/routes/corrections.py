"""Turns the forms of a turn's dialog into the event that corrects it. The page then sends that event."""

from flask import Blueprint

from scorer.formats.event_json import event_json
from scorer.formats.parsing import MOST_TILES, Malformed, flag, list_of, one_of, required, whole_number
from scorer.formats.public_json import Json
from scorer.game.corrections import (
    MixUp,
    exchange_turns,
    give_turn,
    merge_turn,
    move_tiles,
    split_turn,
)
from scorer.game.events import Event, Reassign
from scorer.game.game import Game
from scorer.messages import Message
from scorer.tiles import Cell
from web.games.errors import StaleVersion
from web.games.view import WAYS
from web.routes.context import body, games, version

blueprint = Blueprint("corrections", __name__)


@blueprint.post("/ui/games/<game_id>/mend")
def make_event(game_id: str) -> Json:
    """It changes nothing."""
    game, fields = games().get(game_id), body()
    if version(fields) != game.version:
        raise StaleVersion
    return {"event": event_json(parse_correction(game, fields))}


def parse_correction(game: Game, fields: Json) -> Event:
    def number(key: str) -> int:
        return whole_number(required(fields, key), key)

    def cells() -> list[Cell]:
        """The page names tiles by their places in the turn."""
        chosen = [whole_number(at, "tiles") for at in list_of(fields.get("tiles", []), "tiles", MOST_TILES)]
        tiles = game.turns[index].tiles if 0 <= index < len(game.turns) else ()
        return [cell for at, (cell, _) in enumerate(tiles) if at in chosen]

    index = number("index")
    match required(fields, "type"):
        case "reassign" if flag(fields.get("shift", False), "shift"):
            return Reassign(index, number("player"))
        case "reassign":
            return give_turn(game, index, number("player"))
        case "exchange":
            mixed = one_of({one.value: one for one in MixUp}, required(fields, "mixed"), "mixed")
            return exchange_turns(game, index, number("other"), mixed)
        case "merge":
            return merge_turn(game, index)
        case "split":
            return split_turn(game, index, cells(), number("player"))
        case "move":
            return move_tiles(game, index, cells(), one_of(WAYS, required(fields, "way"), "way"))
    raise Malformed(Message("That request cannot be understood."))
