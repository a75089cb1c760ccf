"""The way to the table display, which is a mode of the current game's page."""

from flask import Blueprint, render_template

from scorer.formats.public_json import Json
from web.routes.context import games

blueprint = Blueprint("display", __name__)


@blueprint.get("/display")
def page() -> str:
    return render_template("waiting.html", current=games().current())


@blueprint.get("/ui/display")
def current() -> Json:
    return {"current": games().current()}
