"""Refusals as HTTP answers: JSON for programs and scripts, a page for people."""

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from scorer.formats.parsing import Malformed
from scorer.formats.public_json import Json, verdict_json
from scorer.game.table import IllegalMove
from scorer.messages import Message, Refusal
from scorer.names import BadName
from web.following.followers import NotTheCamera, TooFast
from web.games.errors import AlreadyEntered, NeedsConfirmation, NoSuchGame, StaleVersion, TurnConflict
from web.games.event_stream import TooManyPages
from web.games.limits import TooLarge
from web.games.store.database import DamagedFile, StoreError
from web.pages.i18n import say, translate
from web.routes.context import NoRoom
from web.routes.guard import Forbidden

STATUSES: dict[type[Refusal], int] = {
    Malformed: 400,
    Forbidden: 403,
    NoSuchGame: 404,
    StaleVersion: 409,
    TurnConflict: 409,
    NotTheCamera: 409,
    TooLarge: 413,
    TooFast: 429,
    TooManyPages: 503,
    DamagedFile: 500,
    StoreError: 507,
    NoRoom: 507,
}
# Of a page's forms, only a number can arrive malformed. The sentence that names the field is for programmers.
FORMS = ("pad.send_event", "pad.answer")
UNFIT = Message("Type a whole number that is not too large.")


def install(app: Flask) -> None:
    app.register_error_handler(Refusal, handle_refusal)
    app.register_error_handler(HTTPException, handle_http_error)


def handle_refusal(refusal: Refusal) -> ResponseReturnValue:
    body: Json = {"error": say(refusal.message)}
    if isinstance(refusal, Malformed) and request.endpoint in FORMS:
        body["error"] = say(UNFIT)
    if isinstance(refusal, AlreadyEntered | NeedsConfirmation):
        body["already" if isinstance(refusal, AlreadyEntered) else "query"] = True
    if isinstance(refusal, IllegalMove):
        body |= verdict_json(refusal.verdict, translate)
    if isinstance(refusal, BadName):
        body["seat"] = refusal.seat
    return answer(body, next((status for kind, status in STATUSES.items() if isinstance(refusal, kind)), 422))


def handle_http_error(error: HTTPException) -> ResponseReturnValue:
    causes = {
        400: Message("That request cannot be understood."),
        405: Message("There is nothing at this address."),
        404: Message("There is nothing at this address."),
        413: Message(
            "That is too large: the limit is %(most)d kB.", most=(request.max_content_length or 0) >> 10
        ),
        500: Message("Something went wrong in the program. The game is as it was last saved."),
    }
    status = error.code or 500
    return answer({"error": say(causes[status]) if status in causes else error.description}, status)


def answer(body: Json, status: int) -> ResponseReturnValue:
    if request.path.startswith(("/api/", "/ui/")):
        return body, status
    return render_template("error.html", error=body["error"]), status
