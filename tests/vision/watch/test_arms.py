"""Which arm laid a tile, on a small drawn table."""

import cv2
import numpy as np
import pytest

from vision.geometry.poses import Poses
from vision.watch.arms import Movers

TILE, MIDDLE, PLACE = 4, (80, 45), (90, 50)  # in pixels
TABLE, SLEEVE, OTHER_SLEEVE = (90, 140, 70), (200, 60, 40), (40, 40, 220)
BACK = np.random.default_rng(0).integers(256, size=(90, 160, 3), dtype=np.uint8)  # close before the lens
LAYING = ((80, 0), PLACE, SLEEVE)  # from the far side, which is at 270 degrees


def picture(*arms):
    small = np.full((90, 160, 3), TABLE, np.uint8)
    for shoulder, tip, sleeve in arms:
        cv2.line(small, shoulder, tip, sleeve, 2 * TILE)
    return small


def arm_in(frames, at_rest=(), place=PLACE, middle=MIDDLE, blind=0):
    """The frames follow 20 seconds of the table at rest, and then `blind` seconds of a covered lens."""
    movers = Movers()
    for second in range(-20 - blind, 0):
        covered = second >= -blind
        movers.take(BACK if covered else picture(*at_rest), second, covered)
    for number, arms in enumerate([(), *frames]):
        movers.take(picture(*arms), number / 5)
    tile = Poses(np.array([place], float), TILE * np.eye(2)[None])
    return movers.arm(tile, 0, len(frames) / 5, np.array(middle))


OTHERS = {
    "alone": [],
    "another crosses it": [((0, 30), (150, 30), OTHER_SLEEVE)],
    "another passes over the tile": [((0, 50), (140, 50), OTHER_SLEEVE)],
}


@pytest.mark.parametrize("others", OTHERS.values(), ids=OTHERS)
def test_it_is_the_arm_that_ends_at_the_tile(others):
    arm = arm_in([others, [LAYING, *others], [LAYING, *others], others])
    assert (arm.side, arm.sleeve) == (pytest.approx(270, abs=15), SLEEVE)


def test_two_arms_that_end_at_the_tile_leave_doubt():
    assert arm_in([[LAYING]]).stray < 0.01
    assert arm_in([[LAYING], [((0, 60), PLACE, OTHER_SLEEVE)]]).stray > 0.3


def test_no_arm_is_invented():
    assert arm_in([[((0, 10), (60, 10), SLEEVE)]]) is None


def test_the_side_is_from_the_board_wherever_that_is_in_the_picture():
    arm = arm_in([[((140, 0), (140, 50), SLEEVE)]], place=(140, 50), middle=(140, 45))
    assert arm.side == pytest.approx(270, abs=5)


def test_the_place_where_a_carton_stood_is_no_arm():
    arm = arm_in([[LAYING]] * 2, at_rest=[(PLACE, (159, 80), OTHER_SLEEVE)])
    assert arm.side == pytest.approx(270, abs=15)


def test_an_arm_is_found_at_once_after_the_lens_was_covered():
    assert arm_in([[LAYING]], blind=15).side == pytest.approx(270, abs=15)
