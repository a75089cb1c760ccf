"""Explains new tiles as a run of legal turns, for when a photo was skipped or the table was hidden."""

from collections.abc import Iterator
from typing import TypeAlias

from scorer.rules.referee import FULL_LINE, judge_in_play
from scorer.tiles import Board, Cell, Move

Split: TypeAlias = tuple[Move, ...]

BEAM = 40  # partial splits kept at each turn
MOST_TILES = 30  # beyond this, any order of turns would be a guess


def splits(board: Board, tiles: Board) -> list[Split]:
    """The ways to lay the tiles in the fewest legal turns. The one that scores most is the likeliest."""
    beam: list[tuple[Split, tuple[int, ...]]] = [((), ())] if 0 < len(tiles) <= MOST_TILES else []
    while beam:
        longer = []
        for split, points in beam:
            laid = {cell: tile for move in split for cell, tile in move}
            now = {**board, **laid}
            for move in in_one_line({cell: tile for cell, tile in tiles.items() if cell not in laid}):
                if (verdict := judge_in_play(now, move)).legal:
                    longer.append(((*split, move), (*points, verdict.points)))
        longer.sort(key=lambda entry: (sum(map(len, entry[0])), sum(entry[1]), entry[1]), reverse=True)
        if whole := [split for split, _ in longer if sum(map(len, split)) == len(tiles)]:
            return (
                whole if board else sorted(whole, key=lambda split: -len(split[0]))
            )  # the largest group opens
        beam = longer[:BEAM]
    return []


def in_one_line(tiles: Board) -> Iterator[Move]:
    """Each run of the tiles along one row or column. Other cells may lie between them."""
    for axis in (0, 1):
        lines: dict[int, list[Cell]] = {}
        for cell in sorted(tiles):
            lines.setdefault(cell[axis], []).append(cell)
        for cells in lines.values():
            for start in range(len(cells)):
                # A single tile lies in a row and in a column; offer it once.
                for stop in range(start + 1 + axis, min(start + FULL_LINE, len(cells)) + 1):
                    yield tuple((cell, tiles[cell]) for cell in cells[start:stop])
