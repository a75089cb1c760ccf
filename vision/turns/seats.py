"""How likely an arm is for each player, by the arms that laid their earlier turns.

Nobody is given a seat: a player is whatever arms their turns came from lately. So a child may look like
the parent who lays for them, and two neighbours may look alike, and then turn order decides.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from vision.turns import odds
from vision.turns.changes import Arm

Seat: TypeAlias = tuple[tuple[Arm, ...], ...]  # the arms of each of a player's turns, the latest first

BLACK_LEVEL = 25  # added to each channel, so that the noise in a black sleeve is no colour


class Laid(NamedTuple):
    """The arms of one turn so far, under two explanations: each one's probability, times their likelihood."""

    usual: float = 0  # the player's usual arm laid it
    helped: float = 0  # an unusual one did: somebody else's, or their own from a new seat
    arms: tuple[Arm, ...] = ()
    fitting: tuple[Arm, ...] = ()  # those that are no stray, if it was the usual arm

    @property
    def likelihood(self) -> float:
        return self.usual + self.helped if self.arms else 1.0


def remembering(seat: Seat, laid: Laid) -> Seat:
    arms = laid.arms if laid.helped >= laid.usual else laid.fitting
    return (arms, *seat[: odds.REMEMBERED - 1]) if arms else seat


class Mover:
    """One arm's likelihoods, all as ratios to that of an arm from anywhere in any colour."""

    def __init__(self, arm: Arm, lately: Sequence[Arm]) -> None:
        self._arm = arm
        familiar = self._like(lately) if lately else 1.0
        self._helper = odds.NEW_ARM + (1 - odds.NEW_ARM) * familiar
        self._stray = arm.stray * (1 + familiar)
        self._known: dict[Seat, tuple[float, float]] = {}

    def surprises(self, seat: Seat) -> bool:
        return bool(seat) and self._for(seat)[0] < 1

    def adding(self, laid: Laid, seat: Seat) -> Laid:
        """The turn's arms with this one, for the player of that seat."""
        (like, known), sound = self._for(seat), 1 - self._arm.stray
        if laid.arms:
            usual, helped = laid.usual, laid.helped * (sound * self._like(laid.arms) + self._stray)
        else:
            usual, helped = known, (1 - known) * self._helper
        fitting = (*laid.fitting, self._arm) if like > self._stray else laid.fitting
        return Laid(usual * (sound * like + self._stray), helped, (*laid.arms, self._arm), fitting)

    def _for(self, seat: Seat) -> tuple[float, float]:
        """The likelihood for the player's usual arm, and the probability that it lays their turn."""
        if seat not in self._known:
            weights = [odds.FADING**age for age in range(len(seat))]
            like = sum(weight * self._like(arms) for weight, arms in zip(weights, seat, strict=True))
            self._known[seat] = like / (sum(weights) or 1), sum(weights) / (sum(weights) + odds.HELPED)
        return self._known[seat]

    def _like(self, arms: Sequence[Arm]) -> float:
        return sum(likeness(self._arm, other) for other in arms) / len(arms)


@lru_cache(maxsize=4096)
def likeness(one: Arm, other: Arm) -> float:
    """How much likelier these two arms are from one person than from any two."""
    apart = math.remainder(one.side - other.side, 360)
    side = odds.OTHER_SIDE + sum(
        share * 360 / (spread * math.sqrt(math.tau)) * math.exp(-((apart / spread) ** 2) / 2)
        for share, spread in odds.SIDES
    )
    if one.sleeve is None or other.sleeve is None:
        return side
    ratios = [
        math.log((a + BLACK_LEVEL) / (b + BLACK_LEVEL)) for a, b in zip(one.sleeve, other.sleeve, strict=True)
    ]
    shade = sum(ratios) / 3
    tint = sum((ratio - shade) ** 2 for ratio in ratios)
    distance = tint / odds.TINT_SPREAD**2 + (shade / odds.SHADE_SPREAD) ** 2
    return side * (odds.OTHER_SLEEVE + odds.SAME_SLEEVE * math.exp(-distance / 2))
