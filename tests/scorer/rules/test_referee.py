import pytest

from scorer import judge
from scorer.formats.notation import position, tile
from scorer.rules.referee import beyond_doubt, board_faults, judge_in_play

# A tile is a colour's initial and a shape's number; + marks the move, / starts a row.
CASES = {
    "a lone opening tile": ("+r1", 1, set()),
    "an opening line": ("+r1 +r2 +r3", 3, set()),
    "old tiles count too": ("r1 r2 +r3", 3, set()),
    "a corner scores both lines": ("r1 r2 / b1 +b2", 4, set()),
    "both ends of a line": ("+r1 r2 +r3", 3, set()),
    "a row of four and a column of two": (". . . . b5 / . . . . g5 / r1 r2 r3 r4 +r5", 8, set()),
    "a Qwirkle": ("r1 r2 r3 r4 r5 +r6", 12, set()),
    "two Qwirkles": ("+r1 r2 r3 r4 r5 r6 / o1 / y1 / g1 / b1 / p1", 24, set()),
    "joining two lines": ("r1 r2 +r3 r4", 4, set()),
    "a twin at the far end": ("r1 r2 +r1", 0, {"duplicate"}),
    "joining two lines with twins": ("r1 r2 +r3 r1", 0, {"duplicate"}),
    "colour and shape mixed": ("r1 r2 +b2", 0, {"mismatch"}),
    "the second line must fit too": ("r1 r2 / b1 +b3", 0, {"mismatch"}),
    "a seventh tile": ("r1 r2 r3 r4 r5 r6 +r1", 0, {"duplicate", "too_long"}),
    "two lines": ("r1 +r2 / +b1", 0, {"not_in_one_line"}),
    "a gap": ("r1 r2 r3 / +b1 . +b3", 0, {"gap"}),
    "diagonals do not touch": ("r1 / . +r2", 0, {"not_connected"}),
}


@pytest.mark.parametrize(("drawing", "points", "reasons"), CASES.values(), ids=CASES)
def test_verdict(drawing, points, reasons):
    verdict = judge(*position(drawing))
    assert (verdict.points, set(verdict.reasons)) == (points, reasons)


def test_a_tile_on_another_is_the_only_reason_given():
    board, move = position("r1 . +b4")
    assert judge(board, [*move, ((0, 0), tile("g2"))]).reasons == ("occupied",)


def test_only_the_twins_are_marked():
    assert judge(*position("r1 r2 +r1")).faults[0].cells == ((0, 0), (2, 0))


def test_a_board_lists_every_faulty_line():
    board, _ = position("r1 r1 / b2")
    assert {fault.reason for fault in board_faults(board)} == {"duplicate", "mismatch"}


AFTER_A_FOUL = {
    "an old duplicate": ("r1 r1 +r2", 3, set()),
    "a third copy": ("r1 r1 +r1", 0, {"duplicate"}),
    "an old stranger": ("r1 r2 b3 +r4", 4, set()),
    "a second stranger": ("r1 r2 b3 +g5", 0, {"mismatch"}),
    "six in a faulty line are no Qwirkle": ("r1 r1 r2 r3 r4 +r5", 6, set()),
    "joining twins is new": ("r1 +r2 r1", 0, {"duplicate"}),
}


@pytest.mark.parametrize(("drawing", "points", "reasons"), AFTER_A_FOUL.values(), ids=AFTER_A_FOUL)
def test_only_new_faults_count_in_a_game(drawing, points, reasons):
    verdict = judge_in_play(*position(drawing))
    assert (verdict.points, set(verdict.reasons)) == (points, reasons)


DOUBTS = {  # here + marks the doubtful cells
    "a twin in doubt": ("r1 r2 +r1", set()),
    "a hole taken for a tile joins two lines": ("r1 r2 +r3 b4", set()),
    "and makes twins": ("r1 +r2 r1", set()),
    "and a line of seven": ("r1 r2 r3 +r4 r5 r6 r1", set()),
    "twins beside the doubt": ("r1 r1 +r2", {"duplicate"}),
    "a mismatch beside the doubt": ("r1 b2 +r3", {"mismatch"}),
}


@pytest.mark.parametrize(("text", "reasons"), DOUBTS.values(), ids=DOUBTS)
def test_a_fault_is_beyond_doubt_only_without_the_doubtful_tiles(text, reasons):
    board, doubts = position(text)
    tiles = {**board, **dict(doubts)}
    assert board_faults(tiles)
    assert {fault.reason for fault in beyond_doubt(board_faults(tiles), tiles, dict(doubts))} == reasons
