"""Counts tiles: which lines of five can be finished, which cells are dead, and what a hand still holds."""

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
    """The board's lines of five. With `through`, only those that hold one of these cells."""
    left = unseen([*board.values(), *hand], variant)
    found = []
    for line in lines_through(board, through or sorted(board)):
        if len(line.cells) == FULL_LINE - 1:
            for needs in extensions(line.tiles):  # one tile, or none for a faulty line
                free = tuple(end for end in beyond(line.cells) if needs in fitting_in_play(board, end))
                found.append(LineOfFive(line.cells, needs, free, max(0, left[needs])))
    return tuple(found)


def beyond(cells: Sequence[Cell]) -> tuple[Cell, Cell]:
    """The cell past each end of a line."""
    (x0, y0), (x1, y1), (x_last, y_last) = cells[0], cells[1], cells[-1]
    return (2 * x0 - x1, 2 * y0 - y1), (x_last + x1 - x0, y_last + y1 - y0)


def dead_cells(board: Board, variant: Variant) -> set[Cell]:
    """The cells beside the board that no piece off it can fill."""
    left = still_to_come(board.values(), variant)
    return {cell for cell in rim(board) if not fitting_in_play(board, cell) & left}


def still_held(hand: Sequence[Tile], turns: Sequence[Turn], holder: int) -> list[Tile]:
    """The hand after these turns."""
    rest = Counter(hand) - Counter(tile for turn in turns if turn.player == holder for _, tile in turn.tiles)
    return without(hand, list((Counter(hand) - rest).elements()))


def without(hand: Sequence[Tile], tiles: Sequence[Tile]) -> list[Tile]:
    rest = list(hand)
    for tile in tiles:
        rest.remove(tile)
    return rest
