"""What the review says of a turn and of a player, worked out from the rules."""

import pytest

from scorer import CLASSIC, CUBES, End, Place, Points, Trade
from scorer.formats.notation import position, tile
from scorer.game.events import Adopt, Correct, Delete, Fill, Join, Leave, Rename, Replace, Swap, Undo
from scorer.review.players import review_player
from scorer.review.positions import positions
from scorer.review.puzzles import puzzles
from scorer.review.set_ups import set_ups
from scorer.review.turns import review_turn
from tests.scorer.naive import score
from tests.scorer.playing import move, new, place
from tests.scorer.review.brute_force import careless_game, most_points, qwirkles_on_offer

REDS, BLUES = place("+r1 +r2 +r3"), place(". / +b1 +b2")  # 3, and then 2 + 2 + 2
CARELESS = place(". / . . +b3 +b2")  # after the reds it scores 2 + 2; alongside them, 2 + 2 + 2
# Two tiles for 3 points. The red one makes a Qwirkle, and the green one fits nowhere beside it.
ONE_SUFFICES = ". . . . . . . y5 / . . . r1 r2 r3 r4 r5 / . . b2 b1 . . . b5 / +g6 +r6 b6"


def reviews(game):
    return [review_turn(game, one) for one in positions(game)]


def bests(*events):
    return [review and review.best for review in reviews(new().apply(*events))]


def on_board(drawing, *before):
    board, laid = position(drawing)
    return new().apply(Adopt(board, (0, 0)), *before, Place(laid))


@pytest.mark.parametrize("seed", range(20))
def test_whole_games_agree_with_brute_force(seed):
    variant = (CLASSIC, CUBES)[seed % 2]
    game, board = careless_game(seed, variant, players=2 + seed % 3), {}
    found = reviews(game)
    assert sum(bool(one and one.missed) for one in found) > 5
    for turn, review in zip(game.turns, found, strict=True):
        assert bool(review) == bool(turn.tiles)
        if review:
            hand, after = [laid for _, laid in turn.tiles], {**board, **dict(turn.tiles)}
            assert review.best == most_points(board, hand) == score(board, review.best_move)
            assert {laid for _, laid in review.best_move} <= set(hand)
            opened = qwirkles_on_offer(after, variant.rolls) - qwirkles_on_offer(board, variant.rolls)
            assert len(review.set_up) == (0 if turn is game.turns[-1] else len(opened))
            board = after


SET_UPS = {
    "the fifth tile, though the sixth fits at both ends": ("r1 r2 r3 r4 +r5", "r6"),
    "a line of four": ("r1 r2 r3 +r4", ""),
    "a gap that one tile closes": ("r1 r2 r3 . r4 +r5 / . . b3 . b4 / . . g3 g2 g4", "r6"),
    "a gap between twins": ("r1 r2 r3 . r4 +r1 / . . b3 . b4 / . . g3 g2 g4", ""),
    "a row and a column": ("r1 r2 r3 r4 +r5 / . . . . b5 / . . . . g5 / . . . . y5 / . . . . o5", "r6 p5"),
    "all three sixth tiles are down": (". . r6 / +r5 r1 r2 r3 r4 / . r6 . r6", ""),
    "two of them are down": (". . r6 / +r5 r1 r2 r3 r4 / . r6", "r6"),
    "one end is blocked": (". r1 r2 r3 r4 +r5 / b2 b1", "r6"),
    "both ends are blocked": (". r1 r2 r3 r4 +r5 / b2 b1 . . . g5 g1", ""),
    "it was open before": ("r1 r2 r3 r4 r5 / . . +b3", ""),
    "the Qwirkle itself": ("r1 r2 r3 r4 r5 +r6", ""),
    "a faulty line of five": ("r1 r1 r3 r4 +r5", ""),
}


@pytest.mark.parametrize(("drawing", "needed"), SET_UPS.values(), ids=SET_UPS)
def test_qwirkles_set_up(drawing, needed):
    (review,) = reviews(on_board(drawing))
    assert sorted(one.needs for one in review.set_up) == sorted(map(tile, needed.split()))


def test_three_alike_cubes_leave_a_line_open():
    board, laid = position(SET_UPS["all three sixth tiles are down"][0])
    assert [one.needs for one in set_ups(board, laid, [tile("r5")], CUBES)] == [tile("r6")]


def test_a_gift_is_taken_only_by_the_next_turn():
    five, sixth = place("+r1 +r2 +r3 +r4 +r5"), place(". . . . . +r6")
    for between, taken in [((), True), ((Trade(1),), False)]:
        game = new(3).apply(five, *between, sixth, End())
        assert [gift.taken for gift in review_player(game, 0).gifts] == [taken]
    assert [one.index for one in review_player(game, 2).qwirkles] == [2]
    assert review_player(new().apply(five, End()), 0).gifts == ()


def test_some_of_the_tiles_may_score_more_than_all():
    (review,) = reviews(on_board(ONE_SUFFICES))
    assert (review.best, review.missed, [laid for _, laid in review.best_move]) == (12, 9, [tile("r6")])


def test_it_says_when_the_better_move_opens_a_qwirkle():
    (review,) = reviews(on_board("r1 r2 r3 r4 / b1 / b5 +r5"))
    assert (review.best, review.set_up, [one.needs for one in review.best_sets_up]) == (5, (), [tile("r6")])


def test_keeping_a_tile_is_no_lesson_for_whoever_went_out():
    game = on_board(ONE_SUFFICES)
    assert [one.missed for one in review_player(game, 0).lessons] == [9]
    assert review_player(game.apply(End(0)), 0).lessons == ()


UNSEEN = {
    "a typed turn hides the board from then on": ([REDS, Points(2), CARELESS], [3, None, None]),
    "a trade hides nothing": ([REDS, Trade(2), CARELESS], [3, None, 6]),
    "nor does a typed nought": ([REDS, Points(0), CARELESS], [3, None, 6]),
    "a typed turn that was filled in": ([Points(3), Fill(0, REDS.tiles), CARELESS], [3, 6]),
    "a photo of the board ends the doubt": (
        [Points(3), Adopt(dict(REDS.tiles), (3, 0)), CARELESS],
        [None, 6],
    ),
    "two typed turns whose tiles could not be told apart": (
        [REDS, Points(2, tiles=move(". / +b1 . +g3")), Points(2, tiles=()), place(". . . +r4")],
        [3, None, None, 4],
    ),
    "a turn between two such": (
        [REDS, Points(2, tiles=()), place(". . . +r4"), Points(2, tiles=move(". / +b1 . +g3"))],
        [3, None, None, None],
    ),
    "a miscount between two such": (
        [
            REDS,
            Points(2, tiles=()),
            Points(5, tiles=move(". . . +r4")),
            place(". . . . +r5"),
            Points(2, tiles=move(". / +b1 . +g3")),
        ],
        [3, None, None, None, None],
    ),
    "a typed turn whose tiles are no one move": (
        [REDS, Points(2, tiles=move(". / +b1 . +g3")), place(". . . +r4")],
        [3, None, 4],
    ),
}


@pytest.mark.parametrize(("events", "expected"), UNSEEN.values(), ids=UNSEEN)
def test_it_claims_nothing_about_unseen_tiles(events, expected):
    assert bests(*events) == expected


CORRECTED = {
    "other tiles for the turn": ([Replace(1, BLUES)], [(3, 0), (6, 0)]),
    "that correction undone": ([Replace(1, BLUES), Undo()], [(3, 0), (6, 2)]),
    "an older tile was misread": ([Correct((1, 0), tile("r5"))], [(3, 0), (4, 0)]),
    "the turn no longer fits": ([Correct((2, 0), tile("r5"))], [(3, 0), (2, 0)]),
    "the turn before it is gone": ([Delete(0)], [(2, 0)]),
}


@pytest.mark.parametrize(("edits", "expected"), CORRECTED.values(), ids=CORRECTED)
def test_it_reviews_the_game_as_corrected(edits, expected):
    assert [(one.best, one.missed) for one in reviews(new().apply(REDS, CARELESS, *edits))] == expected


def test_a_miscount_is_no_missed_move():
    review = review_player(new().apply(REDS, Points(4, tiles=BLUES.tiles)), 1)
    assert (review.average, review.lessons, review.best_placed) == (4, (), 1)


def test_a_foul_that_stood_is_no_lesson_and_its_line_goes_on():
    game = new().apply(REDS, place(". . . +r1", stands=True), place(". / . +b2"), place(". . . . +r4"))
    assert [(one.best, one.missed) for one in reviews(game)] == [(3, 0), (2, 0), (2, 0), (5, 0)]
    assert bests(REDS, place(". . . +g5", stands=True)) == [3, 0]
    column = place("+r1 / +r2 / +r3"), place(". / . / . / +r1", stands=True), place(". / . +r4")
    assert bests(*column) == [3, 2, 5]


def test_turns_go_with_their_people():
    game = new().apply(REDS, CARELESS, Swap(0, 1), Join("Cy", 1))
    assert (game.players[1], [one.missed for one in review_player(game, 1).lessons]) == ("Ann", [2])
    assert review_player(game, 2).average is None
    assert review_player(game.apply(Rename(1, "Di", handover=True)), 1).lessons == ()


def test_one_who_left_keeps_their_turns_and_hides_nothing():
    game = new(3).apply(REDS, CARELESS, Leave(1), place(". / +g1"), End())
    assert [one.missed for one in review_player(game, 1).lessons] == [2]
    assert (review_player(game, 2).reviewed, review_player(game, 2).unknown) == (1, 0)


def test_the_three_largest_lessons_and_five_puzzles():
    game = careless_game(0, CLASSIC, players=2)
    missed = sorted(
        (one.missed for one in reviews(game) if one and one.position.turn.player == 0), reverse=True
    )
    assert missed[3] > 0 and [one.missed for one in review_player(game, 0).lessons] == missed[:3]
    assert len(puzzles(game)) == 5 and all(one.missed and one.best >= 6 for one in puzzles(game))
