"""Where the board's cells lie in a photo."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from scorer.tiles import Cell
from vision.geometry.poses import CORNERS, PITCH, Poses, angle, inverse
from vision.read.reading import Group, poses_of


@dataclass(frozen=True, slots=True, eq=False)
class Plane:
    matrix: np.ndarray  # homography from cells to pixels

    @classmethod
    def through(cls, group: Group) -> "Plane":
        # The tiles' corners keep the fit sound when all centres lie in one row.
        spots = np.vstack([CORNERS / PITCH, np.zeros((8, 2))])
        cells = (np.array(list(group))[:, None] + spots).reshape(-1, 2)
        pixels = poses_of(group.values()).place(spots * PITCH).reshape(-1, 2)
        if min(np.ptp(cells, axis=0)) > 2.5 and (matrix := cv2.findHomography(cells, pixels)[0]) is not None:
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

    def turned_from(self, other: "Plane", cell: Cell) -> float:
        """Radians by which the board has turned in the picture, around one of its cells."""
        return float(abs(angle(inverse(other.poses([cell]).bases) @ self.poses([cell]).bases)[0]))


def _mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points.reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]
