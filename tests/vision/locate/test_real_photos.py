"""Photos that once spoiled a game. They may not be passed on, and so lie outside the repository."""

import json

import cv2
import numpy as np
import pytest

from tests.vision.locate.pads import pad, tiles_in, verdict
from tests.vision.test_corpus import CORPUS
from vision.images.photos import list_photos, load
from vision.locate import refusals
from vision.locate.photo import locate

FAULTS, WOOD = CORPUS.parent / "faults", CORPUS / "games" / "wood-table"

pytestmark = pytest.mark.skipif(
    not (CORPUS.is_dir() and FAULTS.is_dir()),
    reason="the corpus of real photos, or the folder of faults beside it, is absent",
)


def faults(*names):
    return [load(FAULTS / f"{name}.jpg") for name in names]


def wood(first, last):
    return [load(path) for path in list_photos(WOOD)[first - 1 : last]]


def points_of(game):
    return [turn["points"] for turn in json.loads((game / "game.json").read_text())["turns"]]


def play(photos, model):
    """Each photo must show one plain move. Gives their points, and the pad after each."""
    turns, points, last = [], [], None
    for photo in photos:
        located = locate(photo, model, pad(*turns), last)
        assert (located.change.lifted, located.change.hidden, located.change.openings) == ((), (), ())
        points.append(verdict(pad(*turns), located).points)
        turns.append(tiles_in(located.change.tiles))
        last = located.difference.plane
    return points, [pad(*turns[:count]) for count in range(1, len(turns) + 1)]


@pytest.fixture(scope="module")
def wood_pads(model):
    return play(wood(1, 9), model)[1]


def test_a_move_that_the_edge_cuts_has_a_hidden_cell(model, wood_pads):
    points, pads = play(faults("part-01", "part-02", "part-03-whole"), model)
    assert points == [3, 3, 12]
    for photo, known in zip(faults("part-03-cut", "wood-10-cut"), (pads[1], wood_pads[-1]), strict=True):
        assert locate(photo, model, known, None).change.hidden


def test_another_board_is_refused_at_every_stage(model, wood_pads):
    (photo,) = faults("foreign")
    for known in wood_pads:
        assert str(locate(photo, model, known, None).refusal).startswith("That is another board")


def test_a_mirrored_photo_spoils_nothing(model):
    first, _, third, fourth, fifth = wood(1, 5)
    photos = [first, *faults("wood-02-mirrored"), third, cv2.flip(fourth, 1), fifth]
    assert play(photos, model)[0] == points_of(WOOD)[:5]


def test_a_grey_photo_is_refused(model):
    assert locate(*faults("grey-05"), model, pad(), None).refusal == refusals.NO_COLOR


def test_loose_groups_are_never_a_plain_opening(model):
    loose = [
        *FAULTS.glob("groups-*.jpg"),
        FAULTS / "hand-only.jpg",
        *list_photos(CORPUS / "photos" / "webcam"),
    ]
    for path in loose:
        located = locate(load(path), model, pad(), None)
        assert located.refusal or located.change.openings, path.name


def test_a_lone_row_opens(model):
    assert play(faults("lone-row", "lone-row-next"), model)[0] == [12, 2]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_cubes_any_way_up(quarters, model):
    game = CORPUS / "games" / "cubes"
    photos = [np.ascontiguousarray(np.rot90(load(path), quarters)) for path in list_photos(game)[:4]]
    assert play(photos, model)[0] == points_of(game)[:4]
