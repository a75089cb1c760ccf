"""What a game leaves behind: its note, and its picture with the photo of its last board."""

from flask import Blueprint, Response, g, render_template
from flask.typing import ResponseReturnValue

from scorer.formats.exports import parse_note
from scorer.formats.parsing import required, text
from scorer.formats.public_json import Json
from scorer.messages import Message, Refusal
from web.games import commands
from web.games.errors import NoteChanged
from web.pages import poster
from web.pages.avatars import assign_avatars
from web.pages.ending import finishers
from web.pages.i18n import say
from web.pages.last_board import caption, mark_photo
from web.routes.context import body, games

blueprint = Blueprint("ending", __name__, url_prefix="/ui/games/<game_id>")


@blueprint.get("/note")
def note(game_id: str) -> Json:
    return {"note": games().view(game_id).note}


@blueprint.post("/note")
def write_note(game_id: str) -> ResponseReturnValue:
    fields = body()
    written, was = parse_note(required(fields, "note")), text(required(fields, "was"), "was")
    try:
        games().update(game_id, commands.set_note, written, was)
    except NoteChanged as refusal:
        return {"error": say(refusal.message), "note": refusal.note}, 409
    return note(game_id)


@blueprint.get("/last-board")
def last_board(game_id: str) -> Json:
    board = games().history.last_board(games().view(game_id).id)
    page = render_template("parts/last-board.html", board=board, caption=board and caption(board))
    return {"last-board": page}


@blueprint.delete("/last-board")
def delete_last_board(game_id: str) -> Json:
    games().delete_last_board(game_id)
    return {}


@blueprint.get("/picture.svg")
def picture(game_id: str) -> Response:
    """The page turns it into a PNG."""
    view = games().view(game_id)
    if not (view.finished_game and (ranked := finishers(view.finished_game))):
        raise Refusal(Message("There is a picture once the game has a result."))
    board, g.holds_pictures = games().history.last_board(game_id), True
    svg = render_template(
        "poster.html",
        poster=poster,
        photo=board and mark_photo(board),
        caption=board and caption(board),
        game=view.game,
        finishers=ranked,
        avatars=assign_avatars(view.profiles),
        summary=games().history.summary(game_id),
    )
    return Response(poster.as_xml(svg), mimetype="image/svg+xml")
