"""Remembers where players keep their own tiles face up, so that none of them is taken for the board's."""

from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np

from scorer.rules.referee import board_faults
from scorer.tiles import HAND_SIZE, Tile, groups
from vision.geometry.poses import NO_POSES, Poses
from vision.read.reading import Group, Reading, Sighting, may_stand, poses_of
from vision.read.search import near
from vision.watch.stabilizer import Steadier

# In tile widths.
SAME_PLACE = 0.5
IN_ROW = 0.8  # to either side of a row
APART = 1.3  # from a row's end; what is nearer is the front of its last cube
ONE_HAND = 3.5  # between the parts of a hand that has been sorted

NEARLY_FULL = HAND_SIZE - 1  # tiles in a row that make a hand, unless they are one legal line
REMEMBERED = 30.0  # seconds for which a hand's place is kept after a tile was last seen there


class HeldTile(NamedTuple):
    tile: Tile
    pose: Poses  # in steady pixels
    seen_at: float


class Hands:
    def __init__(self, steadier: Steadier) -> None:
        self._steadier = steadier
        self._places: list[HeldTile] = []
        self._standing = NO_POSES  # in steady pixels: the tiles on edge at the last survey

    @property
    def poses(self) -> Poses:
        """In the last frame."""
        return self._steadier.place(sum((place.pose for place in self._places), NO_POSES))

    def note(self, reading: Reading, board: Group, now: float) -> None:
        """Takes a reading of the whole frame. `board` holds those of its tiles that are on the board."""
        on_board = poses_of(board.values())

        def off_board(tiles: Iterable[Sighting]) -> list[Sighting]:
            listed = list(tiles)
            return list(compress(listed, ~near(poses_of(listed), on_board, SAME_PLACE)))

        standing = off_board(one for group in filter(may_stand, reading.groups) for one in group.values())
        self._standing = self._steadier.steady(poses_of(standing))
        places, held = self.poses, list[Sighting]()
        for group in reading.groups:
            if tiles := off_board(group.values()):
                whole = len(tiles) == len(group) and is_a_hand(group, reading)
                held += compress(tiles, near(poses_of(tiles), places, SAME_PLACE) | whole)
        steady = self._steadier.steady(poses_of(held))
        replaced = near(places, poses_of(held) + on_board, SAME_PLACE)
        kept = [place for place in compress(self._places, ~replaced) if now - place.seen_at < REMEMBERED]
        self._places = kept + [HeldTile(one.tile, steady[at : at + 1], now) for at, one in enumerate(held)]

    def tile_at(self, sighting: Sighting) -> Tile | None:
        """The tile of a hand that was last seen at this place, if any."""
        distances = self.poses.distances(np.array([sighting.pixel]))[:, 0]
        return self._places[distances.argmin()].tile if distances.min(initial=np.inf) < SAME_PLACE else None

    def stands_at(self, sighting: Sighting) -> bool:
        """By itself, a tile on edge can look just like one that lies in the cell behind it."""
        return bool(near(poses_of([sighting]), self._steadier.place(self._standing), SAME_PLACE)[0])


def is_straight(group: Group) -> bool:
    return min(len(set(axis)) for axis in zip(*group, strict=True)) == 1


def is_a_hand(group: Group, reading: Reading) -> bool:
    """Whether it is a row too long and too mixed for a move, or a part of a sorted hand."""
    if not is_straight(group):
        return False
    others = tiles_in_its_row(group, reading)
    one_line = (
        not others and is_whole(group) and not board_faults({at: one.tile for at, one in group.items()})
    )
    return len(group) + others >= NEARLY_FULL and not one_line


def is_whole(group: Group) -> bool:
    """The reader joins the parts of a row across a gap that may be covered."""
    return len(list(groups(group))) == 1


def tiles_in_its_row(group: Group, reading: Reading) -> int:
    """How many other tiles lie in line with a straight group, as the rest of one hand would."""
    poses = poses_of(group.values())
    across = [axis for axis in (0, 1) if len({cell[axis] for cell in group}) == 1]
    count = 0
    for other in reading.groups:
        if other is not group and len(group) + len(other) <= HAND_SIZE:
            offsets = poses.locate(poses_of(other.values()).centres)
            distances = np.linalg.norm(offsets, axis=2)
            aside = np.abs(offsets[np.unravel_index(distances.argmin(), distances.shape)[0]][:, across])
            in_row = bool(np.any(aside.max(axis=0) < IN_ROW))
            count += len(other) if in_row and APART < distances.min() < ONE_HAND else 0
    return count
