"""How the benchmark of films judges a pad."""

import pytest

from cli.benchmark.films import compare_with_script, script_for
from scorer.game.events import Trade
from scorer.messages import Message
from vision.render.people.acts import Mishap
from vision.replay import Problem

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


# Each problem is a kind, and the seconds from the first tile of the turn that the pad has missed.
PROBLEMS = {
    "no word": ([], True),
    "a question before that turn": ([("unsure", -1)], True),
    "a false call": ([("illegal", 1)], True),
    "a question from that turn on": ([("unsure", -1), ("unsure", 1)], False),
}


@pytest.mark.parametrize(("raised", "silent"), PROBLEMS.values(), ids=PROBLEMS)
def test_wrong_in_silence(script, raised, silent):
    laid_at = min(reach.at for reach in script.reaches if reach.turn == MISSED and reach.tile)
    pad = script.game.before_turn(MISSED).apply(Trade(1))
    problems = [Problem(kind, Message("Whose turn was that?"), laid_at + after) for kind, after in raised]
    screening = compare_with_script(script, pad, problems)
    assert (screening.right, screening.exact, screening.wrong_in_silence) == (MISSED, False, silent)
