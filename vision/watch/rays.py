"""Finds the arm that ends at some tiles in one frame: the ray from them that stays longest on a thing.

Two arms that touch are one blob, but not one ray. And an arm that only passes goes on beyond the tiles.
"""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry.poses import Poses

ANGLES = np.radians(np.arange(0, 360, 6))
WAYS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])

# In tile widths.
STEPS = np.arange(1, 12, 0.5)  # along a ray, as far as a hand and its forearm are straight
BEYOND = (STEPS >= 3) & (STEPS <= 6)  # no finger reaches so far past the tile that it lays
SEATED = 16.0  # from the middle of the board to a player, at least

STEP_WEIGHTS = (1 / (STEPS + 6)) / np.sum(1 / (STEPS + 6))  # the hand counts twice as much as the elbow
OUT_OF_PICTURE = 0.5  # what a step counts there, if the picture's edge is covered
PASSING = 0.8  # share of its fill that a ray loses if the arm goes on beyond the tile
LEAST_FILL = 0.25  # share of a ray that a hand alone covers
GAP = 0.08  # in fill, between the rays of two arms
CONE = 0.93  # cosine between the forearm and the way to any other part of its arm
FAR_END = 0.4  # share of an arm's pixels that say where it comes from
MOST_LONGER = 1.8  # times that an arm is taken to be as long as the part that shows


class ArmRay(NamedTuple):
    side: complex  # of length one, along the board's axes
    lead: float  # the share of its ray by which it is fuller than that of any other thing
    upper_arm: tuple[np.ndarray, np.ndarray]  # rows and columns


class Rays:
    """From each of some tiles, in the pixels of a picture of that shape."""

    def __init__(self, tiles: Poses, shape: tuple[int, ...]) -> None:
        self._tiles = tiles
        points = tiles.centres[:, None, None] + WAYS[:, None] * STEPS[:, None] * tiles.sizes.mean()
        x, y = np.moveaxis(points.round().astype(int), -1, 0)
        self._x, self._y = x.clip(0, shape[1] - 1), y.clip(0, shape[0] - 1)
        self._weights = STEP_WEIGHTS * np.where((x == self._x) & (y == self._y), 1, OUT_OF_PICTURE)

    def reach(self, things: np.ndarray, middle: np.ndarray) -> ArmRay | None:
        """`things` says for each pixel, from 0 to 1, how much it is like an arm."""
        hits = things[self._y, self._x] * self._weights
        beyond = hits[..., BEYOND].sum(axis=2) / STEP_WEIGHTS[BEYOND].sum()
        passes = np.roll(_with_neighbors(beyond).max(axis=0), len(WAYS) // 2, axis=1)
        fills = _with_neighbors(hits.sum(axis=2) * (1 - PASSING * passes)).mean(axis=0)
        tile, ray = divmod(int(fills.argmax()), len(WAYS))
        if hits[tile, ray].sum() < LEAST_FILL:
            return None
        pixels = self._arm_along(things, tile, ray)
        far_end, upper_arm = (pixels[: 1 + int(share * len(pixels))] for share in (FAR_END, 2 * FAR_END))
        side = self._side(tile, far_end.mean(axis=0), middle)
        return ArmRay(side, _lead(np.roll(fills[tile], -ray)), (upper_arm[:, 1], upper_arm[:, 0]))

    def _arm_along(self, things: np.ndarray, tile: int, ray: int) -> np.ndarray:
        """Its pixels, the farthest first."""
        y, x = np.nonzero(things)
        pixels = np.column_stack([x, y])
        offsets = pixels - self._tiles.centres[tile]
        distances = np.linalg.norm(offsets, axis=1)
        cone = np.zeros(things.shape, np.uint8)
        cone[y, x] = offsets @ WAYS[ray] >= CONE * distances
        _, labels = cv2.connectedComponents(cone)
        on_ray = np.bincount(labels[self._y[tile, ray], self._x[tile, ray]], minlength=2)
        own = labels[y, x] == (1 + on_ray[1:].argmax() if on_ray[1:].any() else 0)
        return pixels[own][np.argsort(-distances[own])]

    def _side(self, tile: int, far_end: np.ndarray, middle: np.ndarray) -> complex:
        """Of the shoulder, so that it does not depend on where the tile goes. It is often out of sight."""
        centre, basis = self._tiles.centres[tile], self._tiles.bases[tile]
        tip, arm = (complex(*np.linalg.solve(basis, way)) for way in (centre - middle, far_end - centre))
        way = arm / (abs(arm) or 1)
        placed = tip * way.conjugate()
        to_seat = np.sqrt(max(0, SEATED**2 - placed.imag**2)) - placed.real
        shoulder = tip + way * float(np.clip(to_seat, abs(arm), MOST_LONGER * abs(arm)))
        return shoulder / (abs(shoulder) or 1)


def _lead(fills: np.ndarray) -> float:
    """Of the first ray over the best that a gap parts from it. A wide hand is no rival to itself."""
    gaps = np.maximum(np.minimum.accumulate(fills), np.minimum.accumulate(fills[::-1])[::-1])
    return float(fills[0] - fills[fills > gaps + GAP].max(initial=0))


def _with_neighbors(values: np.ndarray) -> np.ndarray:
    """For each tile and ray, its value and those of the rays on either side."""
    return np.array([np.roll(values, turn, axis=1) for turn in (-1, 0, 1)])
