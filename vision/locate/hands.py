"""Tells a move from a hand on edge that it touches. By itself, the reader can give a tile to either."""

from itertools import compress

import numpy as np

from scorer.tiles import HAND_SIZE, Board, rim
from vision.geometry.poses import PITCH, Poses, distortion, inverse
from vision.locate.difference import colored, poses_beside
from vision.locate.register import ON_GRID
from vision.read import inks
from vision.read.model import NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Reading, Sighting, may_stand, poses_of
from vision.read.search import RELIABLE, SAME_PLACE, near

FLAT = 0.1  # probability of standing, below which a tile plainly lies
AT_A_HAND = 1.6  # tile widths from a standing tile, within which one that lies can pass for part of the hand
IN_PLANE = 0.12  # `distortion` between two tiles that both lie, or both stand
IN_LINE = 0.2  # tile widths from where the next tile of a hand would stand


def hands_on_edge(reading: Reading, seen: Group) -> list[Poses]:
    """The row of each group that stands, without the tiles that merely touch it."""
    on_board = {one.pixel for one in seen.values()}
    return [
        poses_of(sorted(_longest_row(group), key=lambda one: -one.on_edge)[:HAND_SIZE])
        for group in reading.groups
        if len(group) > 1 and may_stand(group) and on_board.isdisjoint(one.pixel for one in group.values())
    ]


def _longest_row(group: Group) -> list[Sighting]:
    rows = (
        [group[other] for other in group if other[axis] == cell[axis]] for cell in group for axis in (0, 1)
    )
    return max(rows, key=len)


def with_tiles_at_hand(pyramid: Pyramid, model: Model, hand: Poses, seen: Group, board: Board) -> Group:
    """Adds the tiles that lie against the hand, and were taken for part of it or for the front of a cube."""
    while True:
        cells = sorted(rim(seen))
        poses = poses_beside(seen, cells)
        close = near(poses, hand, AT_A_HAND)
        cells, poses = list(compress(cells, close)), poses[close]
        looks = model.look(pyramid, poses.unmirrored().upright(), on_grid=True)
        offsets = (inverse(poses.bases) @ (looks.poses.centres - poses.centres)[..., None])[..., 0]
        found = (
            (looks.certainty > RELIABLE)
            & (looks.on_edge < FLAT)
            & (np.abs(offsets).max(axis=1) < ON_GRID)
            & _same_form(poses, looks.poses)
            & ~near(looks.poses, hand, SAME_PLACE / 2)
        )
        if not found.any():
            return seen
        together = poses_of(seen.values()) + Poses(looks.poses.centres, poses.bases)[found]
        shapes = np.vstack([*(one.odds.sum(axis=0) for one in seen.values()), looks.odds[found, :NOTHING]])
        measured = inks.measure(pyramid, together)
        seen = colored([*seen, *compress(cells, found)], together, shapes, measured, board, model)


def may_belong_to(hand: Poses, tile: Sighting) -> bool:
    """Whether the tile is just where a hand that is not full would go on."""
    if len(hand) == HAND_SIZE:
        return False
    upright = hand.upright()
    along, aside = np.abs(upright.locate(np.array([tile.pixel]))[:, 0].T)
    return bool(np.any((np.abs(along - PITCH) < IN_LINE) & (aside < IN_LINE)))


def _same_form(poses: Poses, others: Poses) -> np.ndarray:
    return np.abs(distortion(inverse(poses.bases) @ others.bases)).max(axis=1) < IN_PLANE
