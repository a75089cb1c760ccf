"""The coach. Hands come with each request, and are neither kept nor passed on."""

from flask import Blueprint

from scorer.formats.parsing import fields_of, flag, list_of, one_of, parse_hand, parse_tile, whole_number
from scorer.formats.public_json import Json
from scorer.game.seating import NoSuchPlayer
from scorer.names import MOST_PLAYERS
from scorer.tiles import ALL_TILES, HAND_SIZE
from web.games.profiles import Help
from web.games.view import GameView
from web.pages.coaching import CoachRequest, EnteredHand, render_panel
from web.pages.tips import lessons
from web.routes.context import body, games

blueprint = Blueprint("coach", __name__)
blueprint.add_app_template_global(lessons)


@blueprint.post("/ui/games/<game_id>/coach")
def advise(game_id: str) -> Json:
    view = games().view(game_id)
    return render_panel(view, parse_question(body(), view))


def parse_question(fields: Json, view: GameView) -> CoachRequest:
    game = view.game
    seat = whole_number(fields.get("seat", view.player), "seat")
    if not 0 <= seat < len(game.players):
        raise NoSuchPlayer
    hands = list_of(fields.get("hands", []), "hands", MOST_PLAYERS)
    step = one_of({one.value: one for one in Help}, fields.get("step", "none"), "step")
    # A step was asked for one position. In any other, the hint starts again.
    current = whole_number(fields.get("version", game.version), "version") == game.version
    return CoachRequest(
        seat,
        {at: parse_entered_hand(hand, len(game.turns)) for at, hand in enumerate(hands) if hand is not None},
        covered=flag(fields.get("covered", False), "covered"),
        step=step if current else Help.NONE,
        shown=whole_number(fields["shown"], "shown") if current and "shown" in fields else None,
        rolled=flag(fields.get("rolled", False), "rolled"),
    )


def parse_entered_hand(value: object, turns: int) -> EnteredHand:
    fields = fields_of(value, "hands")
    unsure = (
        list_of(one, "unsure", len(ALL_TILES))
        for one in list_of(fields.get("unsure", []), "unsure", HAND_SIZE)
    )
    return EnteredHand(
        parse_hand(fields.get("tiles", [])),
        max(0, whole_number(fields.get("since", turns), "since")),
        tuple(tuple(map(parse_tile, tiles)) for tiles in unsure if tiles),
    )
