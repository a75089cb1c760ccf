"""The door between the shell's worker and the Flask app: plain values in, and plain values out."""

import gc
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from jinja2 import FileSystemBytecodeCache
from werkzeug.exceptions import HTTPException

from scorer.messages import Message, Refusal
from web.app import create_app, use_games
from web.games.store.database import FILE_NAME
from web.hosting import open_games
from web.pages.i18n import say
from web.phone.browser import Browser
from web.routes.context import CAMERA_ROUTES
from web.routes.errors import answer

FOLDER = Path("/games")
COMPILED_TEMPLATES = Path(__file__).parent / "compiled"  # `qwirkle site` fills it
MAKE_ROOM = ("history.delete", "backup.remove_photos")  # these may use the spare room of full storage
SWEEP = 10  # seconds. Python collects by the number of objects, and a page never gets memory back
HINDRANCES = {
    "full": (507, Message("Not saved: this device's storage is full. Free some space, then try again.")),
    "failing": (
        507,
        Message("Not saved: the browser's storage does not answer. Close this tab and open it again."),
    ),
    "no camera": (
        503,
        Message(
            "The camera's parts are not on this device yet. The first screen says why."
            " The keypad works without them."
        ),
    ),
}


class Upload(io.RawIOBase):
    """Reads a request's body from the browser's own array, so that Python holds only a piece of it."""

    def __init__(self, array: Any) -> None:
        self._array = array
        self._position = 0

    def readinto(self, buffer: Any) -> int:
        piece: bytes = self._array.subarray(self._position, self._position + len(buffer)).to_bytes()
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


class Gateway:
    def __init__(self, root: str, folder: Path = FOLDER) -> None:
        """`root` is the path under which the browser finds the app."""
        self.file = str(folder / FILE_NAME)
        self._root = root
        self._folder = folder
        self._host = Browser(folder)
        self.app: Flask | None = None

    def open(self) -> str:
        """Starts from the file as it is now, as a server does after a restart. Says what is wrong with it."""
        self._host = Browser(self._folder)
        try:
            games, followers = open_games(self._host)
        except Refusal as refusal:
            return str(refusal)
        if not self.app:
            self.app = _adapted(create_app(games, followers, alone=True))
            self.app.jinja_env.globals["demo"] = self._root.endswith("/demo")  # which keeps nothing
            gc.freeze()  # so that a sweep is quick
        self._host.repeat(SWEEP, gc.collect)
        use_games(self.app, games, followers)
        return ""

    def close(self) -> None:
        self._host.close()

    def was_rebuilt(self) -> bool:
        """Whether `open` found the file damaged. The shell has those bytes too, and must keep them."""
        copies = list(self._folder.glob("*.damaged-*"))
        for copy in copies:
            copy.unlink()
        return bool(copies)

    def needs_camera(self, method: str, path: str) -> bool:
        assert self.app
        try:
            endpoint, _ = self.app.url_map.bind("").match(unquote(path), method)
        except HTTPException:
            return False
        return self.app.view_functions[endpoint] in CAMERA_ROUTES

    def answer(self, head: str, body: Any, picture: Any = None, hindrance: str = "") -> Iterator[str | bytes]:
        """The answer's head, and then its body in pieces, because Python never gives memory back here.

        The heads are JSON. With a word of `HINDRANCES`, the request is only told why it cannot be served.
        """
        assert self.app
        environ = _environ(json.loads(head), self._root, body) | {"qwirkle.hindrance": hindrance}
        self._host.picture = picture
        try:
            response = self.app.response_class.from_app(self.app, environ)
        finally:
            self._host.picture = None
        with response:
            yield json.dumps({"status": response.status_code, "headers": list(response.headers)})
            yield from response.iter_encoded()

    def tick(self) -> None:
        self._host.tick()

    def news(self) -> str:
        return json.dumps(self._host.messages.collect())


def _adapted(app: Flask) -> Flask:
    app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))

    @app.before_request
    def refuse_hindered() -> ResponseReturnValue | None:
        if not (hindrance := request.environ["qwirkle.hindrance"]):
            return None
        status, message = HINDRANCES[hindrance]
        return answer({"error": say(message)}, status)

    @app.after_request
    def mark_making_room(response: Response) -> Response:
        if request.endpoint in MAKE_ROOM:
            response.headers["Qwirkle-Makes-Room"] = "yes"
        return response

    return app


def _environ(head: dict[str, Any], root: str, body: Any) -> dict[str, Any]:
    headers = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in head["headers"].items()}
    return {
        **headers,
        "REQUEST_METHOD": head["method"],
        "SCRIPT_NAME": root,  # as the browser spells it, because addresses are made from it without quoting
        "PATH_INFO": unquote(head["path"], "latin-1"),
        "QUERY_STRING": head["query"],
        "CONTENT_TYPE": headers.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(body.length),
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "443",
        "wsgi.url_scheme": "https",
        "wsgi.input": Upload(body),
        "wsgi.errors": sys.stderr,
    }
