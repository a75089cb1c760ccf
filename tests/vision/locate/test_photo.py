"""A photo against the pad's board: cut, mirrored, turned, grey, or of another game."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from lab.render.edition import hsv
from lab.render.games import table_for, with_board
from lab.render.layouts import hand
from lab.render.scene import shoot
from scorer.tiles import ALL_TILES, Color
from tests.vision.locate.pads import pad, tiles_in, verdict
from tests.vision.tables import before_a_hand, column, photo_of, row, small_table, tile
from vision.locate import refusals
from vision.locate.difference import compare
from vision.locate.photo import locate
from vision.read.reading import Reading
from vision.read.upright import read_upright
from vision.turns.changes import SURE

OPENING, SECOND, THIRD = row("r1 r2 r3"), column("b1 g1", y=1), row("r4 r5", x=3)
BOARD = OPENING | SECOND | THIRD


def pixel_of(cell, board=BOARD):
    faces = shoot(with_board(small_table(), board)).faces
    return next(face.centre for face in faces if face.piece.cell == cell)


def cut_beside(cell, tiles, board=BOARD):
    """The photo ends so many tile widths to the right of a cell's middle."""
    return photo_of(board)[:, : round(pixel_of(cell, board)[0] + tiles * small_table().view.scale)].copy()


def with_inks(**inks):
    scene = small_table()
    inks = scene.edition.inks | {Color(name): ink for name, ink in inks.items()}
    return replace(scene, edition=replace(scene.edition, inks=inks))


def test_every_tile_that_the_pad_lacks_is_listed_whatever_the_photo_before_showed(model):
    known = pad(OPENING, hint=SECOND | row("y3", x=2, y=-1))
    change = locate(photo_of(BOARD), model, known, None).change
    assert (tiles_in(change.tiles), change.lifted, change.hidden) == (SECOND | THIRD, (), ())


def test_a_tile_of_the_last_turn_that_is_gone_or_swapped_is_lifted(model):
    change = locate(photo_of(OPENING | row("y1", y=1)), model, pad(OPENING, row("b1", y=1)), None).change
    assert (tiles_in(change.tiles), change.lifted) == (row("y1", y=1), ((0, 1),))
    change = locate(photo_of(OPENING), model, pad(OPENING, SECOND), None).change
    assert (change.tiles, change.lifted) == ((), ((0, 1), (0, 2)))


@pytest.mark.parametrize("hint", [row("b1", y=1), row("b1", x=-1)])
def test_beside_a_lone_tile_the_hint_says_which_way_the_board_lies(hint, model):
    located = locate(photo_of(row("r1 b1")), model, pad(row("r1"), hint=hint), None)
    assert tiles_in(located.change.tiles) == hint


CUTS = {
    "through the move's last tile": ((4, 0), -0.2, {(3, 0)}, (4, 0)),
    "just before the last tile": ((3, 0), 0.5, {(3, 0)}, (4, 0)),
    "just behind the last tile": ((4, 0), 0.55, {(3, 0), (4, 0)}, (5, 0)),
    "before the whole move": ((2, 0), 0.5, set(), (3, 0)),
    "through old tiles": ((1, 0), 0.5, set(), (3, 0)),
}


@pytest.mark.parametrize(("cell", "tiles", "shown", "hidden"), CUTS.values(), ids=CUTS)
def test_the_edge_of_the_photo_hides_a_cell(cell, tiles, shown, hidden, model):
    change = locate(cut_beside(cell, tiles), model, pad(OPENING, SECOND), None).change
    assert (tiles_in(change.tiles).keys(), change.lifted) == (shown, ())
    assert hidden in change.hidden


def test_the_far_end_of_the_line_may_hold_a_tile_of_the_move(model):
    known = pad(OPENING | SECOND, THIRD)
    board = BOARD | row("r6", x=-1)
    assert locate(cut_beside((4, 0), 0.5, board), model, known, None).change.hidden == ((5, 0),)


def test_nothing_is_hidden_where_a_strip_of_table_shows_or_the_move_cannot_reach(model):
    assert locate(cut_beside((4, 0), 1.05), model, pad(OPENING, SECOND), None).change.hidden == ()
    change = locate(cut_beside((3, 0), 0.5), model, pad(OPENING, THIRD), None).change
    assert (tiles_in(change.tiles), change.hidden) == (SECOND, ())


def test_a_tile_that_glare_has_washed_out_is_hidden(model):
    photo = photo_of(BOARD)
    apart = np.linalg.norm(np.mgrid[:420, :560][::-1].transpose(1, 2, 0) - pixel_of((4, 0)), axis=2)
    glare = np.minimum(1, 1.3 * np.exp(-((apart / small_table().view.scale) ** 2)))[..., None]
    photo = (photo + glare * (255 - photo)).astype(np.uint8)
    change = locate(photo, model, pad(OPENING, SECOND), None).change
    assert (tiles_in(change.tiles).keys(), change.hidden) == ({(3, 0)}, ((4, 0),))


@pytest.mark.parametrize("mirrored", range(4))
def test_one_mirrored_photo_spoils_nothing(mirrored, model):
    turns, scored, points, last = [OPENING, SECOND, THIRD, column("y5", x=4, y=-1)], [], [], None
    for number in range(len(turns)):
        photo, known = photo_of(pad(*turns[: number + 1]).scored), pad(*scored)
        located = locate(cv2.flip(photo, 1) if number == mirrored else photo, model, known, last)
        assert (located.change.lifted, located.change.hidden) == ((), ())
        scored.append(tiles_in(located.change.tiles))
        points.append(verdict(known, located).points)
        last = located.difference.plane
    assert points == [3, 3, 5, 2]


def test_a_mirror_does_not_make_a_turn_in_two_lines_legal(model):
    # Mirrored across the diagonal, the far red circle would be the old one, and the new tiles one row.
    corner, move = row("r1 r2") | row("r3", y=1), row("r1", x=1, y=1) | row("b1", x=0, y=-1)
    located = locate(photo_of(corner | move), model, pad(corner), None)
    assert tiles_in(located.change.tiles) == move


OTHER = (
    row("r1 r2 r3", x=-2, y=-2)
    | column("y3 g3 b3", y=-1)
    | row("b1 b2 b4 b5", x=1, y=1)
    | column("o5 p5 y5", x=4, y=2)
    | row("y1 y2 y4", x=1, y=4)
)
FOREIGN = {
    "with nothing in common": ((row("p1 p2 p4"), column("o1 g1", y=1)), refusals.ANOTHER_BOARD),
    "with one line in common": ((OPENING, SECOND, THIRD), refusals.ANOTHER_BOARD),
    "that holds the whole opening": ((OPENING,), refusals.TOO_MANY_NEW),
    "without the opening": ((row("g4 g5"),), refusals.ANOTHER_OPENING),
}


@pytest.mark.parametrize(("turns", "refusal"), FOREIGN.values(), ids=FOREIGN)
def test_another_board_is_refused(turns, refusal, model):
    located = locate(photo_of(OTHER), model, pad(*turns), None)
    assert (located.change, located.refusal) == (None, refusal)
    assert str(refusal).startswith("That is another board")


def test_one_wrong_tile_on_the_pad_does_not_make_it_another_board(model):
    known = replace(pad(OPENING, row("y1", y=1)), open={})
    assert (
        tiles_in(locate(photo_of(OPENING | row("b1", y=1) | THIRD), model, known, None).change.tiles) == THIRD
    )


def test_a_small_board_that_is_part_of_the_pads_by_chance_is_refused(model):
    known = pad(OTHER, row("y6", y=4), row("g6", y=5))
    assert locate(photo_of(OPENING), model, known, None).refusal == refusals.ANOTHER_BOARD


@pytest.mark.parametrize(
    ("color", "tint"), [(0, 1), (0.12, 1), (0, (0.7, 0.9, 1))], ids=["grey", "faded", "sepia"]
)
def test_a_photo_without_colour_is_refused(color, tint, model):
    photo = photo_of(BOARD)
    pale = (color * photo + (1 - color) * photo.mean(axis=2, keepdims=True)) * tint
    assert locate(pale.astype(np.uint8), model, pad(OPENING, SECOND), None).refusal == refusals.NO_COLOR


def test_white_symbols_on_a_white_table_are_a_colour_photo(model):
    scene = replace(with_inks(purple=np.full(3, 235.0)), table="white")
    assert verdict(pad(), locate(photo_of(row("p1 p2 p3"), scene), model, pad(), None)).points == 3


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_cubes_are_read_whichever_way_is_up(quarters, model):
    photo = photo_of(BOARD, small_table(cubes=True), elevation=48)
    turned = np.ascontiguousarray(np.rot90(photo, quarters))
    located = locate(turned, model, pad(OPENING, SECOND), None)
    assert (tiles_in(located.change.tiles), located.change.hidden) == (THIRD, ())
    x, y = np.round(located.difference.seen[0, 1].pixel).astype(int)
    assert turned[y, x].argmax() == 0, "the blue cube is where the photo as given has it"
    assert np.allclose(located.difference.plane.pixels([(0, 1)]), (x, y), atol=5)


@pytest.mark.parametrize("cubes", [False, True])
def test_an_ordinary_photo_is_read_once(cubes, model, monkeypatch):
    readings = []
    monkeypatch.setattr(
        "vision.read.reader.Reading", lambda *parts: readings.append(parts) or Reading(*parts)
    )
    assert read_upright(photo_of(BOARD, small_table(cubes=cubes), elevation=55), model).quarters == 0
    assert len(readings) == 1


ALIKE = {
    "a purple star ends a blue row": (row("b1 b2 b3 b4 b5", x=-2), row("p6", x=3), "b6"),
    "a purple circle joins a blue one": (row("b1 r1 g1"), row("p1", x=3), "b1"),
    "an orange circle joins a red one": (row("b1 r1 g1"), row("o1", x=3), "r1"),
}


@pytest.mark.parametrize(("board", "move", "taken_for"), ALIKE.values(), ids=ALIKE)
def test_a_verdict_that_hangs_on_two_inks_that_look_alike_is_in_doubt(board, move, taken_for, model):
    blue, red = hsv(205, 0.95, 0.9), hsv(0, 0.9, 0.85)
    photo = photo_of(board | move, with_inks(blue=blue, purple=blue, red=red, orange=red))
    (seen,) = locate(photo, model, pad(board), None).change.tiles
    assert {guess for guess, _ in seen.odds[:2]} == {tile(taken_for), *move.values()}
    assert seen.odds[1][1] > 0.4
    assert not compare(photo, model, board, {}, None).seen[3, 0].sure, "the watcher doubts it too"


BELIEVED = {
    "an ordinary move": (row("b1 b2"), row("b3", x=2)),
    "a Qwirkle beside a purple tile": (row("b1 b2 b3 b4 b5", x=-2) | row("p1", x=-2, y=1), row("b6", x=3)),
    "a duplicate beside a purple tile": (row("b1 p1 g1"), row("b1", x=3)),
    "a Qwirkle in a red that no orange has": (row("r1 r2 r3", x=-2), row("r4 r5 r6", x=1)),
}


@pytest.mark.parametrize(("board", "move"), BELIEVED.values(), ids=BELIEVED)
def test_other_colours_are_believed(board, move, model):
    tiles = locate(photo_of(board | move), model, pad(board), None).change.tiles
    assert sorted(one.tile for one in tiles if one.confidence >= SURE) == sorted(move.values())


@pytest.mark.parametrize(("elevation", "gap", "x"), [(60, 0.9, 2.6), (45, 0.72, 0.5), (30, 0.75, 2.6)])
def test_a_tile_that_touches_a_hand_on_edge_is_the_move(elevation, gap, x, model):
    board, move = row("r1 r2 r3", y=1), row("b1")
    change = locate(photo_of(board | move, before_a_hand(gap, elevation, x)), model, pad(board), None).change
    assert (tiles_in(change.tiles), change.hidden) == (move, ())
    assert change.tiles[0].confidence >= SURE


def test_a_hand_on_edge_in_front_of_the_board_can_hide_a_tile(model):
    held = hand(list(row("b1 g2 y3 b4 o5 g6").values()), (0.5, 2.85), 0, standing=True)
    photo = photo_of(OPENING | SECOND, replace(small_table(), pieces=tuple(held)), elevation=35, azimuth=0)
    change = locate(photo, model, pad(OPENING), None).change
    assert (tiles_in(change.tiles).keys(), change.hidden) == ({(0, 1)}, ((0, 2),))


@pytest.mark.parametrize(("elevation", "y"), [(35, 2.85), (45, 2.7), (25, 3.3)])
def test_so_can_the_back_of_one(elevation, y, model):
    held = hand(list(row("b1 g2 y3 b4 o5 g6").values()), (0.5, y), np.pi, standing=True)
    scene = replace(small_table(), pieces=tuple(held))
    photo = photo_of(OPENING | SECOND, scene, elevation=elevation, azimuth=0)
    change = locate(photo, model, pad(OPENING), None).change
    assert (tiles_in(change.tiles).keys(), change.hidden) == ({(0, 1)}, ((0, 2),))


@pytest.mark.parametrize("cubes", [False, True], ids=["tiles", "cubes"])
def test_the_black_side_of_the_last_tile_hides_nothing(cubes, model):
    photo = photo_of(OPENING | SECOND, small_table(cubes), elevation=25, azimuth=0)
    change = locate(photo, model, pad(OPENING), None).change
    assert (tiles_in(change.tiles), change.hidden) == (SECOND, ())


def test_the_cloth_in_a_hole_is_hardly_a_tile_but_a_tile_there_is_one(model):
    block = {(x, y): ALL_TILES[6 * y + x] for x in range(5) for y in range(5)}
    holed = {cell: one for cell, one in block.items() if cell not in {(1, 1), (3, 1), (2, 3)}}
    phantoms = []
    for seed in (0, 5, 29):
        scene = replace(table_for(block, (480, 400), seed), table="check")
        phantoms += locate(photo_of(holed, scene), model, pad(holed), None).change.tiles
    assert phantoms and all(one.presence < 0.5 for one in phantoms)
    filled = locate(photo_of(block, scene), model, pad(holed), None).change.tiles
    assert [one.presence > 0.95 for one in filled] == [True] * 3
