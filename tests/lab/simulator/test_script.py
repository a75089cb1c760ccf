from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from lab.simulator.camera_reports import changes_of
from lab.simulator.script import Action
from lab.simulator.script_writer import USUAL, write_script
from scorer import CLASSIC, CUBES, Reason
from vision.turns.changes import Landed, Lifted

UNRULY = replace(USUAL, retry=0.5, foul=0.3, chosen_trade=0.1, far_first=0.3, hidden_spells=20)
GAMES = {
    "two": (1, USUAL, 2, CLASSIC),
    "four who slip": (2, UNRULY, 4, CLASSIC),
    "cubes": (3, UNRULY, 3, CUBES),
}


@pytest.fixture(scope="module", params=GAMES.values(), ids=GAMES)
def script(request):
    return write_script(*request.param)


def test_a_seed_gives_one_script():
    assert write_script(5) == write_script(5) != write_script(6)


def test_the_acts_lead_to_the_true_board(script):
    assert script.game.over
    assert script.board_at(script.length) == script.game.board


def test_tiles_come_from_the_hand_of_whoever_is_next(script):
    hands = list(script.dealt)
    for reach in script.reaches:
        if reach.action is Action.LAY:
            assert reach.player == script.game.turns[reach.turn].player
            assert Counter(hands[reach.player]) == Counter([*reach.hand, reach.tile])
        if reach.hand is not None:
            hands[reach.player] = reach.hand
    assert tuple(map(len, hands)) == script.game.hands


def test_people_sit_clockwise(script):
    sides = [person.side for person in script.people]
    gaps = [(after - before) % 360 for before, after in pairwise([*sides, sides[0]])]
    assert sum(gaps) == pytest.approx(360)
    assert min(gaps) > USUAL.elbow_room - 0.01


def test_a_foul_is_a_duplicate_or_a_mismatch():
    fouls = write_script(2, UNRULY).fouls
    assert {reason for foul in fouls for reason in foul.reasons} == {Reason.DUPLICATE, Reason.MISMATCH}


def test_the_changes_lead_to_the_true_board(script):
    board, changes = {}, changes_of(script, 0)
    for change in changes:
        if isinstance(change, Lifted):
            for cell in change.cells:
                del board[cell]
        elif isinstance(change, Landed):
            assert not any(seen.cell in board for seen in change.tiles)
            board |= {seen.cell: seen.tile for seen in change.tiles}
    assert board == script.game.board
    assert all(one.at <= other.at for one, other in pairwise(changes))


def test_nothing_is_told_during_a_hidden_spell(script):
    changes = changes_of(script, 0, unknown=0)
    assert not any(spell.at < change.at < spell.until for spell in script.spells for change in changes)
    armless = {(one.since, one.at) for one in changes if isinstance(one, Landed) and one.arm is None}
    assert armless <= {(spell.at, spell.until) for spell in script.spells}
