"""How the benchmark of films judges a pad."""

from dataclasses import replace

import pytest

from lab.benchmark.films import compare_with_script, script_for
from lab.simulator.script import Mishap
from scorer.game.events import Place, Trade
from scorer.messages import Message
from vision.replay import Problem
from vision.turns.evidence.open_turns import cells_of

TURNS, MISSED = 6, 3


@pytest.fixture(scope="module")
def script():
    return script_for(1, TURNS)


def test_seeds_take_the_mishaps_in_turn():
    assert {script_for(seed, TURNS).mishap for seed in range(len(Mishap))} == set(Mishap)


def test_a_true_pad_is_flawless(script):
    screening = compare_with_script(script, script.game, [])
    assert screening.flawless
    assert not screening.wrong_in_silence


@pytest.mark.parametrize(("marked", "silent"), [(None, True), (MISSED - 1, True), (MISSED, False)])
def test_a_wrong_turn_needs_a_question_about_its_own_tiles(script, marked, silent):
    turns = script.game.turns
    pad = script.game.before_turn(MISSED).apply(Trade(1), *(Place(turn.tiles) for turn in turns[MISSED:]))
    question = Problem("unsure", Message("Whose turn was that?"), script.length)
    screening = compare_with_script(script, pad, [question], cells_of([turns[marked]] if marked else []))
    assert (screening.right, screening.exact, screening.wrong_in_silence) == (MISSED, False, silent)


def test_a_turn_in_the_wrong_place_needs_one_question(script):
    *first, last = script.game.turns
    turns = (*first[:-2], last, *first[-2:])
    pad = replace(script.game, turns=turns)
    assert compare_with_script(script, pad, []).wrong_in_silence
    assert not compare_with_script(script, pad, [], cells_of([last])).wrong_in_silence


def test_a_turn_that_is_missing_is_wrong_in_silence(script):
    pad = script.game.before_turn(TURNS - 1)
    assert compare_with_script(script, pad, [], pad.board.keys()).wrong_in_silence


# The seconds into the carton's stay at which the camera says that it cannot see.
NOTICES = {"in the spell": ([10], 1, 0), "twice": ([10, 15], 1, 1), "before it": ([-1], 0, 1)}


@pytest.mark.parametrize(("times", "true", "needless"), NOTICES.values(), ids=NOTICES)
def test_one_notice_for_a_spell_is_no_needless_question(script, times, true, needless):
    hidden = Message("Something covers the board.")
    problems = [Problem("unsure", hidden, script.incident.at + after, notice=True) for after in times]
    screening = compare_with_script(script, script.game, problems)
    assert (screening.notices, screening.questions) == (true, needless)
