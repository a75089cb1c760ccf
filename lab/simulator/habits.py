"""How a family plays: every rate and every pause of a script."""

from dataclasses import dataclass, replace
from math import exp, log
from random import Random
from typing import TypeAlias

Span: TypeAlias = tuple[float, float]  # the least and the most, in seconds

UNTIDY = (
    "side_by_side",
    "dressed_alike",
    "far_first",
    "chosen_trade",
    "long_think",
    "quick_reply",
    "retry",
    "foul",
    "hidden_spells",
)


@dataclass(frozen=True, slots=True)
class Habits:
    """A plain number is a probability, unless its comment gives a unit."""

    # Who sits where
    elbow_room: float = 55  # degrees between two seats, at least
    side_by_side: float = 0.3  # of games: two sit as close as they can
    dressed_alike: float = 0.2  # of games: two cannot be told apart by their sleeves

    # What they play
    best_move: float = 0.7  # of turns; in the others they overlook it
    next_few: int = 6  # moves after the best, of which they then take one
    far_first: float = 0.04  # of turns of several tiles: the first does not touch the board yet
    chosen_trade: float = 0.02  # of turns in which something fits
    rolls_first: float = 0.5  # of turns in Cubes: some are rolled again before placing

    # How long they take
    between_turns: Span = (5, 40)
    between_tiles: Span = (1, 4)
    long_think: float = 0.08  # of the gaps within a turn
    long_think_lasts: Span = (6, 60)
    quick_reply: float = 0.15  # of turns that lay tiles after another that did
    quick_reply_after: Span = (1.5, 4)

    # What they take back
    retry: float = 0.06  # of turns that lay tiles
    retry_stays: Span = (1, 12)
    foul: float = 0.02  # of turns that lay tiles
    foul_stays: Span = (3, 15)
    slip_comes_first: float = 0.6  # of retries and fouls; the others follow a tile that stays

    # What else their hands do
    counts: float = 0.35  # of turns: a finger counts the points afterwards
    points: float = 0.2  # of turns: a finger tries a place beforehand
    straightens: float = 0.12  # of turns: somebody nudges one of the new tiles
    sorts: float = 0.6  # of turns: somebody rearranges a hand meanwhile
    draws_after: Span = (1.5, 6)  # from the turn's last tile
    finger_stays: Span = (0.8, 3)
    rummages: Span = (0.8, 2.5)  # in the bag or among the tiles of a hand

    # When the camera sees nothing
    hidden_spells: float = 1  # in a game, on average
    hidden_lasts: Span = (5, 20)

    def scaled(self, factor: float) -> "Habits":
        """With everything that makes a game hard to follow that many times as often."""
        rates = {name: getattr(self, name) * factor for name in UNTIDY}
        return replace(self, best_move=1 - (1 - self.best_move) * factor, **rates)


USUAL = Habits()


def seconds(span: Span, rng: Random) -> float:
    """A pause within the span. Short ones are commoner: it is spread evenly over its logarithm."""
    least, most = span
    return exp(rng.uniform(log(least), log(most)))
