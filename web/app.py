"""Builds the Flask app."""

import mimetypes
from collections.abc import Collection

from flask import Flask
from jinja2 import StrictUndefined

from web import drawing, errors, guard, i18n
from web.context import LARGEST_BODY
from web.games import Games
from web.photos import PhotoScorer
from web.routes import api, coach, history, home, pad, photo, referee
from web.views import Views


def create_app(games: Games, hosts: Collection[str] = guard.LOOPBACK) -> Flask:
    """`hosts` are the names, without a port, under which the server may be reached."""
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries call it plain text
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.extensions.update(games=games, views=Views(), photos=PhotoScorer(games))
    guard.install(app, hosts)
    errors.install(app)
    i18n.install(app)
    drawing.install(app)
    for subject in (api, coach, history, home, pad, photo, referee):
        app.register_blueprint(subject.blueprint)
    return app
