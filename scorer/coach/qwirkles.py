"""A Qwirkle on offer is taken, unless the player can go out.

The evaluation alone would postpone it too often, because it counts the Qwirkle next turn as sure.
Even if nobody else can hold the tile that it needs, the others can block the line or end the game.
"""

from collections.abc import Sequence

from scorer.coach.options import Option
from scorer.coach.player_view import PlayerView
from scorer.rules.referee import QWIRKLE_POINTS, lines_through
from scorer.tiles import Board, Move, Tile


def qwirkles(board: Board, move: Move) -> list[list[Tile]]:
    """For each Qwirkle that the move makes, the tiles that it adds to that line."""
    laid = dict(move)
    lines = lines_through({**board, **laid}, list(laid))
    return [[laid[cell] for cell in line.cells if cell in laid] for line in lines if line.qwirkle]


class QwirklesOnOffer:
    """The Qwirkles that a hand can make now."""

    def __init__(self, view: PlayerView, moves: Sequence[Option]) -> None:
        self.view = view
        self.moves = [one for one in moves if self.taken_by(one)]
        self.lines = [line for one in self.moves for line in qwirkles(view.board, one.move)]

    def taken_by(self, option: Option) -> bool:
        return option.points >= QWIRKLE_POINTS and bool(qwirkles(self.view.board, option.move))

    def allows(self, option: Option) -> bool:
        return not self.moves or option.goes_out or self.taken_by(option)
