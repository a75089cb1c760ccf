"""Puzzles from a game's turns: find the most that the tiles of a turn could have scored."""

from scorer.game.game import Game
from scorer.review.positions import positions
from scorer.review.turns import TurnReview, review_turn

MOST_PUZZLES = 5  # of one game
FEWEST_POINTS = 6  # less takes no searching


def puzzles(game: Game) -> list[TurnReview]:
    """First the turns that missed the most points, and then those that are worth the most."""
    reviews = (review_turn(game, one) for one in positions(game) if one.board and one.verdict.legal)
    worthy = [one for one in reviews if one and one.best >= FEWEST_POINTS]
    return sorted(worthy, key=lambda one: (-one.missed, -one.best))[:MOST_PUZZLES]
