"""Is this legal? The position belongs to no game, or follows a game's board."""

from flask import Blueprint, render_template, request

from scorer.formats.parsing import (
    fields_of,
    list_of,
    parse_board,
    parse_variant,
    required,
    text,
    whole_number,
)
from scorer.formats.public_json import Json, board_json
from scorer.game.table import Table, warnings
from scorer.rules.referee import beyond_doubt, board_faults, judge_in_play
from scorer.tiles import rim
from web.games.masking import mask_verdict
from web.games.notices import digest
from web.pages.camera_status import banner
from web.pages.drawing import draw_move, faulty_cells, render_board
from web.pages.i18n import translate
from web.pages.sketch import apply_action, sketch_json
from web.routes.context import body, games

blueprint = Blueprint("referee", __name__)

MOST_GROUPS = 8  # of a photo, offered as the board
MOST_ADVICE = 8  # sentences


@blueprint.get("/referee")
def page() -> str:
    game_id = request.args.get("game")
    sketch = blank_sketch(games().view(game_id).game) if game_id else {"tool": "table"}
    return render_template("referee.html", game_id=game_id, current=games().current(), sketch=sketch)


def blank_sketch(game: Table) -> Json:
    """No question yet. Its `base` differs with each turn, and with each change to the board."""
    base = digest(len(game.turns), sorted(game.board.items()))
    return {"tool": "move" if game.board else "table", "board": board_json(game.board), "base": base}


@blueprint.post("/ui/referee")
def rule() -> Json:
    fields = body()
    view = games().view(text(fields["game"], "game")) if "game" in fields else None
    game = view.game if view else None
    fresh = blank_sketch(game) if game else {}
    if game and fields_of(fields.get("sketch", {}), "sketch").get("base") != fresh["base"]:
        fields = {"sketch": fresh}  # the question, its photo and its last tap were for an earlier turn
    sketch = apply_action(fields)
    board, move = sketch.board, sketch.move
    variant = game.variant if game else parse_variant(fields.get("variant", "classic"))
    unfilled = len(game.unfilled) if game and len(board) + len(sketch.asked) <= len(game.board) else 0
    verdict, notes = (
        judge_in_play(board, move),
        warnings(board, move, variant, opening=not board and not unfilled),
    )
    hidden = bool(view and verdict.legal and view.hides_points_of(sketch.new.keys()))
    verdict = mask_verdict(verdict) if hidden else verdict
    tiles = {**board, **sketch.new}
    faults = beyond_doubt(verdict.faults if move else board_faults(board), tiles, sketch.doubts)
    doubtful = [] if faults else [(cell, tiles[cell]) for cell in sorted(sketch.in_question)]
    drawing = draw_move(
        board,
        move,
        None if doubtful else verdict,
        faulty=faulty_cells(faults),
        doubt=sketch.doubts & tiles.keys(),
        cursor=[sketch.cursor],
        free=rim([*board, *sketch.new]),
    )
    ruling = render_template(
        "parts/ruling.html",
        sketch=sketch,
        verdict=verdict,
        hidden=hidden,
        faults=faults,
        doubtful=doubtful,
        warnings=notes,
        unfilled=unfilled,
    )
    return {
        "sketch": sketch_json(sketch) | {"base": fresh.get("base")},
        "current": games().current(),
        "board": render_board(drawing, tappable=True),
        "regions": {
            "camera-status": render_template(
                "parts/camera-status.html", view=view, banner=view and banner(view)
            ),
            "ruling": ruling,
            "groups": about_photo(fields_of(fields.get("photo", {}), "photo")),
        },
    }


def about_photo(photo: Json) -> str:
    """The page keeps what a photo showed, so that it outlasts a reload, also into another language."""
    groups = [fields_of(one, "groups") for one in list_of(photo.get("groups", []), "groups", MOST_GROUPS)]
    advice = [text(one, "advice") for one in list_of(photo.get("advice", []), "advice", MOST_ADVICE)]
    return render_template(
        "parts/groups.html",
        groups=[list(parse_board(required(group, "board")).values()) for group in groups],
        chosen=whole_number(photo.get("chosen", 0), "chosen"),
        advice=[translate(sentence) for sentence in advice if sentence],
    )
