"""What a game leaves behind: its note, and its picture."""

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from scorer.formats.exports import parse_note
from scorer.formats.parsing import required, text
from scorer.formats.public_json import Json
from scorer.messages import Message, Refusal
from web.games.choices import NoteChanged
from web.pages import poster
from web.pages.avatars import assign_avatars
from web.pages.ending import finishers
from web.pages.i18n import say
from web.routes.context import body, games

blueprint = Blueprint("ending", __name__, url_prefix="/ui/games/<game_id>")


@blueprint.get("/note")
def note(game_id: str) -> Json:
    return {"note": games().sheet(game_id).note}


@blueprint.post("/note")
def write_note(game_id: str) -> ResponseReturnValue:
    fields = body()
    try:
        games().choices.set_note(
            game_id, parse_note(required(fields, "note")), text(required(fields, "was"), "was")
        )
    except NoteChanged as refusal:
        return {"error": say(refusal.message), "note": refusal.note}, 409
    return note(game_id)


@blueprint.get("/picture.svg")
def picture(game_id: str) -> Response:
    """The page turns it into a PNG."""
    sheet = games().sheet(game_id)
    if not (ranked := finishers(sheet.game)):
        raise Refusal(Message("There is a picture once the game has a result."))
    svg = render_template(
        "poster.html",
        poster=poster,
        game=sheet.game,
        finishers=ranked,
        looks=assign_avatars(sheet.profiles),
        summary=games().shelf.summary(game_id),
    )
    return Response(poster.as_xml(svg), mimetype="image/svg+xml")
