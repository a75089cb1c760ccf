"""Simulated people, from the opening to going out."""

from dataclasses import replace

from cli.benchmark.people import Table, placing_turns, simulate
from vision.render.people.script import write_script
from vision.render.people.witness import changes_of
from vision.turns.changes import Lifted, Waited


def test_wrong_totals_come_with_a_question_and_two_answers_mend_nearly_all():
    mute, helpful = zip(*map(simulate, range(1_000_000, 1_000_006)), strict=True)
    assert all(ending.asking for ending in mute if ending.wrong)
    assert sum(ending.exact for ending in helpful) >= 5


def test_the_tile_that_went_out_may_still_be_moved():
    script = write_script(1_000_385)
    table, changes = Table(script.game, 0), changes_of(script, 0, unknown=0, wrong=0)
    tried, lifted, laid = changes[-3:]
    assert isinstance(lifted, Lifted)
    for change in (*changes[:-2], Waited(tried.at + 8)):
        table.sees(change)
    assert table.engine.game.over
    for change in (replace(lifted, at=tried.at + 9), replace(laid, at=tried.at + 12), Waited(tried.at + 30)):
        table.sees(change)
    assert placing_turns(table.engine.game)[-1] == placing_turns(script.game)[-1]
