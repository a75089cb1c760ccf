"""Real photos, which may not be passed on and so lie outside the repository."""

import json
import os
from pathlib import Path

import pytest

from lab.benchmark.reading import labelled_photos, measure
from scorer.game.game import Game
from scorer.tiles import VARIANTS
from vision.images.photos import list_photos, load
from vision.replay import Replay

CORPUS = Path(os.environ.get("QWIRKLE_CORPUS", Path(__file__).parents[3] / "shared" / "corpus"))

pytestmark = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="the corpus of real photos is absent; QWIRKLE_CORPUS can name it"
)


@pytest.mark.parametrize(
    ("folder", "right", "exact"),
    [
        ("wild", 0.995, 1),
        ("webcam", 0.995, 0.92),
        ("degraded", 0.995, 0.95),
        ("low", 0.995, 0.93),
        ("hard", 0.97, 0.6),
        ("none", 1, 1),
    ],
)
def test_photos(folder, right, exact, model):
    tally = measure(labelled_photos(CORPUS / "photos" / folder), model)
    assert tally.right >= right * tally.tiles
    assert tally.exact >= exact * tally.pictures
    assert tally.sure >= 0.9 * tally.tiles
    assert tally.sure_but_wrong <= tally.sure / 500


@pytest.mark.parametrize("name", ["wood-table", "wood-handheld", "cubes", "doubts", "fouls"])
def test_games(name, model):
    truth = json.loads((CORPUS / "games" / name / "game.json").read_text())
    replay = Replay(Game.new(truth["players"], VARIANTS[truth["variant"]]))
    for path in list_photos(CORPUS / "games" / name):
        replay.add_photo(load(path), path.name, model)
    assert [turn.points for turn in replay.game.turns] == [turn["points"] for turn in truth["turns"]]
    assert [reason for problem in replay.problems for reason in problem.reasons] == truth.get("illegal", [])
