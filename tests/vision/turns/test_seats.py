"""Seats are learned from arms, and lean on the side that those come from."""

import pytest

from vision.turns.changes import Arm
from vision.turns.odds import ODDS
from vision.turns.stories.seats import learn_seat, weigh_arms

DARK, PALE = (13, 19, 9), (123, 130, 155)  # one real person's sleeve, as less or more skin shows


def seat(*sides, sleeve=None):
    return learn_seat(tuple((Arm(side, sleeve),) for side in sides), ODDS)


@pytest.mark.parametrize(
    ("sides", "expected"),
    [((80, 100), 90), ((350, 10), 0), ((90, 270, 90), 90), ((270, 90), 90), ((0, 0, 0, 90, 90, 90), 90)],
    ids=["the middle", "across zero", "a stray", "the later of two", "a chair was moved"],
)
def test_a_seat_is_where_most_of_its_turns_came_from(sides, expected):
    (_, likeliest), *_ = seat(*sides)
    assert (likeliest.side + 180) % 360 - 180 == pytest.approx(expected)


def test_two_arms_that_disagree_leave_both_sides_open():
    seats = learn_seat(((Arm(0), Arm(120)),), ODDS), seat(240)
    first, second, neither = (weigh_arms((Arm(side),), 0, seats, ODDS) for side in (0, 120, 240))
    assert first == pytest.approx(second, abs=0.1)
    assert second > neither + 1


def test_the_side_outweighs_a_sleeve_that_looks_like_the_other_players():
    seats = seat(0, 5, -5, sleeve=DARK), seat(180, 175, 185, sleeve=PALE)
    own, other = (weigh_arms((Arm(0, PALE),), player, seats, ODDS) for player in (0, 1))
    assert own > other


def test_the_sleeve_tells_neighbours_apart():
    seats = seat(0, 5, -5, sleeve=DARK), seat(0, 5, -5, sleeve=PALE)
    own, other = (weigh_arms((Arm(0, DARK),), player, seats, ODDS) for player in (0, 1))
    assert own > other + 1


def test_no_arm_says_nothing():
    assert weigh_arms((), 0, (seat(0), seat(180)), ODDS) == 0
