"""Many games of the coach against greedy players, and what they show."""

import statistics
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from multiprocessing import get_context

from lab.coach.match import MatchResult, play
from scorer import CLASSIC, CUBES
from scorer.coach.weights import WEIGHTS, Weights
from scorer.tiles import Variant

BENCHMARK_TABLES = ((CLASSIC, 2), (CLASSIC, 3), (CLASSIC, 4), (CUBES, 2))  # each a game, and its players
BENCHMARK_GAMES = 400  # at each table, from seed 0. No fit uses these seeds
Z_95 = 1.96  # standard errors on each side of a 95% interval


def play_games(
    variant: Variant, players: int, seeds: range, weights: Weights = WEIGHTS, processes: int | None = None
) -> Iterator[MatchResult]:
    """Plays a game for each seed, on every core unless `processes` is given. The results come in order."""
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        yield from pool.map(partial(play, variant, players, weights=weights), seeds)


def summarize(results: Sequence[MatchResult]) -> str:
    """The wins and the mean lead, each with its 95% interval, and the time that a move took."""
    games, leads = len(results), [result.lead for result in results]
    won, tied = sum(result.margin > 0 for result in results), sum(result.margin == 0 for result in results)
    low, high = wilson_interval(won, games)
    error = Z_95 * statistics.pstdev(leads) / sqrt(games)
    times = [1000 * seconds for result in results for seconds in result.seconds]
    return (
        f"{won} of {games} won ({won / games:.1%}, {low:.0%} to {high:.0%}), {tied} tied, "
        f"{statistics.mean(leads):+.1f} ± {error:.1f} points a game; "
        f"{statistics.median(times):.0f} ms a move, at worst {max(times):.0f} ms"
    )


def wilson_interval(won: int, games: int) -> tuple[float, float]:
    middle = (won + Z_95**2 / 2) / (games + Z_95**2)
    half_width = Z_95 * sqrt(won * (games - won) / games + Z_95**2 / 4) / (games + Z_95**2)
    return middle - half_width, middle + half_width
