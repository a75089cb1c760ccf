"""Seats are directions round the table. Each is learned from the arms that laid one player's turns.

They follow from the pad: when a person gives a turn to another player, its arms go with it.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from scorer.game.table import Turn
from scorer.tiles import Cell
from vision.turns.changes import Arm
from vision.turns.odds import Odds

Arms: TypeAlias = tuple[Arm, ...]  # of one turn
Look: TypeAlias = tuple[float, float, float]  # a sleeve's brightness and two tints, as logarithms

REMEMBERED = 12  # turns of each player
SAME_SIDE = 35  # degrees; arms further from a chair are strays, and teach nothing about it
MOST_SIDES = 2  # that are kept in mind for one player
NEGLIGIBLE = 0.001  # times the likeliest side's probability
ASSUMED = 3  # arms' worth of weight for the spreads that are assumed at first
BLACK_LEVEL = 25  # added to each channel, so that the noise in a black sleeve is no colour


class Chair(NamedTuple):
    """One side of the table, and how the arms from there looked."""

    side: float
    side_spread: float
    look: Look | None
    shade_spread: float
    tint_spread: float


# Where a player may sit, each with its probability, the likeliest first. None is any other side.
Seat: TypeAlias = tuple[tuple[float, Chair | None], ...]
UNKNOWN: Seat = ((1.0, None),)


def arms_by_player(turns: Sequence[Turn], arms: Mapping[Cell, Arm | None], count: int) -> list[list[Arms]]:
    """For each of `count` players, the arms of their turns, the oldest first."""
    found: list[list[Arms]] = [[] for _ in range(count)]
    for turn in turns:
        if seen := tuple(arm for cell, _ in turn.tiles if (arm := arms.get(cell))):
            found[turn.player].append(seen)
    return [turns[-REMEMBERED:] for turns in found]


@lru_cache(maxsize=256)
def learn_seat(turns: tuple[Arms, ...], odds: Odds) -> Seat:
    """A side is as likely as it is that all arms from elsewhere were not the player's own."""

    def chance(own: Arms) -> float:
        weight = 1.0
        for age, arms in enumerate(reversed(turns)):
            strays = [max(arm.stray, odds.stray) for arm in arms if arm not in own]
            weight *= (math.prod(strays) + odds.helped * (len(strays) == len(arms))) ** odds.fading**age
        return weight

    left, sides = [arm for arms in turns for arm in arms], list[Arms]([()])
    while left and len(sides) <= MOST_SIDES:
        near = (tuple(one for one in left if abs(_apart(one.side, arm.side)) < SAME_SIDE) for arm in left)
        sides.append(max(dict.fromkeys(near), key=chance))
        left = [arm for arm in left if arm not in sides[-1]]
    weighed = sorted(((chance(arms), arms) for arms in sides), key=lambda side: -side[0])
    weighed = [side for side in weighed if side[0] > weighed[0][0] * NEGLIGIBLE]
    total = sum(weight for weight, _ in weighed)
    return tuple((weight / total, _fit_chair(arms, odds) if arms else None) for weight, arms in weighed)


@lru_cache(maxsize=4096)
def weigh_arms(arms: Arms, player: int, seats: tuple[Seat, ...], odds: Odds) -> float:
    """The log likelihood of a turn's arms for that player, against arms from anywhere."""
    if not arms:
        return 0
    others = [seat for at, seat in enumerate(seats) if at != player and seat != UNKNOWN]
    # A stray arm is most often another player's.
    strays = [
        (1 + sum(share * _likeness(arm, chair, odds) for seat in others for share, chair in seat))
        / (1 + len(others))
        for arm in arms
    ]
    wrong = [max(arm.stray, odds.stray) for arm in arms]

    def laid_from(chair: Chair | None, skip: int = -1) -> float:
        return math.prod(
            (1 - wrong[at]) * _likeness(arm, chair, odds) + wrong[at] * strays[at]
            for at, arm in enumerate(arms)
            if at != skip
        )

    def laid_by(seat: Seat, unknown: float) -> float:
        return sum(share * (laid_from(chair) if chair else unknown) for share, chair in seat)

    elsewhere = sum(laid_from(_fit_chair((arm,), odds), at) for at, arm in enumerate(arms)) / len(arms)
    another = sum(laid_by(seat, elsewhere) for seat in others) / len(others) if others else elsewhere
    own = laid_by(seats[player], (1 - odds.shared_seat) * elsewhere + odds.shared_seat * another)
    return math.log((1 - odds.helped) * own + odds.helped * (elsewhere + another) / 2)


@lru_cache(maxsize=1024)
def _fit_chair(arms: Arms, odds: Odds) -> Chair:
    side = arms[0].side + sum(_apart(arm.side, arms[0].side) for arm in arms) / len(arms)
    looks = [_look(arm.sleeve) for arm in arms if arm.sleeve]
    shade, blue, red = (sorted(column)[len(looks) // 2] for column in zip(*looks or [(0, 0, 0)], strict=True))
    return Chair(
        side,
        _spread([_apart(arm.side, side) for arm in arms], odds.side_spread),
        (shade, blue, red) if looks else None,
        _spread([look[0] - shade for look in looks], odds.shade_spread),
        _spread([math.dist(look[1:], (blue, red)) / math.sqrt(2) for look in looks], odds.tint_spread),
    )


@lru_cache(maxsize=4096)
def _likeness(arm: Arm, chair: Chair | None, odds: Odds) -> float:
    """How much likelier the arm is from that chair than from anybody."""
    if chair is None:
        return 1
    apart, (wide_share, wide) = _apart(arm.side, chair.side), odds.other_hand
    bell = (1 - wide_share) * _gaussian(apart, chair.side_spread) + wide_share * _gaussian(apart, wide)
    side = odds.other_side + 360 * bell
    if arm.sleeve is None or chair.look is None:
        return side
    spreads = (chair.shade_spread, chair.tint_spread, chair.tint_spread)
    tints, shades = odds.sleeve_range
    sleeve = math.prod(
        _gaussian(seen - usual, spread) / _gaussian(0, max(spread, among_all))
        for seen, usual, spread, among_all in zip(
            _look(arm.sleeve), chair.look, spreads, (shades, tints, tints), strict=True
        )
    )
    return side * (odds.other_sleeve + (1 - odds.other_sleeve) * sleeve)


def _apart(side: float, other: float) -> float:
    return math.remainder(side - other, 360)


def _gaussian(apart: float, spread: float) -> float:
    return math.exp(-((apart / spread) ** 2) / 2) / (spread * math.sqrt(math.tau))


def _spread(deviations: Sequence[float], assumed: float) -> float:
    """That of the next arm, which includes the doubt about the middle."""
    count = max(1, len(deviations))
    variance = (ASSUMED * assumed**2 + sum(one**2 for one in deviations)) / (ASSUMED + count - 1)
    return math.sqrt(variance * (1 + 1 / count))


def _look(sleeve: tuple[int, int, int]) -> Look:
    blue, green, red = (math.log(level + BLACK_LEVEL) for level in sleeve)
    shade = (blue + green + red) / 3
    return shade, blue - shade, red - shade
