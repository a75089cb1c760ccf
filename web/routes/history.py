"""Past games: the list, the standings, replay, export, import and deletion."""

import io
import json

from flask import Blueprint, Response, render_template, request, send_file

from scorer.formats.archive import export_csv, export_json, parse_export
from scorer.formats.serial import Json
from scorer.game.standings import standings
from web.pages.drawing import draw_move
from web.pages.views import board_html
from web.routes.context import LARGEST_IMPORT, games, raw_body

blueprint = Blueprint("history", __name__)


@blueprint.get("/history")
def page() -> str:
    summaries = games().summaries()
    return render_template(
        "history.html",
        summaries=summaries,
        standings=standings(result for summary in summaries for result in summary.results),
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
    turn = stage.turns[-1] if stage.turns else None
    drawing = draw_move(stage.board, turn.tiles if turn else (), turn.verdict if turn else None)
    return {
        "board": board_html(drawing),
        "regions": {"step": render_template("parts/step.html", game=stage, turn=turn)},
    }


@blueprint.get("/api/export.<any(json, csv):form>")
@blueprint.get("/api/games/<game_id>/export.<any(json, csv):form>")
def export(form: str, game_id: str | None = None) -> Response:
    saved = [games().saved(one) for one in ([game_id] if game_id else reversed(games().ids()))]
    data = export_csv(saved) if form == "csv" else json.dumps(export_json(saved), ensure_ascii=False).encode()
    name = f"qwirkle-{saved[0].started.astimezone():%Y-%m-%d}" if game_id else "qwirkle-games"
    mimetype = "text/csv" if form == "csv" else "application/json"
    return send_file(io.BytesIO(data), mimetype, as_attachment=True, download_name=f"{name}.{form}")


@blueprint.post("/api/import")
def take_in() -> Json:
    found = parse_export(raw_body(LARGEST_IMPORT))
    return {"games": len(found), "imported": games().take_in(found)}


@blueprint.delete("/api/games/<game_id>")
def delete(game_id: str) -> Json:
    games().delete(game_id)
    return {"deleted": game_id}
