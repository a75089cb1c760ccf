"""Advice: what can still come, the moves with the most points, and the move likeliest to win."""

from scorer.coach.best import Hint, Swap, best_moves, swap
from scorer.coach.counting import LineOfFive, dead_cells, lines_of_five, still_held, without
from scorer.coach.strategy import Advice, advise
from scorer.coach.view import Rolling, View

__all__ = [
    "Advice",
    "Hint",
    "LineOfFive",
    "Rolling",
    "Swap",
    "View",
    "advise",
    "best_moves",
    "dead_cells",
    "lines_of_five",
    "still_held",
    "swap",
    "without",
]
