"""With `--lan`: the gate that keeps unpaired devices out, and the two ways through it."""

import io
from ipaddress import ip_address

import segno
from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from scorer.formats.serial import Json
from scorer.messages import Message
from web.host.network import Lan
from web.host.pairing import NotPaired
from web.pages.i18n import say
from web.routes.context import games
from web.routes.guard import style_nonce

COOKIE = "qwirkle-pairing"
COOKIE_AGE = 400 * 24 * 60 * 60  # seconds; the most that browsers grant

blueprint = Blueprint("pairing", __name__)


def lan() -> Lan | None:
    found: Lan | None = current_app.extensions["lan"]
    return found


@blueprint.before_app_request
def keep_strangers_out() -> ResponseReturnValue | None:
    network = lan()
    if (
        not network
        or request.endpoint == "pairing.pair"
        or ip_address(request.remote_addr or "0.0.0.0").is_loopback
    ):
        return None
    if network.pairing.admits(request.cookies.get(COOKIE, "")):
        return None
    if request.path.startswith(("/api/", "/ui/")):
        return {"error": say(Message("This device is not paired. Open the first screen to pair it."))}, 401
    return ask_for_code()


@blueprint.route("/pair", methods=["GET", "POST"])
def pair() -> ResponseReturnValue:
    pairing = (lan() or abort(404)).pairing
    try:
        token = (
            pairing.redeem(request.form.get("code", ""))
            if request.method == "POST"
            else request.args.get("token", "")
        )
    except NotPaired as refusal:
        return ask_for_code(refusal.message)
    if not pairing.admits(token):
        return ask_for_code()
    current = games().current()
    playing = current if current and not games().get(current).over else None
    response = make_response(
        redirect(
            url_for("pad.page", game_id=playing, _anchor="camera") if playing else url_for("home.start"), 303
        )
    )
    response.set_cookie(COOKIE, token, max_age=COOKIE_AGE, secure=True, httponly=True, samesite="Lax")
    return response


@blueprint.get("/ui/pairing")
def invitation() -> Json:
    network = lan()
    return {
        "invitation": render_template(
            "parts/invitation.html", lan=network, code=network and network.pairing.code()
        )
    }


@blueprint.get("/ui/pairing/qr")
def qr_code() -> Response:
    invitations = (lan() or abort(404)).invitations
    address = request.args.get("address", 0, type=int)
    if address not in range(len(invitations)):
        abort(404)
    segno.make(invitations[address]).save(picture := io.BytesIO(), "svg", scale=6, light="#fff")
    return Response(picture.getvalue(), mimetype="image/svg+xml")


def ask_for_code(trouble: Message | None = None) -> ResponseReturnValue:
    """A page that needs no other file, since a stranger gets none."""
    return render_template("pair.html", trouble=trouble, nonce=style_nonce()), 401
