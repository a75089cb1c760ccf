"""Seeded random games against a naive scorer, and symmetries of the rules."""

import random

import pytest

from scorer import CLASSIC, CUBES, Color, IllegalMove, Place, Shape, Tile, Undo, judge
from scorer.coach import best_moves
from scorer.rules.moves import legal_moves, next_places
from scorer.tiles import ALL_TILES, rim
from tests.scorer import naive
from tests.scorer.playing import new, whole_game


@pytest.mark.parametrize("variant", [CLASSIC, CUBES], ids=["classic", "cubes"])
@pytest.mark.parametrize("players", range(2, 9))
def test_whole_games_agree_with_a_real_bag_and_a_naive_scorer(variant, players):
    game, box = new(players, variant), naive.Box(players, variant.rolls, seed=players)
    board, totals, chance = {}, [0] * players, random.Random(players)
    for number, turn in enumerate(whole_game(players, players, variant)):
        seat = number % players
        for _ in range(15):
            tried = naive.any_move(board, box.hands[seat], chance)
            if (points := naive.score(board, tried)) is None:
                with pytest.raises(IllegalMove):
                    game.apply(Place(tried))
            else:
                assert game.apply(Place(tried)).turns[-1].points == points
        if isinstance(turn, Place):
            totals[seat] += naive.score(board, turn.tiles)
            board.update(turn.tiles)
            box.lay(seat, turn.tiles)
            totals[seat] += 0 if box.hands[seat] else 6
        elif variant.rolls or box.bag:
            box.change_one(seat)
        before, game = game, game.apply(turn)
        assert (game.board, list(game.totals), game.bag) == (board, totals, len(box.bag))
        assert list(game.hands) == list(map(len, box.hands))
        assert game.apply(Undo()) == before
    assert not box.bag


def board_of(seed, turns):
    return new().apply(*whole_game(seed)[:turns]).board


SYMMETRIES = [lambda x, y: (-y, x), lambda x, y: (-x, y), lambda x, y: (y + 40, x - 7)]


@pytest.mark.parametrize("seed", range(8))
def test_turning_mirroring_and_recolouring_change_no_verdict(seed):
    chance, board, seen = random.Random(seed), board_of(seed, 3 * seed + 1), set()
    for _ in range(200):
        move = naive.any_move(board, chance.sample(ALL_TILES, 6), chance)
        colors = dict(zip(Color, chance.sample(list(Color), 6), strict=True))
        shapes = dict(zip(Shape, chance.sample(list(Shape), 6), strict=True))
        turn = chance.choice(SYMMETRIES)
        other = [(turn(*cell), Tile(colors[c], shapes[s])) for cell, (c, s) in [*board.items(), *move]]
        one, two = judge(board, move), judge(dict(other[: len(board)]), other[len(board) :])
        assert (one.points, one.qwirkles, one.reasons) == (two.points, two.qwirkles, two.reasons)
        seen.add(one.legal)
    assert seen == {True, False}


@pytest.mark.parametrize("seed", range(12))
def test_best_moves_equal_brute_force(seed):
    chance = random.Random(seed)
    size, turns = [(4, 2), (3, 7), (2, 24)][seed % 3]
    board = board_of(seed, turns)
    trait = chance.choice(chance.choice(list(board.values())))
    hand = chance.sample([tile for tile in ALL_TILES if trait in tile], size)
    hand[0] = chance.choice([hand[0], hand[0], hand[-1], chance.choice(ALL_TILES)])
    expected, found = naive.every_move(board, hand), best_moves(board, hand, CLASSIC, count=None)
    assert {frozenset(hint.tiles): hint.points for hint in found} == expected
    assert [hint.points for hint in found] == sorted(expected.values(), reverse=True)
    kinds = {
        (frozenset(dict(move)), frozenset(dict(move).values())): points for move, points in expected.items()
    }
    assert [hint.points for hint in best_moves(board, hand, CLASSIC, 40)] == sorted(kinds.values())[::-1][:40]


@pytest.mark.parametrize("seed", range(4))
def test_a_full_hand_finds_what_laying_tile_by_tile_finds(seed):
    chance, board = random.Random(seed), board_of(seed, 4 + 5 * seed)
    trait = chance.choice(chance.choice(ALL_TILES))
    hand = chance.sample([tile for tile in ALL_TILES if trait in tile], 4) + chance.sample(ALL_TILES, 2)
    expected, growing = {}, [()]
    while growing:
        laid = growing.pop()
        for cell in rim({**board, **dict(laid)}):
            for tile in set(hand) - set(dict(laid).values()):
                move = (*laid, (cell, tile))
                if frozenset(move) not in expected and (verdict := judge(board, move)).legal:
                    expected[frozenset(move)] = verdict.points
                    growing.append(move)
    assert {frozenset(move): points for move, points in legal_moves(board, hand)} == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_places_offered_are_those_that_are_legal(seed):
    board, laid = board_of(seed, 6), whole_game(seed)[6].tiles[: seed % 2]
    if not judge(board, laid).legal:
        laid = ()
    cells = rim({**board, **dict(laid)})
    legal = {
        (cell, tile) for cell in cells for tile in ALL_TILES if naive.score(board, (*laid, (cell, tile)))
    }
    assert {(cell, tile) for cell, tiles in next_places(board, laid).items() for tile in tiles} == legal
