"""Weighs doubtful tiles against the rules.

The rules may confirm the likeliest reading of a tile. They never replace it unasked: where that reading
is illegal and another is not, the table is asked, and only if it plays on does the legal one count.
"""

from collections.abc import Sequence
from itertools import product
from math import prod

from scorer.rules.referee import line_faults, lines_through
from scorer.tiles import Board, Cell, Tile, groups
from vision.turns.changes import SURE, Seen

SURELY_A_TILE = 0.95  # presence from which "No tile" is neither offered nor believed any longer
FOUL_ODDS = 0.2  # how an illegal reading weighs against a legal one; far more often than tables really err
WORTH_OFFERING = 0.01  # probability of a third guess
MOST_GUESSES = 3
MOST_DOUBTS = 4  # whose guesses are tried in every combination


def tiles_to_ask_about(board: Board, unsure: Sequence[Seen]) -> list[Seen]:
    """Those to ask about, the most doubtful first. The board holds them all, as they were read."""

    def settled(seen: Seen) -> bool:
        others = (odds for tile, odds in seen.odds[1:] if not _fits({**board, seen.cell: tile}, seen.cell))
        against = 1 - seen.confidence - (1 - FOUL_ODDS) * sum(others)
        return _fits(board, seen.cell) and seen.confidence >= SURE * (seen.confidence + against)

    return sorted((seen for seen in unsure if not settled(seen)), key=lambda seen: seen.confidence)


def likely_tiles(seen: Seen) -> list[Tile]:
    likeliest = enumerate(seen.odds[:MOST_GUESSES])
    return [tile for rank, (tile, odds) in likeliest if rank < 2 or odds > WORTH_OFFERING]


def likeliest_legal(board: Board, doubts: Sequence[Seen]) -> dict[Cell, Tile | None]:
    """What the doubtful tiles count as, should play go on; None is no tile. Empty if no reading is legal."""
    cells, parts = [seen.cell for seen in doubts[:MOST_DOUBTS]], len(list(groups(board)))
    choices = product(*map(_readings, doubts[:MOST_DOUBTS]))
    for choice in sorted(choices, key=lambda choice: -prod(odds for _, odds in choice)):
        reading = {cell: tile for cell, (tile, _) in zip(cells, choice, strict=True)}
        after = {cell: tile for cell in board if (tile := reading.get(cell, board[cell]))}
        if all(_fits(after, cell) for cell in cells if cell in after) and len(list(groups(after))) <= parts:
            return reading
    return {}


def _readings(seen: Seen) -> list[tuple[Tile | None, float]]:
    nothing = [(None, 1 - seen.presence)] if seen.presence < SURELY_A_TILE else []
    return [*(guess for guess in seen.odds[:MOST_GUESSES] if guess[1] > WORTH_OFFERING), *nothing]


def overrules(board: Board, seen: Seen) -> bool:
    """Whether a later reading changes a tile that was scored in doubt. An illegal one must be surer."""
    weight = seen.confidence * (1 if _fits({**board, seen.cell: seen.tile}, seen.cell) else FOUL_ODDS)
    return weight >= SURE * (weight + (1 - seen.confidence))


def _fits(board: Board, cell: Cell) -> bool:
    return not any(fault for line in lines_through(board, [cell]) for fault in line_faults(line))
