"""Finds the first tiles of a game among hands, strewn tiles and what is left of the last game.

An opening arrives: it shows where nothing lay before. Tiles that lie there from the start count for less.
"""

from collections import deque
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from scorer.rules.referee import beyond_doubt, board_faults
from scorer.tiles import HAND_SIZE, Board
from vision.geometry.poses import NO_POSES, Poses
from vision.read.reading import Group, Reading, may_be_the_board, may_stand, poses_of
from vision.read.search import near
from vision.watch.footage import Footage
from vision.watch.hands import NEARLY_FULL, SAME_PLACE, is_straight, is_whole, tiles_in_its_row
from vision.watch.leftover import Leftover

# Shares of the frame's longer side, from its middle.
OFF_CENTRE = 0.3  # players keep their hands further out than this, if there is room
PLAINLY_NEARER = 0.1

SURVEYS = 30  # whose times are kept, which reach further back than the frames do


class Claim(IntEnum):
    """Why some tiles may be the board, from the weakest reason to the strongest."""

    LONE_OR_DOUBTFUL = auto()  # or an illegal line that was seen to arrive
    FOUND_LINE = auto()
    ARRIVED_LINE = auto()
    BOARD = auto()  # several lines: play began unseen


@dataclass(frozen=True, slots=True)
class Opening:
    tiles: Group
    claim: Claim
    off_centre: float
    since: float  # when its place was last seen without it
    showed_at: float | None  # None if it was found lying

    def outranks(self, other: "Opening") -> bool:
        """Whether this is the opening, although the other was taken for it."""
        if self.claim is not Claim.BOARD and other.showed_at is not None:
            return self.claim >= other.claim and self.off_centre < other.off_centre - PLAINLY_NEARER
        return self.claim > other.claim or (self.showed_at is not None and self.claim is not Claim.BOARD)


class OpeningSearch:
    def __init__(self, seen_at: float, leftover: Board) -> None:
        self.leftover = Leftover(leftover)
        self._seen_at = seen_at
        self._surveys: deque[float] = deque(maxlen=SURVEYS)
        self._found = NO_POSES  # in steady pixels: the places of tiles that were not seen to arrive

    def choose(self, reading: Reading, footage: Footage) -> Opening | None:
        """The group with the best claim in one more reading of the whole frame."""
        groups = [group for group in reading.groups if may_be_the_board(group)]
        middle = [group for group in groups if _nearest(group, reading) < OFF_CENTRE]
        self.leftover.note([group for group in middle if not _is_held(group, reading, footage)], footage.now)
        openings = [
            opening
            for group in groups
            if self.leftover.allows(group) and (opening := self._weigh(group, reading, footage))
        ]
        self._surveys.append(footage.now)
        return max(openings, key=lambda one: (one.claim, -one.off_centre), default=None)

    def _weigh(self, group: Group, reading: Reading, footage: Footage) -> Opening | None:
        tiles = {cell: one.tile for cell, one in group.items()}
        faults, off_centre = board_faults(tiles), _off_centre(poses_of(group.values()), reading)
        if not is_straight(group):
            # A board has few faults, unlike a heap or a hand of cubes with its flanks. And it reaches the
            # middle of the picture, unlike the one printed on the box.
            faulty, nearest = {cell for fault in faults for cell in fault.cells}, _nearest(group, reading)
            if len(faulty) < len(group) / 2 and nearest < OFF_CENTRE:
                return Opening(group, Claim.BOARD, nearest, self._seen_at, None)
            if len(group) >= NEARLY_FULL:
                return None
        showed_at = self._arrival(group, footage)
        doubts = {cell for cell, one in group.items() if not one.sure}
        if _is_held(group, reading, footage) or (len(group) == 1 and doubts):
            return None
        if showed_at is None and (len(group) >= NEARLY_FULL or beyond_doubt(faults, tiles, doubts)):
            return None
        if faults or len(group) == 1 or len(doubts) == len(group):
            claim = Claim.LONE_OR_DOUBTFUL
        else:
            claim = Claim.FOUND_LINE if showed_at is None else Claim.ARRIVED_LINE
        if claim is not Claim.ARRIVED_LINE and off_centre >= OFF_CENTRE:
            return None
        since = max((at for at in self._surveys if showed_at and at < showed_at), default=self._seen_at)
        return Opening(group, claim, off_centre, since, showed_at)

    def _arrival(self, group: Group, footage: Footage) -> float | None:
        """When the group showed, unless it lay there from the start and was only covered since."""
        poses = footage.steadier.steady(poses_of(group.values()))
        found = near(poses, self._found, SAME_PLACE)
        showed_at = None if found.all() else footage.showed_at(poses)
        if showed_at is None and not self._surveys:
            self._found += poses[~found]
        return showed_at


def _is_held(group: Group, reading: Reading, footage: Footage) -> bool:
    """Whether it lies where a hand was seen, or among other tiles as a part of a sorted hand does."""
    if np.mean(near(poses_of(group.values()), footage.hands.poses, 2 * SAME_PLACE)) > 0.5:
        return len(group) <= HAND_SIZE or may_stand(group)
    return is_straight(group) and (not is_whole(group) or tiles_in_its_row(group, reading) > 0)


def _off_centre(poses: Poses, reading: Reading) -> float:
    return float(np.linalg.norm(poses.centres.mean(axis=0) - np.divide(reading.size, 2))) / max(reading.size)


def _nearest(group: Group, reading: Reading) -> float:
    """How far off centre its most central tile is."""
    offsets = poses_of(group.values()).centres - np.divide(reading.size, 2)
    return float(np.linalg.norm(offsets, axis=1).min()) / max(reading.size)
