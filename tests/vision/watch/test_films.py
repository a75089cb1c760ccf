"""Short rendered films, through the watcher and the engine."""

from dataclasses import replace
from itertools import chain, cycle

import cv2
import numpy as np
import pytest

from lab.render.layouts import hand
from lab.render.light import Light
from lab.render.staged_film import FAR, LEFT, NEAR, RIGHT, StagedFilm
from scorer.game.game import Game
from tests.vision.tables import before_a_hand, column, row, scores, small_table, tile
from vision.images.photos import decode, to_jpeg
from vision.replay import Replay
from vision.turns.changes import Named
from vision.watch.watcher import Watcher

LONG, SHORT = 10, 1.2  # seconds: more than the quiet time, and just enough to be seen
OPENING = row("r1 r2")


class Evening:
    """Unless a test says where an arm comes from, it is the other side each time."""

    def __init__(self, model, players=("Ann", "Ben"), scene=None):
        self.film, self.replay = StagedFilm(scene or small_table()), Replay(Game.new(players))
        self.watcher, self.sides = Watcher(model), cycle([NEAR, FAR])
        self.wait(0.4)

    @property
    def game(self):
        return self.replay.game

    @property
    def feedback(self):
        return self.replay.engine.feedback

    def watch(self, frames):
        for frame, now in frames:
            self.replay.add_frame(frame, now, self.watcher)

    def wait(self, seconds):
        self.watch(self.film.wait(seconds))

    def lay(self, tiles, side=None, then=LONG):
        self.watch(self.film.lay(tiles, next(self.sides) if side is None else side))
        self.wait(then)

    def take_back(self, cells, side=FAR, then=2):
        self.watch(self.film.take(cells, side))
        self.wait(then)

    def ends_with(self, *turns, problems=()):
        self.wait(LONG)
        assert scores(self.game) == list(turns)
        assert [problem.kind for problem in self.replay.problems] == list(problems)


@pytest.fixture
def evening(model):
    evening = Evening(model)
    evening.lay(OPENING)
    return evening


def test_points_show_as_the_tiles_land_and_are_final_after_the_quiet_time(evening):
    shown = []
    for cell, one in column("b1 g1 y1", y=1).items():
        evening.lay({cell: one}, FAR, then=SHORT)
        shown.append(
            (evening.feedback.player, evening.feedback.prompts[0].verdict.points, len(evening.game.turns))
        )
    assert shown == [(1, 2, 1), (1, 3, 1), (1, 4, 1)]
    evening.ends_with(("Ann", 2), ("Ben", 4))


@pytest.mark.parametrize("holding", [None, tile("r3"), tile("r1")], ids=["empty", "a tile", "a wrong tile"])
def test_a_hovering_hand_lays_nothing(evening, holding):
    evening.watch(evening.film.point((2, 0), RIGHT, seconds=3, holding=holding))
    evening.ends_with(("Ann", 2))


def test_an_arm_that_rests_on_the_board_takes_nothing_away(evening):
    evening.watch(evening.film.point((-1, 0), RIGHT, seconds=9))
    evening.lay(row("r3", x=2))
    evening.ends_with(("Ann", 2), ("Ben", 3))


@pytest.mark.parametrize("gap", [1.3, 1.6])
def test_a_hand_on_edge_just_behind_the_board_lays_nothing(gap, model):
    evening = Evening(model, scene=before_a_hand(gap))
    evening.lay(OPENING, NEAR)
    evening.lay(row("r3", x=2), RIGHT)
    evening.ends_with(("Ann", 2), ("Ben", 3))


def test_a_tile_tried_and_taken_back(evening):
    evening.lay(row("r3", x=2), FAR, then=2)
    evening.take_back([(2, 0)])
    evening.lay(column("b1", y=1), FAR)
    evening.ends_with(("Ann", 2), ("Ben", 2))


def test_a_scored_tile_gives_way_to_its_look_alike(evening):
    evening.lay(row("b1", y=1), FAR)
    evening.take_back([(0, 1)], then=1.6)
    evening.lay(row("p1", y=1), FAR)
    evening.ends_with(("Ann", 2), ("Ben", 2))
    assert evening.game.board[0, 1] == tile("p1")


def test_a_cell_that_looks_as_before_is_bare_though_no_reading_says_so(evening, monkeypatch):
    monkeypatch.setattr("vision.watch.glance.NO_TILE", -1)  # as on a checked cloth
    monkeypatch.setattr("vision.locate.difference.NO_TILE", -1)
    evening.lay(row("r3", x=2), FAR, then=2)
    evening.take_back([(2, 0)], then=3)
    evening.ends_with(("Ann", 2))


def test_an_opening_tried_and_taken_back(model):
    evening = Evening(model)
    evening.lay(OPENING, then=2)
    evening.take_back(OPENING, NEAR, then=LONG)
    evening.lay(row("g1 g2 g3"), NEAR)
    evening.ends_with(("Ann", 3))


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
    evening.lay(row("r4", x=3), FAR)
    evening.ends_with(("Ann", 2), ("Ben", 4))


def test_a_picture_that_is_mirrored_from_now_on_changes_no_score(evening):
    evening.lay(column("b1 g1", y=1))
    film = evening.film
    frames = chain(film.wait(3), film.lay(row("r3 r4", x=2), NEAR), film.wait(LONG))
    evening.watch((cv2.flip(frame, 1), now) for frame, now in frames)
    assert scores(evening.game) == [("Ann", 2), ("Ben", 3), ("Ann", 4)]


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
        evening.watch(poor(chain(film.lay(tiles, next(evening.sides)), film.wait(3))))
        assert dict(evening.feedback.move) == tiles
    evening.watch(poor(film.wait(LONG + 2)))
    assert scores(evening.game) == [("Ann", 2), ("Ben", 3), ("Ann", 4)]


def test_a_board_pushed_aside(evening):
    evening.film.board = {}
    evening.lay(row("r1 r2", x=-2, y=2), NEAR)
    evening.lay(row("r3", x=0, y=2))
    evening.ends_with(("Ann", 2), ("Ben", 3))


def test_it_catches_up_after_the_table_was_hidden_for_two_turns(evening):
    evening.film.change(covers=((0, 0), (1, 1), (0, 2), (2, 0)))
    evening.wait(20)
    evening.film.board |= column("b1 g1 y1", y=1) | column("o2 p2", x=1, y=-2)
    evening.film.change(covers=())
    evening.wait(LONG)
    evening.lay(row("r3", x=2), FAR)
    assert [name for name, _ in scores(evening.game)] == ["Ann", "Ben", "Ann", "Ben"]
    assert sorted(points for _, points in scores(evening.game)) == [2, 3, 3, 4]


def test_a_foul_is_called_at_once_and_cleared_when_taken_back(evening):
    evening.lay(row("r1", x=2), then=2.5)
    assert [(fault.reason, fault.cells) for fault in evening.feedback.prompts[0].verdict.faults] == [
        ("duplicate", ((0, 0), (2, 0)))
    ]
    evening.wait(LONG)
    evening.take_back([(2, 0)])
    assert [str(prompt.message) for prompt in evening.feedback.prompts] == ["Ann scores 2."]
    evening.lay(row("r3", x=2), FAR)
    evening.ends_with(("Ann", 2), ("Ben", 3), problems=["illegal"])


def test_a_correction_outlasts_later_frames(evening):
    evening.lay(row("o3", x=2), then=2.5)
    evening.replay.add_log([Named((2, 0), tile("r3"))])
    evening.watch(evening.film.point((0, 0), NEAR))
    evening.wait(LONG)
    evening.lay(column("b1", y=1))
    evening.ends_with(("Ann", 2), ("Ben", 3), ("Ann", 2), problems=["illegal"])
    assert evening.game.board[2, 0] == tile("r3")


def dimmed(frames, brightness):
    return ((cv2.convertScaleAbs(frame, alpha=brightness), now) for frame, now in frames)


@pytest.mark.parametrize(("dark_for", "brightness"), [(0, 1), (0.2, 0), (4, 0), (0.2, 0.1), (0.6, 0.15)])
def test_an_opening_that_lay_before_a_starting_camera_is_asked_about(model, dark_for, brightness):
    film, replay, watcher = StagedFilm(small_table()), Replay(Game.new(["Ann", "Ben"])), Watcher(model)
    film.board = row("r1 r2 r3")
    for frame, now in chain(dimmed(film.wait(dark_for), brightness), film.wait(2 * LONG)):
        replay.add_frame(frame, now, watcher)
    assert scores(replay.game) == []
    assert [prompt.kind for prompt in replay.engine.feedback.prompts] == ["turns"]


@pytest.mark.parametrize("dark_for", [0.2, 4])
def test_black_frames_in_mid_turn_change_nothing(evening, dark_for):
    evening.lay(row("r3", x=2), then=SHORT)
    evening.watch(dimmed(evening.film.wait(dark_for), 0))
    evening.wait(1)
    evening.lay(row("r4", x=3), FAR)
    evening.ends_with(("Ann", 2), ("Ben", 4))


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
    evening.ends_with(*SO_FAR, ("Ann", 4))


def test_the_arm_shows_a_quick_reply(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT, then=SHORT)
    evening.lay(row("r4", x=3), NEAR)
    evening.lay(row("o1", y=-1), RIGHT)
    evening.ends_with(*SO_FAR, ("Ann", 3), ("Ben", 4), ("Cy", 3))


def test_the_arm_shows_a_trade(model):
    evening = two_rounds(model)
    evening.lay(row("r3 r4", x=2), NEAR)
    evening.lay(row("o1", y=-1), RIGHT)
    evening.ends_with(*SO_FAR, ("Ann", 0), ("Ben", 4), ("Cy", 3))


def test_straightening_a_tile_is_no_turn_and_teaches_no_seat(model):
    evening = two_rounds(model)
    evening.lay(row("r3", x=2), LEFT, then=SHORT)
    evening.watch(evening.film.point((2, 0), FAR))
    evening.lay(row("r4", x=3), LEFT)
    evening.ends_with(*SO_FAR, ("Ann", 4))


def test_a_sure_tile_in_the_open_is_no_hole_although_it_has_the_tables_colour(model, monkeypatch):
    evening = Evening(model)
    evening.lay(OPENING)
    for sign in ("middle_as_before", "lacks_margin"):  # as for an orange square on brown wood
        monkeypatch.setattr(f"vision.watch.thumbnails.Thumbnails.{sign}", lambda *_: True)
    evening.lay(column("o2", x=1, y=1))
    evening.ends_with(("Ann", 2), ("Ben", 2))
