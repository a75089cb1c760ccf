"""Tiles in a photo as JSON: what `qwirkle read` prints, and what a labelled folder holds."""

from scorer.serial import Json, tile_json
from vision.reading import Sighting


def sighting_json(seen: Sighting, shrunk: int = 1) -> Json:
    # Rounded down, so that a doubtful tile never prints as a sure one.
    pixel = [round((value + 0.5) * shrunk - 0.5) for value in seen.pixel]
    return {**tile_json(seen.tile), "confidence": int(seen.confidence * 1000) / 1000, "pixel": pixel}
