"""Loading a game in one go agrees with entering it, and its cost keeps in step with its length."""

import random
import sys
import tracemalloc
from contextlib import suppress

import pytest

from scorer import End, IllegalMove, Pass, Points, Redo, Refusal, Trade, Undo
from scorer.formats.notation import tile
from scorer.game.events import (
    NEW,
    Adopt,
    Amend,
    Correct,
    Delete,
    Entry,
    Fill,
    Insert,
    Reassign,
    Replace,
    Resume,
    Retell,
    SetBag,
)
from scorer.game.pad import boxes
from tests.scorer.playing import move, new, place, whole_game


def any_event(game, chance):
    def seat():
        return chance.choice([None, None, 0, 1, 2, 3])

    laid = chance.choice(whole_game(1)[: len(game.turns) + 1])
    play = chance.choice([laid, laid, Points(chance.randrange(9), seat()), Pass(seat()), Trade(1, seat())])
    index, shift = chance.randrange(len(game.turns) + 1), chance.random() < 0.5
    start = chance.randrange(len(game.record) + 1)
    kept = [entry for entry in game.record[start:] if chance.random() < 0.8]
    return chance.choice(
        [
            *[play] * 7,
            *[Undo(), Redo()] * 2,
            chance.choice([End(seat()), Resume(), Resume(), SetBag(chance.choice([0, 1, 30]))]),
            chance.choice([Adopt(game.board, (4, 5, 6), seat()), Resume()]),
            Amend(chance.choice([1, *(entry.id for entry in game.record)]), (1, 2, 3), seat()),
            Replace(index, play),
            Insert(index, play, shift),
            Delete(index, shift),
            Reassign(index, chance.randrange(4), shift),
            Fill(index, move("+r1 +r2")),
            Correct(chance.choice([(0, 0), *game.board]), tile("b3")),
            Retell(start, (*kept, *[Entry(NEW, play)] * chance.randrange(3)), joins=shift),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_restoring_agrees_with_entering_one_event_at_a_time(seed):
    chance, game, events = random.Random(seed), new(3), []
    while len(events) < 60:
        with suppress(Refusal):
            event = any_event(game, chance)
            earlier, game = game, game.apply(event)
            events.append(event)
            if isinstance(event, Undo):
                assert (game, game.undone) == (earlier.before, earlier)
            elif not isinstance(event, Redo | Retell):
                assert (game.before, game.before.version, game.undone) == (earlier, earlier.version, None)
    *_, played_in_full = game.stages()
    for other in (new(3).restore(events), new(3).apply(*events[:25]).restore(events[25:])):
        assert other == game == played_in_full
        assert (other.version, other.before, other.undone) == (60, game.before, game.undone)
        assert (other.can_undo, other.can_redo) == (bool(game.before), bool(game.undone))
        told = Retell(len(game.record), (Entry(NEW, Pass()),))
        assert other.apply(told).record == game.apply(told).record


@pytest.mark.parametrize("shift", [Delete(1, shift=False), Insert(1, Pass(0), shift=False)])
def test_later_turns_keep_their_players_after_adopted_totals(shift):
    game = new(3).restore([Adopt({}, (0, 0, 0), next=2), Points(1), Points(2), Points(3), Points(4), shift])
    assert {turn.points: turn.player for turn in game.turns if turn.points > 2} == {3: 1, 4: 2}


NEVER_ENTERED = {
    "an illegal move": ([place("+r1 +r1"), Points(2), Replace(1, Points(3))], IllegalMove),
    "a turn after the end": ([End(), Points(2)], Refusal),
    "an unknown player, though undone": ([Points(2, player=5), Undo()], Refusal),
    "an edit of no turn, though undone": ([Points(2), Delete(1), Undo()], Refusal),
    "too few totals, though undone": ([Adopt({}, (1,)), Undo()], Refusal),
}


@pytest.mark.parametrize(("events", "refusal"), NEVER_ENTERED.values(), ids=NEVER_ENTERED)
def test_restoring_refuses_what_could_never_be_entered(events, refusal):
    with pytest.raises(refusal):
        new().restore(events)


LONG_GAMES = {
    "typed turns": lambda turn: [Points(2), Points(3)],
    "the first turn corrected": lambda turn: [Points(2), Replace(0, Points(3))],
    "turns slipped in": lambda turn: [Points(2), Insert(turn, Points(3), shift=False)],
    "the bag counted": lambda turn: [Points(2), SetBag(30)],
    "told anew": lambda turn: [Points(2), Retell(turn, (Entry(NEW, Points(3)),))],
    "undone and redone": lambda turn: [Points(2), Undo(), Redo()],
}


def cost(events):
    """The lines of Python that run, and the most bytes held."""
    lines, tracer = 0, sys.gettrace()

    def count(frame, event, value):
        nonlocal lines
        lines += 1
        return count

    sys.settrace(count)
    try:
        boxes(new().restore(events))
    finally:
        sys.settrace(tracer)
    tracemalloc.start()
    try:
        new().restore(events)
        return lines, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("step", LONG_GAMES.values(), ids=LONG_GAMES)
def test_ten_times_the_events_cost_about_ten_times(step):
    new().apply(Points(2))  # fills the caches
    short, long = (cost([event for turn in range(turns) for event in step(turn)]) for turns in (30, 300))
    assert long[0] < 12 * short[0]
    assert long[1] < 20 * short[1]
