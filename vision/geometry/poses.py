"""Where squares lie in a photo, many at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np

PITCH = 1.04  # tile widths from cell to cell, as people lay them
CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


@dataclass(frozen=True, slots=True)
class Poses:
    centres: np.ndarray  # (n, 2) pixels
    bases: np.ndarray  # (n, 2, 2); the columns are a tile's two edges, in pixels

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: Any) -> "Poses":
        return Poses(self.centres[chosen], self.bases[chosen])

    def __add__(self, other: "Poses") -> "Poses":
        return Poses(np.concatenate([self.centres, other.centres]), np.concatenate([self.bases, other.bases]))

    @property
    def sizes(self) -> np.ndarray:
        """The side of a square of the same area, in pixels."""
        return np.sqrt(np.abs(determinant(self.bases)))

    def place(self, points: np.ndarray) -> np.ndarray:
        """(k, 2) points on a tile to their (n, k, 2) pixels."""
        return self.centres[:, None] + points @ self.bases.swapaxes(1, 2)

    def locate(self, pixels: np.ndarray) -> np.ndarray:
        """(k, 2) pixels to (n, k, 2) points, in tile widths from each centre."""
        back = inverse(self.bases)
        points = (back.reshape(-1, 2) @ pixels.T).reshape(len(self), 2, len(pixels))
        points -= back @ self.centres[..., None]
        return points.swapaxes(1, 2)

    def distances(self, pixels: np.ndarray) -> np.ndarray:
        """(n, k): tile widths from each centre to each of (k, 2) pixels."""
        points = self.locate(pixels)
        return np.sqrt(points[..., 0] ** 2 + points[..., 1] ** 2)

    def upright(self) -> "Poses":
        """The same squares, each turned by quarters so that its top is nearest the photo's."""
        quarters = np.round(angle(self.bases) / (np.pi / 2))
        return Poses(self.centres, self.bases @ rotation(-quarters * np.pi / 2))


NO_POSES = Poses(np.empty((0, 2)), np.empty((0, 2, 2)))


def matrices(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """[[a, b], [c, d]] for each element."""
    return np.stack([a, b, c, d], axis=-1).reshape(*np.shape(a), 2, 2)


def determinant(m: np.ndarray) -> np.ndarray:
    return m[..., 0, 0] * m[..., 1, 1] - m[..., 0, 1] * m[..., 1, 0]


def inverse(m: np.ndarray) -> np.ndarray:
    return (
        matrices(m[..., 1, 1], -m[..., 0, 1], -m[..., 1, 0], m[..., 0, 0]) / determinant(m)[..., None, None]
    )


def rotation(angles: np.ndarray) -> np.ndarray:
    return matrices(np.cos(angles), -np.sin(angles), np.sin(angles), np.cos(angles))


def angle(m: np.ndarray) -> np.ndarray:
    """The angle of the rotation nearest each matrix."""
    return np.arctan2(m[..., 1, 0] - m[..., 0, 1], m[..., 0, 0] + m[..., 1, 1])


def square_root(m: np.ndarray) -> np.ndarray:
    """Of symmetric, positive definite matrices."""
    root = np.sqrt(determinant(m))[..., None, None]
    return (m + root * np.eye(2)) / np.sqrt(np.trace(m, axis1=-2, axis2=-1)[..., None, None] + 2 * root)


def distortion(m: np.ndarray) -> np.ndarray:
    """(n, 3): the log of each matrix's scale, and its stretch along and between the axes of its result."""
    stretch = square_root(m @ m.swapaxes(-1, -2))
    scale = np.sqrt(determinant(stretch))
    along, between = (stretch[..., 0, 0] - stretch[..., 1, 1]) / 2, stretch[..., 0, 1]
    return np.stack([np.log(scale), along / scale, between / scale], axis=-1)


def distorted(values: np.ndarray) -> np.ndarray:
    """The symmetric matrices that have the given `distortion`."""
    scale, along, between = values.T
    mean = np.sqrt(1 + along**2 + between**2)
    return matrices(mean + along, between, between, mean - along) * np.exp(scale)[:, None, None]
