"""How a photo differs from the known board."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from scorer.tiles import Board, Cell, Color, Shape, rim
from vision.geometry.plane import Plane
from vision.geometry.poses import CORNERS, Poses
from vision.locate.register import PLAUSIBLE, register
from vision.read import inks
from vision.read.model import COVERED, NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reader import read_pyramid, sightings
from vision.read.reading import SURE, Group, Photo, Reading, poses_of
from vision.read.surface import like_the_table

NO_TILE = 0.05  # probability of a tile below which one that should be there may be gone
FAINT = 0.25  # probability of a tile from which an empty cell is not trusted
HIDDEN = 0.7
LEGIBLE = 0.5  # share of the known tiles in sight that must be read surely before the new ones are believed


@dataclass(frozen=True, slots=True)
class Difference:
    reading: Reading
    plane: Plane | None = None  # None when the board was not found
    seen: Group = field(default_factory=dict)  # old and new tiles, on the board's cells
    new: Group = field(default_factory=dict)
    empty: frozenset[Cell] = frozenset()  # expected tiles that are neither there nor plainly covered
    bare: frozenset[Cell] = frozenset()  # those of them in whose place the table shows
    blind: frozenset[Cell] = frozenset()  # cells beside the new tiles that may hold one more
    legible: bool = False

    def without(self, dismissed: Set[Cell]) -> "Difference":
        """Less the doubtful finds on cells where the table has said that there is no tile."""
        ghosts = {cell for cell, one in self.new.items() if cell in dismissed and not one.sure}
        seen, new = (
            {cell: one for cell, one in some.items() if cell not in ghosts} for some in (self.seen, self.new)
        )
        return replace(self, seen=seen, new=new, blind=self.blind - dismissed)


def compare(photo: Photo, model: Model, board: Board, expected: Board, last: Plane | None) -> Difference:
    """`board` holds the confirmed tiles. `expected` adds those seen before that are not yet scored."""
    pyramid = Pyramid(photo)
    reading = read_pyramid(pyramid, model)
    expected = {**expected, **board}
    seen = register(expected, reading, last)
    if not seen and len(expected) > len(board):
        seen = register(board, reading, last)
    if not seen:
        return Difference(reading)
    plane = Plane.through(seen)
    old = [one.odds.sum(axis=0).max() >= SURE for cell, one in seen.items() if cell in board]
    seen = _recolored(seen, board, model)
    new = {cell: one for cell, one in seen.items() if cell not in board}
    empty, bare = _gone(pyramid, model, plane, seen, sorted(expected.keys() - seen.keys()))
    blind = _blind(pyramid, model, plane, seen, sorted(rim(new) - expected.keys() - seen.keys()))
    return Difference(reading, plane, seen, new, empty, bare, blind, sum(old) >= LEGIBLE * len(old))


def _recolored(seen: Group, board: Board, model: Model) -> Group:
    """Names the colours again, knowing how the confirmed tiles look in this very light."""
    measured = np.array([one.ink for one in seen.values()])
    shapes = np.array([one.odds.sum(axis=0) for one in seen.values()])
    known = np.full(len(seen), inks.UNKNOWN)
    for index, tile in enumerate(map(board.get, seen)):
        if tile and shapes[index, list(Shape).index(tile.shape)] > PLAUSIBLE:
            known[index] = list(Color).index(tile.color)
    sixth = known == list(Color).index(Color.PURPLE)
    purple, white = model.colors(measured, np.where(sixth, inks.UNKNOWN, known))[sixth, -2:].sum(axis=0)
    known[sixth] += white > purple
    return dict(
        zip(
            seen,
            sightings(poses_of(seen.values()), shapes, model.colors(measured, known), measured),
            strict=True,
        )
    )


def _gone(
    pyramid: Pyramid, model: Model, plane: Plane, seen: Group, missing: list[Cell]
) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """A tile that cannot be seen is covered, not gone, until the table shows in its place."""
    if not missing:
        return frozenset(), frozenset()
    poses = _poses_near(plane, seen, missing)
    looks = model.look(pyramid, poses.upright(), on_grid=True)
    empty = (
        (looks.presence < NO_TILE)
        & (looks.odds[:, NOTHING] > looks.odds[:, COVERED])
        & _framed(poses, pyramid)
    )
    usual = like_the_table(pyramid, poses, plane.poses(rim(seen) - set(missing)))
    return frozenset(compress(missing, empty)), frozenset(compress(missing, empty & usual))


def _blind(pyramid: Pyramid, model: Model, plane: Plane, seen: Group, cells: list[Cell]) -> frozenset[Cell]:
    if not cells:
        return frozenset()
    poses = _poses_near(plane, seen, cells)
    looks = model.look(pyramid, poses.upright(), on_grid=True)
    hidden = (looks.odds[:, COVERED] > HIDDEN) & ~like_the_table(pyramid, poses, plane.poses(rim(seen)))
    unclear = ((looks.presence > FAINT) | hidden) & _framed(poses, pyramid)
    return frozenset(compress(cells, unclear))


def _poses_near(plane: Plane, seen: Group, cells: list[Cell]) -> Poses:
    """The plane's poses, moved as far as the nearest tile lies off the plane."""
    poses = plane.poses(cells)
    errors = poses_of(seen.values()).centres - plane.pixels(seen)
    nearest = np.abs(np.array(cells)[:, None] - list(seen)).sum(axis=2).argmin(axis=1)
    return Poses(poses.centres + errors[nearest], poses.bases)


def _framed(poses: Poses, pyramid: Pyramid) -> np.ndarray:
    corners = poses.place(CORNERS * 0.8)
    return np.all((corners > 0) & (corners < pyramid.size), axis=(1, 2))
