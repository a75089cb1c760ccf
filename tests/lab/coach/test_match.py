"""The games in which the coach is measured and fitted."""

import pytest

from lab.coach.match import BagAndHands, MatchResult, choose_greedily, lead_of, play, stalled
from lab.coach.tournament import summarize
from scorer import CLASSIC, CUBES, Game, Pass, Place
from scorer.coach import PlayerView, Rolling
from scorer.coach.weights import Feature
from scorer.formats.notation import position, tile
from scorer.rules.moves import largest_group

NAMES = ("Ann", "Ben", "Cy", "Di")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_player_is_shown_nothing_hidden(players):
    game, box = Game.new(NAMES[:players], CLASSIC), BagAndHands(CLASSIC, players, 10_000)
    before = box.view(game, Rolling.FREE)
    box.trade(1, box.hands[1])
    assert box.view(game, Rolling.FREE) == before
    assert sorted(before.hidden()) == sorted(box.bag + [one for hand in box.hands[1:] for one in hand])


def test_open_hands_are_shown_with_the_next_players_first():
    box = BagAndHands(CUBES, 3, 10_000)
    view = box.view(Game.new(NAMES[:3], CUBES, 1), Rolling.FREE)
    assert [list(hand) for hand in (view.hand, *view.others)] == [box.hands[seat] for seat in (1, 2, 0)]


def test_the_largest_group_opens():
    for seed in range(20):
        sizes = [len(largest_group(hand)) for hand in BagAndHands(CLASSIC, 4, seed).hands]
        assert sizes[0] == max(sizes)


def test_the_opponent_takes_the_most_points_and_rolls_the_cubes_that_it_can_spare():
    board, hand = position("b1 b2 b3 b4")[0], list(map(tile, ["b5", "g3", "g4", "o6", "p6", "r5"]))
    tiles, cubes = (choose_greedily(PlayerView(board, hand, variant, 40)) for variant in (CLASSIC, CUBES))
    assert ({one for _, one in tiles.move}, tiles.give) == ({tile("b5"), tile("r5")}, ())
    assert cubes.give == hand[1:5]


@pytest.mark.parametrize(("players", "fewest", "most"), [(2, 15, 40), (4, 7, 20)])
def test_a_whole_game_passes_the_referee(players, fewest, most):
    result = play(CLASSIC, players, 10_000)
    assert fewest < len(result.turns) <= len(result.seconds) < most
    assert all(set(turn.features) == set(Feature) for turn in result.turns)
    assert result.margin == result.lead if players == 2 else result.margin < result.lead


def test_the_lead_is_over_the_average_opponent():
    game = Game.new(NAMES[:3], CLASSIC).apply(Place(position("+o1 +o2 +o3 +o4")[1]))
    assert [lead_of(seat, game) for seat in range(3)] == [4, -2, -2]


def test_a_game_of_cubes_in_which_no_colour_in_hand_fits_is_ended():
    game = Game.new(NAMES[:2], CUBES).apply(Place(position("+o1 +o2")[1]), *[Pass()] * 19)
    assert (stalled(game), stalled(game.apply(Pass())), game.apply(Pass()).over) == (False, True, False)


def test_neither_a_tie_nor_a_lead_over_the_average_is_a_win():
    games = [(5, 5, [0.01]), (1, 0, [0.02]), (1, -2, [0.06]), (5, 3, [])]
    assert summarize([MatchResult(*game, turns=[]) for game in games]) == (
        "2 of 4 won (50.0%, 15% to 85%), 1 tied, +3.0 ± 2.0 points a game; 20 ms a move, at worst 60 ms"
    )
