"""Reaches to the bag, on a small drawn table with two seats."""

import cv2
import numpy as np
import pytest

from vision.geometry.poses import Poses
from vision.turns.changes import Arm
from vision.watch.bag import BagWatcher

RATE, TILE = 5, 4  # frames a second, and pixels across a tile
TABLE, SKIN, SHADOW = (90, 140, 70), (120, 150, 220), (58, 91, 45)
WEST, EAST = 180, 0
SHOULDERS = {WEST: (0, 45), EAST: (159, 45)}
RACKS = {WEST: (25, 45), EAST: (135, 45)}
BOARD, BAG, OTHER_PLACE, OUTSIDE = (80, 45), (80, 12), (80, 78), (80, -6)
LEARNING = 8  # turns


class Table:
    """It tells the true side of the arm in view, as `Movers.arm` would."""

    def __init__(self):
        self.now, self.tiles, self.turns, self.side, self.draws = 0.0, 0, 0, WEST, []
        self._bag = BagWatcher(lambda *_: Arm(self.side))

    def wait(self, seconds, hand=None, color=SKIN):
        small = np.full((90, 160, 3), TABLE, np.uint8)
        if hand:
            cv2.line(small, SHOULDERS[self.side], hand, color, 2 * TILE)
        self._show(small, seconds)

    def cover(self, seconds):
        self._show(np.random.default_rng(0).integers(256, size=(90, 160, 3), dtype=np.uint8), seconds)

    def _show(self, small, seconds):
        centres = np.reshape([(68 + n % 7 * TILE, 41 + n // 7 * TILE) for n in range(self.tiles)], (-1, 2))
        tiles = Poses(centres.astype(float), np.tile(np.eye(2) * TILE, (self.tiles, 1, 1)))
        for _ in range(round(seconds * RATE)):
            self.now += 1 / RATE
            if drew := self._bag.take(small, self.now, tiles):
                self.draws.append(drew)

    def reach(self, place, seconds=1.6, color=SKIN):
        self.wait(seconds, place, color)
        self.wait(2)

    def lay(self):
        self.side, self.turns = (WEST, EAST)[self.turns % 2], self.turns + 1
        self.wait(0.4, BOARD)
        self.tiles += 1
        self.wait(2)

    def play(self, turns, bag):
        """`bag` gives its place for each side. Only the draws of these turns are kept."""
        self.draws.clear()
        for _ in range(turns):
            self.lay()
            self.reach(bag(self.side))
            self.wait(8)


@pytest.fixture
def table():
    """One at which the bag has been found."""
    table = Table()
    table.play(LEARNING, lambda side: BAG)
    table.draws.clear()
    return table


def test_each_draw_is_reported_once_with_its_side(table):
    table.play(4, lambda side: BAG)
    assert [drew.arm.side for drew in table.draws] == [WEST, EAST, WEST, EAST]


def test_a_draw_is_reported_while_the_hand_is_in_the_bag(table):
    table.lay()
    start = table.now
    table.reach(BAG, seconds=3)
    (drew,) = table.draws
    assert start < drew.at < start + 1.5


def test_a_trade_is_a_draw_with_no_tile(table):
    table.side = WEST
    table.reach(BAG)
    assert [drew.arm.side for drew in table.draws] == [WEST]


def test_going_back_for_another_tile_is_the_same_draw(table):
    table.lay()
    for _ in range(3):
        table.reach(BAG)
    assert len(table.draws) == 1


NO_DRAWS = {
    "sorting a hand": (RACKS[WEST], 2, SKIN),
    "counting on the board": (BOARD, 3, SKIN),
    "a hand that passes over the bag": (BAG, 0.4, SKIN),
    "a shadow on the bag": (BAG, 2, SHADOW),
}


@pytest.mark.parametrize(("place", "seconds", "color"), NO_DRAWS.values(), ids=NO_DRAWS)
def test_other_movements_are_no_draws(table, place, seconds, color):
    table.lay()
    table.reach(place, seconds, color)
    assert not table.draws


def test_something_before_the_lens_is_no_draw(table):
    table.lay()
    table.cover(2)
    assert not table.draws


UNKNOWN_BAGS = {
    "outside the picture": lambda side: OUTSIDE,
    "passed round": lambda side: RACKS[side],
    "only one seat goes there": lambda side: BAG if side == WEST else None,
}


@pytest.mark.parametrize("bag", UNKNOWN_BAGS.values(), ids=UNKNOWN_BAGS)
def test_without_a_place_that_all_go_to_it_is_silent(bag):
    table = Table()
    table.play(2 * LEARNING, bag)
    assert not table.draws


def test_a_bowl_that_people_go_to_between_turns_is_no_bag():
    table = Table()
    for _ in range(2 * LEARNING):
        table.lay()
        table.wait(9)
        table.reach(OTHER_PLACE)
    assert not table.draws


def test_a_bag_that_is_moved_is_found_again_and_its_old_place_is_forgotten(table):
    table.play(LEARNING + 2, lambda side: OTHER_PLACE)
    table.play(2, lambda side: OTHER_PLACE)
    table.reach(BAG)
    assert [drew.arm.side for drew in table.draws] == [WEST, EAST]


def test_a_place_beside_restless_hands_is_no_bag():
    """Two neighbours' hands meet there, so arms do seem to come from two seats."""
    table, beside = Table(), (BAG[0] - 4 * TILE, BAG[1])
    for _ in range(2 * LEARNING):
        table.lay()
        table.reach(BAG)
        table.wait(4)
        table.side = WEST
        table.reach(beside, seconds=4)
        table.wait(6)
    assert not table.draws
