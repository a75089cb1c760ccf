"""Counting: what can still come, where it is wanted, and what is left in a hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scorer.game.table import Turn
from scorer.rules.referee import FULL_LINE, extensions, fitting_in_play, lines_through
from scorer.rules.supply import still_to_come, unseen
from scorer.tiles import Board, Cell, Tile, Variant, rim


@dataclass(frozen=True, slots=True)
class LineOfFive:
    cells: tuple[Cell, ...]
    needs: Tile
    ends: tuple[Cell, ...]  # where that tile would be legal
    unseen: int  # how many pieces that are neither on the board nor in the hand could be it

    @property
    def open(self) -> bool:
        """Whether someone else could still make it a Qwirkle."""
        return bool(self.ends) and self.unseen > 0


def lines_of_five(
    board: Board, variant: Variant, hand: Sequence[Tile] = (), through: Sequence[Cell] = ()
) -> tuple[LineOfFive, ...]:
    """All of them, or those that hold one of the cells in `through`."""
    left = unseen([*board.values(), *hand], variant)
    found = []
    for line in lines_through(board, through or sorted(board)):
        if len(line.cells) == FULL_LINE - 1:
            (x0, y0), (x1, y1), (x4, y4) = line.cells[0], line.cells[1], line.cells[-1]
            ends = (2 * x0 - x1, 2 * y0 - y1), (x4 + x1 - x0, y4 + y1 - y0)
            for needs in extensions(line.tiles):  # one tile, or none for a faulty line
                free = tuple(end for end in ends if needs in fitting_in_play(board, end))
                found.append(LineOfFive(line.cells, needs, free, max(0, left[needs])))
    return tuple(found)


def dead_cells(board: Board, variant: Variant) -> set[Cell]:
    """The cells beside the board that no piece off it can fill."""
    left = still_to_come(board.values(), variant)
    return {cell for cell in rim(board) if not fitting_in_play(board, cell) & left}


def still_held(hand: Sequence[Tile], turns: Sequence[Turn], holder: int | None) -> list[Tile]:
    """The hand after these turns. Unless its holder is known, the first turn made wholly from it tells."""
    rest = Counter(hand)
    for turn in turns:
        laid = Counter(tile for _, tile in turn.tiles)
        if holder is None and laid and laid <= rest:
            holder = turn.player
        if turn.player == holder:
            rest -= laid
    return without(hand, list((Counter(hand) - rest).elements()))


def without(hand: Sequence[Tile], tiles: Sequence[Tile]) -> list[Tile]:
    rest = list(hand)
    for tile in tiles:
        rest.remove(tile)
    return rest
