"""The way to the demo's pages. It leads through the app, so that its guard and its pairing hold there too."""

from flask import Blueprint, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from web.host.demo import ROOT, Demo

blueprint = Blueprint("demo", __name__, url_prefix=ROOT)


def demo() -> Demo:
    found: Demo = current_app.extensions["demo"] or abort(404)
    return found


@blueprint.get("")
def watch() -> ResponseReturnValue:
    return redirect(demo().show().path, 303)


@blueprint.get("/")
def leave() -> ResponseReturnValue:
    """The demo has no first screen of its own: a game that was started there would be lost."""
    return redirect(url_for("home.start"), 303)


@blueprint.route("/<path:rest>", methods=["GET", "POST", "DELETE"])
def forward(rest: str) -> ResponseReturnValue:
    path = request.environ["PATH_INFO"].removeprefix(ROOT)
    return Response.from_app(demo().app(), {**request.environ, "SCRIPT_NAME": ROOT, "PATH_INFO": path})
