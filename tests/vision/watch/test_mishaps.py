"""What the watcher reports when things go wrong at the table, in short rendered films."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from lab.render.games import table_for
from lab.render.layouts import hand
from lab.render.pieces import Piece
from lab.render.staged_film import FAR, LEFT, NEAR, RIGHT, StagedFilm
from scorer.tiles import ALL_TILES
from tests.vision.tables import column, row, small_table, tile
from vision.geometry.poses import PITCH
from vision.turns.changes import Landed, Lifted, Obscured, Seen
from vision.turns.known_tiles import Known
from vision.watch.glance import glance
from vision.watch.view import ViewState
from vision.watch.visibility import CLEAR_THE_TABLE
from vision.watch.watcher import Watcher

BOARD = row("r1 r2 r3") | column("b1 g1", y=1) | row("g2", x=1, y=2)
OPENING = row("y4 y5 y6", y=1)


class Table:
    """A watcher whose turn engine believes all that it hears, and never scores."""

    def __init__(self, model, scored=None, lying=None, scene=None, **options):
        self.film, self.watcher = StagedFilm(scene or small_table()), Watcher(model, **options)
        self.film.board = dict(scored or lying or {})
        self.known, self.changes, self.states = Known(scored=dict(scored or {})), [], []
        self.wait(4)

    @property
    def view(self):
        return self.watcher.view

    @property
    def new_tiles(self):
        return sorted(self.known.unscored.values())

    def heard(self, kind):
        return [change for change in self.changes if isinstance(change, kind)]

    def watch(self, frames):
        for frame, now in frames:
            for change in self.watcher.see(frame, now, self.known):
                self.changes.append(change)
                self.known = believed(self.known, change)
            if self.states[-1:] != [self.view.state]:
                self.states.append(self.view.state)

    def wait(self, seconds):
        self.watch(self.film.wait(seconds))

    def lay(self, tiles, side=NEAR, then=2):
        self.watch(self.film.lay(tiles, side))
        self.wait(then)

    def put(self, board, then, **scene):
        """Changes the table between two frames."""
        self.film.board = dict(board)
        self.film.change(**scene)
        self.wait(then)


def believed(known, change):
    gone = change.cells if isinstance(change, Lifted) else ()
    new: dict[tuple, Seen] = {cell: seen for cell, seen in known.open.items() if cell not in gone}
    new |= {seen.cell: seen for seen in change.tiles} if isinstance(change, Landed) else {}
    scored = {cell: one for cell, one in known.scored.items() if cell not in gone}
    return Known(scored=scored, unscored={cell: seen.tile for cell, seen in new.items()}, open=new)


def flat(words, at, standing=False):
    return tuple(hand([tile(word) for word in words.split()], at, 0, standing))


def with_pieces(*pieces):
    return replace(small_table(), pieces=pieces)


def test_a_tile_laid_in_sight_has_a_short_interval_and_an_arm(model):
    table = Table(model, BOARD)
    began = table.film.now
    table.lay(row("r4", x=3), RIGHT)
    (landed,) = table.changes
    assert began <= landed.since < landed.at <= began + 2
    assert abs((landed.arm.side + 180) % 360 - 180) < 30
    assert (table.view.state, table.view.differing) == (ViewState.SEEING, set())


def test_a_resting_arm_is_no_news(model):
    table = Table(model, BOARD)
    table.watch(table.film.point((0, 1), RIGHT, seconds=7))
    table.wait(4)
    assert (table.changes, table.states) == ([], [ViewState.SEEING])


def test_a_tile_behind_an_obstacle_was_laid_since_it_came(model):
    table, obstacle = Table(model, BOARD), ((0, 2.2), (0, 3.2), (-1, 2.6))
    came = table.film.now
    table.put(BOARD, then=12, covers=obstacle)
    assert table.view.state is ViewState.PARTLY_HIDDEN
    assert {(0, 2), (0, 3)} <= table.view.hidden
    assert "near side" in str(table.view.advice)
    table.lay(row("r4", x=3), FAR)
    table.put(table.film.board | row("y1", y=3), then=5, covers=())

    in_sight, behind = table.heard(Landed)
    assert in_sight.at - in_sight.since < 3
    assert in_sight.arm
    assert (behind.tiles[0].cell, behind.since, behind.arm) == ((0, 3), pytest.approx(came, abs=0.5), None)
    assert (0, 3) in table.heard(Obscured)[0].cells
    assert table.changes[-2:] == [behind, Obscured((), table.changes[-1].at)]
    assert table.states == [ViewState.SEEING, ViewState.PARTLY_HIDDEN, ViewState.SEEING]


def test_an_obstacle_that_hides_no_tile_but_places_for_some(model):
    table = Table(model, row("r1 r2 r3 r4"))
    came = table.film.now
    table.put(table.film.board, then=12, covers=((1.5, 2.6),))
    assert table.view.state is ViewState.PARTLY_HIDDEN
    assert (1, 1) in table.view.hidden
    assert table.view.hidden.isdisjoint(table.film.board)
    table.put(table.film.board | row("b2", x=1, y=1), then=3, covers=())
    assert [(one.since, one.arm) for one in table.heard(Landed)] == [(pytest.approx(came, abs=0.5), None)]


def test_a_plain_carton_that_stands_there_before_the_camera_starts(model):
    board = row("r1 r2 r3 r4 r5", x=-1) | column("b1 g1", x=-1, y=1)
    film, watcher, changes = StagedFilm(small_table()), Watcher(model, seen_at=0.1), []
    film.board = board
    corners = np.array([(1.5, -2.6, 0), (6, -2.6, 0), (6, 2.6, 0), (1.5, 2.6, 0)]) * PITCH
    carton = film.scene.view.project(corners).astype(np.int32)
    for frame, now in film.wait(13):
        changes += watcher.see(cv2.fillPoly(frame.copy(), [carton], (200, 230, 235)), now, Known(board))
    assert [type(change) for change in changes] == [Obscured]
    assert {(2, 0), (3, 0), (3, 1), (4, 0)} <= watcher.view.hidden


def test_the_front_of_a_cube_under_a_shadow_is_no_tile(model, monkeypatch):
    def glance_in_shadow(pyramid, model, cells, poses, *board):
        """It takes the front for a top, as it does from some angles. The whole frame tells better."""
        found, top = glance(pyramid, model, cells, poses, *board), table.watcher.sight.board[2, 0]
        misread.extend(cell for cell in cells if cell == (2, 1))
        return found._replace(tiles=found.tiles | dict.fromkeys(set(misread) & set(cells), top))

    scene, misread = small_table(cubes=True), []
    table = Table(model, BOARD, scene=replace(scene, view=replace(scene.view, elevation=45)))
    monkeypatch.setattr("vision.watch.board.glance", glance_in_shadow)
    ((x, y),) = table.watcher._tracker.board.area.poses_of([(2, 1)]).centres.astype(int)
    shade = np.ones((420, 560, 1))
    shade[y - 30 : y + 30, x - 6 : x + 30] = 0.55
    table.watch(((frame * shade).astype(np.uint8), now) for frame, now in table.film.wait(3))
    assert misread
    assert table.changes == []


def test_a_tile_is_taken_back_from_a_cell_that_is_unlike_the_table(model, monkeypatch):
    """As one is that shows a cube's flank, or the shadow of a hand that has been sorted meanwhile."""
    table = Table(model, BOARD)
    monkeypatch.setattr("vision.locate.difference.like_the_table", lambda *_: False)
    monkeypatch.setattr("vision.watch.review._bare_again", lambda *_: [])
    table.lay(row("r4", x=3))
    table.watch(table.film.take([(3, 0)], NEAR))
    table.wait(3)
    assert [type(change) for change in table.changes] == [Landed, Lifted]


def test_the_flanks_of_cubes_on_a_dark_table_are_no_obstacle(model):
    scene = small_table(cubes=True)
    table = Table(model, BOARD, scene=replace(scene, table="black", view=replace(scene.view, elevation=45)))
    table.lay(row("y2 y3 y4", x=1, y=3), then=13)
    assert (len(table.new_tiles), table.states) == (3, [ViewState.SEEING])


def test_a_tile_outside_the_picture_shows_when_the_camera_is_moved(model):
    wide = small_table()
    table = Table(model, BOARD, scene=replace(wide, view=replace(wide.view, target=(-3.8, 0.5))), seen_at=0.1)
    table.wait(6)
    assert (table.view.state, (3, 0) in table.view.outside) == (ViewState.PARTLY_HIDDEN, True)
    assert "on the right" in str(table.view.advice)
    table.put(BOARD | row("r4", x=3), then=2)
    table.put(BOARD | row("r4", x=3), then=8, view=wide.view)
    (landed,) = table.heard(Landed)
    assert (landed.tiles[0].cell, landed.since, landed.arm) == ((3, 0), 0.1, None)
    assert (table.view.state, table.changes[-1].cells) == (ViewState.SEEING, ())


def test_a_tile_laid_while_the_phone_was_away(model):
    table = Table(model, BOARD)
    taken, view = table.film.now, table.film.scene.view
    table.put({}, then=13, view=replace(view, target=(30, 30)))
    assert table.view.state is ViewState.LOST
    assert BOARD.keys() | {(3, 0)} <= set(table.changes[0].cells)
    table.put(BOARD | row("r4", x=3), then=6, view=replace(view, azimuth=50))
    assert [type(change) for change in table.changes] == [Obscured, Landed, Obscured]
    assert (table.changes[1].since, table.changes[1].arm) == (pytest.approx(taken, abs=0.3), None)


KNOCKS = {
    "askew": {(2, 0): (2.7, -0.6, 0.6), (1, 2): (1.8, 2.5, -0.5)},
    "half off their cells": {(2, 0): (2.45, -0.3, 0.5), (1, 2): (1.4, 2.35, 0.7), (0, 2): (-0.3, 2.45, -0.5)},
    "onto the next cell": {(1, 2): (1, 1, 0)},
    "onto a cell where it fits": {(0, 2): (0, -1, 0), (2, 0): (2.6, 0.7, 0.4)},
}


@pytest.mark.parametrize("knock", KNOCKS.values(), ids=KNOCKS)
def test_knocked_tiles_differ_until_they_are_put_back_and_that_is_all(knock, model):
    table = Table(model, BOARD)
    pieces = tuple(Piece(x * PITCH, y * PITCH, turn, BOARD[cell], 0) for cell, (x, y, turn) in knock.items())
    table.put({cell: one for cell, one in BOARD.items() if cell not in knock}, then=12, pieces=pieces)
    assert knock.keys() <= table.view.differing
    table.put(BOARD, then=4, pieces=())
    assert (table.changes, table.states, table.view.differing) == ([], [ViewState.SEEING], set())


def test_an_arm_over_the_place_of_a_knocked_tile_does_not_make_it_a_new_one(model):
    table = Table(model, BOARD)
    knock = {(1, 2): (1, 3, 0), (0, 2): (0.45, 2.2, 0.6)}
    pieces = tuple(Piece(x * PITCH, y * PITCH, turn, BOARD[cell], 0) for cell, (x, y, turn) in knock.items())
    table.put({cell: one for cell, one in BOARD.items() if cell not in knock}, then=6, pieces=pieces)
    table.watch(table.film.point((1, 2), RIGHT, seconds=3))
    table.put(BOARD, then=4, pieces=())
    assert table.heard(Landed | Lifted) == []


HANDS = {
    "sorted and flat": flat("b1 b2 b3 b4", (-0.5, -2)) + flat("g5 o5", (3.4, -2)),
    "sorted and on edge": flat("b1 b2 b3 b4", (-0.5, -2), True) + flat("g5 o5", (3.4, -2), True),
    "one legal line": flat("b1 b2 b3 b4 b5 b6", (1, -2)),
    "a child's": flat("b1 g2 r2 o4 p5 p6", (1, -2)),
    "half of a child's": flat("b1 g2 r4", (1, -2)),
}


@pytest.mark.parametrize("pieces", HANDS.values(), ids=HANDS)
def test_a_hand_that_lies_there_from_the_start_is_no_opening(pieces, model):
    table = Table(model, scene=with_pieces(*pieces))
    table.watch(table.film.point((1, -2), FAR))
    table.wait(2)
    assert (table.changes, table.view.state) == ([], ViewState.SEARCHING)
    table.lay(OPENING)
    assert (table.new_tiles, table.heard(Lifted)) == (sorted(OPENING.values()), [])
    assert table.changes[0].arm


def test_a_line_that_was_found_gives_way_to_one_that_arrives(model):
    table = Table(model, scene=with_pieces(*flat("b1 b2 b3", (1, -2))), seen_at=0.1)
    assert [(found.since, found.arm) for found in table.changes] == [(0.1, None)]
    table.lay(OPENING, then=5)
    assert [type(change) for change in table.changes] == [Landed, Lifted, Landed]
    assert table.new_tiles == sorted(OPENING.values())
    assert table.changes[-1].arm


def test_a_tile_that_was_dropped_gives_way_to_the_opening(model):
    table = Table(model)
    table.lay(row("b1", x=1, y=-1), FAR)
    table.lay(row("y4 y5 y6", y=3), then=8)
    assert table.new_tiles == sorted(OPENING.values())


def test_an_opening_laid_tile_by_tile_stands_against_a_line_that_is_only_lined_up(model):
    table = Table(model)
    for cell, one in OPENING.items():
        table.lay({cell: one})
    table.put(OPENING, then=12, pieces=flat("b1 b2", (1, -2)))
    assert (table.new_tiles, table.heard(Lifted)) == (sorted(OPENING.values()), [])


def test_a_hand_that_the_board_grows_up_to_is_not_laid(model):
    table = Table(model, BOARD, scene=with_pieces(*flat("r2 g4 b5 o6 p3 y2", (5.5 * PITCH - 2, -2 * PITCH))))
    table.lay(row("y3", x=2, y=-1), LEFT, then=7)
    assert table.new_tiles == [tile("y3")]


def test_the_last_games_board_is_never_reported(model):
    table = Table(model, lying=BOARD, leftover=BOARD)
    assert (table.view.state, table.view.advice) == (ViewState.SEARCHING, CLEAR_THE_TABLE)
    for left in (row("r1 r2 r3") | row("b1", y=1), row("r2 r3", x=1), {}):
        table.put(left, then=2, pieces=flat("g1 g2", (2, 2.5)) if left else ())
    table.wait(6)
    assert (table.changes, table.view.advice) == ([], None)
    table.lay(row("r1 r2 r3", y=1))  # by chance a line of the old board
    assert table.new_tiles == sorted(row("r1 r2 r3").values())


def test_a_found_board_that_is_swept_away_is_lifted(model):
    table = Table(model, lying=BOARD)
    assert table.new_tiles == sorted(BOARD.values())
    table.put({}, then=6)
    assert table.new_tiles == []
    table.lay(OPENING)
    assert table.new_tiles == sorted(OPENING.values())


def test_a_scored_board_that_is_swept_away_is_lost(model):
    table = Table(model, BOARD)
    table.put({}, then=13, pieces=flat("b4 b5 b6", (1, -2)))
    assert [type(change) for change in table.changes] == [Obscured]
    assert (table.view.state, table.view.hidden) == (ViewState.LOST, set())


BLOCK = {(x, y): ALL_TILES[6 * y + x] for x in range(5) for y in range(5)}
HOLES, BESIDE_THEM = {(1, 1), (3, 1), (2, 3)}, {(1, 0), (4, 1), (2, 4)}


@pytest.mark.parametrize("seed", [0, 5, 29], ids=lambda seed: f"cloth {seed}")
def test_a_checked_cloth_in_a_hole_is_no_tile_but_a_tile_there_is_one(seed, model):
    holed = {cell: one for cell, one in BLOCK.items() if cell not in HOLES}
    scene = replace(table_for(BLOCK, (480, 400), seed), table="check")
    table = Table(model, {cell: one for cell, one in holed.items() if cell not in BESIDE_THEM}, scene=scene)
    table.put(holed, then=7)
    assert table.known.unscored.keys() == BESIDE_THEM

    restarted = Table(model, holed, scene=scene)
    restarted.wait(3)
    assert restarted.changes == []
    restarted.put(BLOCK, then=4)
    assert restarted.known.unscored == {cell: BLOCK[cell] for cell in HOLES}


ELSEWHERE = {
    "a lone tile": flat("r3", (1, -2)),
    "a line of other tiles": flat("r3 r4", (1, -2)),
    "a hand with the same tiles": flat("b1 y4 y5 g2 r6 p3", (1, -2)),
}


@pytest.mark.parametrize("pieces", ELSEWHERE.values(), ids=ELSEWHERE)
def test_a_small_board_under_a_cover_does_not_jump_to_other_tiles(pieces, model):
    table, opening = Table(model), row("y4 y5", y=2)
    table.lay(opening)
    table.put(opening, then=0.2, covers=((0, 2), (1, 2)))
    table.put(opening, then=8, pieces=pieces)
    table.put(opening, then=3, covers=())
    assert (table.new_tiles, table.heard(Lifted)) == (sorted(opening.values()), [])


def test_a_small_board_is_found_again_after_the_camera_has_moved(model):
    table = Table(model)
    table.lay(row("y4 y5", y=1))
    table.put(table.film.board, then=8, view=replace(table.film.scene.view, azimuth=70, target=(3, -1)))
    table.lay(row("y6", x=2, y=1))
    assert (table.new_tiles, table.heard(Lifted)) == (sorted(OPENING.values()), [])
