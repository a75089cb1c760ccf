"""The score pad's page, and what its scripts ask for."""

from flask import Blueprint, Response, abort, render_template

from scorer.formats.journal import event_json, parse_event, parse_totals
from scorer.formats.parsing import flag, required, text, whole_number
from scorer.formats.serial import Json
from scorer.game.events import Place, Replace
from scorer.game.game import Game
from scorer.game.pad import joins
from vision.turns.changes import Whose
from web.games.notices import SoFar
from web.games.service import Stale
from web.pages.draft import Target, draft
from web.pages.drawing import draw_move
from web.pages.views import view
from web.routes.context import body, followers, games, version

blueprint = Blueprint("pad", __name__)


@blueprint.get("/games/<game_id>")
def page(game_id: str) -> str:
    game, feed = games().get(game_id), followers().feed
    return render_template("game.html", game_id=game_id, game=game, view=view(game_id), feed=feed)


@blueprint.get("/ui/games/<game_id>/view")
def current_view(game_id: str) -> Json:
    return view(game_id)


@blueprint.get("/ui/games/<game_id>/stream")
def stream(game_id: str) -> Response:
    games().get(game_id)
    return Response(games().hub.stream(game_id), mimetype="text/event-stream")


@blueprint.post("/ui/games/<game_id>/events")
def send_event(game_id: str) -> Json:
    fields = body()
    games().change(game_id, version(fields), [parse_event(required(fields, "event"))])
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/answer")
def answer(game_id: str) -> Json:
    fields = body()
    choice = whole_number(fields["choice"], "choice") if "choice" in fields else None
    games().answer(game_id, text(required(fields, "call"), "call"), choice, so_far(fields))
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/whose")
def choose_player(game_id: str) -> Json:
    """Says whose move is under way, or comes next."""
    games().tell(game_id, [Whose(whole_number(required(body(), "player"), "player"))])
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/coached")
def set_coached(game_id: str) -> Json:
    games().set_coached(game_id, flag(required(body(), "on"), "on"))
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/draft")
def lay_tiles(game_id: str) -> Json:
    game, fields = games().get(game_id), body()
    player = whole_number(fields["player"], "player") if "player" in fields else None
    index = turn_index(game, whole_number(fields["turn"], "turn")) if "turn" in fields else None
    return draft(game, Target(index, player), fields)


@blueprint.get("/ui/games/<game_id>/turns/<int:turn_id>")
def turn_details(game_id: str, turn_id: int) -> Json:
    game = games().get(game_id)
    if join := next((one for one in joins(game) if one.id == turn_id), None):
        return {"turn-details": render_template("parts/join.html", game=game, join=join)}
    index = turn_index(game, turn_id)
    turn = game.turns[index]
    details = render_template(
        "parts/turn.html",
        game_id=game_id,
        game=game,
        index=index,
        turn=turn,
        let_stand=turn.verdict and event_json(Replace(index, Place(turn.tiles, stands=True))),
        drawing=draw_move(game.before_turn(index).board, turn.tiles, turn.verdict),
        has_photo=games().photo(game_id, turn_id) is not None,
    )
    return {"turn-details": details}


@blueprint.get("/ui/games/<game_id>/turns/<int(max=1000000):turn_id>/photo")
def turn_photo(game_id: str, turn_id: int) -> Response:
    return jpeg(games().photo(game_id, turn_id))


@blueprint.get("/ui/games/<game_id>/notices/<notice_id>/picture")
def notice_picture(game_id: str, notice_id: str) -> Response:
    return jpeg(next((one.picture for one in games().sheet(game_id).notices if one.id == notice_id), None))


def so_far(fields: Json) -> SoFar | None:
    if "totals" not in fields:
        return None
    following = whole_number(fields["next"], "next") if "next" in fields else None
    return SoFar(parse_totals(fields["totals"], "totals"), following)


def turn_index(game: Game, turn_id: int) -> int:
    for index, turn in enumerate(game.turns):
        if turn.id == turn_id:
            return index
    raise Stale


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else abort(404)
