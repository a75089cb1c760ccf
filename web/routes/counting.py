"""Count it yourself: a turn's points stay hidden until its player has said a number."""

from flask import Blueprint, render_template

from scorer.formats.parsing import whole_number
from scorer.formats.public_json import Json
from web.games import commands
from web.games.masking import line_tiles
from web.pages.drawing import draw_move
from web.routes.context import body, games
from web.routes.updates import render_update

blueprint = Blueprint("counting", __name__, url_prefix="/ui/games/<game_id>")


@blueprint.post("/count")
def finish_move(game_id: str) -> Json:
    """Puts a camera's move on the pad, so that it can be counted."""
    games().update(game_id, commands.finish_move_to_count)
    return render_update(game_id)


@blueprint.get("/turns/<int:turn_id>/count")
def question(game_id: str, turn_id: int) -> Json:
    """The move to count; or, once that is done, the lines that it made."""
    view = games().view(game_id)
    turn = view.game.turns[view.turn_index(turn_id)]
    page = render_template(
        "parts/count.html",
        name=view.game.players[turn.player],
        turn=turn,
        said=view.counted.get(turn_id),
        drawing=draw_move(line_tiles(turn.verdict) if turn.verdict else {}, turn.tiles, turn.verdict),
    )
    return {"count-details": page}


@blueprint.post("/turns/<int:turn_id>/count")
def answer(game_id: str, turn_id: int) -> Json:
    fields = body()
    said = whole_number(fields["said"], "said") if "said" in fields else None
    games().update(game_id, commands.count_turn, turn_id, said)
    return question(game_id, turn_id)
