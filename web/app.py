"""Builds the Flask app."""

import mimetypes

from flask import Flask
from jinja2 import StrictUndefined

from web.following.followers import Followers
from web.games.service import Games
from web.pages import drawing, i18n
from web.routes import (
    api,
    backup,
    camera,
    coach,
    corrections,
    counting,
    display,
    ending,
    errors,
    guard,
    history,
    home,
    ledger,
    pad,
    photo,
    players,
    puzzles,
    referee,
    review,
    seats,
)
from web.routes.context import LARGEST_BODY
from web.routes.updates import RenderCache

# Python asks Windows' registry, where other programs leave wrong types, and browsers then refuse the files.
FILE_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(games: Games, followers: Followers | None = None, alone: bool = False) -> Flask:
    """What both editions share. With `alone`, it runs inside a browser, and no other device can reach it."""
    for suffix, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.globals.update(alone=alone)
    use_games(app, games, followers or Followers(games))
    guard.add_policy(app, framed=alone)
    errors.install(app)
    i18n.install(app)
    drawing.install(app)
    for subject in (
        api,
        backup,
        camera,
        coach,
        counting,
        display,
        ending,
        history,
        home,
        corrections,
        ledger,
        pad,
        photo,
        players,
        puzzles,
        referee,
        review,
        seats,
    ):
        app.register_blueprint(subject.blueprint)
    return app


def use_games(app: Flask, games: Games, followers: Followers) -> None:
    """Also in place of those that it had before."""
    app.extensions.update(games=games, followers=followers, render_cache=RenderCache())
