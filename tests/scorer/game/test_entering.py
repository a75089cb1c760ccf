"""New entries do what the table means, and stored ones what they always did."""

import pytest

from scorer import End, Game, Pass, Points, Refusal, Trade, Undo
from scorer.formats.event_json import event_json, parse_event
from scorer.game.entering import interpret_entry, query_points
from scorer.game.events import Delete, Fill, Insert, Reassign, Rename, Replace, SetBag
from scorer.game.standings import outcome
from tests.scorer.playing import move, place

PAIR, TRIO = Game.new(["Ann", "Ben"]), Game.new(["Ann", "Ben", "Cy"])
WENT_OUT = PAIR.apply(Points(4), Points(5), Points(8), End(0))


def entering(game, *events):
    for event in events:
        game = game.apply(parse_event(event_json(interpret_entry(game, event))))
    return game


def test_the_player_who_was_named_for_a_deleted_turn_keeps_the_next():
    game = TRIO.apply(Points(4, 2), Points(4), Points(5), Points(6))
    assert entering(game, Delete(0)).totals == (5, 6, 4)
    assert entering(game, Delete(0), Undo()) == game
    assert game.apply(Delete(0)).totals == (4, 5, 6)  # as it was stored


@pytest.mark.parametrize(
    ("edit", "totals", "over"),
    [
        (Reassign(2, 1), (4, 19), True),
        (Delete(2), (4, 5), False),
        (Delete(0), (5, 14), True),
        (Delete(0, shift=False), (14, 5), True),
        (Insert(1, Pass()), (9, 14), True),
        (Replace(2, Points(9)), (19, 5), True),
    ],
)
def test_the_six_follows_the_turn_that_went_out(edit, totals, over):
    game = entering(WENT_OUT, edit)
    assert (game.totals, game.over) == (totals, over)


def test_an_empty_bag_stays_empty_after_a_typed_turn():
    game = entering(PAIR, SetBag(0), Points(4), Replace(0, Points(5)))
    with pytest.raises(Refusal, match="bag is empty"):
        entering(game, Trade())
    assert PAIR.apply(SetBag(0), Points(4), Trade()).bag is None  # as it was stored


def test_filled_tiles_cannot_lie_under_later_ones():
    with pytest.raises(Refusal, match="on top of"):
        entering(PAIR, Points(2), place("+r1"), Fill(0, move("+r2 +r3")))


@pytest.mark.parametrize(
    ("before", "points", "odd"),
    [([], Points(1), False), ([Pass()], Points(1), False), ([Points(2)], Points(1), True)]
    + [
        ([], Points(points, qwirkles=count), odd)
        for points, count, odd in [(13, 1, True), (13, 0, False), (14, 1, False), (25, 2, True)]
    ],
)
def test_points_that_no_such_turn_can_score_are_queried(before, points, odd):
    assert bool(query_points(PAIR.apply(*before), points)) == odd


def test_names_can_be_changed_and_swapped_and_undone():
    game = entering(PAIR, Points(4), Rename(0, " Cy "), Rename(1, "Ann"), Points(5), Delete(0, shift=False))
    assert (game.players, game.totals) == (("Cy", "Ann"), (0, 5))
    assert game.apply(*[Undo()] * 4).players == ("Ann", "Ben")
    for wrong in (Rename(0, "ann"), Rename(0, " "), Rename(2, "Di")):
        with pytest.raises(Refusal):
            game.apply(wrong)


def test_who_takes_over_a_seat_gets_its_points_but_not_its_records():
    game = PAIR.apply(Points(12, qwirkles=1), Points(3), Rename(0, "Cy", handover=True), Points(4), End())
    first = outcome(game).results[0]
    assert (first.name, first.total, first.qwirkles, first.best_turn) == ("Cy", 16, 0, 4)
