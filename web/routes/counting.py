"""Count it yourself: a turn's points stay hidden until its player has said a number."""

from flask import Blueprint, render_template

from scorer.formats.parsing import whole_number
from scorer.formats.public_json import Json
from web.pages.drawing import draw_move
from web.pages.regions import view
from web.routes.context import body, games
from web.routes.pad import turn_index

blueprint = Blueprint("counting", __name__, url_prefix="/ui/games/<game_id>")


@blueprint.post("/count")
def finish_move(game_id: str) -> Json:
    """Puts a camera's move on the pad, so that it can be counted."""
    games().hurry(game_id)
    return view(game_id)


@blueprint.get("/turns/<int:turn_id>/count")
def question(game_id: str, turn_id: int) -> Json:
    """The move to count; or, once that is done, the lines that it made."""
    sheet = games().sheet(game_id)
    index = turn_index(sheet.game, turn_id)
    turn = sheet.game.turns[index]
    hidden = turn in sheet.hidden
    lines = turn.verdict.lines if turn.verdict else ()
    near = {cell: tile for line in lines for cell, tile in zip(line.cells, line.tiles, strict=True)}
    page = render_template(
        "parts/count.html",
        name=sheet.game.players[turn.player],
        turn=turn,
        hidden=hidden,
        said=sheet.counted.get(turn_id),
        drawing=draw_move(near, turn.tiles, None if hidden else turn.verdict),
    )
    return {"count-details": page}


@blueprint.post("/turns/<int:turn_id>/count")
def answer(game_id: str, turn_id: int) -> Json:
    fields = body()
    games().choices.count(
        game_id, turn_id, whole_number(fields["said"], "said") if "said" in fields else None
    )
    return question(game_id, turn_id)
