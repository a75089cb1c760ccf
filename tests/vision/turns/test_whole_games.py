"""Simulated people, from the opening to going out."""

from dataclasses import replace

import pytest

from lab.benchmark.simulated_games import MuteTable, placing_turns, simulate
from lab.simulator.script import write_script
from lab.simulator.witness import changes_of
from scorer.game.game import Game
from vision.replay import Replay
from vision.turns.changes import Arm, Lifted, Waited


@pytest.mark.parametrize("seed", range(1_000_000, 1_000_006))
def test_a_wrong_pad_comes_with_a_question_and_the_truth_mends_every_game(seed):
    mute, helpful = simulate(seed)
    assert mute.exact or mute.questions
    assert (helpful.exact, helpful.spoiled) == (True, 0)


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
