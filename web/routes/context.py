"""What a route starts from: the app's services, and the request's body as typed values."""

import re
import tempfile
from collections.abc import Callable
from typing import TypeVar

from flask import current_app, request
from werkzeug.exceptions import RequestEntityTooLarge

from scorer.formats.parsing import Malformed, decode_json, fields_of, required, text, whole_number
from scorer.formats.public_json import Json
from scorer.messages import Message, Refusal
from web.following.followers import Followers
from web.games.service import Games

LARGEST_BODY = 256 * 2**10  # bytes; a full board is about 7 kB
LARGEST_UPLOAD = 80 * 2**20
CAMERA_ROUTES: set[Callable[..., object]] = set()

Route = TypeVar("Route", bound=Callable[..., object])


class NoRoom(Refusal):
    """An upload cannot be put down."""


def needs_camera(route: Route) -> Route:
    """Declares that a route uses NumPy or OpenCV. A phone loads those before it calls the route."""
    CAMERA_ROUTES.add(route)
    return route


def games() -> Games:
    service: Games = current_app.extensions["games"]
    return service


def followers() -> Followers:
    service: Followers = current_app.extensions["followers"]
    return service


def body() -> Json:
    return fields_of(decode_json(raw_body(LARGEST_BODY)), "BODY")


def raw_body(most: int) -> bytes:
    read = body_reader(most)
    return b"".join(iter(lambda: read(2**16), b""))


def body_reader(most: int) -> Callable[[int], bytes]:
    """Reads the body in pieces. One that is sent in chunks shows only on the way that it is too large."""
    if (request.content_length or 0) > most:
        request.max_content_length = most
        raise RequestEntityTooLarge
    request.max_content_length = most + 1  # the stream refuses as soon as it has given this many
    return request.stream.read


def version(fields: Json) -> int:
    return whole_number(required(fields, "version"), "version")


def action(fields: Json) -> str | None:
    """The id by which a write is known, should it arrive again."""
    if "action_id" not in fields:
        return None
    if not re.fullmatch(r"[!-~]{1,64}", given := text(fields["action_id"], "action_id")):
        raise Malformed(Message('"action_id" must be 1 to 64 ASCII characters, with no space.'))
    return given


def uploaded_photo() -> bytes:
    request.max_content_length = LARGEST_UPLOAD
    try:
        files = request.files
    except OSError as error:  # a large upload goes through a temporary file
        raise NoRoom(
            Message(
                "Cannot save in %(folder)s (%(cause)s). Is the disk full, or the folder read-only?",
                folder=tempfile.tempdir or "TEMP",
                cause=error.strerror or error,
            )
        ) from error
    if "photo" not in files:
        raise Malformed(Message('Send the picture as the file "photo" of a multipart form.'))
    return files["photo"].read()
