"""Where a photo may hide a part of the move: under something, in glare, or beyond the picture's edge."""

from collections.abc import Set
from itertools import compress

import numpy as np

from scorer.rules.referee import ACROSS, DOWN, run_through
from scorer.tiles import Board, Cell, rim
from vision.geometry.poses import Poses
from vision.locate.difference import Difference, framed, poses_beside
from vision.read.model import COVERED, Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, poses_of
from vision.read.search import TOUCHING, near
from vision.read.surface import FACE, like_the_table

FAINT = 0.25  # probability of a tile from which an empty cell is not trusted
HIDDEN = 0.7  # probability that a cell is covered, from which a tile may lie under whatever covers it
# In tile widths.
AT_A_HAND = 1.1  # from a standing tile's symbol; such a cell may show a part of the hand
BEHIND_A_HAND = 0.8  # the same; the hand covers the middle of such a cell
IN_FRONT = 0.3  # below the board's nearest tile; a hand that is lower in the picture can hide a tile
BACKS = FACE * (1.5, 0.7) + (0, 0.3)  # points that a hand's backs cover, if they hide a cell's middle

BLINDING = 225  # grey level in every channel, at which a symbol no longer shows
GLIMPSE = 0.22  # share of a cell that must be in the frame to show that it is empty
MOSTLY = 0.85  # share of that part which must be table; a symbol fills less of any side of its tile
UNLIKE_BLACK, NOISE = 1.6, 20  # the table is so many times as bright as a tile, and so many grey levels more


def hidden_cells(
    pyramid: Pyramid, model: Model, difference: Difference, board: Board, held: Poses
) -> set[Cell]:
    """The cells on which a tile could lie unseen. `held` are the tiles of hands on edge."""
    seen = difference.seen
    taken, new = (board.keys() - difference.bare) | seen.keys(), seen.keys() - board.keys()
    cells = sorted((_ends_of_lines(taken, new) if new else rim(taken)) - difference.bare)
    poses = poses_beside(seen, cells)
    inside = framed(poses, pyramid.size)
    hidden = ~inside & ~_shows_the_table(pyramid, poses, seen)
    if inside.any():
        around = poses_beside(seen, sorted(rim(seen)))
        looks = model.look(pyramid, poses[inside].unmirrored().upright(), on_grid=True)
        usual = like_the_table(pyramid, poses[inside], around[framed(around, pyramid.size)])
        hidden[inside] = ((looks.odds[:, COVERED] > HIDDEN) & ~usual) | (looks.presence > FAINT)
        hidden[inside] |= _behind_black(pyramid, poses[inside], seen, around)
    in_front = _in_front(held, seen)
    hidden &= ~near(poses, held[~in_front], AT_A_HAND)  # the line ends where it meets that hand
    hidden |= near(poses, held[in_front], BEHIND_A_HAND) | _in_glare(pyramid, poses, seen)
    # Where some of the pad's tiles have gone, those that cannot be made out may have gone with them.
    unclear = taken - seen.keys() if difference.bare else set()
    return set(compress(cells, hidden)) | unclear


def _in_front(held: Poses, seen: Group) -> np.ndarray:
    """For each standing tile, whether it is between the camera and the nearest part of the board."""
    centres = poses_of(seen.values()).centres
    nearest = centres[held.distances(centres).argmin(axis=1)]
    return held.centres[:, 1] - nearest[:, 1] > IN_FRONT * held.sizes


def _ends_of_lines(taken: Set[Cell], new: Set[Cell]) -> set[Cell]:
    """The empty cells in which the new tiles' line goes on. Tiles of several turns can go on either way."""
    along = [step for step, axis in ((ACROSS, 1), (DOWN, 0)) if len({cell[axis] for cell in new}) == 1]
    ends = set()
    for cell in new:
        for dx, dy in along or (ACROSS, DOWN):
            line = run_through(taken, cell, (dx, dy))
            ends |= {(line[0][0] - dx, line[0][1] - dy), (line[-1][0] + dx, line[-1][1] + dy)}
    return ends


def _behind_black(pyramid: Pyramid, poses: Poses, seen: Group, around: Poses) -> np.ndarray:
    """For each cell, whether the backs of a hand stand before it: black from its middle down the picture.

    The side of a tile is black too, but not so tall. That of a cube has a symbol.
    """
    black = UNLIKE_BLACK * np.median([one.ink[3:6].max() for one in seen.values()]) + NOISE / 2
    if np.median(pyramid.sample(around, FACE).max(axis=2)) < 2 * black:  # as a shadow on this table
        return np.zeros(len(poses), bool)
    upright = Poses(poses.centres, np.linalg.norm(poses.bases, 2, axis=(1, 2))[:, None, None] * np.eye(2))
    return (pyramid.sample(upright, BACKS).max(axis=2) < black).mean(axis=1) > MOSTLY


def _in_glare(pyramid: Pyramid, poses: Poses, seen: Group) -> np.ndarray:
    """For each cell, whether it is white with a reflection that also pales the tile beside it."""
    blacks = np.array([one.ink[3:6].max() for one in seen.values()])
    paled = poses_of(seen.values())[blacks > UNLIKE_BLACK * np.median(blacks) + NOISE]
    white = np.percentile(pyramid.sample(poses, FACE).min(axis=2), 75, axis=1) > BLINDING
    return white & near(poses, paled, TOUCHING)


def _shows_the_table(pyramid: Pyramid, poses: Poses, seen: Group) -> np.ndarray:
    """For cells that the photo's edge cuts: whether the part that is left is plainly no tile."""
    points = poses.place(FACE)
    inside = np.all((points >= 0) & (points <= np.subtract(pyramid.size, 1)), axis=2)
    # The brightest black, because a lamp's sheen can make one tile far paler than the others.
    black = max(one.ink[3:6].max() for one in seen.values())
    bright = inside & (pyramid.sample(poses, FACE).max(axis=2) > UNLIKE_BLACK * black + NOISE)
    return (inside.mean(axis=1) >= GLIMPSE) & (bright.sum(axis=1) >= MOSTLY * inside.sum(axis=1))
