"""A pinhole camera above the table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


def turn(angle: float) -> np.ndarray:
    """The 2 x 2 rotation by an angle in radians."""
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


@dataclass(frozen=True)
class Viewpoint:
    size: tuple[int, int]  # width and height in pixels
    scale: float  # pixels across a tile at the target
    target: tuple[float, float] = (0, 0)
    elevation: float = 90  # degrees above the table
    azimuth: float = 0  # degrees around it
    roll: float = 0  # degrees around the lens
    focal: float = 1.3  # in widths of the frame

    @property
    def reach(self) -> float:
        """Tiles across the frame's longer side."""
        return max(self.size) / self.scale

    @cached_property
    def matrix(self) -> np.ndarray:
        """3 x 4, from the table's space to homogeneous pixels."""
        sine, cosine = np.sin(np.radians(self.elevation)), np.cos(np.radians(self.elevation))
        around, lens = np.eye(3), np.eye(3)
        around[:2, :2] = turn(np.radians(self.azimuth))
        lens[:2, :2] = turn(np.radians(self.roll)) * self.focal * max(self.size)
        lens[:2, 2] = np.array(self.size) / 2
        axes = np.array([[1, 0, 0], [0, sine, -cosine], [0, -cosine, -sine]]) @ around
        shift = np.array([0, 0, self.focal * self.reach]) - axes @ (*self.target, 0)
        return lens @ np.column_stack([axes, shift])

    @cached_property
    def eye(self) -> np.ndarray:
        return -np.linalg.solve(self.matrix[:, :3], self.matrix[:, 3])

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) points in space to (..., 2) pixels."""
        seen = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        return seen[..., :2] / np.maximum(seen[..., 2:], 0.1)

    def basis(self, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
        """2 x 2: its columns are the pixels covered by a step along each of two axes in space."""
        return (self.project(centre + axes / 2) - self.project(centre - axes / 2)).T
