"""The score pad's page, and what its scripts ask for."""

from flask import Blueprint, Response, abort, render_template

from scorer.formats.event_json import event_json, parse_event, parse_totals
from scorer.formats.parsing import fields_of, flag, required, text, whole_number
from scorer.formats.public_json import Json
from scorer.game.entering import interpret_entry, query_points
from scorer.game.events import Event, Place, Play, Replace
from scorer.game.game import Game
from scorer.game.offers import qwirkle_mark, stalled_rounds
from scorer.game.pad import joins
from scorer.messages import Message
from vision.images.exif import HEAD
from web.games.late_turns import EntryStart, NeedsConfirmation, TurnConflict
from web.games.notices import AdoptedTotals
from web.games.store import TURN_TIMES
from web.pages.draft import Target, draft
from web.pages.drawing import draw_move
from web.pages.regions import view
from web.routes.context import action, body, followers, games, version

PHOTO_WAITS = Message("The turns of the last photo are not on the pad yet, so this counts as one of them.")

blueprint = Blueprint("pad", __name__)
for function in (event_json, qwirkle_mark, stalled_rounds):
    blueprint.add_app_template_global(function)


@blueprint.get("/games/<game_id>")
def page(game_id: str) -> str:
    game, summary = games().get(game_id), games().shelf.summary(game_id)
    values = {"game": game, "summary": summary, "view": view(game_id), "feed": followers().feed}
    return render_template("game.html", game_id=game_id, photo_head=HEAD, turn_times=TURN_TIMES, **values)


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
    event = parse_event(required(fields, "event"))

    def check(game: Game, meant: Event) -> None:
        why = query_points(game, meant) or (
            PHOTO_WAITS if games().sheet(game_id).engine.photo_waits else None
        )
        if why and not flag(fields.get("sure", False), "sure"):
            raise NeedsConfirmation(Message("%(why)s If it is right, tap Score again.", why=why))

    if isinstance(event, Play) and "begun" in fields:
        game = games().take_turn(game_id, event, parse_begun(fields["begun"]), action(fields), check)
    else:
        game = games().change(game_id, version(fields), [event], action(fields))
    return {**view(game_id), "did": {"version": game.version, "turns": len(game.turns)}}


@blueprint.post("/ui/games/<game_id>/preview")
def preview(game_id: str) -> Json:
    """The totals that an event would lead to. It changes nothing."""
    sheet, event = games().sheet(game_id), parse_event(required(body(), "event"))
    game = sheet.game
    after = game.apply(interpret_entry(game, event))
    return {
        "preview": render_template(
            "parts/preview.html", sheet=sheet, game=game, after=after, query=query_points(game, event)
        )
    }


@blueprint.post("/ui/games/<game_id>/rematch")
def rematch(game_id: str) -> Json:
    return {"id": games().rematch(game_id)}


@blueprint.post("/ui/games/<game_id>/current")
def make_current(game_id: str) -> Json:
    games().make_current(game_id)
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/answer")
def answer(game_id: str) -> Json:
    fields = body()
    choice = whole_number(fields["choice"], "choice") if "choice" in fields else None
    games().answer(game_id, text(required(fields, "call"), "call"), choice, so_far(fields), action(fields))
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/whose")
def choose_player(game_id: str) -> Json:
    """Says whose move is under way, or comes next."""
    fields = body()
    turns = whole_number(fields.get("turns", len(games().get(game_id).turns)), "turns")
    games().choose(game_id, whole_number(required(fields, "player"), "player"), turns)
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/coached")
def set_coached(game_id: str) -> Json:
    games().choices.set_coached(game_id, flag(required(body(), "on"), "on"))
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/timer")
def set_timer(game_id: str) -> Json:
    games().choices.set_turn_time(game_id, whole_number(required(body(), "seconds"), "seconds"))
    return view(game_id)


@blueprint.post("/ui/games/<game_id>/draft")
def lay_tiles(game_id: str) -> Json:
    sheet, fields = games().sheet(game_id), body()
    game, player = sheet.game, whole_number(fields.get("player", sheet.feedback.player), "player")
    index = turn_index(game, whole_number(fields["turn"], "turn")) if "turn" in fields else None
    return draft(sheet, Target(index, player), fields)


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


def parse_begun(value: object) -> EntryStart:
    fields = fields_of(value, "begun")
    turns, since = (max(0, whole_number(required(fields, key), key)) for key in ("turns", "since"))
    return EntryStart(turns, since, whole_number(fields["seat"], "seat") if "seat" in fields else None)


def so_far(fields: Json) -> AdoptedTotals | None:
    if "totals" not in fields:
        return None
    following = whole_number(fields["next"], "next") if "next" in fields else None
    return AdoptedTotals(parse_totals(fields["totals"], "totals"), following)


def turn_index(game: Game, turn_id: int) -> int:
    for index, turn in enumerate(game.turns):
        if turn.id == turn_id:
            return index
    raise TurnConflict(Message("That turn is no longer on the pad."))


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else abort(404)
