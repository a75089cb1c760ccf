import pytest

from scorer import CUBES, End, Game, Pass, Place, Points, Redo, Refusal, Reroll, Tile, Trade, Undo
from scorer.formats.notation import position, tile
from scorer.game.events import Adopt, Correct, Delete, Fill, Insert, Reassign, Replace, Resume, SetBag
from scorer.game.pad import rounds
from scorer.tiles import Color, Shape
from tests.scorer.playing import move, new, place, whole_game

THREE_TURNS = place("+r1 +r2"), place(". . +r3"), place(". . . / . . +b3")  # 2, 3 and 2 points


def pad(game):
    return [(turn.player, turn.points) for turn in game.turns]


REFUSED = {
    "seven lines, one short of all Qwirkles": (new(), Points(83), "exactly 83"),
    "too many points": (new(), Points(85), "0 to 84"),
    "negative points": (new(), Points(-1), "0 to 84"),
    "a Qwirkle of 7 points": (new(), Points(7, qwirkles=1), "12 points"),
    "no tiles": (new(), Place([]), "at least one tile"),
    "a trade of seven": (new(), Trade(7), "1 to 6"),
    "a trade of none": (new(), Trade(0), "1 to 6"),
    "a trade beyond the bag": (new().apply(SetBag(2)), Trade(3), "bag holds: 2"),
    "a trade with an empty bag": (new().apply(SetBag(0)), Trade(), "empty"),
    "a trade in Cubes": (new(2, CUBES), Trade(1), "no trading"),
    "a re-roll in classic": (new(), Reroll(), "Only Qwirkle Cubes"),
    "a stranger": (new(), Pass(player=2), "no such player"),
    "a turn after the end": (new().apply(End()), Pass(), "over"),
    "a second end": (new().apply(End()), End(0), "over"),
    "a bag fuller than the box": (new(), SetBag(97), "0 to 96"),
    "a bag with less than nothing": (new(), SetBag(-1), "0 to 96"),
    "an undo of nothing": (new(), Undo(), "nothing to undo"),
    "a redo after a new turn": (new().apply(Pass(), Undo(), Points(3)), Redo(), "nothing to redo"),
    "stacking cannot stand": (new().apply(place("+r1")), place("+r2", stands=True), "on top"),
    "an edit of no turn": (new(), Delete(0), "no such turn"),
    "an illegal edit": (new().apply(*THREE_TURNS), Replace(1, place(". . +r1")), "twice"),
    "a correction of no tile": (new(), Correct((0, 0), tile("r1")), "No tile"),
    "more than the hand holds": (
        new().apply(SetBag(1), place("+r1 +r2 +r3 +r4 +r5 +r6"), Pass()),
        place(". / +b1 / +g1"),
        "Ann should hold no more than 1",
    ),
}


@pytest.mark.parametrize(("game", "event", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_the_cause(game, event, cause):
    with pytest.raises(Refusal, match=cause):
        game.apply(event)


@pytest.mark.parametrize(
    "names",
    [["Ann"], list("abcdefghi"), ["Ann", " "], ["Ann", "ann "], ["Ann", "x" * 41], ["Ann", "\x1b[2J"]],
)
def test_unusable_names(names):
    with pytest.raises(Refusal):
        Game.new(names)


def test_a_named_player_continues_the_order():
    game = new(3).apply(Pass(), Points(4, player=2), Points(5))
    assert pad(game) == [(0, 0), (2, 4), (0, 5)]
    assert [[box and box.total for box in row] for row in rounds(game)] == [[0, None, 4], [5, None, None]]


def test_going_out_ends_the_game_and_undo_opens_it():
    game = new().apply(*whole_game(1))
    last = game.turns[-1]
    assert (game.ending, last.bonus) == ("went_out", 6)
    again = game.apply(Undo())
    assert not again.over
    assert again.totals[last.player] == game.totals[last.player] - last.points - 6
    assert again.apply(Redo()) == game


def test_not_over_yet_takes_the_six_back_and_stops_counting_hands():
    game = new().apply(*whole_game(1))
    again = game.apply(Resume())
    assert (again.over, again.hands, sum(again.totals)) == (False, None, sum(game.totals) - 6)


def test_an_empty_bag_does_not_end_the_game_but_passing_on_it_does():
    assert not new().apply(Pass(), Pass()).over
    assert not new(2, CUBES).apply(SetBag(0), Pass(), Reroll(), Pass()).over
    game = new().apply(SetBag(0), Pass(), Pass())
    assert (game.ending, game.totals, game.winners) == ("all_passed", (0, 0), (0, 1))


def test_a_full_block_ends_the_game_with_no_bonus():
    rows = [[((x, y), Tile(color, shape)) for x, shape in enumerate(Shape)] for y, color in enumerate(Color)]
    game = new().apply(*map(Place, rows))
    assert (game.ending, game.bag, game.turns[-1].points, game.turns[-1].bonus) == ("blocked", 60, 84, 0)


def test_bare_points_lose_the_count_until_their_tiles_are_filled_in():
    game = new().apply(Points(9))
    assert (game.bag, game.unfilled) == (None, (0,))
    game = game.apply(Fill(0, move("+r1 +r2")))
    assert (game.bag, game.unfilled, game.totals, len(game.board)) == (94, (), (9, 0), 2)


def test_the_table_says_who_went_out():
    game = new().apply(Points(5), Points(8), End(went_out=0))
    assert (game.totals, game.winners, [turn.bonus for turn in game.turns]) == ((11, 8), (0,), [6, 0])


def test_a_foul_that_stands_scores_by_length_with_no_qwirkle():
    game = new().apply(place("+r1 +r2 +r3 +r4 +r5 +r1", stands=True))
    assert (game.totals, game.turns[0].qwirkles) == ((6, 0), 0)


def test_warnings_do_not_make_a_move_illegal():
    board, fourth = position("r1 r2 . . / r3 r1 r4 . / . r5 r1 r6 / . . r2 +r1")
    game = new().apply(Adopt(board, (0, 0)))
    assert "fourth red circle" in str(game.warnings(fourth)[0])
    assert game.judge(fourth).legal
    assert not new(2, CUBES).apply(Adopt(board, (0, 0))).warnings(fourth)
    assert "at least two" in str(new(2, CUBES).warnings(move("+r1"))[0])


EDITS = {
    "a forgotten trade moves later turns": (Insert(1, Trade()), [(0, 2), (1, 0), (0, 3), (1, 2)]),
    "or leaves them": (Insert(1, Trade(), shift=False), [(0, 2), (1, 0), (1, 3), (0, 2)]),
    "that was Ann": (Reassign(1, 0), [(0, 2), (0, 3), (1, 2)]),
    "that one alone was Ann": (Reassign(1, 0, shift=False), [(0, 2), (0, 3), (0, 2)]),
    "later turns are scored again": (Replace(0, place("+r4 +r2")), [(0, 2), (1, 3), (0, 2)]),
    "a shorter opening": (Replace(0, place(". +r2")), [(0, 1), (1, 2), (0, 2)]),
    "other points keep the tiles": (Replace(1, Points(10)), [(0, 2), (1, 10), (0, 2)]),
    "the last turn goes": (Delete(2), [(0, 2), (1, 3)]),
}


@pytest.mark.parametrize(("edit", "expected"), EDITS.values(), ids=EDITS)
def test_edits(edit, expected):
    game = new().apply(*THREE_TURNS)
    assert pad(game.apply(edit)) == expected
    assert game.apply(edit, Undo()) == game


def test_a_turn_that_no_longer_fits_is_kept_and_marked():
    game = new().apply(*THREE_TURNS, Correct((0, 0), tile("r3")))
    assert pad(game) == [(0, 2), (1, 0), (0, 2)]
    assert [bool(turn.misfit) for turn in game.turns] == [False, True, False]
    assert [turn.id for turn in game.turns] == [1, 2, 3]


def test_adopting_a_game_in_progress():
    game = new().apply(Points(3), Adopt(position("r1 r2 r3")[0], (20, 31), next=0), place(". . . +r4"))
    assert (game.totals, game.bag, game.unfilled, game.next) == ((24, 31), 92, (), 1)
