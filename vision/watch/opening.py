"""Finds the first tiles of a game among hands, strewn tiles and what is left of the last game.

An opening arrives: it shows where nothing lay before. Tiles that lie there from the start count for less.
"""

from collections import deque
from dataclasses import dataclass, replace
from enum import IntEnum, auto

import numpy as np

from scorer.rules.referee import beyond_doubt, board_faults
from scorer.tiles import ALL_TILES, HAND_SIZE, Board
from vision.geometry.poses import NO_POSES, Poses
from vision.locate.register import off_centre
from vision.read.reading import Group, Reading, may_be_the_board, may_stand, poses_of
from vision.read.search import near
from vision.watch.frames import Footage
from vision.watch.hands import NEARLY_FULL, SAME_PLACE, is_a_hand, is_straight, is_whole, tiles_in_its_row
from vision.watch.leftover import Leftover

# Shares of the frame's longer side, from its middle.
OFF_CENTRE = 0.3  # players keep their hands further out than this, if there is room
PLAINLY_NEARER = 0.1

BESIDE = 1.4  # tile widths between two groups, within which they are one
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

    def outranks(self, taken: "Opening") -> bool:
        """Whether this is the opening, although the other was taken for it."""
        if self.claim is Claim.BOARD:
            return taken.claim is not Claim.BOARD
        if taken.showed_at is None:
            return self.claim > taken.claim
        nearer = self.off_centre < taken.off_centre - PLAINLY_NEARER
        return self.claim is Claim.ARRIVED_LINE and (nearer or taken.claim is Claim.LONE_OR_DOUBTFUL)


class OpeningSearch:
    def __init__(self, seen_at: float, leftover: Board) -> None:
        self.leftover = Leftover(leftover)
        self._seen_at = seen_at
        self._surveys: deque[float] = deque(maxlen=SURVEYS)
        self._found = dict.fromkeys(ALL_TILES, NO_POSES)  # in steady pixels: where each was found lying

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

    def refutes(self, taken: Opening, tiles: Board, here: Poses, reading: Reading, footage: Footage) -> bool:
        """Whether what was taken for the opening is a hand, or has a better rival. It now has these tiles."""
        if taken.claim is Claim.BOARD:
            return False
        ours = (group for group in reading.groups if near(poses_of(group.values()), here, SAME_PLACE).any())
        if any(is_a_hand(group, reading) for group in ours):
            footage.hands.note(reading, {}, footage.now)
            return True
        if len(tiles) > len(taken.tiles) and not board_faults(tiles):
            taken = replace(taken, claim=Claim.ARRIVED_LINE, showed_at=footage.now)
        best = self.choose(reading, footage)
        return bool(
            best and not near(poses_of(best.tiles.values()), here, BESIDE).any() and best.outranks(taken)
        )

    def _weigh(self, group: Group, reading: Reading, footage: Footage) -> Opening | None:
        tiles = {cell: one.tile for cell, one in group.items()}
        faults, off = board_faults(tiles), off_centre(group, reading)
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
        if claim is not Claim.ARRIVED_LINE and off >= OFF_CENTRE:
            return None
        since = max((at for at in self._surveys if showed_at and at < showed_at), default=self._seen_at)
        return Opening(group, claim, off, since, showed_at)

    def _arrival(self, group: Group, footage: Footage) -> float | None:
        """When the group showed, unless it was found lying and has only been covered since."""
        poses, tiles = footage.steadier.steady(poses_of(group.values())), [one.tile for one in group.values()]
        if all(near(poses[at : at + 1], self._found[tile], SAME_PLACE)[0] for at, tile in enumerate(tiles)):
            return None
        showed_at = footage.showed_at(poses)
        if showed_at is None:
            self._found |= {tile: self._found[tile] + poses[at : at + 1] for at, tile in enumerate(tiles)}
        return showed_at


def _is_held(group: Group, reading: Reading, footage: Footage) -> bool:
    """Whether it lies where a hand was seen, or among other tiles as a part of a sorted hand does."""
    if np.mean(near(poses_of(group.values()), footage.hands.poses, 2 * SAME_PLACE)) > 0.5:
        return len(group) <= HAND_SIZE or may_stand(group)
    return is_straight(group) and (not is_whole(group) or tiles_in_its_row(group, reading) > 0)


def _nearest(group: Group, reading: Reading) -> float:
    """How far off centre its most central tile is."""
    offsets = poses_of(group.values()).centres - np.divide(reading.size, 2)
    return float(np.linalg.norm(offsets, axis=1).min()) / max(reading.size)
