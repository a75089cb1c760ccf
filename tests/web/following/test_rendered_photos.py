"""Photos of rendered tables, through a game's follower."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from lab.render.layouts import hand, laid
from lab.render.light import Light
from scorer.game.events import Place, Points
from scorer.tiles import CLASSIC, CUBES, Color
from tests.vision.tables import column, photo_of, row, scores, small_table, tile
from vision.images.photos import decode
from vision.turns.changes import Photographed, Seen
from web.following.follower import Follower
from web.games import commands

OPENING = row("r1 r2 r3")
SECOND = column("b1 g1", y=1)  # 3 points
THIRD = column("o3 y3 p3", x=2, y=-3)  # 4 points
FOURTH = row("r4", x=3)  # 4 points


class Table:
    def __init__(self, games, variant=CLASSIC):
        self.games, self.id = games, games.start(["Ann", "Ben"], variant)
        self.follower = Follower(games, self.id, lambda: 0)

    @property
    def game(self):
        return self.games.get(self.id)

    @property
    def notice(self):
        return self.games.view(self.id).notices[0]

    @property
    def asks(self):
        return self.notice.prompt.kind

    def shows(self, board, scene=None, **view):
        return self.sends(photo_of(board, scene, **view))

    def sends(self, photo):
        return self.follower.take_photo(photo)[1]

    def answers(self, choice):
        self.games.update(self.id, commands.answer_notice, self.notice.id, choice)

    def enters(self, event):
        self.games.change(self.id, self.game.version, [event])


@pytest.fixture
def table(games):
    table = Table(games)
    assert table.shows(OPENING).result == "scored"
    return table


def test_each_photo_from_another_side(table):
    table.shows(OPENING | SECOND, azimuth=130, elevation=45)
    table.shows(OPENING | SECOND | THIRD, azimuth=265, elevation=80)
    assert scores(table.game) == [("Ann", 3), ("Ben", 3), ("Ann", 4)]
    assert dict(table.game.board) == OPENING | SECOND | THIRD


def test_a_repeated_photo_changes_nothing(table):
    outcome = table.shows(OPENING, azimuth=70)
    assert (outcome.result, table.game.version) == ("unchanged", 1)


@pytest.mark.parametrize("board", [{}, row("g4 g5 g6 b6")], ids=["no tiles", "another game"])
def test_a_photo_without_the_board_is_a_question(table, board):
    outcome = table.shows(board)
    assert (outcome.result, table.game.version, table.asks) == ("unsure", 1, "unseen")


FOULS = {
    "duplicate": row("r1", x=3),
    "mismatch": row("b4", x=3),
    "gap": {(3, 0): tile("r4"), (5, 0): tile("r5")},
    "not_connected": {(3, 1): tile("r4")},
}


@pytest.mark.parametrize(("reason", "move"), FOULS.items(), ids=FOULS)
def test_a_foul_scores_nothing_and_the_same_player_goes_again(table, reason, move):
    outcome = table.shows(OPENING | move)
    assert (outcome.result, outcome.reasons, table.game.version) == ("illegal", (reason,), 1)
    table.shows(OPENING | SECOND)
    assert scores(table.game) == [("Ann", 3), ("Ben", 3)]


def test_a_foul_stands_when_play_goes_on_over_it(table):
    table.shows(OPENING | row("r1", x=3))
    table.shows(OPENING | row("r1", x=3) | SECOND)
    assert scores(table.game) == [("Ann", 3), ("Ben", 4), ("Ann", 3)]


def test_a_skipped_photo_is_asked_about_and_taken_when_play_goes_on(table):
    outcome = table.shows(OPENING | SECOND | THIRD)
    assert (outcome.result, table.asks, table.game.version) == ("unsure", "turns", 1)
    table.shows(OPENING | SECOND | THIRD | FOURTH)
    assert [points for _, points in scores(table.game)] in ([3, 3, 4, 4], [3, 4, 3, 4])


def test_a_skipped_first_photo_costs_one_question(games):
    table, second = Table(games), column("b1", y=1)
    assert (table.shows(OPENING | second).result, table.asks) == ("unsure", "turns")
    assert table.shows(OPENING | second | THIRD, azimuth=100).result == "scored"
    assert scores(table.game)[2:] == [("Ann", 4)]


@pytest.mark.parametrize("shape", range(1, 7))
def test_a_lone_tile_opens(games, shape):
    table = Table(games)
    table.shows(row(f"o{shape}", x=1))
    table.shows(row(f"o{shape} g{shape}", x=1), azimuth=60)
    assert scores(table.game) == [("Ann", 1), ("Ben", 2)]


def test_a_turn_in_two_lines_that_is_taken_back_scores_nothing(table):
    table.shows(OPENING | SECOND | THIRD)
    table.shows(OPENING | FOURTH)
    assert scores(table.game) == [("Ann", 3), ("Ben", 4)]


def test_half_of_a_turn_in_two_lines_stays_and_play_goes_on(table):
    table.shows(OPENING | SECOND | THIRD)
    table.shows(OPENING | SECOND | FOURTH)
    assert scores(table.game) == [("Ann", 3), ("Ben", 3), ("Ann", 4)]


def test_old_tiles_may_be_covered_or_out_of_frame(table):
    table.shows(OPENING | SECOND)
    table.shows(OPENING | SECOND | THIRD, replace(small_table(), covers=((-0.5, 3.6),)))
    table.shows(OPENING | SECOND | THIRD | FOURTH, target=(3, -1.6), scale=90)
    assert table.asks == "unseen"  # the row's other end is out of the frame, and a tile could lie there
    table.answers(0)
    assert scores(table.game) == [("Ann", 3), ("Ben", 3), ("Ann", 4), ("Ben", 4)]


def test_an_old_red_that_now_looks_orange_stays_red(table):
    scene = small_table()
    inks = {**scene.edition.inks, Color.RED: np.array([25.0, 75, 215])}
    outcome = table.shows(OPENING | SECOND, replace(scene, edition=replace(scene.edition, inks=inks)))
    assert outcome.result == "scored"
    assert dict(table.game.board) == OPENING | SECOND


def between_red_and_orange(games, board):
    """A photo in which the orange tiles are as hard to name as they can be."""
    scene = small_table()
    inks = scene.edition.inks
    for share in np.linspace(0.1, 0.9, 33):
        mixed = {**inks, Color.ORANGE: inks[Color.RED] + share * (inks[Color.ORANGE] - inks[Color.RED])}
        photo = photo_of(board, replace(scene, edition=replace(scene.edition, inks=mixed)))
        opened = Table(games)
        opened.shows(OPENING)
        if opened.sends(photo).move[0][1].color == Color.ORANGE:
            return photo
    raise AssertionError("orange was never read")


def test_the_rules_never_turn_a_likely_foul_into_a_legal_move(table, games):
    outcome = table.sends(between_red_and_orange(games, OPENING | row("o4", x=3)))
    assert (outcome.result, table.game.version, table.asks) == ("unsure", 1, "tile")
    assert [answer.tile for answer in table.notice.prompt.answers[:2]] == [tile("o4"), tile("r4")]
    assert decode(table.notice.picture).shape == (160, 160, 3)
    table.answers(1)
    assert scores(table.game) == [("Ann", 3), ("Ben", 4)]


def test_an_answer_that_makes_the_move_illegal_is_remembered(table, games):
    photo = between_red_and_orange(games, OPENING | row("o4", x=3))
    table.sends(photo)
    table.answers(0)
    assert table.sends(photo).reasons == ("mismatch",)


def test_a_hopelessly_blurred_photo_changes_nothing(table):
    outcome = table.shows(OPENING | SECOND, replace(small_table(), light=Light(blur=0.2)))
    assert (outcome.result, table.game.version) == ("unsure", 1)


def test_the_last_turn_leaving_the_table_offers_an_undo(table):
    table.shows(OPENING | SECOND)
    outcome = table.shows(OPENING)
    assert (outcome.result, table.asks, table.game.version) == ("unsure", "missing", 2)
    table.answers(0)
    assert scores(table.game) == [("Ann", 3)]


def test_tiles_of_a_turn_entered_as_points_are_not_scored_again(table):
    table.enters(Points(3))
    table.shows(OPENING | SECOND | THIRD)
    assert scores(table.game) == [("Ann", 3), ("Ben", 3), ("Ann", 4)]
    assert dict(table.game.turns[1].tiles) == SECOND


def test_a_board_entered_by_hand_is_found_at_its_own_origin(games):
    table = Table(games)
    table.enters(Place(tuple(column("r3 r2 r1", x=40, y=7).items())))
    table.shows(OPENING | FOURTH)
    assert table.game.turns[-1].tiles == (((40, 6), tile("r4")),)


def test_an_open_hand_of_cubes_outnumbers_the_opening_but_is_not_it(games):
    scene = small_table(cubes=True, size=(800, 600))
    held = hand([tile(word) for word in ("r1", "r2", "g4", "y5", "y6", "b3")], (-3, 0), 1.5, standing=False)
    table, scene = Table(games, CUBES), replace(scene, pieces=tuple(held))
    assert table.shows({}, scene).result == "unsure"
    table.shows(row("r1 r2"), scene)
    table.shows(row("r1 r2") | SECOND, scene, azimuth=40)
    assert scores(table.game) == [("Ann", 2), ("Ben", 3)]


def test_the_board_printed_on_the_box_is_neither_the_opening_nor_a_move(games):
    scene = small_table(size=(800, 600))
    lid = [
        replace(piece, cell=None)
        for piece in laid(row("g1 g2 g3", x=5, y=-3) | column("b1 y1 o1", x=5, y=-2), seed=1)
    ]
    table, scene = (
        Table(games),
        replace(scene, pieces=tuple(lid), view=replace(scene.view, target=(0, 1), scale=48)),
    )
    table.shows(row("r1 r2"), scene)
    table.shows(row("r1 r2") | SECOND, scene)
    assert scores(table.game) == [("Ann", 2), ("Ben", 3)]


def test_a_heap_of_tiles_is_no_game_under_way(games):
    heap = row("r1 g2 b3 y4") | row("o5 r6 g1 b2", y=1)
    table = Table(games)
    assert (table.shows(heap).result, table.asks) == ("unsure", "unseen")


def test_evidence_never_shows_a_rack_that_faces_the_lens(table):
    rack = hand([tile(f"y{shape}") for shape in range(1, 7)], (1, -1.8), 0, standing=True)
    photo = photo_of(OPENING | SECOND, replace(small_table(), pieces=tuple(rack)), elevation=45)
    outcome = table.sends(photo)

    def yellow(picture):
        return np.count_nonzero(
            cv2.inRange(cv2.cvtColor(picture, cv2.COLOR_BGR2HSV), (22, 150, 90), (36, 255, 255))
        )

    assert outcome.result == "scored"
    assert yellow(photo) > 500
    assert yellow(decode(table.games.history.photo(table.id, table.game.turns[-1].id))) == 0


def test_a_cell_that_was_said_to_be_empty_is_asked_about_when_a_tile_lies_there(table, games):
    ghost = Seen((3, 0), ((tile("r4"), 0.4), (tile("r5"), 0.2)), presence=0.6)
    games.tell(table.id, [Photographed((ghost,))])
    table.answers(len(table.notice.prompt.answers) - 1)
    assert table.shows(OPENING).result == "unchanged"
    outcome = table.sends(between_red_and_orange(games, OPENING | row("o4", x=3)))
    assert (outcome.result, table.asks) == ("unsure", "tile")
