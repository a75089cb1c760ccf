"""A reading as the JSON that other programs read."""

from scorer.formats.public_json import Json, fault_json, tile_json
from vision.read.reading import Reading, Sighting


def reading_json(reading: Reading, shrunk: int = 1) -> Json:
    """`shrunk` is that of the `Picture`: pixels are given in the full-size photo."""
    return {
        "tiles": [
            {"x": x, "y": y, **sighting_json(seen, shrunk)} for (x, y), seen in sorted(reading.board.items())
        ],
        "loose": [sighting_json(seen, shrunk) for seen in reading.loose],
        "faults": [fault_json(fault) for fault in reading.faults],
        "advice": [str(message) for message in reading.advice],
    }


def sighting_json(seen: Sighting, shrunk: int) -> Json:
    return {
        **tile_json(seen.tile),
        "confidence": int(seen.confidence * 1000) / 1000,  # rounded down, so that no doubt prints as sure
        "pixel": [round((value + 0.5) * shrunk - 0.5) for value in seen.pixel],
    }
