"""Builds the Flask app."""

import mimetypes

from flask import Flask
from jinja2 import StrictUndefined

from web import drawing, errors, guard, i18n
from web.camera.service import Cameras
from web.context import LARGEST_BODY
from web.games import Games
from web.lan.network import Lan
from web.photos import PhotoScorer
from web.routes import api, camera, coach, history, home, pad, pairing, photo, referee
from web.views import Views


def create_app(games: Games, cameras: Cameras | None = None, lan: Lan | None = None) -> Flask:
    """Without `lan`, it answers only under this computer's loopback names."""
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries call it plain text
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.extensions.update(
        games=games, views=Views(), photos=PhotoScorer(games), cameras=cameras or Cameras(games), lan=lan
    )
    guard.install(app, by_address=lan is not None)
    errors.install(app)
    i18n.install(app)
    drawing.install(app)
    for subject in (api, camera, coach, history, home, pad, pairing, photo, referee):
        app.register_blueprint(subject.blueprint)
    return app
