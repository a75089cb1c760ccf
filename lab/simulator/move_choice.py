"""How a simulated player chooses a move, the order of its tiles, and a tile to try and take back."""

from collections.abc import Sequence
from itertools import islice
from math import hypot
from random import Random

from lab.simulator.habits import Habits
from scorer.rules.moves import largest_group, legal_moves, next_places
from scorer.rules.referee import GOING_OUT_BONUS, fitting, judge
from scorer.tiles import Board, Cell, Move, Tile, neighbors, rim

CONSIDERED = 16  # moves; enough that equal ones from all over the board are among them
WHIM = 3  # cells; among equal moves people keep to the middle of the table, give or take this


def opening(hand: Sequence[Tile], rng: Random) -> Move:
    group = list(largest_group(hand))
    rng.shuffle(group)
    dx, dy = rng.choice(neighbors((0, 0)))
    return [((step * dx, step * dy), tile) for step, tile in enumerate(group)]


def chosen_move(board: Board, hand: Sequence[Tile], bag_empty: bool, habits: Habits, rng: Random) -> Move:
    """Empty when nothing fits."""
    bonus = GOING_OUT_BONUS * bag_empty

    def rank(scored: tuple[Move, int]) -> tuple[int, float]:
        move, points = scored
        return -points - bonus * (len(move) == len(hand)), rng.gauss(hypot(*move[0][0]), WHIM)

    moves = sorted(islice(legal_moves(board, hand, bonus, shuffles=False), CONSIDERED), key=rank)
    if len(moves) > 1 and rng.random() >= habits.best_move:
        return rng.choice(moves[1 : 1 + habits.next_few])[0]
    return moves[0][0] if moves else ()


def in_laying_order(board: Board, move: Move, habits: Habits, rng: Random) -> Move:
    """Each tile goes beside what lies there, and leaves no gap in its line, but for a rare far one."""
    left, laid = list(move), []
    if rng.random() < habits.far_first:
        touching = rim(board)
        if far := [one for one in left if one[0] not in touching]:
            laid.append(rng.choice(far))
            left.remove(laid[0])
    while left:
        touching = rim([*board, *(cell for cell, _ in laid)])
        near = [one for one in left if one[0] in touching] or left
        laid.append(rng.choice([one for one in near if judge(board, [*laid, one]).legal] or near))
        left.remove(laid[-1])
    return laid


def tried_place(
    board: Board, laid: Move, hand: Sequence[Tile], move: Move, rng: Random
) -> tuple[Cell, Tile] | None:
    """A legal way to go on from the tiles `laid` so far that is no part of the move."""
    places = [
        (cell, tile)
        for cell, tiles in sorted(next_places(board, laid).items())
        for tile in hand
        if tile in tiles and (cell, tile) not in move
    ]
    return rng.choice(places) if places else None


def foul_place(board: Board, laid: Move, hand: Sequence[Tile], rng: Random) -> tuple[Cell, Tile] | None:
    """An honest mistake: the tile shares something with a neighbour, yet is a duplicate or a mismatch."""
    after = {**board, **dict(laid)}
    places = [
        (cell, tile)
        for cell in sorted(next_places(board, laid))
        for tile in hand
        if tile not in fitting(after, cell)
        and any(set(tile) & set(after[near]) for near in neighbors(cell) if near in after)
    ]
    return rng.choice(places) if places else None
