"""A frame with its reading, for a bug report."""

import io
import json
from importlib.metadata import version
from zipfile import ZipFile

from scorer.formats.serial import board_json, move_json
from scorer.game.game import Game
from vision.images.annotate import annotate
from vision.images.photos import to_jpeg
from vision.live.tracker import Status
from vision.read.serial import reading_json


def bug_report(status: Status, game: Game) -> bytes:
    """A zip file. It names no player."""
    assert status.reading and status.frame is not None
    facts = {
        "version": version("qwirkle-companion"),
        **reading_json(status.reading),
        "variant": game.variant.name,
        "scored": board_json(game.board),
        "pending": move_json(status.move),
    }
    with ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("frame.jpg", to_jpeg(status.frame, quality=97))
        archive.writestr("frame.read.jpg", to_jpeg(annotate(status.frame, status.reading)))
        archive.writestr("reading.json", json.dumps(facts, indent=1))
    return stream.getvalue()
