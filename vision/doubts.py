"""Weighs doubtful tiles against the rules.

The rules may confirm the likeliest reading of a tile. They never replace it: where that reading is
illegal and another is not, the table is asked.
"""

from itertools import product
from math import prod

from scorer.rules.referee import line_faults, lines_through
from scorer.tiles import Board, Cell, Tile
from vision.read.reading import SURE, Group

FOUL_ODDS = 0.2  # how an illegal reading weighs against a legal one; far more often than tables really err
WORTH_OFFERING = 0.01
MOST_GUESSES = 3
MOST_DOUBTS = 4


def as_read(new: Group, told: Board) -> dict[Cell, Tile]:
    """The new tiles, with what the table has said of any of them."""
    return {cell: told.get(cell, seen.tile) for cell, seen in sorted(new.items())}


def doubtful(board: Board, new: Group, told: Board) -> list[Cell]:
    """The cells to ask about, the most doubtful first."""
    tiles = as_read(new, told)

    def settled(cell: Cell) -> bool:
        seen = new[cell]
        if seen.sure or cell in told:
            return True
        others = (odds for tile, odds in seen.guesses[1:6] if not _fits(board, {**tiles, cell: tile}, cell))
        against = 1 - seen.confidence - (1 - FOUL_ODDS) * sum(others)
        return _fits(board, tiles, cell) and seen.confidence >= SURE * (seen.confidence + against)

    return sorted((cell for cell in new if not settled(cell)), key=lambda cell: new[cell].confidence)


def guesses(new: Group, cell: Cell) -> list[Tile]:
    return [
        tile
        for rank, (tile, odds) in enumerate(new[cell].guesses[:MOST_GUESSES])
        if rank < 2 or odds > WORTH_OFFERING
    ]


def likeliest_legal(board: Board, new: Group, told: Board) -> dict[Cell, Tile]:
    """For when play has gone on over a question. Only tiles that were in doubt can change."""
    tiles, cells = as_read(new, told), doubtful(board, new, told)[:MOST_DOUBTS]
    options = [
        [tile for tile in guesses(new, cell) if new[cell].chance(tile) > WORTH_OFFERING] for cell in cells
    ]
    readings = ({**tiles, **dict(zip(cells, choice, strict=True))} for choice in product(*options))
    legal = (reading for reading in readings if all(_fits(board, reading, cell) for cell in cells))
    return max(
        legal, key=lambda reading: prod(new[cell].chance(reading[cell]) for cell in cells), default=tiles
    )


def _fits(board: Board, tiles: Board, cell: Cell) -> bool:
    return not any(fault for line in lines_through({**board, **tiles}, [cell]) for fault in line_faults(line))
