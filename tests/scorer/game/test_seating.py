"""Who opens, swaps, another order, joining and leaving."""

import random
from contextlib import suppress

import pytest

from scorer import CLASSIC, End, Game, HouseRules, Pass, Place, Points, Redo, Refusal, Trade, Undo
from scorer.formats.event_json import event_json, parse_event
from scorer.game.entering import interpret_entry
from scorer.game.events import (
    NEW,
    Adopt,
    Delete,
    Entry,
    Insert,
    Join,
    Leave,
    Opener,
    Order,
    Reassign,
    Rejoin,
    Retell,
    SetBag,
    Swap,
)
from scorer.game.pad import boxes, rounds
from scorer.game.rematch import rematch_lineup
from scorer.game.table import Ending
from tests.scorer.playing import NAMES, new, place, whole_game

TURN = Trade(1)


def played_by(game):
    return " ".join(game.players[turn.player] for turn in game.turns)


# Ann, Ben and Cy sit down.
ORDERS = {
    "nobody tapped": ([TURN] * 4, "Ann Ben Cy Ann"),
    "the last tap opens": ([Opener(1), Opener(2), TURN, TURN], "Cy Ann"),
    "an order keeps the opener": ([Opener(1), Order((0, 2, 1)), TURN, TURN, TURN], "Ben Ann Cy"),
    "an order holds from the last turn on": ([TURN, Order((0, 2, 1)), TURN, TURN, TURN], "Ann Cy Ben Ann"),
    "an order is a circle": ([TURN, Order((2, 0, 1)), TURN], "Ann Ben"),
    "a swap renames the past": ([TURN, TURN, Swap(0, 1), TURN, TURN], "Ben Ann Cy Ben"),
    "a newcomer after the last player is next": ([TURN, Join("Di", 0), TURN, TURN], "Ann Di Ben"),
    "a newcomer waits for their place": ([TURN, Join("Di", 1), TURN, TURN, TURN], "Ann Ben Di Cy"),
    "a newcomer does not take the opening": ([Join("Di", 2), TURN], "Ann"),
    "leaving at one's turn": ([TURN, Leave(1), TURN, TURN, TURN], "Ann Cy Ann Cy"),
    "the opener leaves": ([Leave(0), TURN, TURN, TURN], "Ben Cy Ben"),
    "coming back elsewhere": ([TURN, Leave(1), Rejoin(1, 2), TURN, TURN, TURN], "Ann Cy Ben Ann"),
    "a pinned turn after an order": (
        [TURN, Order((0, 2, 1)), TURN, TURN, TURN, Delete(2, shift=False)],
        "Ann Cy Ann",
    ),
    "one turn given to a newcomer": (
        [TURN, Join("Di", 2), Leave(1), TURN, TURN, TURN, Reassign(1, 3, shift=False)],
        "Ann Di Di Ann",
    ),
}


@pytest.mark.parametrize(("events", "names"), ORDERS.values(), ids=ORDERS)
def test_who_plays(events, names):
    assert played_by(new(3).apply(*events)) == names


REFUSED = {
    "an opener after a turn": ([TURN, Opener(1)], "has begun"),
    "a swap with oneself": ([Swap(1, 1)], "two different"),
    "a swap with nobody": ([Swap(1, 3)], "no such player"),
    "an order that lacks one": ([Order((0, 1))], "everyone"),
    "an order with one twice": ([Order((0, 1, 1))], "everyone"),
    "an order with a leaver": ([Leave(2), Order((0, 2, 1))], "everyone"),
    "a second Ann": ([Join(" ann ", 0)], "Two players"),
    "no name": ([Join(" ", 0)], "needs a name"),
    "a total below 0": ([Join("Di", 0, -1)], "0 to 999"),
    "a ninth": ([*(Join(name, 0) for name in NAMES[3:]), Join("Ida", 0)], "room for 8"),
    "no hand in the bag": ([SetBag(5), Join("Di", 0)], "too few"),
    "after a leaver": ([Leave(1), Join("Di", 1)], "Ben has left"),
    "leaving twice": ([Join("Di", 0), Leave(1), Leave(1)], "Ben has left"),
    "leaving one alone": ([Leave(0), Leave(1)], "alone"),
    "a leaver's turn": ([Leave(1), Trade(1, player=1)], "Ben has left"),
    "a leaver goes out": ([Leave(1), End(1)], "Ben has left"),
    "a turn given to a leaver": ([Leave(1), TURN, Reassign(0, 1)], "had left"),
    "a turn from before joining": ([TURN, Join("Di", 0), Reassign(0, 3)], "no such player"),
    "a turn put in before joining": ([TURN, Join("Di", 0), Insert(0, Trade(1, 3))], "no such player"),
    "a retelling without the join": (
        [Join("Di", 0), Retell(0, (Entry(NEW, Trade(1, 3)),))],
        "no such player",
    ),
    "totals without the newcomer": ([Join("Di", 0), Adopt({}, (1, 2, 3))], "every player"),
    "back without leaving": ([Rejoin(1, 0)], "playing already"),
    "joining after the end": ([End(), Join("Di", 0)], "is over"),
}


@pytest.mark.parametrize(("events", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals(events, cause):
    game = new(3).apply(*events[:-1])
    with pytest.raises(Refusal, match=cause):
        game.apply(events[-1])


def test_a_newcomer_draws_six_and_a_leaver_puts_them_back():
    game = new(3).apply(place("+r1 +r2"), Join("Di", 1, 20))
    assert (game.bag, game.totals, game.order) == (82, (2, 0, 0, 20), (0, 1, 3, 2))
    game = game.apply(Leave(0))
    assert (game.bag, game.hands, game.left) == (88, (0, 6, 6, 6), {0})
    assert game.apply(Rejoin(0, 1)).totals == (2, 0, 0, 20)
    assert game.apply(Points(4), Leave(1)).bag is None


def test_short_hands_fill_up_from_what_a_leaver_put_back():
    game = new(3).apply(SetBag(1), place("+r1 +r2 +r3"), Leave(1))
    assert (game.bag, game.hands) == (6, (4, 0, 6))
    game = game.apply(place("r1 r2 r3 +r4"), place("r1 r2 r3 r4 +r5"))
    assert (game.bag, game.hands) == (2, (6, 0, 6))


def test_the_bag_is_unknown_when_a_hand_of_unknown_size_goes_back():
    assert new(3).apply(SetBag(0), Leave(1)).bag is None


def test_only_those_who_stay_need_to_pass():
    game = new(3).apply(Leave(2), SetBag(0), Pass())
    assert not game.over and game.apply(Pass()).ending is Ending.ALL_PASSED


def test_who_has_left_cannot_win():
    game = new(3).apply(Points(12), Points(3), Points(2), Leave(0), End())
    assert (game.totals, game.winners) == ((12, 3, 2), (1,))


def test_a_head_start_goes_with_the_person_and_can_win_or_lose_the_game():
    game = Game.new(NAMES[:2], rules=HouseRules((0, 10), play_to=15)).apply(Points(6), Points(2))
    swapped = game.apply(Swap(0, 1))
    assert (swapped.players, swapped.totals, swapped.winners) == (("Ben", "Ann"), (16, 2), (0,))
    assert [box.total for box in boxes(swapped)] == [16, 2]
    assert swapped.opening == game.opening
    assert not swapped.apply(Swap(0, 1)).over
    with pytest.raises(Refusal, match="already win"):
        game.apply(Join("Cy", 0, 15))


ROUNDS = {
    "from the opener": ([Opener(1), TURN, TURN, TURN, TURN], [[2, 0, 1], [None, 3, None]]),
    "in another order": ([TURN, Order((0, 2, 1)), TURN, TURN, TURN], [[0, 2, 1], [3, None, None]]),
    "with a newcomer": (
        [TURN, Join("Di", 0), *[TURN] * 4],
        [[0, None, None, None], [None, 2, 3, 1], [4, None, None, None]],
    ),
    "with a wrong opener, whose turn went to another": (
        [Opener(2), Points(4, player=0), *[TURN] * 3],
        [[0, 1, 2], [3, None, None]],
    ),
    "without the opener": ([TURN, Leave(0), *[TURN] * 4], [[0, None, None], [None, 1, 2], [None, 3, 4]]),
}


@pytest.mark.parametrize(("events", "rows"), ROUNDS.values(), ids=ROUNDS)
def test_the_pads_rounds(events, rows):
    assert [[box and box.index for box in row] for row in rounds(new(3).apply(*events))] == rows


def test_a_rematch_takes_those_who_stayed_in_their_order():
    game = Game.new(NAMES[:3], rules=HouseRules((0, 5, 9)))
    game = game.apply(Opener(2), TURN, Join("Di", 0, 20), Leave(1), End())
    assert rematch_lineup(game) == (("Ann", "Di", "Cy"), 0, HouseRules((0, 0, 9)))


def any_seating(game, chance):
    one, other = (chance.randrange(len(game.players)) for _ in range(2))
    name = NAMES[len(game.players) % len(NAMES)]
    order = Order(chance.sample(game.order, len(game.order)))
    return chance.choice(
        [Opener(one), Swap(one, other), order, Join(name, one, other), Leave(one), Rejoin(one, other)]
    )


@pytest.mark.parametrize("seed", range(8))
def test_every_tile_is_in_one_place_and_every_change_can_be_undone(seed):
    chance, game, events = random.Random(seed), new(3), []
    for turn in whole_game(0, 3):
        for event in (any_seating(game, chance), turn):
            with suppress(Refusal):
                before, game = game, game.apply(event)
                events.append(event)
                assert game.bag + sum(game.hands) + len(game.board) == CLASSIC.pieces
                assert game.next in game.order and not any(game.hands[seat] for seat in game.left)
                if chance.random() < 0.1:
                    assert game.apply(Undo()) == before and game.apply(Undo(), Redo()) == game
    assert sum(not isinstance(event, Place) for event in events) > 10
    assert new(3).restore(parse_event(event_json(event)) for event in events) == game


@pytest.mark.parametrize("seed", range(12))
def test_an_edit_that_does_not_shift_leaves_every_other_turn_with_its_player(seed):
    chance, game = random.Random(seed), new(3).apply(TURN)
    for _ in range(40):
        with suppress(Refusal):
            game = game.apply(chance.choice([TURN, TURN, any_seating(game, chance)]))
    for index, turn in enumerate(game.turns):
        seat = chance.choice(game.before_turn(index).order)
        for edit in (
            Delete(index, False),
            Reassign(index, seat, False),
            Insert(index, Trade(1, seat), False),
        ):
            after = game.apply(interpret_entry(game, edit))
            had = {one.id: one.player for one in game.turns if one is not turn}
            assert all(one.player == had[one.id] for one in after.turns if one.id in had)
