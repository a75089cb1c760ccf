"""Advice: what can still come, the moves with the most points, and the move likeliest to win."""

from scorer.coach.best import Hint, Swap, best_moves, swap
from scorer.coach.counting import LineOfFive, dead_cells, lines_of_five, still_held, without

__all__ = [
    "Hint",
    "LineOfFive",
    "Swap",
    "best_moves",
    "dead_cells",
    "lines_of_five",
    "still_held",
    "swap",
    "without",
]
