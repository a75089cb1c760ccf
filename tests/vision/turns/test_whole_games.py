"""Simulated people, from the opening to going out."""

from dataclasses import replace
from functools import cache

import pytest

from lab.benchmark.simulated_games import MuteTable, placing_turns, simulate
from lab.simulator.camera_reports import changes_of
from lab.simulator.script_writer import write_script
from scorer.game.game import Game
from vision.replay import Replay
from vision.turns.changes import Arm, Lifted, Waited

EXACT_WITH_NO_TAP = (1_000_000, 1_000_002, 1_000_003, 1_000_004, 1_000_005)
WITH_WRONG_ARMS = 1_000_001  # three of its turns go wrong
play = cache(simulate)


@pytest.mark.parametrize("seed", EXACT_WITH_NO_TAP)
def test_a_table_that_never_taps_ends_with_the_true_pad_and_one_question_at_most(seed):
    mute, _ = play(seed)
    assert (mute.exact, mute.questions <= 1) == (True, True)


@pytest.mark.parametrize("seed", [*EXACT_WITH_NO_TAP, WITH_WRONG_ARMS])
def test_the_truth_mends_every_game_and_spoils_no_turn(seed):
    _, helpful = play(seed)
    assert (helpful.exact, helpful.spoiled) == (True, 0)


@pytest.mark.xfail(
    strict=True, reason="a lone tile beside a trade, put down to the wrong arm, is not asked about"
)
def test_every_wrong_turn_comes_with_a_question_about_it():
    mute, _ = play(WITH_WRONG_ARMS)
    assert not mute.silent


def test_a_film_that_ends_with_the_bag_empty_tells_who_went_out_despite_a_wrong_arm():
    script = write_script(1_000_010)
    *changes, last = changes_of(script, 0, unknown=0, wrong=0, bag_in_sight=0)
    other = script.people[script.game.turns[-2].player]
    replay = Replay(Game.new(script.game.players, first=script.game.first))
    replay.add_log([*changes, replace(last, arm=Arm(other.side, other.sleeve, 0.004)), Waited(last.at + 10)])
    assert not replay.game.over
    replay.end_film(last.at + 10)
    assert placing_turns(replay.game) == placing_turns(script.game)


def test_the_tile_that_went_out_may_still_be_moved():
    script = write_script(1_000_385)
    table, changes = MuteTable(script.game), changes_of(script, 0, unknown=0, wrong=0, bag_in_sight=0)
    tried, lifted, laid = changes[-3:]
    assert isinstance(lifted, Lifted)
    for change in (*changes[:-2], Waited(tried.at + 8)):
        table.sees(change)
    assert table.engine.game.over
    for change in (replace(lifted, at=tried.at + 9), replace(laid, at=tried.at + 12), Waited(tried.at + 30)):
        table.sees(change)
    assert placing_turns(table.engine.game)[-1] == placing_turns(script.game)[-1]
