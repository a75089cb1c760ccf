"""Who sits where: the public route, and the dialog "Seats and house rules"."""

from flask import Blueprint, render_template

from scorer.formats.parsing import Malformed, list_of, parse_seat, text, whole_number
from scorer.formats.public_json import Json
from scorer.game.entering import join_event
from scorer.game.events import Leave, Opener, Order, Seating, Swap
from scorer.game.game import Game
from scorer.game.paper import on_paper
from scorer.messages import Message
from scorer.names import MOST_PLAYERS
from web.pages.avatars import assign_avatars
from web.routes.api import apply_event
from web.routes.context import body, games

blueprint = Blueprint("seats", __name__)

CHANGES = ("swap", "order", "join", "leave", "opener")


@blueprint.post("/api/games/<game_id>/seats")
def change_seats(game_id: str) -> Json:
    game, fields = games().get(game_id), body()
    return apply_event(game_id, fields, parse_seating(game, fields))


@blueprint.get("/ui/games/<game_id>/seats")
def dialog(game_id: str) -> Json:
    view = games().view(game_id)
    values = {"game": view.game, "avatars": assign_avatars(view.profiles), "most": MOST_PLAYERS}
    page = render_template("parts/seats.html", on_paper=on_paper(games().get(game_id)), **values)
    return {"seats-details": page}


def parse_seating(game: Game, fields: Json) -> Seating:
    def seat(key: str) -> int:
        return parse_seat(game.players, fields[key], key)

    def seats(key: str) -> list[int]:
        return [parse_seat(game.players, name, key) for name in list_of(fields[key], key, MOST_PLAYERS)]

    match [key for key in CHANGES if key in fields]:
        case ["swap"]:
            if len(pair := seats("swap")) != 2:
                raise Malformed(Message('"swap" must name two players.'))
            return Swap(*pair)
        case ["order"]:
            return Order(tuple(seats("order")))
        case ["join"]:
            after = seat("after") if "after" in fields else game.order[-1]
            total = whole_number(fields["total"], "total") if "total" in fields else None
            return join_event(game, text(fields["join"], "join"), after, total)
        case ["leave"]:
            return Leave(seat("leave"))
        case ["opener"]:
            return Opener(seat("opener"))
    raise Malformed(
        Message('A change of seats is exactly one of "swap", "order", "join", "leave", "opener".')
    )
