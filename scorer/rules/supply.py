"""Counting the pieces of a set."""

from collections import Counter
from collections.abc import Iterable

from scorer.rules.referee import fitting
from scorer.tiles import ALL_TILES, Board, Shape, Tile, Variant, rim


def unseen(seen: Iterable[Tile], variant: Variant) -> dict[Tile, int]:
    """How many of the other pieces could show each tile. Below zero, too many have been seen."""
    if variant.rolls:
        colors = Counter(tile.color for tile in seen)
        return {tile: variant.pieces_per_color - colors[tile.color] for tile in ALL_TILES}
    copies = Counter(seen)
    return {tile: variant.pieces_per_color // len(Shape) - copies[tile] for tile in ALL_TILES}


def still_to_come(seen: Iterable[Tile], variant: Variant) -> frozenset[Tile]:
    return frozenset(tile for tile, count in unseen(seen, variant).items() if count > 0)


def is_blocked(board: Board, variant: Variant) -> bool:
    """Whether no piece that is still off the board fits anywhere."""
    left = still_to_come(board.values(), variant)
    return bool(board) and not any(fitting(board, cell) & left for cell in rim(board))
