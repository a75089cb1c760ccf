"""Where the board's cells lie in a photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scorer.tiles import Cell
from vision.geometry.poses import CORNERS, PITCH, Poses

WIDE = 2.5  # cells each way, from which tiles show the perspective; a narrower board is fitted without


@dataclass(frozen=True, slots=True, eq=False)
class Plane:
    matrix: np.ndarray  # homography from cells to pixels

    @classmethod
    def through(cls, tiles: Sequence[Cell], poses: Poses) -> "Plane":
        # The tiles' corners keep the fit sound when all centres lie in one row.
        spots = np.vstack([CORNERS / PITCH, np.zeros((8, 2))])
        cells = (np.array(tiles)[:, None] + spots).reshape(-1, 2)
        pixels = poses.place(spots * PITCH).reshape(-1, 2)
        if min(np.ptp(cells, axis=0)) > WIDE and (matrix := cv2.findHomography(cells, pixels)[0]) is not None:
            return cls(matrix)
        affine = np.linalg.lstsq(np.column_stack([cells, np.ones(len(cells))]), pixels)[0]
        return cls(np.vstack([affine.T, (0, 0, 1)]))

    def pixels(self, cells: Iterable[Cell] | np.ndarray) -> np.ndarray:
        return _mapped(self.matrix, np.array(list(cells), float))

    def cells(self, pixels: np.ndarray) -> np.ndarray:
        return _mapped(np.linalg.inv(self.matrix), pixels)

    def poses(self, cells: Iterable[Cell]) -> Poses:
        at = np.array(list(cells), float).reshape(-1, 2)
        edges = [self.pixels(at + half) - self.pixels(at - half) for half in np.eye(2) / (2 * PITCH)]
        return Poses(self.pixels(at), np.stack(edges, axis=2))

    def poses_near(self, cells: Sequence[Cell], tiles: Sequence[Cell], centres: np.ndarray) -> Poses:
        """The cells' poses, each moved as far as the nearest of the tiles lies off the plane."""
        poses, errors = self.poses(cells), centres - self.pixels(tiles)
        nearest = np.abs(np.array(cells)[:, None] - tiles).sum(axis=2).argmin(axis=1)
        return Poses(poses.centres + errors[nearest], poses.bases)


def _mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points.reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]
