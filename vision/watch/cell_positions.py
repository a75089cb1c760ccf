"""Where the board's cells are in the picture, by where its tiles were last seen."""

from collections.abc import Collection, Sequence

import numpy as np

from scorer.tiles import Cell
from vision.geometry.plane import Plane
from vision.geometry.poses import Poses

REACH = 2  # cells around the board that are watched; a tile further out is in somebody's hand
NEARBY = [(x, y) for x in range(-REACH, REACH + 1) for y in range(-REACH, REACH + 1)]
BESIDE, BEHIND = ([cell for cell in NEARBY if max(map(abs, cell)) == ring] for ring in (1, 2))


class CellPositions:
    """In steady pixels. A tile's own pose is known best, so an empty cell follows the tile nearest to it."""

    def __init__(self, cells: Sequence[Cell], poses: Poses) -> None:
        self._tiles: dict[Cell, tuple[np.ndarray, np.ndarray]] = {}
        self.place(cells, poses)

    def place(self, cells: Sequence[Cell], poses: Poses) -> None:
        self._tiles |= zip(cells, zip(poses.centres, poses.bases, strict=True), strict=True)
        centres, bases = (np.array(column) for column in zip(*self._tiles.values(), strict=True))
        self._poses = Poses(centres, bases)
        self._plane = Plane.through(list(self._tiles), self._poses)

    def forget(self, cells: Collection[Cell]) -> None:
        if rest := {cell: pose for cell, pose in self._tiles.items() if cell not in cells}:
            self._tiles = rest
            self.place([], self._poses[:0])

    def poses(self, cells: Sequence[Cell]) -> Poses:
        return self._plane.poses_near(cells, list(self._tiles), self._poses.centres)


def around(tiles: Collection[Cell]) -> list[Cell]:
    return sorted({(x + dx, y + dy) for x, y in tiles for dx, dy in NEARBY})
