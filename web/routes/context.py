"""What a route starts from: the app's services, and the request's body as typed values."""

from flask import current_app, request

from scorer.formats.parsing import LARGEST_JSON, Malformed, decode_json, fields_of, required, whole_number
from scorer.formats.serial import Json
from scorer.messages import Message
from web.following.followers import Followers
from web.games.service import Games

LARGEST_BODY = 256 * 2**10  # bytes; a full board is about 7 kB
LARGEST_UPLOAD = 80 * 2**20
LARGEST_IMPORT = LARGEST_JSON


def games() -> Games:
    service: Games = current_app.extensions["games"]
    return service


def followers() -> Followers:
    service: Followers = current_app.extensions["followers"]
    return service


def body() -> Json:
    return fields_of(decode_json(raw_body(LARGEST_BODY)), "BODY")


def raw_body(most: int) -> bytes:
    request.max_content_length = most
    return request.get_data()


def version(fields: Json) -> int:
    return whole_number(required(fields, "version"), "version")


def uploaded_photo() -> bytes:
    request.max_content_length = LARGEST_UPLOAD
    if "photo" not in request.files:
        raise Malformed(Message('Send the picture as the file "photo" of a multipart form.'))
    return request.files["photo"].read()
