"""Learns who sits where, from the side that each turn's arm came from."""

import math
from collections import deque
from enum import Enum, auto

NEAR = math.radians(32)  # one player's arms, reaching for any cell
APART = math.radians(85)  # before seats are known, arms this far apart are two people's
REMEMBERED = 6  # turns of each player, so that people can change places


class Whose(Enum):
    SAME = auto()
    ANOTHER = auto()
    UNKNOWN = auto()


class Seats:
    def __init__(self, players: int) -> None:
        self._sides: list[deque[float]] = [deque(maxlen=REMEMBERED) for _ in range(players)]
        self._helpers: set[int] = set()  # seen laying another player's tiles

    def learn(self, player: int, side: float | None) -> None:
        if side is not None:
            if (owner := self.owner(side)) is not None and owner != player:
                self._helpers.add(owner)
            self._sides[player].append(side)

    def unlearn(self, player: int, side: float | None) -> None:
        if self._sides[player] and self._sides[player][-1] == side:
            self._sides[player].pop()

    def distrust(self, player: int) -> None:
        self._helpers.add(player)

    def owner(self, side: float | None) -> int | None:
        """The one player whose arm this can be, once every seat is known."""
        seats = [_seat(sides) for sides in self._sides]
        if side is None or None in seats:
            return None
        distances = sorted(
            (_between(side, seat), player) for player, seat in enumerate(seats) if seat is not None
        )
        (nearest, player), (second, _) = distances[:2]
        clear = nearest < 1.5 * NEAR and second > nearest + NEAR
        return player if clear and player not in self._helpers else None

    def whose(self, side: float | None, player: int, earlier: float | None) -> Whose:
        """Whether this arm is that of the player at turn, whose tiles came from `earlier`."""
        if side is None or earlier is None:
            return Whose.UNKNOWN
        if (owner := self.owner(side)) is None:
            apart = _between(side, earlier) > APART and not self._helpers
            return Whose.ANOTHER if apart else Whose.UNKNOWN
        if owner == player:
            return Whose.SAME
        following = (owner - player) % len(self._sides) <= 2
        return Whose.ANOTHER if following and _between(side, earlier) > NEAR else Whose.UNKNOWN


def _seat(sides: deque[float]) -> float | None:
    """The side that at least two turns, and two thirds of all, came from."""
    cluster = max(
        ([other for other in sides if _between(side, other) < NEAR * 1.5] for side in sides),
        key=len,
        default=[],
    )
    if len(cluster) < max(2, 2 * len(sides) / 3):
        return None
    return math.atan2(sum(map(math.sin, cluster)), sum(map(math.cos, cluster)))


def _between(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))
