"""The camera panel: starting and stopping, frames, aiming and corrections."""

from functools import partial

from flask import Blueprint, Response, abort, request

from scorer.formats.parsing import Malformed, one_of, parse_cell, parse_tile, required, text, whole_number
from scorer.formats.serial import Json
from scorer.game.events import Correct
from scorer.messages import Message
from vision.images.evidence import aiming_picture
from vision.live import overrules
from vision.live.tracker import Status
from vision.live.turns import QUIET
from vision.read.reading import Sighting
from web.following.cameras import LARGEST_FRAME, SERVER, NotTheCamera
from web.following.report import bug_report
from web.following.watch import State
from web.pages.drawing import LETTERS
from web.pages.i18n import say
from web.pages.views import view
from web.routes.context import body, cameras, games, raw_body, version
from web.routes.pad import jpeg

LONGEST_QUIET = 600  # seconds

blueprint = Blueprint("camera", __name__, url_prefix="/ui/games/<game_id>/camera")


@blueprint.get("")
def state(game_id: str) -> Json:
    games().get(game_id)
    watch = cameras().find(game_id)
    return {
        "state": watch.state if watch else State.OFF,
        "connected": bool(watch and watch.device == SERVER),
        "advice": [say(message) for message in watch.advice] if watch else [],
        "quiet": watch.tracker.quiet if watch else QUIET,
        **outlines(watch.tracker.status if watch else Status()),
    }


@blueprint.post("")
def control(game_id: str) -> Json:
    fields, watch = body(), cameras().watch(game_id)
    if "quiet" in fields:
        watch.tracker.quiet = max(1, whole_number(fields["quiet"], "quiet", LONGEST_QUIET))
    if "device" in fields:
        cameras().start(game_id, device_name(fields["device"]))
    elif "state" in fields:
        wanted = one_of(
            {one.value: one for one in (State.OFF, State.PAUSED, State.WATCHING)}, fields["state"], "state"
        )
        if watch.device:
            watch.switch(wanted, None if wanted is State.OFF else watch.device)
    return state(game_id)


@blueprint.post("/frame")
def frame(game_id: str) -> Json:
    device = device_name(request.args.get("device", ""))
    if device == SERVER:
        raise NotTheCamera
    pause = cameras().take_frame(game_id, device, raw_body(LARGEST_FRAME))
    return {**state(game_id), "pause": pause, "moved": cameras().successor(game_id)}


@blueprint.get("/picture")
def picture(game_id: str) -> Response:
    status = latest(game_id)
    return jpeg(None if status.frame is None else aiming_picture(status.frame, status.board))


@blueprint.get("/report")
def report(game_id: str) -> Response:
    """It holds the whole frame, so it goes only to the device that took it."""
    status, watch = latest(game_id), cameras().watch(game_id)
    own = (
        request.remote_addr == "127.0.0.1"
        if watch.device == SERVER
        else watch.device == request.args.get("device", "")
    )
    if not own:
        raise NotTheCamera
    headers = {"Content-Disposition": 'attachment; filename="qwirkle-frame.zip"'}
    return Response(bug_report(status, games().get(game_id)), mimetype="application/zip", headers=headers)


@blueprint.post("/correct")
def correct(game_id: str) -> Json:
    fields, watch = body(), cameras().find(game_id)
    cell, tile = parse_cell(required(fields, "cell")), parse_tile(required(fields, "tile"))
    if watch and cell in dict(watch.tracker.status.move):
        watch.overrule(partial(overrules.tell, cell=cell, tile=tile))
    else:
        games().change(game_id, version(fields), [Correct(cell, tile)])
    return view(game_id)


def latest(game_id: str) -> Status:
    watch = cameras().find(game_id)
    return watch.tracker.status if watch and watch.tracker.status.reading else abort(404)


def device_name(value: object) -> str:
    name = text(value, "device")
    if not (name.isascii() and name.isalnum() and len(name) <= 64):
        raise Malformed(Message("A device is named by up to 64 letters and digits."))
    return name


def outlines(status: Status) -> Json:
    """The board's tiles alone: whatever else was read may be somebody's hand."""

    def outline(seen: Sighting) -> Json:
        return {
            "basis": [round(value, 1) for value in (*seen.basis.T.ravel().tolist(), *seen.pixel)],
            "color": seen.tile.color,
            "shape": seen.tile.shape,
            "letter": say(LETTERS[seen.tile.color]) if seen.sure else "?",
        }

    return {
        "size": status.reading and status.reading.size,
        "tiles": list(map(outline, status.board.values())),
    }
