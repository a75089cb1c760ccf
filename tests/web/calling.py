"""Shorthand for the HTTP interface."""

from pathlib import Path

import sample_images
from scorer.formats.public_json import move_json
from tests.scorer.playing import move

SAMPLES = Path(sample_images.__file__).parent
SAMPLE_PHOTOS = sorted((SAMPLES / "game").glob("*.jpg"))


def start(client, players=("Ann", "Ben"), **fields):
    """The new game's address."""
    answer = client.post("/api/games", json={"players": list(players), **fields})
    assert answer.status_code == 201, answer.json
    return f"/api/games/{answer.json['id']}"


def post(client, game, route="turns", **fields):
    return client.post(f"{game}/{route}", json={"version": client.get(game).json["version"], **fields})


def tiles(drawing):
    return move_json(move(drawing))


def totals(game_json):
    return [player["total"] for player in game_json["players"]]
