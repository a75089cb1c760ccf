"""Pauses, for a tile whose moment is known well or only roughly."""

import pytest

from vision.turns.odds import ODDS
from vision.turns.timing import Pace, advance_clock, between_turns

AT_ZERO = ((0.0, 1.0),)


def chance(since, until, pause, clock=AT_ZERO):
    return advance_clock(clock, since, until, pause, 0, 1, ODDS)[0]


@pytest.mark.parametrize(("second", "same_turn"), [(2, True), (15, False)])
def test_a_short_pause_speaks_for_the_same_turn(second, same_turn):
    within = chance(second, second + 1, Pace().within_a_turn(ODDS, opening=False))
    assert (within > chance(second, second + 1, between_turns(ODDS, 0))) is same_turn


def test_a_table_that_often_thinks_is_expected_to():
    slow = Pace().after(3, [0, 14, 28]).after(3, [40, 55, 70])
    usual, learned = (chance(14, 15, pace.within_a_turn(ODDS, opening=False)) for pace in (Pace(), slow))
    assert learned > 2 * usual


def test_a_hidden_tile_most_likely_landed_after_a_usual_pause():
    total, clock = advance_clock(AT_ZERO, 0, 120, between_turns(ODDS, 0), 0, 1, ODDS)
    assert total == pytest.approx(1, abs=0.05)
    assert max(clock, key=lambda moment: moment[1])[0] < 20


def test_a_tile_cannot_land_before_the_last():
    assert chance(0, 1, between_turns(ODDS, 0), clock=((30.0, 1.0),)) < 1e-6
