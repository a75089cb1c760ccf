"""The referee's verdicts for one board, remembered because most stories share them."""

from scorer.rules.referee import ACROSS, DOWN, Verdict, judge_in_play, run_through
from scorer.tiles import Board, Cell

Cells = frozenset[Cell]


class Verdicts:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._lines: dict[Cells, Cells] = {}
        self._known: dict[tuple[Cells, Cells], Verdict] = {}

    def of(self, cells: Cells, unlaid: Cells = frozenset()) -> Verdict:
        """On the board's tiles in these cells as one move, before the `unlaid` ones."""
        board = self._board
        if cells not in self._lines:
            runs = (run_through(board, cell, step) for cell in cells for step in (ACROSS, DOWN))
            self._lines[cells] = frozenset(cell for run in runs for cell in run)
        opening = len(cells) + len(unlaid) >= len(board)
        key = cells, unlaid if opening else unlaid & self._lines[cells]  # only the move's own lines matter
        if key not in self._known:
            before = {cell: board[cell] for cell in board.keys() - cells - unlaid}
            self._known[key] = judge_in_play(before, [(cell, board[cell]) for cell in sorted(cells)])
        return self._known[key]
