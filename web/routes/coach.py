"""The coach. A hand comes with each request, and is neither kept nor passed on."""

from flask import Blueprint, render_template

from scorer.coach import best_moves, dead_cells, lines_of_five, still_held, swap
from scorer.formats.parsing import parse_hand, whole_number
from scorer.formats.serial import Json, move_json, tile_json
from scorer.game.table import warnings
from scorer.messages import Message, Refusal
from scorer.rules.supply import unseen
from scorer.tiles import HAND_SIZE
from web.pages.drawing import draw_move
from web.pages.views import board_html
from web.routes.context import body, games

blueprint = Blueprint("coach", __name__)

HINTS = 5


@blueprint.post("/ui/games/<game_id>/coach")
def advise(game_id: str) -> Json:
    sheet, fields = games().sheet(game_id), body()
    if not sheet.coached:
        raise Refusal(Message("The coach is off. The table can turn it on in the menu."))
    game, hand = sheet.game, parse_hand(fields.get("hand", []))
    since = max(0, whole_number(fields.get("since", len(game.turns)), "since"))
    holder = whole_number(fields["holder"], "holder") if "holder" in fields else None
    hand = tuple(still_held(hand, game.turns[since:], holder))
    hints = best_moves(game.board, hand, game.variant, HINTS, game.bag, in_play=True)
    shown = whole_number(fields.get("shown", 0), "shown") % len(hints) if hints else None
    move = () if shown is None else hints[shown].tiles
    fives = lines_of_five(game.board, game.variant, hand)
    wanted = {
        end: line.needs
        for line in fives
        for end in line.ends
        if (line.open or line.needs in hand) and end not in dict(move)
    }
    drawing = draw_move(
        {**game.board, **wanted},
        move,
        game.judge(move),
        wanted=wanted,
        dead=dead_cells(game.board, game.variant),
    )
    values = {
        "game": game,
        "hand": hand,
        "hand_size": HAND_SIZE,
        "hints": hints,
        "shown": shown,
        "stuck": swap(game.board, hand, game.variant, game.bag) if hand and not hints else None,
        "queries": warnings(game.board, [((0, 0), tile) for tile in hand], game.variant, opening=False),
        "fives": fives,
        "unseen": unseen([*game.board.values(), *hand], game.variant),
    }
    return {
        "board": board_html(drawing),
        "move": move_json(move),
        "hand": list(map(tile_json, hand)),
        "regions": {name: render_template(f"parts/{name}.html", **values) for name in ("hand", "advice")},
    }
