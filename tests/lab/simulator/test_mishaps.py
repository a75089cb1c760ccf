"""Each mishap keeps the game, and shows in the film what its name says."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from lab.render.canvas import lift
from lab.simulator.game_film import film_game, first_view, stage_of
from lab.simulator.mishaps import with_mishap
from lab.simulator.room import spots_during
from lab.simulator.script import Action, Mishap
from lab.simulator.script_writer import USUAL, write_script
from scorer.rules.moves import largest_group
from vision.geometry.poses import PITCH
from vision.read.reader import read

SEED, TURNS = 3, 8


@pytest.fixture(scope="module")
def whole():
    return write_script(SEED, replace(USUAL, foul=0.3, hidden_spells=5))


@pytest.fixture(scope="module")
def short():
    return write_script(SEED, replace(USUAL, hidden_spells=0)).first_turns(TURNS)


def frames_at(script, *times):
    film = film_game(script, SEED, rate=2, start=times[0])
    return [next(frame for frame, now in film if now >= time) for time in times]


def tiles_in(frame, model):
    return sorted(seen.tile for seen in read(frame, model).board.values())


@pytest.mark.parametrize("count", [1, 9])
def test_the_first_turns_are_those_of_the_whole_game(whole, count):
    script = whole.first_turns(count)
    assert script.game.turns == whole.game.turns[:count]
    assert script.board_at(script.length) == dict(script.game.board)
    assert max(act.until for act in script.acts) < script.length < whole.length


def test_more_turns_than_the_game_has_are_the_whole_game(whole):
    assert whole.first_turns(1000) == whole


def test_a_script_that_cannot_have_a_mishap_is_refused(short):
    for script in (short.first_turns(2), with_mishap(short, Mishap.CARTON, SEED)):
        with pytest.raises(ValueError, match="A mishap needs"):
            with_mishap(script, Mishap.KNOCKED, SEED)


@pytest.mark.parametrize("mishap", Mishap)
def test_a_mishap_keeps_the_game_and_its_fouls(whole, mishap):
    script = with_mishap(whole, mishap, SEED)
    assert script.mishap is mishap
    assert script.game == whole.game
    assert script.board_at(script.length) == dict(whole.game.board)
    assert len(script.fouls) == len(whole.fouls) > 0
    assert all(script.board_at(foul.at)[foul.cell] == foul.tile for foul in script.fouls)
    for player in range(len(script.people)):
        own = [reach for reach in script.reaches if reach.player == player]
        assert all(one.until < after.at for one, after in pairwise(own))


@pytest.mark.parametrize("mishap", [Mishap.CARTON, Mishap.OUTGROWN, Mishap.PHONE_TAKEN])
def test_tiles_are_laid_unseen_and_show_afterwards(short, model, mishap):
    script = with_mishap(short, mishap, SEED)
    late, after = script.incident.until - 1, script.incident.until + 2.5
    laid = sorted(script.board_at(late).values())
    hidden, clear = (tiles_in(frame, model) for frame in frames_at(script, late, after))
    assert len(script.board_at(script.incident.at)) < len(laid)
    assert len(hidden) < len(laid)
    assert clear == laid


def test_knocked_tiles_lie_askew_until_each_is_put_back(short, model):
    script = with_mishap(short, Mishap.KNOCKED, SEED)
    (knock,) = (reach for reach in script.reaches if reach.action is Action.KNOCK)
    times = knock.at - 1.5, knock.at + 2, script.incident.until + 1.5
    before, askew, after = (frame.astype(int) for frame in frames_at(script, *times))
    _, view = stage_of(script, SEED)
    for x, y in view.project(lift(np.array(knock.cells) * PITCH)).astype(int):
        tile = np.s_[y - 12 : y + 12, x - 12 : x + 12]
        assert np.abs(askew - before)[tile].mean() > 3 * np.abs(after - before)[tile].mean()


def test_the_board_outgrows_only_the_first_view(whole):
    script = with_mishap(whole, Mishap.OUTGROWN, SEED)
    room, last = stage_of(script, SEED)
    first, (old, new) = first_view(script, SEED, room, last), spots_during(script, script.incident)

    def shows(view, spots):
        pixels = view.project(lift(spots))
        return np.all((pixels > 0) & (pixels < view.size))

    assert shows(first, old)
    assert not shows(first, new)
    assert shows(last, new)


def test_the_phone_is_put_down_on_another_side(short):
    script = with_mishap(short, Mishap.PHONE_TAKEN, SEED)
    room, last = stage_of(script, SEED)
    assert 40 <= (first_view(script, SEED, room, last).azimuth - last.azimuth) % 360 <= 320


def test_bare_arms_are_alike_and_two_sit_side_by_side(short):
    people = with_mishap(short, Mishap.BARE_ARMS, SEED).people
    assert len({person.sleeve for person in people}) == 1
    assert min((after.side - one.side) % 360 for one, after in pairwise([*people, people[0]])) < 50


def test_a_sorted_hand_reads_as_a_legal_line_before_the_opening(short, model):
    script = with_mishap(short, Mishap.SORTED_HAND, SEED)
    line = largest_group(sorted(script.dealt[script.incident.player]))
    assert script.incident.player != script.game.first
    assert not script.board_at(20)
    assert tiles_in(*frames_at(script, 20), model) == sorted(line)
