"""The switch for phones, the gate that keeps unpaired devices out, and the two ways through it."""

import io
import secrets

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

from scorer.formats.parsing import flag, required
from scorer.formats.public_json import Json
from scorer.messages import Message
from web.host.network import Lan
from web.host.pairing import NotPaired
from web.host.phones import NO_NETWORK, Phones
from web.pages.i18n import say
from web.routes.context import body, games
from web.routes.guard import Forbidden, from_loopback, from_this_computer, style_nonce

COOKIE = "qwirkle-pairing"
COOKIE_AGE = 400 * 24 * 60 * 60  # seconds; the most that browsers grant

blueprint = Blueprint("pairing", __name__)


def phones() -> Phones:
    found: Phones = current_app.extensions["phones"] or abort(404)
    return found


def lan() -> Lan | None:
    return phones().lan if current_app.extensions["phones"] else None


@blueprint.app_template_global()
def may_allow_phones() -> bool:
    return from_this_computer() and not lan()


@blueprint.app_template_global()
def switches_phones() -> bool:
    return from_this_computer() and bool(current_app.extensions["phones"])


@blueprint.before_app_request
def keep_strangers_out() -> ResponseReturnValue | None:
    if request.endpoint == "pairing.pair" or from_loopback():
        return None
    if (network := lan()) and network.pairing.admits(request.cookies.get(COOKIE, "")):
        return None
    if request.path.startswith(("/api/", "/ui/")):
        return {"error": say(Message("This device is not paired. Open the first screen to pair it."))}, 401
    return ask_for_code()


@blueprint.route("/pair", methods=["GET", "POST"])
def pair() -> ResponseReturnValue:
    network = lan() or abort(404)
    pairing = network.pairing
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
    network.joined += 1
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
    html = render_template(
        "parts/invitation.html",
        lan=network,
        code=network and network.pairing.code(),
        in_charge=from_this_computer(),
        remembered=phones().remembered,
        no_network=NO_NETWORK,
        shown=secrets.token_hex(4),  # a page keeps the picture of an address, though the token in it is new
    )
    return {"invitation": html, **state()}


@blueprint.get("/ui/pairing/state")
def state() -> Json:
    """Unlike the invitation, it makes no new code, so a page may ask by itself."""
    network = lan()
    return {
        "allowed": bool(network),
        "joined": network.joined if network else 0,
        "shut_out": not network and phones().remembered,
        "run": phones().run,
    }


@blueprint.post("/ui/pairing")
def switch() -> Json:
    if not from_this_computer():
        raise Forbidden(Message("Only the computer that runs the score pad can turn phones on or off."))
    if flag(required(body(), "on"), "on"):
        phones().allow(current_app.wsgi_app)
    else:
        phones().turn_off()
    return invitation()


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
