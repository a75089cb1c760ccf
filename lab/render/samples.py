"""Draws `sample_images/`."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from lab.render.games import play_out, table_for, with_board
from lab.render.labels import labels_json, labels_of
from lab.render.scene import shoot
from scorer.formats.public_json import Json, turn_json
from vision.images.photos import to_jpeg

SEED, TURNS, SIZE = 19, 12, (1024, 768)


def write_samples(folder: Path) -> None:
    """A game photographed by hand after each move, and its last board with labels."""
    game, rng = play_out(SEED, TURNS), np.random.default_rng(SEED)
    table = table_for(game.board, SIZE, SEED, margin=1.6)
    (folder / "game").mkdir(parents=True, exist_ok=True)
    for number in range(1, TURNS + 1):
        view = replace(
            table.view, azimuth=rng.normal(0, 8), elevation=rng.uniform(58, 75), roll=rng.normal(0, 2)
        )
        shot = shoot(with_board(replace(table, view=view), game.before_turn(number).board), number)
        (folder / "game" / f"{number:02}.jpg").write_bytes(to_jpeg(shot.photo))
    turns = [turn_json(game, turn) for turn in game.turns]
    _write_json(
        folder / "game" / "game.json", {"players": game.players, "variant": game.variant.name, "turns": turns}
    )
    shot = shoot(with_board(table, game.board))
    (folder / "board.jpg").write_bytes(to_jpeg(shot.photo))
    _write_json(folder / "board.json", labels_json(labels_of(shot)))


def _write_json(path: Path, content: Json) -> None:
    path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
