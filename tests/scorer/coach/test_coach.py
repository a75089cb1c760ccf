from scorer import CLASSIC, CUBES
from scorer.coach import best_moves, dead_cells, lines_of_five, swap
from scorer.formats.notation import position, tile
from scorer.rules.referee import judge_in_play
from scorer.rules.supply import unseen


def board(drawing):
    return position(drawing)[0]


def hand(words):
    return [tile(word) for word in words.split()]


def test_classic_counts_tiles_and_cubes_counts_colours():
    seen = hand("r1 r1 r2")
    assert [unseen(seen, CLASSIC)[one] for one in hand("r1 r2 r3")] == [1, 2, 3]
    assert [unseen(seen, CUBES)[one] for one in hand("r1 r3 b1")] == [12, 12, 15]


def test_a_line_of_five_names_its_tile_and_whether_it_can_come():
    five = board("r1 r2 r3 r4 r5")
    (line,) = lines_of_five(five, CLASSIC)
    assert (line.needs, line.ends, line.unseen, line.open) == (tile("r6"), ((-1, 0), (5, 0)), 3, True)
    assert not lines_of_five(five, CLASSIC, hand("r6 r6 r6"))[0].open


def test_dead_cells():
    assert dead_cells(board("r1 r2 r3 r4 r5 r6"), CLASSIC) == {(-1, 0), (6, 0)}
    assert dead_cells(board("r1 r2 / b1 . / g1 g3"), CLASSIC) == {(1, 1)}


def test_a_move_that_makes_five_is_flagged_unless_the_hand_holds_the_rest():
    four = board("r1 r2 r3 r4")
    assert best_moves(four, hand("r5"), CLASSIC)[0].opens == (tile("r6"),)
    assert best_moves(four, hand("r5 r6 r6 r6"), CLASSIC, count=None)[4].opens == ()


def test_a_move_that_closes_the_last_end_blocks():
    half_closed = board(". r1 r2 r3 r4 r5 / b2 b1 . . . g5")
    blocking = [hint for hint in best_moves(half_closed, hand("g1"), CLASSIC, count=None) if hint.blocks]
    assert [(hint.tiles[0][0], hint.blocks) for hint in blocking] == [((6, 1), (tile("r6"),))]


def test_going_out_outranks_a_few_more_points():
    table, last = board("r1 r2 r3 r4"), hand("r5 b5")
    assert best_moves(table, last, CLASSIC, bag=0)[0].goes_out
    assert not any(hint.goes_out for hint in best_moves(table, last, CLASSIC))


def test_a_stuck_hand_keeps_its_best_group():
    table, stuck = board("r1"), hand("b2 b3 b3 b4 g5 y6")
    assert best_moves(table, stuck, CLASSIC) == ()
    advice = swap(table, stuck, CLASSIC)
    assert (sorted(advice.give), sorted(advice.keep)) == (sorted(hand("b3 g5 y6")), sorted(hand("b2 b3 b4")))
    assert swap(table, stuck, CLASSIC, bag=1).give == (tile("b3"),)
    assert "pass" in str(swap(table, stuck, CLASSIC, bag=0).advice)
    assert "Roll" in str(swap(table, stuck, CUBES, bag=0).advice)


def test_a_line_whose_fault_stands_goes_on_as_in_the_game():
    board, _ = position("r1 r2 r1")
    hand = [tile("r4"), tile("r5")]
    assert [hint.points for hint in best_moves(board, hand[:1], CLASSIC, 1, in_play=True)] == [4]
    for hint in (hints := best_moves(board, hand, CLASSIC, None, in_play=True)):
        assert judge_in_play(board, hint.tiles).points == hint.points
    assert (hints[0].points, dead_cells(board, CLASSIC)) == (6, set())
