"""Is this legal? The position belongs to no game, or is a copy of a board."""

from dataclasses import replace

from flask import Blueprint, render_template, request

from scorer.formats.parsing import text
from scorer.formats.serial import Json, board_json
from scorer.game.table import warnings
from scorer.rules.referee import board_faults, judge
from scorer.tiles import CLASSIC, rim
from web.pages.drawing import draw_move, faulty_cells
from web.pages.sketch import acted, sketch_json
from web.pages.views import board_html
from web.routes.context import body, games

blueprint = Blueprint("referee", __name__)


@blueprint.get("/referee")
def page() -> str:
    game_id = request.args.get("game")
    board = games().get(game_id).board if game_id else {}
    sketch = {"tool": "move" if board else "table", "board": board_json(board)}
    return render_template("referee.html", game_id=game_id, sketch=sketch)


@blueprint.post("/ui/referee")
def rule() -> Json:
    fields = body()
    sketch = acted(fields)
    board, move = sketch.board, sketch.move
    if "game" in fields:
        game = replace(games().get(text(fields["game"], "game")), board=board)
        verdict, notes = game.judge(move), game.warnings(move)
    else:
        verdict, notes = judge(board, move), warnings(board, move, CLASSIC, opening=not board)
    faults = verdict.faults if move else board_faults(board)
    drawing = draw_move(
        board,
        move,
        verdict,
        faulty=faulty_cells(faults),
        doubt=sketch.doubts & {*board, *sketch.new},
        cursor=[sketch.cursor],
        free=rim([*board, *sketch.new]),
    )
    ruling = render_template(
        "parts/ruling.html", sketch=sketch, verdict=verdict, faults=faults, warnings=notes
    )
    return {
        "sketch": sketch_json(sketch),
        "board": board_html(drawing, tappable=True),
        "regions": {"ruling": ruling},
    }
