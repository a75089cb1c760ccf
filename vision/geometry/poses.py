"""Where squares lie in a photo, many at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

PITCH = 1.04  # tile widths from cell to cell, as people lay them
CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
QUARTER_TURNS = np.array(
    [[[cos, -sin], [sin, cos]] for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))], float
)


@dataclass(frozen=True)
class Poses:
    centres: np.ndarray  # (n, 2) pixels
    bases: np.ndarray  # (n, 2, 2); the columns are a tile's two edges, in pixels

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: Any) -> "Poses":
        return Poses(self.centres[chosen], self.bases[chosen])

    def __add__(self, other: "Poses") -> "Poses":
        return Poses(np.concatenate([self.centres, other.centres]), np.concatenate([self.bases, other.bases]))

    @cached_property
    def sizes(self) -> np.ndarray:
        """The side of a square of the same area, in pixels."""
        return np.sqrt(np.abs(determinant(self.bases)))

    @property
    def depths(self) -> np.ndarray:
        """Pixels across each square in the direction in which it is most foreshortened."""
        (a, b), (c, d) = self.bases.transpose(1, 2, 0)
        return np.abs(np.hypot(a + d, c - b) - np.hypot(a - d, c + b)) / 2

    @property
    def detail(self) -> np.ndarray:
        """Pixels across a square, seen straight on, that would show about as much as each does."""
        return np.sqrt(self.sizes * self.depths)

    def place(self, points: np.ndarray) -> np.ndarray:
        """(k, 2) points on a tile to their (n, k, 2) pixels."""
        return self.centres[:, None] + points @ self.bases.swapaxes(1, 2)

    def locate(self, pixels: np.ndarray) -> np.ndarray:
        """(k, 2) pixels to (n, k, 2) points, in tile widths from each centre."""
        points = self._to_tile @ homogeneous(pixels)
        return points.reshape(2, len(self), len(pixels)).transpose(1, 2, 0)

    def distances(self, pixels: np.ndarray) -> np.ndarray:
        """(n, k): tile widths from each centre to each of (k, 2) pixels."""
        squares = np.square(self._to_tile @ homogeneous(pixels))
        return np.sqrt(squares[: len(self)] + squares[len(self) :])

    @cached_property
    def _to_tile(self) -> np.ndarray:
        """(2n, 3): the rows that take a homogeneous pixel to each square's x, then those for its y."""
        back = inverse(self.bases)
        return np.concatenate([back, -back @ self.centres[..., None]], axis=2).swapaxes(0, 1).reshape(-1, 3)

    def upright(self) -> "Poses":
        """The same squares, each turned by quarters so that its top is nearest the photo's."""
        return self._turned_back(angle(self.bases))

    def unmirrored(self) -> "Poses":
        """The same squares, with the first edge reversed where a mirror has changed the edges' order."""
        signs = np.column_stack([np.sign(determinant(self.bases)), np.ones(len(self))])
        return Poses(self.centres, self.bases * signs[:, None])

    def turned_like(self, others: "Poses") -> "Poses":
        """The same squares, each turned by quarters so that its edges run as the other's do."""
        return self._turned_back(angle(inverse(others.bases) @ self.bases))

    def _turned_back(self, angles: np.ndarray) -> "Poses":
        return self.turned(-np.rint(angles / (np.pi / 2)).astype(int))

    def turned(self, quarters: np.ndarray) -> "Poses":
        return Poses(self.centres, self.bases @ QUARTER_TURNS[quarters % 4])


NO_POSES = Poses(np.empty((0, 2)), np.empty((0, 2, 2)))


def homogeneous(points: np.ndarray, kind: type = float) -> np.ndarray:
    """(k, 2) points as (3, k) columns that end in 1."""
    columns: np.ndarray = np.ones((3, len(points)), kind)
    columns[:2] = points.T
    return columns


def matrices(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """[[a, b], [c, d]] for each element."""
    result = np.empty((*np.shape(a), 2, 2), np.result_type(a))
    result[..., 0, 0], result[..., 0, 1], result[..., 1, 0], result[..., 1, 1] = a, b, c, d
    return result


def determinant(m: np.ndarray) -> np.ndarray:
    return m[..., 0, 0] * m[..., 1, 1] - m[..., 0, 1] * m[..., 1, 0]


def inverse(m: np.ndarray) -> np.ndarray:
    return (
        matrices(m[..., 1, 1], -m[..., 0, 1], -m[..., 1, 0], m[..., 0, 0]) / determinant(m)[..., None, None]
    )


def rotation(angles: np.ndarray) -> np.ndarray:
    cosine, sine = np.cos(angles), np.sin(angles)
    return matrices(cosine, -sine, sine, cosine)


def angle(m: np.ndarray) -> np.ndarray:
    """The angle of the rotation nearest each matrix."""
    return np.arctan2(m[..., 1, 0] - m[..., 0, 1], m[..., 0, 0] + m[..., 1, 1])


def square_root(m: np.ndarray) -> np.ndarray:
    """Of symmetric, positive definite matrices."""
    root = np.sqrt(determinant(m))[..., None, None]
    return (m + root * np.eye(2)) / np.sqrt(np.trace(m, axis1=-2, axis2=-1)[..., None, None] + 2 * root)


def distortion(m: np.ndarray) -> np.ndarray:
    """(n, 3): the log of each matrix's scale, and its stretch along and between the axes of its result."""
    square, area = m @ m.swapaxes(-1, -2), np.abs(determinant(m))
    wide, high = square[..., 0, 0], square[..., 1, 1]
    norm = np.sqrt((wide + high + 2 * area) * area)  # turns the square into its root, at a scale of 1
    result = np.empty((*area.shape, 3))
    result[..., 0], result[..., 1] = np.log(area) / 2, (wide - high) / (2 * norm)
    result[..., 2] = square[..., 0, 1] / norm
    return result


def distorted(values: np.ndarray) -> np.ndarray:
    """The symmetric matrices that have the given `distortion`."""
    scale, along, between = values.T
    mean = np.sqrt(1 + along**2 + between**2)
    return matrices(mean + along, between, between, mean - along) * np.exp(scale)[:, None, None]
