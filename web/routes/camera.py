"""The camera panel: starting and stopping, frames, aiming and corrections."""

from __future__ import annotations

import json
from importlib.metadata import version as installed
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, request

from scorer.formats.parsing import (
    Malformed,
    flag,
    one_of,
    parse_cell,
    parse_tile,
    required,
    text,
    whole_number,
)
from scorer.formats.public_json import Json
from scorer.game.events import Correct
from scorer.messages import Message
from vision.turns.changes import Named
from vision.turns.logged_game import report_json
from web.following.followers import LARGEST_FRAME, SERVER, NotTheCamera
from web.games.camera_status import CameraState
from web.pages.drawing import LETTERS
from web.pages.i18n import say
from web.routes.context import action, body, followers, games, needs_camera, raw_body, version
from web.routes.pad import jpeg
from web.routes.updates import render_update

if TYPE_CHECKING:
    from vision.read.reading import Sighting
    from vision.watch.watcher import Sight

LONGEST_QUIET = 600  # seconds

blueprint = Blueprint("camera", __name__, url_prefix="/ui/games/<game_id>/camera")


@blueprint.get("")
def state(game_id: str, marks: bool = True) -> Json:
    game_state, follower = games().state(game_id), followers().find(game_id)
    connected = bool(follower and follower.device == SERVER)
    return {
        "state": follower.state if follower else CameraState.OFF,
        "connected": connected,
        "advice": list(map(say, game_state.camera.tips if game_state.camera else ())),
        "quiet": game_state.engine.quiet,
        **outlines(follower.sight if follower else None, marks),
    }


@blueprint.post("")
@needs_camera
def control(game_id: str) -> Json:
    fields = body()
    if "device" in fields:
        followers().start(game_id, device_name(fields["device"]))
        followers().switch(game_id, CameraState.WATCHING)
        games().make_current(game_id)
    elif "state" in fields:
        states = {one.value: one for one in (CameraState.OFF, CameraState.PAUSED, CameraState.WATCHING)}
        followers().switch(game_id, one_of(states, fields["state"], "state"))
    elif flag(fields.get("by_hand", False), "by_hand"):
        followers().play_by_hand(game_id)
    if "quiet" in fields:
        followers().pace(game_id, max(1, whole_number(fields["quiet"], "quiet", LONGEST_QUIET)))
    return state(game_id)


@blueprint.post("/frame")
@needs_camera
def frame(game_id: str) -> Json:
    device = device_name(request.args.get("device", ""))
    if device == SERVER:
        raise NotTheCamera
    pace = followers().take_frame(game_id, device, raw_body(LARGEST_FRAME))
    marks = request.args.get("marks") != "false"  # a page shows them only while somebody aims
    return {**state(game_id, marks), **pace._asdict(), "moved": followers().successor(game_id)}


@blueprint.get("/picture")
@needs_camera
def picture(game_id: str) -> Response:
    from vision.images.board_crops import aiming_picture

    sight = latest_sight(game_id)
    return jpeg(aiming_picture(sight.frame, sight.board))


@blueprint.get("/report")
@needs_camera
def report(game_id: str) -> Response:
    """It holds the whole frame, so it goes only to the device that took it."""
    from web.following.frame_report import frame_report

    sight, device = latest_sight(game_id), followers().of(game_id).device
    if not (
        request.remote_addr == "127.0.0.1" if device == SERVER else device == request.args.get("device", "")
    ):
        raise NotTheCamera
    headers = {"Content-Disposition": 'attachment; filename="qwirkle-frame.zip"'}
    return Response(frame_report(sight, games().state(game_id)), mimetype="application/zip", headers=headers)


@blueprint.get("/log")
def log(game_id: str) -> Response:
    written = report_json(*games().history.log(game_id), installed("qwirkle-companion"))
    headers = {"Content-Disposition": 'attachment; filename="qwirkle-log.json"'}
    return Response(json.dumps(written), mimetype="application/json", headers=headers)


@blueprint.post("/correct")
def correct(game_id: str) -> Json:
    fields = body()
    cell, tile = parse_cell(required(fields, "cell")), parse_tile(required(fields, "tile"))
    if cell in dict(games().view(game_id).move):
        games().tell(game_id, [Named(cell, tile)], action=action(fields))
    else:
        games().change(game_id, version(fields), [Correct(cell, tile)], action(fields))
    return render_update(game_id)


def latest_sight(game_id: str) -> Sight:
    follower = followers().find(game_id)
    return (follower and follower.sight) or abort(404)


def device_name(value: object) -> str:
    name = text(value, "device")
    if not (name.isascii() and name.isalnum() and len(name) <= 64):
        raise Malformed(Message("A device is named by up to 64 letters and digits."))
    return name


def outlines(sight: Sight | None, marks: bool) -> Json:
    """The board's tiles alone: whatever else was read may be somebody's hand."""

    def outline(seen: Sighting) -> Json:
        return {
            "basis": [round(value, 1) for value in (*seen.basis.T.ravel().tolist(), *seen.pixel)],
            "color": seen.tile.color,
            "shape": seen.tile.shape,
            "letter": say(LETTERS[seen.tile.color]) if seen.sure else "?",
        }

    return {
        "size": sight and sight.reading.size,
        "mirrored": bool(sight and sight.mirrored),
        "tiles": list(map(outline, sight.board.values())) if sight and marks else [],
    }
