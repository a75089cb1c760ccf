"""How well a pause suits the next tile of a turn, or the first tile of the next turn."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from vision.turns.odds import Odds, Pause, Spread

# When the last tile landed, as a few moments with their probabilities. It is empty if nobody knows.
Clock: TypeAlias = tuple[tuple[float, float], ...]

# In seconds.
SHORTEST_PAUSE = 0.3  # no hand is quicker
BLUR = 0.2  # by which any moment may be off
MOMENT = 2.5  # a longer span is cut into several moments
LONG_THINK = 6.0  # from here on, a pause within a turn counts as one
MOST_MOMENTS = 6
IMPOSSIBLE = 1e-7  # not zero, so that some story is always left


class Pace(NamedTuple):
    """How this table has laid the further tiles of its turns so far."""

    together: int = 0
    piecemeal: int = 0
    thinks: int = 0

    def after(self, tiles: int, landings: Sequence[float]) -> "Pace":
        """With one more turn, whose tiles landed at those moments."""
        pauses = [later - earlier for earlier, later in pairwise(landings)]
        return Pace(
            self.together + tiles - len(landings),
            self.piecemeal + len(pauses),
            self.thinks + sum(pause >= LONG_THINK for pause in pauses),
        )

    def piecemeal_share(self, odds: Odds) -> float:
        assumed, weight = odds.piecemeal
        return (self.piecemeal + assumed * weight) / (self.piecemeal + self.together + weight)

    def within_a_turn(self, odds: Odds, opening: bool) -> Pause:
        """Its shares add up to that of the tiles which land by themselves."""
        assumed, weight = odds.thinks
        thinks = (self.thinks + assumed * weight) / (self.piecemeal + weight)
        thinks *= odds.thinks_in_the_opening if opening else 1
        alone = self.piecemeal_share(odds)
        return (
            odds.next_tile._replace(share=alone * (1 - thinks)),
            odds.long_think._replace(share=alone * thinks),
        )


@lru_cache(maxsize=64)
def between_turns(odds: Odds, skipped: int) -> Pause:
    """`skipped` players laid nothing meanwhile."""
    if not skipped:
        return odds.next_turn
    slow = odds.after_a_trade
    quick = (one._replace(share=one.share * (1 - slow.share)) for one in odds.next_turn)
    return (*quick, slow._replace(median=slow.median * (1 + skipped) / 2))


@lru_cache(maxsize=4096)
def advance_clock(
    clock: Clock, since: float, until: float, pause: Pause, at_once: float, tempo: float, odds: Odds
) -> tuple[float, Clock]:
    """The probability that the next tile lands between `since` and `until`, and the clock if it does.

    `at_once` is the probability that it lands with no pause at all.
    """
    since = min(max(since, clock[0][0] - BLUR) if clock else since, until - 2 * BLUR)
    count = min(MOST_MOMENTS, math.ceil((until - since) / MOMENT))
    spans = list(pairwise(since + (until - since) * at / count for at in range(count + 1)))
    if not clock:
        return 1.0, tuple(((start + end) / 2, 1 / count) for start, end in spans)
    chances = [
        IMPOSSIBLE
        + sum(
            weight * (_within(pause, (start - last) / tempo, (end - last + BLUR) / tempo, odds))
            + weight * at_once * (start <= last < end)
            for last, weight in clock
        )
        for start, end in spans
    ]
    total = sum(chances)
    moments = zip(spans, chances, strict=True)
    return total, tuple(((start + end) / 2, round(chance / total, 2)) for (start, end), chance in moments)


def _within(pause: Pause, least: float, most: float, odds: Odds) -> float:
    if most <= 0:
        return 0
    least = max(least, SHORTEST_PAUSE)
    most = max(most, least + 2 * BLUR)
    usual = sum(one.share * (_below(one, most) - _below(one, least)) for one in pause)
    return usual + odds.any_pause * math.log(most / least)


def _below(spread: Spread, seconds: float) -> float:
    return math.erf(math.log(seconds / spread.median) / (spread.sigma * math.sqrt(2))) / 2
