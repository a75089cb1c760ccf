"""Past games: the list, the standings, replay, export, import and deletion."""

from dataclasses import replace
from math import ceil

from flask import Blueprint, Response, abort, render_template, request

from scorer.formats.archive import (
    LARGEST_EXPORT,
    MOST_GAMES,
    DamagedInFile,
    TooNew,
    export_csv,
    export_json,
    parse_export,
)
from scorer.formats.parsing import Malformed
from scorer.formats.serial import Json
from scorer.game.pad import handovers, joins, rounds
from scorer.messages import Message
from web.games.summaries import local_time
from web.pages.drawing import draw_move
from web.pages.spreadsheet import spreadsheet as for_people
from web.pages.views import board_html
from web.routes.context import body_reader, games

blueprint = Blueprint("history", __name__)

GAMES_PER_PAGE = 24


@blueprint.get("/history")
def page() -> str:
    standings, count = games().shelf.standings(), games().shelf.count()
    pages = max(1, ceil(count / GAMES_PER_PAGE))
    number = min(max(1, request.args.get("page", 1, type=int)), pages)
    return render_template(
        "history.html",
        summaries=games().shelf.summaries(GAMES_PER_PAGE, skip=(number - 1) * GAMES_PER_PAGE),
        standings=standings,
        page=number,
        pages=pages,
        parts=ceil(count / MOST_GAMES),
        imported=request.args.get("imported", type=int),
    )


@blueprint.get("/games/<game_id>/replay")
def replay(game_id: str) -> str:
    return render_template("replay.html", game_id=game_id, game=games().get(game_id))


@blueprint.get("/ui/games/<game_id>/replay/<int:number>")
def replay_turn(game_id: str, number: int) -> Json:
    """The game after `number` turns."""
    game = games().get(game_id)
    stage = game.before_turn(number)
    if not handovers(game):
        stage = replace(stage, players=game.players)
    turn = stage.turns[-1] if stage.turns else None
    drawing = draw_move(stage.board, turn.tiles if turn else (), turn.verdict if turn else None)
    regions = {"step": render_template("parts/step.html", game=stage, turn=turn)}
    if stage.board:
        return {"board": board_html(drawing), "regions": regions}
    rows = {"rounds": rounds(stage), "joins": joins(stage), "handovers": handovers(stage)}
    return {
        "board": None,
        "regions": regions | {"pad": render_template("parts/pad.html", game=stage, sheet=None, **rows)},
    }


@blueprint.get("/ui/spreadsheet.csv")
@blueprint.get("/ui/games/<game_id>/spreadsheet.csv")
def spreadsheet(game_id: str | None = None) -> Response:
    return export("spreadsheet", game_id)


@blueprint.get("/api/export.<any(json, csv):form>")
@blueprint.get("/api/games/<game_id>/export.<any(json, csv):form>")
def export(form: str, game_id: str | None = None) -> Response:
    damaged: list[str] = []
    if game_id:
        one = games().shelf.played(game_id)
        played, name = iter([one]), f"qwirkle-{local_time(one.saved.started):%Y-%m-%d}"
    else:
        ids, name = games().shelf.ids()[::-1], "qwirkle-games"
        if (part := request.args.get("part", type=int)) is not None:
            if not 1 <= part <= ceil(len(ids) / MOST_GAMES):
                abort(404)
            ids, name = ids[(part - 1) * MOST_GAMES : part * MOST_GAMES], f"{name}-{part}"
        played = games().shelf.readable(ids, damaged.append)
    if form == "spreadsheet":
        answer, form = Response(for_people(played), mimetype="text/csv"), "csv"
    elif form == "csv":
        answer = Response(export_csv(played), mimetype="text/csv")
    else:
        answer = Response(export_json(played, damaged), mimetype="application/json")
    answer.headers.set("Content-Disposition", "attachment", filename=f"{name}.{form}")
    answer.cache_control.no_cache = True
    return answer


@blueprint.post("/api/import")
def take_in() -> Json:
    found, imported = games().shelf.take_in(parse_export(body_reader(LARGEST_EXPORT)))
    return {"games": found, "imported": imported}


@blueprint.post("/ui/import")
def take_in_from_page() -> Json:
    """As `take_in`, without the names of fields and the places of brackets."""
    try:
        return take_in()
    except DamagedInFile as error:
        raise Malformed(
            Message("Game %(number)d in the file is damaged, so nothing was imported.", number=error.number)
        ) from error
    except TooNew:
        raise
    except Malformed as error:
        raise Malformed(
            Message("This is no whole file of games. Choose one that “Export JSON” has made.")
        ) from error


@blueprint.delete("/api/games/<game_id>")
def delete(game_id: str) -> Json:
    games().delete(game_id)
    return {"deleted": game_id}
