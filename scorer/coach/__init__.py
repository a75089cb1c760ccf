"""Advice: what can still come, the moves with the most points, and the move likeliest to win."""

from scorer.coach.best_moves import Exchange, Hint, best_moves, swap
from scorer.coach.counting import LineOfFive, dead_cells, lines_of_five, still_held, without
from scorer.coach.player_view import PlayerView, Rolling
from scorer.coach.strategy import Advice, advise

__all__ = [
    "Advice",
    "Exchange",
    "Hint",
    "LineOfFive",
    "PlayerView",
    "Rolling",
    "advise",
    "best_moves",
    "dead_cells",
    "lines_of_five",
    "still_held",
    "swap",
    "without",
]
