"""A Qwirkle on offer is taken, unless nobody else can make it.

The weighing alone would put one off too readily: it counts the Qwirkle in the next turn as if it were sure.
"""

from collections.abc import Sequence

from scorer.coach.options import Option
from scorer.coach.view import View
from scorer.rules.moves import legal_moves, moves_in_play
from scorer.rules.referee import QWIRKLE_POINTS, lines_through
from scorer.rules.supply import unseen
from scorer.tiles import Board, Move, Tile


def qwirkles(board: Board, move: Move) -> list[list[Tile]]:
    """For each Qwirkle that the move makes, the tiles that it adds to that line."""
    laid = dict(move)
    lines = lines_through({**board, **laid}, list(laid))
    return [[laid[cell] for cell in line.cells if cell in laid] for line in lines if line.qwirkle]


class Offer:
    """The Qwirkles that a hand can make now."""

    def __init__(self, view: View, moves: Sequence[Option]) -> None:
        self.view = view
        self.moves = [one for one in moves if self.taken_by(one)]
        self.lines = [line for one in self.moves for line in qwirkles(view.board, one.move)]
        left = unseen([*view.board.values(), *view.hand], view.variant)
        self.last_copies = {tile for tile in view.hand if left[tile] <= 0}

    def taken_by(self, option: Option) -> bool:
        return option.points >= QWIRKLE_POINTS and bool(qwirkles(self.view.board, option.move))

    def allows(self, option: Option) -> bool:
        return not self.moves or option.goes_out or self.taken_by(option) or bool(self.kept_safe(option))

    def kept_safe(self, option: Option) -> Tile | None:
        """A last copy with which the Qwirkle can still be made after this move, if each on offer has one."""
        keys = self.last_copies & set(option.hand.kept)
        if not option.move or not self.lines or not all(keys.intersection(line) for line in self.lines):
            return None
        board = {**self.view.board, **dict(option.move)}
        search = moves_in_play if self.view.in_play else legal_moves
        later = {
            tile
            for move, points in search(board, option.hand.kept)
            if points >= QWIRKLE_POINTS
            for line in qwirkles(board, move)
            for tile in keys.intersection(line)
        }
        if not all(later.intersection(line) for line in self.lines):
            return None
        return min(later.intersection(self.lines[0]))
