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
SAME_SIDE = 35  # degrees; arms further from a seat are strays, and teach nothing about it
ASSUMED = 3  # arms' worth of weight for the spreads that are assumed at first
BLACK_LEVEL = 25  # added to each channel, so that the noise in a black sleeve is no colour


class Seat(NamedTuple):
    side: float
    side_spread: float
    look: Look | None
    shade_spread: float
    tint_spread: float
    turns: int  # that were laid from there


def arms_by_player(turns: Sequence[Turn], arms: Mapping[Cell, Arm | None], count: int) -> list[list[Arms]]:
    """For each of `count` players, the arms of their turns, the oldest first."""
    found: list[list[Arms]] = [[] for _ in range(count)]
    for turn in turns:
        if seen := tuple(arm for cell, _ in turn.tiles if (arm := arms.get(cell))):
            found[turn.player].append(seen)
    return [turns[-REMEMBERED:] for turns in found]


@lru_cache(maxsize=256)
def learn_seat(turns: tuple[Arms, ...], odds: Odds) -> Seat | None:
    """The side from which most of these turns were laid, and how the arms from there looked."""
    if not turns:
        return None
    weighted = [
        (arm, odds.fading**age / len(arms)) for age, arms in enumerate(reversed(turns)) for arm in arms
    ]

    def support(side: float) -> float:
        return sum(weight for arm, weight in weighted if abs(_apart(arm.side, side)) < SAME_SIDE)

    middle = max((arm.side for arm, _ in weighted), key=support)
    usual = [arm for arm, _ in weighted if abs(_apart(arm.side, middle)) < SAME_SIDE]
    side = middle + sum(_apart(arm.side, middle) for arm in usual) / len(usual)
    looks = [_look(arm.sleeve) for arm in usual if arm.sleeve]
    shade, blue, red = (sorted(column)[len(looks) // 2] for column in zip(*looks or [(0, 0, 0)], strict=True))
    return Seat(
        side,
        _spread([_apart(arm.side, side) for arm in usual], odds.side_spread),
        (shade, blue, red) if looks else None,
        _spread([look[0] - shade for look in looks], odds.shade_spread),
        _spread([math.dist(look[1:], (blue, red)) / math.sqrt(2) for look in looks], odds.tint_spread),
        sum(not set(arms).isdisjoint(usual) for arms in turns),
    )


@lru_cache(maxsize=4096)
def weigh_arms(arms: Arms, player: int, seats: tuple[Seat | None, ...], odds: Odds) -> float:
    """The log likelihood of a turn's arms for that player, against arms from anywhere."""
    if not arms:
        return 0
    others = [seat for at, seat in enumerate(seats) if seat and at != player]
    # A stray arm is most often another player's.
    strays = [(1 + sum(likeness(arm, seat, odds) for seat in others)) / (1 + len(others)) for arm in arms]
    wrong = [max(arm.stray, odds.stray) for arm in arms]

    def laid_from(seat: Seat | None, skip: int = -1) -> float:
        return math.prod(
            (1 - wrong[at]) * likeness(arm, seat, odds) + wrong[at] * strays[at]
            for at, arm in enumerate(arms)
            if at != skip
        )

    elsewhere = sum(laid_from(learn_seat(((arm,),), odds), at) for at, arm in enumerate(arms)) / len(arms)
    another = sum(map(laid_from, others)) / len(others) if others else elsewhere
    if not (seat := seats[player]):
        return math.log((1 - odds.shared_seat) * elsewhere + odds.shared_seat * another)
    unusual = odds.helped + odds.wrong_seat / seat.turns**2
    return math.log((1 - unusual) * laid_from(seat) + unusual * (elsewhere + another) / 2)


@lru_cache(maxsize=4096)
def likeness(arm: Arm, seat: Seat | None, odds: Odds) -> float:
    """How much likelier the arm is from that seat than from anybody."""
    if seat is None:
        return 1
    apart, (wide_share, wide) = _apart(arm.side, seat.side), odds.other_hand
    bell = (1 - wide_share) * _bell(apart, seat.side_spread) + wide_share * _bell(apart, wide)
    side = odds.other_side + 360 * bell
    if arm.sleeve is None or seat.look is None:
        return side
    spreads = (seat.shade_spread, seat.tint_spread, seat.tint_spread)
    tints, shades = odds.sleeve_range
    sleeve = math.prod(
        _bell(seen - usual, spread) / _bell(0, max(spread, among_all))
        for seen, usual, spread, among_all in zip(
            _look(arm.sleeve), seat.look, spreads, (shades, tints, tints), strict=True
        )
    )
    return side * (odds.other_sleeve + (1 - odds.other_sleeve) * sleeve)


def _apart(side: float, other: float) -> float:
    return math.remainder(side - other, 360)


def _bell(apart: float, spread: float) -> float:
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
