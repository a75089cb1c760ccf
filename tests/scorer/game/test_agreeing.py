"""Correcting the head starts and the target during a game."""

import pytest

from scorer import End, Game, HouseRules, Points, Redo, Refusal, Undo
from scorer.game.events import Agree, Delete, Join, Resume, SetBag, Swap
from scorer.game.pad import boxes
from scorer.game.rematch import rematch_lineup
from scorer.game.standings import outcome
from tests.scorer.playing import NAMES, whole_game

REACHING = [Points(8), Points(4), Points(12)]  # Ann has 20, and Ben 4 with a head start of 5


def game_to(target):
    return Game.new(NAMES[:2], rules=HouseRules((0, 5), target))


CASES = {
    "another head start": (None, [Points(8), Agree((3, 10))], (11, 10), None),
    "no head start after all": (None, [Points(8), Points(4), Agree((0, 0))], (8, 4), None),
    "a head start reaches the target": (20, [Points(8), Points(4), Agree((0, 16), 20)], (8, 20), "reached"),
    "less of one falls short of it": (9, [Points(8), Points(4), Agree((0, 4), 9)], (8, 8), None),
    "a lowered target ends the game": (50, [*REACHING, Agree((0, 5), 20)], (20, 9), "reached"),
    "a raised one reopens it": (20, [*REACHING, Agree((0, 5), 21)], (20, 9), None),
    "one that is raised too little does not": (15, [*REACHING, Agree((0, 5), 18)], (20, 9), "reached"),
    "play goes on to the new one": (20, [*REACHING, Agree((0, 5), 21), Points(12)], (20, 21), "reached"),
    "no target after all": (20, [*REACHING, Agree((0, 5)), Points(24)], (20, 33), None),
    "an end that the table gave stays": (50, [*REACHING, End(0), Agree((0, 9), 10)], (26, 13), "went_out"),
    "an earlier edit counts": (50, [*REACHING, Agree((0, 5), 20), Delete(2)], (8, 9), None),
    "it follows a later swap": (None, [Points(8), Agree((0, 9)), Swap(0, 1)], (17, 0), None),
    "a newcomer gets one": (None, [Points(8), Join("Cy", 1, 2), Agree((0, 5, 7))], (8, 5, 9), None),
}


@pytest.mark.parametrize(("target", "events", "totals", "ending"), CASES.values(), ids=CASES)
def test_totals_and_ending(target, events, totals, ending):
    before = game_to(target).apply(*events[:-1])
    game = before.apply(events[-1])
    assert (game.totals, game.ending) == (totals, ending)
    assert game.apply(Undo()) == before
    assert game.apply(Undo(), Redo()) == game == game_to(target).restore(events)


def test_the_turn_that_reached_the_old_target_still_goes_out():
    for seed in range(10):
        turns = whole_game(seed)
        plain = Game.new(NAMES[:2]).apply(*turns)
        if plain.went_out is not None and plain.scores[plain.went_out] > min(plain.scores):
            break
    game = Game.new(NAMES[:2], rules=HouseRules(play_to=max(plain.scores))).apply(*turns)
    assert (game.ending, game.totals) == ("reached", plain.scores)
    game = game.apply(Agree((0, 0), 999))
    assert (game.ending, game.totals, game.turns) == ("went_out", plain.totals, plain.turns)


def test_the_pad_the_results_and_the_rematch_have_the_corrected_rules():
    game = game_to(50).apply(*REACHING, SetBag(9), Agree((2, 0), 22))
    assert [box.total for box in boxes(game)] == [10, 4, 22]
    assert [(one.head_start, one.scored) for one in outcome(game).results] == [(2, 20), (0, 4)]
    assert rematch_lineup(game).rules == HouseRules((2, 0), 22)


def test_a_target_that_was_played_past_is_kept_for_the_rematch():
    game = game_to(20).apply(*REACHING, Resume(), Agree((0, 7)))
    assert (game.over, rematch_lineup(game).rules) == (False, HouseRules((0, 7), 20))


REFUSED = {
    "for every player": Agree((5,)),
    "A head start is 0 to 999": Agree((0, -1)),
    "1 to 999": Agree((0, 0), 0),
    "Ben's head start would already win": Agree((0, 30), 30),
}


@pytest.mark.parametrize(("cause", "event"), REFUSED.items(), ids=REFUSED)
def test_what_a_new_game_refuses_is_refused(cause, event):
    with pytest.raises(Refusal, match=cause):
        game_to(50).apply(Points(4), event)
