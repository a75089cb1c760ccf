"""Finds blobs that may be symbols: brighter or more colourful than what surrounds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.geometry.poses import NO_POSES, Poses, determinant, matrices, square_root
from vision.read.patches import Pyramid, sample

# Grey levels, in steps of equal ratio, so that a symbol stands clear at one of them however dim its corner
# of the table.
BRIGHTNESS_LEVELS = (20, 30, 44, 64, 92, 130, 180)
CHROMA_LEVELS = (14, 32, 70)
FIRST_BRIGHTNESS_LEVELS = BRIGHTNESS_LEVELS[2::2]  # with those of chroma, enough in good light
GREEN_LEVELS = (9,)  # over the mean of blue and red; under glare, green is no brighter than its black
# All six symbols spread alike in every direction, and about equally far: a blob's second moments give
# both the size of its tile and its foreshortening.
TILE_PER_SPREAD = 5.6  # a tile's width, in standard deviations of its symbol
LEAST_AREA = 10  # square pixels; fewer show no shape
LEAST_CORNERS, MOST_CORNERS = 6, 1500  # points on a contour; fewer make a speck, more a ragged background
LEAST_SPREAD = 1e-3  # determinant of the moments, in pixels to the fourth; a mere line gives no pose
LEAST_FILL = 0.5  # of the ellipse with the same moments; a four-pointed star fills 0.7
MOST_STRETCH = 3.4  # the far edge of a table seen from 35 degrees is stretched about 2.7 times
MOST_FLATTENING = 7  # from 20 degrees it is 5 times; so low a camera is upright, so such blobs lie level
LEVEL = np.radians(25)  # from the picture's rows
LEAST_CONTRAST = 0.07  # as `contrast` measures it; low, because the model can only judge what is found
MOST_BLOBS = 450  # the strongest; a patterned cloth offers thousands
MOST_ON_BLACK = 150  # further blobs then, with the darkest margins; a cloth is seldom as black as a tile
REPEATS = 6  # until blobs are merged, a symbol counts once for each threshold

# One symbol at two thresholds keeps its centre, but swells or shrinks.
MERGE_REACH = 0.2  # tile widths along each axis, which is still on the symbol
MERGE_SMALLEST, MERGE_LARGEST = 0.45, 1.5  # times the size of the stronger blob

_around = np.exp(1j * np.pi * (np.arange(12) + 0.5) / 6)
_probes = np.concatenate([0.1 * _around[::3], 0.46 * _around])
PROBES = np.column_stack([_probes.real, _probes.imag])  # four on the symbol, twelve on its margin


@dataclass(frozen=True, slots=True)
class _Blobs:
    poses: Poses
    strengths: np.ndarray  # as `contrast` measures them
    margins: np.ndarray  # grey levels

    def __len__(self) -> int:
        return len(self.poses)

    def __add__(self, other: "_Blobs") -> "_Blobs":
        strengths = np.append(self.strengths, other.strengths)
        return _Blobs(self.poses + other.poses, strengths, np.append(self.margins, other.margins))


class Outlines:
    """An upright square around each blob in one copy of the photo. The tile's own angle is not yet known."""

    def __init__(self, pyramid: Pyramid, level: int) -> None:
        self._scale = 2**level
        self._image = pyramid.image(level) if level else cv2.GaussianBlur(pyramid.image(0), (3, 3), 0.7)
        blue, green, red = self._planes = pyramid.planes(level) if level else cv2.split(self._image)
        self._brightness = cv2.max(cv2.max(blue, green), red)
        self._chroma = cv2.blur(cv2.subtract(self._brightness, cv2.min(cv2.min(blue, green), red)), (3, 3))

    def quickly(self) -> tuple[Poses, np.ndarray]:
        """The blobs of the first thresholds, and whether only one of those found each."""
        blobs, counts = _leading(self._first, self._first.strengths, MOST_BLOBS)
        return self._in_photo(blobs), counts == 1

    def thoroughly(self) -> Poses:
        """The strongest blobs. If some had to be left out, also those on the darkest ground."""
        blobs = self.strongest()
        if len(blobs) < MOST_BLOBS and len(self._all) <= REPEATS * MOST_BLOBS:
            return blobs
        dark = self._in_photo(_leading(self._all, -self._all.margins, MOST_ON_BLACK)[0])
        return blobs + dark[~np.any(dark.distances(blobs.centres) < MERGE_REACH, axis=1)]

    def strongest(self) -> Poses:
        """The strongest blobs of all thresholds. The network is trained on these."""
        return self._in_photo(_leading(self._all, self._all.strengths, MOST_BLOBS)[0])

    @cached_property
    def _first(self) -> _Blobs:
        return self._found((self._brightness, FIRST_BRIGHTNESS_LEVELS), (self._chroma, CHROMA_LEVELS))

    @cached_property
    def _all(self) -> _Blobs:
        blue, green, red = self._planes
        greenness = cv2.blur(cv2.subtract(green, cv2.addWeighted(blue, 0.5, red, 0.5, 0)), (3, 3))
        further = [level for level in BRIGHTNESS_LEVELS if level not in FIRST_BRIGHTNESS_LEVELS]
        return self._first + self._found((self._brightness, further), (greenness, GREEN_LEVELS))

    def _found(self, *planes: tuple[np.ndarray, Sequence[int]]) -> _Blobs:
        contours = [
            contour
            for plane, thresholds in planes
            for threshold in thresholds
            for contour in _contours(plane, threshold)
            if LEAST_CORNERS <= len(contour) <= MOST_CORNERS
        ]
        poses = _round_blobs(contours) if contours else NO_POSES
        if not len(poses):
            return _Blobs(NO_POSES, np.empty(0), np.empty(0))
        ink, margin = _ink_and_margin(sample(self._image, poses, PROBES))
        strengths = _contrast(ink, margin)
        clear = strengths > LEAST_CONTRAST
        return _Blobs(poses[clear], strengths[clear], margin.max(axis=0)[clear])

    def _in_photo(self, blobs: Poses) -> Poses:
        return Poses(blobs.centres * self._scale, blobs.bases * self._scale)


def _leading(blobs: _Blobs, scores: np.ndarray, most: int) -> tuple[Poses, np.ndarray]:
    """The blobs with the highest scores, once each, and at how many thresholds each was found."""
    poses = blobs.poses[np.argsort(-scores)[: REPEATS * most]]
    kept, counts = _merged(poses)
    return poses[kept[:most]], counts[:most]


def _contours(plane: np.ndarray, threshold: int) -> list[np.ndarray]:
    mask = cv2.threshold(plane, threshold, 255, cv2.THRESH_BINARY)[1]
    return list(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])


def _round_blobs(contours: list[np.ndarray]) -> Poses:
    """Green's theorem gives the moments of all contours at once."""
    lengths = np.fromiter(map(len, contours), int, len(contours))
    ends = np.cumsum(lengths)
    starts = ends - lengths
    points = np.concatenate(contours).reshape(-1, 2)
    # Each contour starts at its own origin, so the step into the next one also closes it.
    path = np.zeros((2, len(points) + 1), np.float32)
    path[:, :-1] = (points - np.repeat(points[starts], lengths, axis=0)).T
    (x, y), (u, v) = path[:, :-1], path[:, 1:]
    cross = u * y - x * v  # positive around a bright blob, negative around a dark one
    across, down = x + u, y + v
    terms = (1, across, down, across * across - x * u, down * down - y * v, across * down + x * y + u * v)
    sums = np.array([np.add.reduceat(cross * term, starts) for term in terms]) / np.c_[[2, 6, 6, 12, 12, 24]]
    large = sums[0] >= LEAST_AREA
    area = sums[0, large]
    cx, cy, xx, yy, xy = sums[1:, large] / area
    spread = matrices(xx - cx * cx, xy - cx * cy, xy - cx * cy, yy - cy * cy)
    ellipse = np.sqrt(np.maximum(determinant(spread), 1e-6))
    stretch = (spread[:, 0, 0] + spread[:, 1, 1]) / ellipse
    level = np.abs(np.arctan2(2 * spread[:, 0, 1], spread[:, 0, 0] - spread[:, 1, 1])) < 2 * LEVEL
    most = np.where(level, MOST_FLATTENING, MOST_STRETCH)
    good = (area > LEAST_FILL * 4 * np.pi * ellipse) & (stretch > 0) & (stretch < most + 1 / most)
    good &= determinant(spread) > LEAST_SPREAD
    centres = np.column_stack([cx, cy]) + points[starts[large]]
    # A contour runs through the middle of a blob's outermost pixels, a little inside its true edge.
    return Poses(centres[good], TILE_PER_SPREAD * (square_root(spread[good]) + 0.2 * np.eye(2)))


def contrast(probed: np.ndarray) -> np.ndarray:
    """From the colours at PROBES: how far each symbol stands out from its margin, up to 1."""
    return _contrast(*_ink_and_margin(probed))


def _ink_and_margin(probed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(3, n) each."""
    colors = probed.transpose(2, 0, 1).astype(np.float32, order="C")  # NumPy is slow along a short last axis
    return colors[..., :4] @ _mean(4), np.sort(colors[..., 4:])[..., 4:10] @ _mean(6)


def _contrast(ink: np.ndarray, margin: np.ndarray) -> np.ndarray:
    top = ink.max(axis=0)
    brighter = ((ink - margin) / (top + margin + 12)).max(axis=0)
    # Under glare, or where the probes slip onto a white table, only its colour sets a symbol apart.
    richer = (top - ink.min(axis=0) - 2 * np.ptp(margin, axis=0)) / (2 * top + 24)
    greener = (-0.5, 1, -0.5) @ (ink - margin) / (top + 24)
    return np.max([brighter, richer / 2, greener], axis=0)


def _mean(count: int) -> np.ndarray:
    return np.full(count, 1 / count, np.float32)


def _merged(blobs: Poses) -> tuple[np.ndarray, np.ndarray]:
    """Of the blobs that several thresholds found in one place: the one of middle size, and their number."""
    sizes, (x, y) = blobs.sizes, blobs.centres.T
    order = np.argsort(x)
    starts, stops = (np.searchsorted(x[order], x + reach * sizes) for reach in (-MERGE_REACH, MERGE_REACH))
    counts = stops - starts
    one = np.repeat(np.arange(len(x)), counts)
    other = order[np.arange(len(one)) + (stops - np.cumsum(counts))[one]]
    close = np.abs(y[other] - y[one]) < MERGE_REACH * sizes[one]
    one, other = one[close], other[close]
    alike = (MERGE_SMALLEST * sizes[one] < sizes[other]) & (sizes[other] < MERGE_LARGEST * sizes[one])
    partners, bounds = other[alike].tolist(), np.searchsorted(one[alike], np.arange(len(x) + 1)).tolist()
    size_of, kept, found = sizes.tolist(), [], []
    merged: set[int] = set()
    for first in range(len(x)):
        if first not in merged:
            same = [blob for blob in partners[bounds[first] : bounds[first + 1]] if blob not in merged]
            merged.update(same)
            kept.append(sorted(same, key=size_of.__getitem__)[len(same) // 2])
            found.append(len(same))
    return np.array(kept, int), np.array(found, int)
