"""Builds the Flask app."""

import mimetypes

from flask import Flask
from jinja2 import StrictUndefined

from web.following.followers import Followers
from web.games.service import Games
from web.host.network import Lan
from web.pages import drawing, i18n
from web.pages.views import Views
from web.routes import api, camera, coach, errors, guard, history, home, pad, pairing, photo, referee
from web.routes.context import LARGEST_BODY

# Python asks Windows' registry, where other programs leave wrong types, and browsers then refuse the files.
FILE_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(games: Games, followers: Followers | None = None, lan: Lan | None = None) -> Flask:
    """Without `lan`, it answers only under this computer's loopback names."""
    for suffix, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.extensions.update(games=games, views=Views(), followers=followers or Followers(games), lan=lan)
    guard.install(app, by_address=lan is not None)
    errors.install(app)
    i18n.install(app)
    drawing.install(app)
    for subject in (api, camera, coach, history, home, pad, pairing, photo, referee):
        app.register_blueprint(subject.blueprint)
    return app
