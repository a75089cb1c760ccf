"""When the benchmark takes a turn's points to have shown on the phone edition's page."""

import math

import pytest

from lab.benchmark.phone_delays import ShownMove, delays, describe_delays

TURNS = [
    {"tiles": ["r1", "r2"], "points": 2, "at": 10},
    {"tiles": [], "points": 0, "at": 15},
    {"tiles": ["b1"], "points": 2, "at": 20},
]
OPENING = ShownMove(11, 2, "Ann: 2 so far.")
CASES = {
    "the first showing counts": ([ShownMove(19, 3, "Cy: 2 so far."), ShownMove(27, 3, "Cy: 2")], -1),
    "the turn before has the same points": ([ShownMove(18, 2, "Ann: 2"), ShownMove(22, 3, "Cy: 2")], 2),
    "other points come first": ([ShownMove(20, 3, "Cy: 24 so far."), ShownMove(26, 3, "Cy: 2")], 6),
    "it never shows": ([], math.inf),
}


@pytest.mark.parametrize(("later", "delay"), CASES.values(), ids=CASES)
def test_a_turn_shows_with_all_its_tiles_and_its_points(later, delay):
    assert list(delays(TURNS, [OPENING, *later])) == [1, delay]


def test_a_turn_that_never_shows_is_late():
    assert describe_delays([0.5, 1, math.inf]) == "median 1.0 s, at worst inf; 1 of 3 later than 4 s"
