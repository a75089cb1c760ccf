from dataclasses import replace

import pytest

from tests.vision.tables import column, photo_of, row
from vision.geometry.poses import NO_POSES
from vision.locate.photo import locate
from vision.locate.register import opening
from vision.read.reader import read
from vision.turns.known import Known

TWO_THREES = row("o1 o2 o3", x=-2) | row("p3 r3 y5", x=3)


@pytest.mark.parametrize(("chances", "tiles"), [((0.8, 0.8), 0), ((0.8, 0.1), 3), ((0.1, 0.8), 3)])
def test_two_short_rows_that_both_seem_to_stand_are_one_sorted_hand(chances, tiles, model):
    reading = read(photo_of(TWO_THREES), model)
    groups = tuple(
        {cell: replace(seen, on_edge=chance) for cell, seen in group.items()}
        for group, chance in zip(reading.groups, chances, strict=True)
    )
    assert len(opening(replace(reading, groups=groups), NO_POSES)) == tiles


def test_a_photo_is_not_unchanged_if_a_whole_board_lies_apart_from_the_opening(model):
    taken = row("y1 y2", x=-3, y=-3)
    board = row("r1 r2 r3 r4", x=1) | column("b1 g1 p1", x=1, y=1)
    assert locate(photo_of(taken), model, Known(taken), None).change.tiles == ()
    assert locate(photo_of(taken | board), model, Known(taken), None).change is None
