"""Fits the coach's weights to games against greedy players.

The first round plays with every weight at zero, which takes the most points until the bag is empty. After
each round, the lead that was still to come after each of the coach's turns is regressed on that turn's
features. The next round plays with the result. The regression is LSTD(λ), least-squares temporal differences.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from lab.coach.match import MatchResult
from lab.coach.tournament import play_games
from scorer.coach.weights import Feature, Weights
from scorer.tiles import Variant

NEUTRAL: Weights = dict.fromkeys(Feature, 0.0)
SEEDS_PER_FIT = 1_000_000  # the first such block of seeds is left to the benchmark and the tests
# λ. At 1 a turn answers for all the luck until the end of the game. At 0 it answers for one round, and the
# weights themselves estimate the rest.
TRACE_DECAY = 0.5
RIDGE = 1.0  # holds the weight of a feature that hardly ever occurs near zero
# A constant and the size of the bag are fitted too, and then dropped: a longer game brings the better player
# more lead, whichever move is chosen.
COLUMNS = len(Feature) + 2


class Regression:
    """The sums that LSTD(λ) needs, over all the games added so far."""

    def __init__(self) -> None:
        self.matrix, self.vector = RIDGE * np.eye(COLUMNS), np.zeros(COLUMNS)

    def add(self, game: MatchResult) -> None:
        rows = [[*(turn.features[feature] for feature in Feature), 1, turn.bag] for turn in game.turns]
        states = np.array([*rows, [0] * COLUMNS], float)  # after the last of them, the true result is known
        gains = np.diff([*(turn.lead for turn in game.turns), game.lead])
        trace = np.zeros(COLUMNS)
        for (state, following), gain in zip(pairwise(states), gains, strict=True):
            trace = TRACE_DECAY * trace + state
            self.matrix += np.outer(trace, state - following)
            self.vector += trace * gain

    def solve(self) -> Weights:
        solution = np.linalg.solve(self.matrix, self.vector)[: len(Feature)]
        return {feature: round(float(weight), 2) for feature, weight in zip(Feature, solution, strict=True)}


def seeds_by_round(seed: int, games: int, rounds: int) -> list[range]:
    """Each round has twice the games of the one before, so that the games of the best weights count most."""
    first = (seed + 1) * SEEDS_PER_FIT
    bounds = (first + games * (2**done - 1) // (2**rounds - 1) for done in range(rounds + 1))
    return [range(start, stop) for start, stop in pairwise(bounds)]


def fit_weights(
    variant: Variant,
    players: int,
    rounds: list[range],
    processes: int | None,
    advance: Callable[[float], None],
) -> tuple[Weights, list[list[MatchResult]]]:
    """Returns the weights, and each round's games. `advance` is told each game's share of the work."""
    weights, regression, share = NEUTRAL, Regression(), 1 / sum(map(len, rounds))
    by_round = []
    for seeds in rounds:
        games = []
        for game in play_games(variant, players, seeds, weights, processes):
            games.append(game)
            regression.add(game)
            advance(share)
        weights = regression.solve()
        by_round.append(games)
    return weights, by_round
