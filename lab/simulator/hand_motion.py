"""Where a player's hands are at each moment."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from math import pi, sin

import numpy as np
from numpy.random import Generator

from lab.render.canvas import lift
from lab.simulator.people import LEFT, RIGHT, Pose
from lab.simulator.room import Room, Seat
from lab.simulator.script import REACH_TIME, Action, Reach
from scorer.tiles import Tile
from vision.geometry.poses import PITCH

GOES_ON = 2.0  # seconds between two reaches below which the arm does not come back in between
LEFT_HANDED = 0.15  # the share of people
OTHER_HAND = 0.25  # the share of reaches made with the hand that is not the usual one
FIDGETS_AFTER = (3, 25)  # seconds for which a resting hand lies still
FIDGET_TIME = 0.6  # seconds that it takes to settle somewhere else
ARC = 1.6  # tile widths that a hand rises on its way
RUMMAGE_STEP = 0.4  # seconds for each move of fingers that are busy in one place


@dataclass(frozen=True, slots=True)
class _Stop:
    """A place that the fingertips get to, and what the hand does on the way there."""

    at: float
    tip: np.ndarray  # (3,)
    arc: float = 0
    pointing: bool = False
    holding: Tile | None = None


class Track:
    """The path of one hand through the whole film."""

    def __init__(self, stops: Sequence[_Stop]) -> None:
        self._stops, self._times = stops, [stop.at for stop in stops]

    def pose(self, time: float) -> Pose:
        index = min(bisect_right(self._times, time), len(self._stops) - 1)
        start, end = self._stops[index - 1], self._stops[index]
        tip, rise = end.tip, 0.0
        if start.tip is not tip and time < end.at:
            share = (time - start.at) / (end.at - start.at)
            tip = start.tip + (tip - start.tip) * share**2 * (3 - 2 * share)
            rise = end.arc * sin(pi * share)
        x, y, z = tip.tolist()
        return Pose((x, y, z + rise), end.pointing, end.holding)


def tracks(
    reaches: Sequence[Reach], seat: Seat, room: Room, height: float, length: float, rng: Generator
) -> dict[int, Track]:
    """For the left hand and the right one of the player who makes these reaches. `height` is a tile's."""
    usual = LEFT if rng.random() < LEFT_HANDED else RIGHT
    hands = {hand: _Hand(hand, seat, room, height, rng) for hand in (LEFT, RIGHT)}
    for outing in _outings(reaches):
        hands[-usual if rng.random() < OTHER_HAND else usual].go(outing)
    for hand in hands.values():
        hand.rest(length)
    return {side: Track(hand.stops) for side, hand in hands.items()}


def _outings(reaches: Sequence[Reach]) -> list[list[Reach]]:
    outings: list[list[Reach]] = []
    for reach in reaches:
        if outings and reach.at - outings[-1][-1].until < GOES_ON:
            outings[-1].append(reach)
        else:
            outings.append([reach])
    return outings


class _Hand:
    def __init__(self, hand: int, seat: Seat, room: Room, height: float, rng: Generator) -> None:
        self._hand, self._seat, self._room, self._height, self._rng = hand, seat, room, height, rng
        self.stops = [_Stop(-1, self._resting_place())]

    def rest(self, until: float) -> None:
        while (moves := self.stops[-1].at + self._rng.uniform(*FIDGETS_AFTER)) + FIDGET_TIME < until:
            self.stops += [
                _Stop(moves, self.stops[-1].tip),
                _Stop(moves + FIDGET_TIME, self._resting_place()),
            ]
        self.stops.append(_Stop(until, self.stops[-1].tip))

    def go(self, outing: Sequence[Reach]) -> None:
        self.rest(outing[0].at - REACH_TIME)
        lifted = None
        for reach in outing:
            first, *others = self._places(reach)
            pointing, carried = (
                reach.action is Action.POINT,
                reach.tile if reach.action is Action.LAY else lifted,
            )
            lifted = reach.tile if reach.action is Action.LIFT else None
            self.stops.append(_Stop(reach.at, first, ARC, pointing, carried))
            for step, place in enumerate(others or [first], 1):
                at = reach.at + reach.stay * step / max(1, len(others))
                self.stops.append(_Stop(at, place, 0, pointing, lifted))
        self.stops.append(_Stop(outing[-1].until + REACH_TIME, self._resting_place(), ARC, holding=lifted))

    def _places(self, reach: Reach) -> list[np.ndarray]:
        rng, steps = self._rng, 1 + round(reach.stay / RUMMAGE_STEP)
        if reach.action is Action.SORT:
            return [self._seat.at(self._seat.rack, right, 1.3) for right in rng.uniform(-2.6, 2.6, steps)]
        if reach.action is Action.DRAW:
            return list(lift(self._room.bag + rng.normal(0, 0.4, (steps, 2)), 0.8))
        spots = np.array(reach.cells) * PITCH
        if reach.action is Action.STRAIGHTEN:
            spots = spots + rng.normal(0, 0.15, (steps, 2))
        return list(lift(spots, self._height + (0.8 if reach.action is Action.POINT else 0.3)))

    def _resting_place(self) -> np.ndarray:
        behind, out = self._rng.uniform(1, 2.4), self._rng.uniform(1, 4.5)
        return self._seat.at(self._seat.rack - behind, self._hand * out, 0.4)
