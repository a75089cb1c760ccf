"""Where the board's cells lie in a photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scorer.tiles import Cell
from vision.geometry.poses import CORNERS, PITCH, Poses

WIDE = 2.5  # cells each way, from which tiles show the perspective; a narrower board is fitted without
SPOTS = np.vstack([CORNERS, (0, 0)])
SPOT_WEIGHTS = (1, 1, 1, 1, 8)  # a centre is known far better than a corner
CROSS = np.vstack([(0, 0), np.eye(2), -np.eye(2)]) / (
    2 * PITCH
)  # a tile's centre, and the middles of its edges


@dataclass(frozen=True, slots=True, eq=False)
class Plane:
    matrix: np.ndarray  # homography from cells to pixels

    @classmethod
    def through(cls, tiles: Sequence[Cell] | np.ndarray, poses: Poses) -> "Plane":
        # The tiles' corners keep the fit sound when all centres lie in one row.
        cells = (_as_array(tiles)[:, None] + SPOTS / PITCH).reshape(-1, 2)
        pixels = poses.place(SPOTS).reshape(-1, 2)
        return cls(
            _fit_homography(
                cells, pixels, np.tile(SPOT_WEIGHTS, len(poses)), min(np.ptp(cells, axis=0)) > WIDE
            )
        )

    def pixels(self, cells: Iterable[Cell] | np.ndarray) -> np.ndarray:
        return _map_points(self.matrix, _as_array(cells))

    def cells(self, pixels: np.ndarray) -> np.ndarray:
        return _map_points(np.linalg.inv(self.matrix), pixels)

    def poses(self, cells: Iterable[Cell] | np.ndarray) -> Poses:
        pixels = _map_points(self.matrix, _as_array(cells)[:, None] + CROSS).reshape(-1, len(CROSS), 2)
        return Poses(pixels[:, 0], (pixels[:, 1:3] - pixels[:, 3:]).swapaxes(1, 2))

    def poses_near(self, cells: Sequence[Cell], tiles: Sequence[Cell], centres: np.ndarray) -> Poses:
        """The cells' poses, each moved as far as the nearest of the tiles lies off the plane."""
        poses, errors = self.poses(cells), centres - self.pixels(tiles)
        nearest = np.abs(np.array(cells)[:, None] - tiles).sum(axis=2).argmin(axis=1)
        return Poses(poses.centres + errors[nearest], poses.bases)


def _fit_homography(
    cells: np.ndarray, pixels: np.ndarray, weights: np.ndarray, perspective: bool
) -> np.ndarray:
    """The homography by linear least squares, without the slow refinement that OpenCV adds."""
    origin, middle = weights @ cells / weights.sum(), weights @ pixels / weights.sum()
    points, seen = np.column_stack([cells - origin, np.ones(len(cells))]), pixels - middle
    rows = np.zeros((2, len(cells), 8 if perspective else 6))
    rows[0, :, :3] = rows[1, :, 3:6] = points
    if perspective:
        rows[..., 6:] = -seen.T[..., None] * points[:, :2]
    weighted = (rows * weights[:, None]).reshape(2 * len(cells), -1).T
    solved = np.linalg.solve(weighted @ rows.reshape(2 * len(cells), -1), weighted @ seen.T.ravel())
    centred = np.append(solved, (1,) if perspective else (0, 0, 1)).reshape(3, 3)
    return _shift(middle) @ centred @ _shift(-origin)


def _shift(by: np.ndarray) -> np.ndarray:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _as_array(cells: Iterable[Cell] | np.ndarray) -> np.ndarray:
    return np.asarray(cells if isinstance(cells, np.ndarray) else list(cells), float).reshape(-1, 2)


def _map_points(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points.reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]
