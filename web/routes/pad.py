"""The score pad's page, and what its scripts ask for."""

from flask import Blueprint, Response, abort, render_template

from scorer.formats.event_json import event_json, parse_event, parse_totals
from scorer.formats.parsing import fields_of, flag, required, text, whole_number
from scorer.formats.public_json import Json
from scorer.game.entering import query_points
from scorer.game.events import Place, Play, Replace
from scorer.game.offers import qwirkle_mark, stalled_rounds
from vision.images.exif import HEAD
from web.games import commands
from web.games.late_turns import EntryStart
from web.games.notices import AdoptedTotals
from web.games.store.games import TURN_TIMES
from web.pages.draft import Target, render_draft
from web.pages.drawing import draw_move
from web.routes.context import action, body, followers, games, version
from web.routes.updates import render_update

blueprint = Blueprint("pad", __name__)
for function in (event_json, qwirkle_mark, stalled_rounds):
    blueprint.add_app_template_global(function)


@blueprint.get("/games/<game_id>")
def page(game_id: str) -> str:
    game, summary = games().view(game_id).game, games().history.summary(game_id)
    values = {"game": game, "summary": summary, "update": render_update(game_id), "feed": followers().feed}
    return render_template("game.html", game_id=game_id, photo_head=HEAD, turn_times=TURN_TIMES, **values)


@blueprint.get("/ui/games/<game_id>/view")
def current_view(game_id: str) -> Json:
    return render_update(game_id)


@blueprint.get("/ui/games/<game_id>/stream")
def stream(game_id: str) -> Response:
    games().get(game_id)
    return Response(games().hub.stream(game_id), mimetype="text/event-stream")


@blueprint.post("/ui/games/<game_id>/events")
def send_event(game_id: str) -> Json:
    fields = body()
    event = parse_event(required(fields, "event"))
    if isinstance(event, Play) and "begun" in fields:
        start, sure = parse_entry_start(fields["begun"]), flag(fields.get("sure", False), "sure")
        game = games().update(game_id, commands.enter_turn, event, start, sure, action=action(fields)).game
    else:
        game = games().change(game_id, version(fields), [event], action(fields))
    return {**render_update(game_id), "did": {"version": game.version, "turns": len(game.turns)}}


@blueprint.post("/ui/games/<game_id>/preview")
def preview(game_id: str) -> Json:
    """The totals that an event would lead to. It changes nothing."""
    view, event = games().view(game_id), parse_event(required(body(), "event"))
    values = {"after": view.after(event), "query": query_points(games().get(game_id), event)}
    return {"preview": render_template("parts/preview.html", game=view.game, **values)}


@blueprint.post("/ui/games/<game_id>/rematch")
def rematch(game_id: str) -> Json:
    return {"id": games().rematch(game_id)}


@blueprint.post("/ui/games/<game_id>/current")
def make_current(game_id: str) -> Json:
    games().make_current(game_id)
    return render_update(game_id)


@blueprint.post("/ui/games/<game_id>/answer")
def answer(game_id: str) -> Json:
    fields = body()
    choice = whole_number(fields["choice"], "choice") if "choice" in fields else None
    notice_id, totals = text(required(fields, "call"), "call"), parse_adopted_totals(fields)
    games().update(game_id, commands.answer_notice, notice_id, choice, totals, action=action(fields))
    return render_update(game_id)


@blueprint.post("/ui/games/<game_id>/whose")
def choose_player(game_id: str) -> Json:
    """Says whose move is under way, or comes next."""
    fields = body()
    turns = whole_number(fields.get("turns", len(games().get(game_id).turns)), "turns")
    games().update(game_id, commands.choose_player, whole_number(required(fields, "player"), "player"), turns)
    return render_update(game_id)


@blueprint.post("/ui/games/<game_id>/coached")
def set_coached(game_id: str) -> Json:
    games().update(game_id, commands.set_coached, flag(required(body(), "on"), "on"))
    return render_update(game_id)


@blueprint.post("/ui/games/<game_id>/timer")
def set_timer(game_id: str) -> Json:
    games().update(game_id, commands.set_turn_time, whole_number(required(body(), "seconds"), "seconds"))
    return render_update(game_id)


@blueprint.post("/ui/games/<game_id>/draft")
def lay_tiles(game_id: str) -> Json:
    view, fields = games().view(game_id), body()
    player = whole_number(fields.get("player", view.player), "player")
    index = view.turn_index(whole_number(fields["turn"], "turn")) if "turn" in fields else None
    return render_draft(view, Target(index, player), fields)


@blueprint.get("/ui/games/<game_id>/turns/<int:turn_id>")
def turn_details(game_id: str, turn_id: int) -> Json:
    view = games().view(game_id)
    game = view.game
    if join := next((one for one in view.pad.joins if one.id == turn_id), None):
        return {"turn-details": render_template("parts/join.html", view=view, game=game, join=join)}
    index = view.turn_index(turn_id)
    turn = game.turns[index]
    details = render_template(
        "parts/turn.html",
        view=view,
        game=game,
        index=index,
        turn=turn,
        let_stand=turn.verdict and event_json(Replace(index, Place(turn.tiles, stands=True))),
        drawing=draw_move(view.before_turn(index).board, turn.tiles, turn.verdict),
        has_photo=games().history.photo(game_id, turn_id) is not None,
    )
    return {"turn-details": details}


@blueprint.get("/ui/games/<game_id>/turns/<int(max=1000000):turn_id>/photo")
def turn_photo(game_id: str, turn_id: int) -> Response:
    return jpeg(games().history.photo(game_id, turn_id))


@blueprint.get("/ui/games/<game_id>/notices/<notice_id>/picture")
def notice_picture(game_id: str, notice_id: str) -> Response:
    return jpeg(next((one.picture for one in games().view(game_id).notices if one.id == notice_id), None))


def parse_entry_start(value: object) -> EntryStart:
    fields = fields_of(value, "begun")
    turns, since = (max(0, whole_number(required(fields, key), key)) for key in ("turns", "since"))
    return EntryStart(turns, since, whole_number(fields["seat"], "seat") if "seat" in fields else None)


def parse_adopted_totals(fields: Json) -> AdoptedTotals | None:
    if "totals" not in fields:
        return None
    following = whole_number(fields["next"], "next") if "next" in fields else None
    return AdoptedTotals(parse_totals(fields["totals"], "totals"), following)


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else abort(404)
