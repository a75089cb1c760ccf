"""Which tiles of a first photo are the opening."""

from dataclasses import replace

import numpy as np
import pytest

from lab.render.layouts import hand, strewn
from tests.vision.locate.pads import pad, table_with, tiles_in, verdict
from tests.vision.tables import column, photo_of, row, small_table
from vision.locate import refusals
from vision.locate.photo import locate
from vision.locate.register import opening
from vision.read.reader import read

TWO_THREES = row("o1 o2 o3", x=-2) | row("p3 r3 y5", x=3)
REDS, GREENS = row("r1 r3 r5"), row("g1 g2", x=3, y=-2)
MIXED_HAND = column("r1 g2 b3 y4 o5 p6", x=-3, y=-2)


def groups_offered(located):
    return [sorted(one.tile for one in group) for group in located.change.openings]


@pytest.mark.parametrize(("chances", "tiles"), [((0.8, 0.8), 0), ((0.8, 0.1), 3), ((0.1, 0.8), 3)])
def test_two_short_rows_that_both_seem_to_stand_are_one_sorted_hand(chances, tiles, model):
    reading = read(photo_of(TWO_THREES), model)
    groups = tuple(
        {cell: replace(seen, on_edge=chance) for cell, seen in group.items()}
        for group, chance in zip(reading.groups, chances, strict=True)
    )
    assert len(opening(replace(reading, groups=groups))) == tiles


@pytest.mark.parametrize("loose", [{}, MIXED_HAND], ids=["alone", "beside an open hand"])
def test_a_clear_opening_is_not_asked_about(loose, model):
    located = locate(photo_of(REDS, table_with(loose)), model, pad(), None)
    assert (verdict(pad(), located).points, located.change.openings) == (3, ())


def test_each_of_two_legal_rows_is_offered_on_cells_of_its_own(model):
    located = locate(photo_of(REDS | GREENS), model, pad(), None)
    first, second = located.change.openings
    assert groups_offered(located) == [sorted(REDS.values()), sorted(GREENS.values())]
    assert located.change.tiles == first
    assert tiles_in(first).keys().isdisjoint(tiles_in(second))


def test_the_legal_half_of_a_sorted_hand_is_only_offered(model):
    assert groups_offered(locate(photo_of(TWO_THREES), model, pad(), None)) == [
        sorted(row("o1 o2 o3").values())
    ]


def test_a_short_hand_on_edge_is_only_offered(model):
    scene = replace(small_table(), pieces=tuple(hand(list(REDS.values()), (1, 0.5), 0, standing=True)))
    located = locate(photo_of({}, scene, elevation=35, azimuth=0), model, pad(), None)
    assert groups_offered(located) == [sorted(REDS.values())]


@pytest.mark.parametrize(
    "scene",
    [
        table_with(MIXED_HAND),
        replace(small_table(), pieces=tuple(strewn(np.random.default_rng(4), 9, 2.2, [], face_down=0))),
    ],
    ids=["a hand alone", "strewn tiles"],
)
def test_no_opening_is_in_sight(scene, model):
    assert locate(photo_of({}, scene), model, pad(), None).refusal == refusals.NO_OPENING


def test_the_group_that_grows_is_the_board_and_keeps_its_cells(model):
    hint = row("g1 g2", x=20, y=7)
    located = locate(photo_of(REDS | GREENS | column("b2 y2", x=4, y=-1)), model, pad(hint=hint), None)
    assert tiles_in(located.change.tiles) == hint | column("b2 y2", x=21, y=8)
    assert not located.change.openings


def test_a_board_comes_before_the_row_that_was_offered_first(model):
    board = GREENS | column("b2 y2", x=4, y=-1)
    located = locate(photo_of(REDS | board), model, pad(hint=REDS), None)
    assert groups_offered(located) == [sorted(board.values()), sorted(REDS.values())]


@pytest.mark.parametrize("elevation", [80, 84])
def test_a_row_of_six_from_above_is_the_opening_though_it_seems_to_stand(elevation, model):
    six, view = row("g1 g2 g3 g4 g5 g6", x=-2), {"elevation": elevation, "azimuth": 0}
    assert not read(photo_of(six, **view), model).board
    first = locate(photo_of(six, **view), model, pad(), None)
    assert (verdict(pad(), first).points, first.change.openings) == (12, ())
    known = pad(tiles_in(first.change.tiles))
    second = locate(photo_of(six | row("b1", x=-2, y=1), **view), model, known, first.difference.plane)
    assert verdict(known, second).points == 2


def test_a_wrong_opening_is_named_as_the_cause(model):
    taken = row("y1 y2", x=-3, y=-3)
    board = row("r1 r2 r3 r4", x=1) | column("b1 g1 p1", x=1, y=1)
    assert locate(photo_of(taken), model, pad(taken), None).change.tiles == ()
    assert locate(photo_of(taken | board), model, pad(taken), None).refusal == refusals.OPENING_LIES_APART
    assert locate(photo_of(board), model, pad(taken), None).refusal == refusals.ANOTHER_OPENING
