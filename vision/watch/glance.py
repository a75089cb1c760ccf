"""Reads some cells of a board whose place is known, at a small part of the cost of a whole frame."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from scorer.tiles import Board, Cell, Shape
from vision.geometry.poses import Poses, distortion, inverse
from vision.locate.difference import NO_TILE, colored
from vision.read import inks
from vision.read.focus import doubt_blurred_shapes, measure_blur
from vision.read.model import COVERED, NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reading import Group

PRESENT = 0.5  # probability of a tile
PLAINLY_COVERED = 0.85  # probability; wood grain and the shadow of a rack reach 0.8
ON_ITS_CELL = 0.35  # tile widths from where the cell is expected; further off it is in the air, or askew
SAME_SIZE = 0.25  # as `distortion` measures it; a tile in a hand is nearer the lens, or tilted
WITNESSES = 24  # tiles of the board against whose inks a new one is named


class Glance(NamedTuple):
    tiles: Group
    empty: set[Cell]
    covered: set[Cell]  # plainly so; of a cell in none of the three, the reading says nothing


def glance(
    pyramid: Pyramid,
    model: Model,
    cells: Sequence[Cell],
    poses: Poses,
    board: Board,
    in_sight: tuple[Sequence[Cell], Poses],
) -> Glance:
    """`in_sight` are tiles of the board that nothing covers, with their poses."""
    looks = model.look(pyramid, poses.upright(), on_grid=True)
    empty = (looks.presence < NO_TILE) & (looks.odds[:, NOTHING] > looks.odds[:, COVERED])
    covered = set(compress(cells, looks.odds[:, COVERED] > PLAINLY_COVERED))
    change = inverse(poses.bases) @ looks.poses.bases
    offsets = (inverse(poses.bases) @ (looks.poses.centres - poses.centres)[..., None])[..., 0]
    found = (
        (looks.presence > PRESENT)
        & (np.abs(offsets).max(axis=1) < ON_ITS_CELL)
        & (np.abs(distortion(change)).max(axis=1) < SAME_SIZE)
    )
    if not found.any():
        return Glance({}, set(compress(cells, empty)), covered)
    new = looks.poses[found].turned_like(poses[found])
    new_cells = list(compress(cells, found))
    others = [at for at, cell in enumerate(in_sight[0]) if cell not in new_cells][-WITNESSES:]
    witnesses, together = [in_sight[0][at] for at in others], new + in_sight[1][np.array(others, int)]
    known = np.eye(len(Shape))[[list(Shape).index(board[cell].shape) for cell in witnesses]]
    shapes = np.vstack(
        [doubt_blurred_shapes(looks.odds[found, :NOTHING], measure_blur(pyramid, together)), known]
    )
    group = colored([*new_cells, *witnesses], together, shapes, inks.measure(pyramid, together), board, model)
    return Glance({cell: group[cell] for cell in new_cells}, set(compress(cells, empty)), covered)
