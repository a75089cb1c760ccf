from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest

from scorer.game.events import End, Points, Trade
from scorer.game.game import Game
from tests.vision.tables import column, row, scores, small_table, tile
from vision.images.photos import decode, to_jpeg
from vision.live import overrules
from vision.live.tracker import Tracker
from vision.read import advice
from vision.render.film import FAR, LEFT, NEAR, RIGHT, Film
from vision.render.layouts import hand
from vision.render.light import Light

LONG, SHORT = 8, 0.8  # seconds: more than the quiet time, and just enough to be seen
OPENING = row("r1 r2")


class Evening:
    """A filmed table with a tracker on it, which notes every call and question."""

    def __init__(self, model, players=("Ann", "Ben"), scene=None):
        self.film, self.game = Film(scene or small_table()), Game.new(players)
        self.tracker = Tracker(self.game, model)
        self.calls, self.questions = set(), set()
        self.wait(0.4)

    @property
    def status(self):
        return self.tracker.status

    def watch(self, frames):
        for frame, now in frames:
            self.take(self.tracker.see(frame, now, self.game))

    def take(self, update):
        self.game = self.game.apply(*update.events)
        self.calls.update(self.status.verdict.reasons if self.status.verdict else ())
        self.questions.update([self.status.question.kind] if self.status.question else ())

    def says(self, action, *details):
        self.take(self.tracker.overrule(self.game, lambda turns: action(turns, *details)))

    def wait(self, seconds):
        self.watch(self.film.wait(seconds))

    def lay(self, tiles, side=NEAR, then=LONG):
        self.watch(self.film.lay(tiles, side))
        self.wait(then)

    def take_back(self, cells, side=NEAR, then=SHORT):
        self.watch(self.film.take(cells, side))
        self.wait(then)

    def ends_with(self, *turns, calls=(), questions=()):
        self.wait(LONG)
        assert scores(self.game) == list(turns)
        assert (self.calls, self.questions) == (set(calls), set(questions))


@pytest.fixture
def evening(model):
    evening = Evening(model)
    evening.lay(OPENING)
    return evening


def test_points_show_as_the_tiles_land_and_are_final_after_the_quiet_time(evening):
    shown = []
    for cell, one in column("b1 g1 y1", y=1).items():
        evening.lay({cell: one}, then=SHORT)
        shown.append((evening.status.player, evening.status.verdict.points, len(evening.game.turns)))
    assert shown == [(1, 2, 1), (1, 3, 1), (1, 4, 1)]
    evening.ends_with(("Ann", 2), ("Ben", 4))


def test_tiles_that_cannot_belong_to_the_pending_move_end_it(evening):
    evening.lay(column("b1", y=1), then=SHORT)
    evening.lay(row("r3", x=2), then=SHORT)
    assert scores(evening.game) == [("Ann", 2), ("Ben", 2)]
    evening.ends_with(("Ann", 2), ("Ben", 2), ("Ann", 3))


@pytest.mark.parametrize("holding", [None, tile("r3"), tile("r1")], ids=["empty", "a tile", "a wrong tile"])
def test_a_hovering_hand_lays_nothing(evening, holding):
    evening.watch(evening.film.point((2, 0), RIGHT, seconds=3, holding=holding))
    evening.ends_with(("Ann", 2))


def test_an_arm_that_rests_on_the_board_takes_nothing_away(evening):
    evening.watch(evening.film.point((-1, 0), RIGHT, seconds=9))
    evening.lay(row("r3", x=2))
    evening.ends_with(("Ann", 2), ("Ben", 3))


def test_a_tile_tried_and_taken_back(evening):
    evening.lay(row("r3", x=2), then=2)
    evening.take_back([(2, 0)])
    evening.lay(column("b1", y=1))
    evening.ends_with(("Ann", 2), ("Ben", 2))


def test_a_tile_tried_in_another_line_in_mid_turn(evening):
    evening.lay(column("b1", y=1), then=SHORT)
    evening.lay(row("r3", x=2), then=SHORT)
    evening.take_back([(2, 0)])
    evening.lay(column("g1", y=2))
    evening.ends_with(("Ann", 2), ("Ben", 3))


def test_an_opening_tried_and_taken_back(model):
    evening = Evening(model)
    evening.lay(OPENING, then=2)
    evening.take_back(OPENING, then=LONG)
    evening.lay(row("g1 g2 g3"))
    evening.ends_with(("Ann", 3))


def test_the_far_tile_may_be_laid_before_the_near_one(evening):
    evening.lay(row("r4", x=3), then=2)
    evening.lay(row("r3", x=2))
    evening.ends_with(("Ann", 2), ("Ben", 4))


UPSETS = {
    "a bumped camera": lambda scene: {"view": replace(scene.view, azimuth=40, target=(2, 1.5), roll=6)},
    "a phone turned on its side": lambda scene: {"view": replace(scene.view, size=(420, 560), azimuth=98)},
    "a lamp switched on": lambda scene: {"light": Light(exposure=1.3, warmth=0.8, uneven=0.2)},
    "a lamp switched off": lambda scene: {"light": Light(exposure=0.4, warmth=-0.3)},
}


@pytest.mark.parametrize("upset", UPSETS.values(), ids=UPSETS)
def test_an_upset_in_mid_turn_changes_nothing(evening, upset):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.film.change(**upset(evening.film.scene))
    evening.wait(1)
    evening.lay(row("r4", x=3))
    evening.ends_with(("Ann", 2), ("Ben", 4))


def test_a_trembling_flickering_picture_with_dropped_frames(evening):
    rng = np.random.default_rng(0)

    def poor(frames):
        for frame, now in frames:
            shift = np.column_stack([np.eye(2), rng.normal(0, 0.3, 2)])
            frame = cv2.warpAffine(frame, shift, frame.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            if rng.random() < 0.6:
                yield decode(to_jpeg(cv2.convertScaleAbs(frame, alpha=rng.normal(1, 0.03)), 50)), now

    film = evening.film
    for tiles in (column("b1 g1", y=1), row("r3 r4", x=2)):
        evening.watch(poor(chain(film.lay(tiles, NEAR), film.wait(2))))
        assert dict(evening.status.move) == tiles
    evening.watch(poor(film.wait(LONG + 2)))
    assert scores(evening.game) == [("Ann", 2), ("Ben", 3), ("Ann", 4)]


def test_a_board_pushed_aside(evening):
    evening.film.board = {}
    evening.lay(row("r1 r2", x=-2, y=2))
    evening.lay(row("r3", x=0, y=2))
    evening.ends_with(("Ann", 2), ("Ben", 3))


def test_it_catches_up_after_the_table_was_hidden_for_two_turns(evening):
    evening.film.change(covers=((0, 0), (1, 1), (0, 2), (2, 0)))
    evening.wait(3)
    evening.film.board |= column("b1 g1 y1", y=1) | column("o2 p2", x=1, y=-2)
    evening.film.change(covers=())
    evening.wait(LONG)
    assert (len(evening.game.turns), evening.status.question.kind) == (1, "split")
    evening.lay(row("r3", x=2))
    evening.ends_with(("Ann", 2), ("Ben", 4), ("Ann", 3), ("Ben", 3), questions=["split"])


def test_a_foul_is_called_at_once_and_cleared_when_taken_back(evening):
    evening.lay(row("r1", x=2), then=SHORT)
    assert [(fault.reason, fault.cells) for fault in evening.status.verdict.faults] == [
        ("duplicate", ((0, 0), (2, 0)))
    ]
    evening.wait(LONG)
    evening.take_back([(2, 0)])
    assert evening.status.verdict is None
    evening.lay(row("r3", x=2))
    evening.ends_with(("Ann", 2), ("Ben", 3), calls=["duplicate"])


def test_the_table_lets_a_foul_stand(evening):
    evening.lay(row("r1", x=2), then=SHORT)
    evening.says(overrules.let_stand)
    evening.ends_with(("Ann", 2), ("Ben", 3), calls=["duplicate"])


def test_a_correction_outlasts_later_frames(evening):
    evening.lay(row("o3", x=2), then=SHORT)
    evening.says(overrules.tell, (2, 0), tile("r3"))
    evening.watch(evening.film.point((0, 0), NEAR))
    evening.wait(LONG)
    evening.lay(column("b1", y=1))
    evening.ends_with(("Ann", 2), ("Ben", 3), ("Ann", 2), calls=["mismatch"])
    assert evening.game.board[2, 0] == tile("r3")


def test_a_final_turn_that_leaves_the_table_is_undone_when_play_goes_on(evening):
    evening.lay(row("r3", x=2))
    evening.take_back([(2, 0)], then=2)
    assert scores(evening.game) == [("Ann", 2), ("Ben", 3)]
    evening.lay(column("b1", y=1))
    evening.ends_with(("Ann", 2), ("Ben", 2), questions=["missing"])


def test_a_tile_of_a_final_turn_that_is_moved_mends_that_turn(evening):
    evening.lay(row("r3 r4", x=2))
    evening.take_back([(3, 0)], then=2)
    evening.lay(row("r5 r4", x=-2), LEFT)
    evening.ends_with(("Ann", 2), ("Ben", 5), questions=["missing"])


def test_a_swept_board_keeps_the_game_and_offers_to_end_it(evening):
    evening.take_back(OPENING, then=21)
    assert (scores(evening.game), evening.status.reading.advice) == ([("Ann", 2)], (advice.NO_TILES,))
    evening.take(evening.tracker.answer(evening.game, 0))
    assert evening.game.over


def test_clearing_the_table_after_the_game_leaves_the_result_alone(evening):
    evening.lay(column("b1 g1", y=1))
    evening.game = evening.game.apply(End())
    evening.take_back([(0, 1), (0, 2)])
    evening.lay(row("r3", x=2))
    evening.lay(column("o1", y=-1))
    evening.ends_with(("Ann", 2), ("Ben", 3))
    assert evening.game.over


def test_a_move_after_the_end_is_scored_only_if_the_table_says_so(evening):
    evening.game = evening.game.apply(End())
    evening.lay(row("r3", x=2))
    assert evening.game.over
    evening.take(evening.tracker.answer(evening.game, 0))
    assert (scores(evening.game), evening.game.over) == ([("Ann", 2), ("Ben", 3)], False)


def test_one_tap_says_same_turn(evening):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.says(overrules.same_turn)
    evening.ends_with(("Ann", 3))


def test_one_tap_says_new_turn(evening):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.lay(row("r4", x=3), then=SHORT)
    evening.says(overrules.new_turn)
    evening.ends_with(("Ann", 2), ("Ben", 3), ("Ann", 4))


def test_one_tap_says_whose_move_it_was(evening):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.says(overrules.give_to, 0)
    evening.ends_with(("Ann", 2), ("Ann", 3))


@pytest.mark.parametrize(("trader", "turns"), [(1, [("Ben", 0), ("Ann", 3)]), (0, [("Ben", 3), ("Ann", 0)])])
def test_one_tap_says_who_traded(evening, trader, turns):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.says(overrules.traded, trader)
    evening.ends_with(("Ann", 2), *turns)


def test_turns_by_hand_mix_with_the_cameras(evening):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.game = evening.game.apply(Points(3), Trade(2))
    evening.wait(LONG)
    evening.lay(column("b1", y=1))
    evening.ends_with(("Ann", 2), ("Ben", 3), ("Ann", 0), ("Ben", 2))


def test_joining_a_game_in_progress_adopts_the_board(model):
    evening = Evening(model)
    board = row("r1 r2 r3 r4") | column("b1 g1 y1", y=1) | column("o4 p4", x=3, y=-2) | row("y2 y5", x=1, y=3)
    evening.lay(board, then=2)
    evening.take(evening.tracker.answer(evening.game, 0))
    evening.lay(row("r5", x=4))
    evening.ends_with(("Ann", 5), questions=["join"])
    assert len(evening.game.board) == len(board) + 1


def test_a_rack_that_faces_the_lens_is_no_opening(model):
    rack = hand([tile(word) for word in ("g1", "g2", "b2", "y5", "o6", "p3")], (1, -3), 0, standing=True)
    scene = small_table()
    evening = Evening(model, scene=replace(scene, pieces=tuple(rack), view=replace(scene.view, elevation=45)))
    evening.wait(LONG)
    evening.lay(OPENING)
    evening.ends_with(("Ann", 2))


TRIO = ("Ann", "Ben", "Cy")
FIRST_ROUNDS = [
    OPENING,
    row("b1", y=1),
    row("b3", x=-1, y=1),
    row("g3", x=-1, y=2),
    row("g4", x=-2, y=2),
    row("y4", x=-2, y=3),
]
SO_FAR = list(zip(TRIO * 2, [2] * 6, strict=True))


def two_rounds(model, sides=(LEFT, NEAR, RIGHT)):
    evening = Evening(model, TRIO)
    for tiles, side in zip(FIRST_ROUNDS, sides * 2, strict=True):
        evening.lay(tiles, side)
    return evening


def test_the_arm_shows_a_long_think_in_mid_turn(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT, then=15)
    evening.watch(evening.film.point((3, 0), NEAR))
    evening.lay(row("r4", x=3), LEFT, then=SHORT)
    assert "still Ann's turn" in str(evening.status.note)
    evening.ends_with(*SO_FAR, ("Ann", 4))


def test_the_arm_shows_a_quick_reply(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT, then=SHORT)
    evening.lay(row("r4", x=3), NEAR)
    evening.ends_with(*SO_FAR, ("Ann", 3), ("Ben", 4))


def test_the_arm_shows_a_trade(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), NEAR, then=SHORT)
    assert "Ann seems to have laid nothing" in str(evening.status.note)
    evening.ends_with(*SO_FAR, ("Ann", 0), ("Ben", 3))


def test_the_arm_catches_one_player_in_two_lines(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT, then=SHORT)
    evening.lay(row("o1", y=-1), LEFT)
    evening.ends_with(*SO_FAR, questions=["split"])


def test_straightening_a_tile_is_no_turn_and_teaches_no_seat(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT, then=SHORT)
    evening.watch(evening.film.point((2, 0), FAR))
    evening.lay(row("r4", x=3), LEFT)
    evening.ends_with(*SO_FAR, ("Ann", 4))


def test_neighbours_on_one_side_go_by_turn_order(model):
    evening = two_rounds(model, sides=(NEAR, NEAR, RIGHT))
    evening.lay(row("r3", x=2), NEAR)
    evening.lay(row("r4", x=3), NEAR)
    evening.ends_with(*SO_FAR, ("Ann", 3), ("Ben", 4))


@pytest.mark.parametrize("parent", [LEFT, RIGHT], ids=["who plays before", "who plays after"])
def test_a_parent_lays_the_childs_tile(model, parent):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT)
    evening.lay(row("o1", y=-1), parent)
    evening.lay(row("r4", x=3), RIGHT)
    evening.ends_with(*SO_FAR, ("Ann", 3), ("Ben", 3), ("Cy", 4))


def test_one_tap_overrules_a_long_think_that_was_a_parent_laying_for_the_child(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT)
    evening.lay(row("r4", x=3), LEFT)
    evening.says(overrules.new_turn)
    evening.wait(LONG)
    evening.lay(row("o1", y=-1), RIGHT)
    evening.ends_with(*SO_FAR, ("Ann", 3), ("Ben", 4), ("Cy", 3))
