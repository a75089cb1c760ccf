"""A frame with its reading, for a bug report."""

import io
import json
from importlib.metadata import version
from zipfile import ZipFile

from scorer.formats.public_json import board_json, move_json
from vision.images.annotate import annotate
from vision.images.photos import to_jpeg
from vision.read.reading_json import reading_json
from vision.watch.watcher import Sight
from web.games.state import GameState


def frame_report(sight: Sight, state: GameState) -> bytes:
    """A zip file. It names no player."""
    game = state.game
    facts = {
        "version": version("qwirkle-companion"),
        **reading_json(sight.reading),
        "variant": game.variant.name,
        "scored": board_json(game.board),
        "pending": move_json(state.feedback.move),
    }
    with ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("frame.jpg", to_jpeg(sight.frame, quality=97))
        archive.writestr("frame.read.jpg", to_jpeg(annotate(sight.frame, sight.reading)))
        archive.writestr("reading.json", json.dumps(facts, indent=1))
    return stream.getvalue()
