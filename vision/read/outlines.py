"""Finds blobs that may be symbols: brighter or more colourful than what surrounds them."""

import cv2
import numpy as np

from vision.geometry.poses import NO_POSES, Poses, determinant, matrices, square_root
from vision.read.patches import Pyramid, sample

# Grey levels, in steps of equal ratio, so that a symbol stands clear at one of them however dim its corner
# of the table.
BRIGHTNESS_LEVELS = (20, 30, 44, 64, 92, 130, 180)
CHROMA_LEVELS = (14, 32, 70)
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
MOST_UNMERGED = 6 * MOST_BLOBS  # blobs; until they are merged, a symbol counts once for each threshold

# One symbol at two thresholds keeps its centre, but swells or shrinks.
MERGE_REACH = 0.2  # tile widths along each axis, which is still on the symbol
MERGE_SMALLEST, MERGE_LARGEST = 0.45, 1.5  # times the size of the stronger blob

_around = np.exp(1j * np.pi * (np.arange(12) + 0.5) / 6)
_probes = np.concatenate([0.1 * _around[::3], 0.46 * _around])
PROBES = np.column_stack([_probes.real, _probes.imag])  # four on the symbol, twelve on its margin


def find_outlines(pyramid: Pyramid, level: int) -> Poses:
    """An upright square around each blob in one copy of the photo. The tile's own angle is not yet known."""
    image = pyramid[level] if level else cv2.GaussianBlur(pyramid[0], (3, 3), 0.7)
    blue, green, red = cv2.split(image)
    brightness = cv2.max(cv2.max(blue, green), red)
    chroma = cv2.blur(cv2.subtract(brightness, cv2.min(cv2.min(blue, green), red)), (3, 3))
    greenness = cv2.blur(cv2.subtract(green, cv2.addWeighted(blue, 0.5, red, 0.5, 0)), (3, 3))
    planes = ((brightness, BRIGHTNESS_LEVELS), (chroma, CHROMA_LEVELS), (greenness, GREEN_LEVELS))
    contours = [
        contour
        for plane, thresholds in planes
        for threshold in thresholds
        for contour in _contours(plane, threshold)
        if LEAST_CORNERS <= len(contour) <= MOST_CORNERS
    ]
    blobs = _round_blobs(contours) if contours else NO_POSES
    if not len(blobs):
        return NO_POSES
    strength = contrast(sample(image, blobs, PROBES))
    strongest = np.argsort(-strength)[: min(np.sum(strength > LEAST_CONTRAST), MOST_UNMERGED)]
    blobs = _merged(blobs[strongest])[:MOST_BLOBS]
    return Poses(blobs.centres * 2**level, blobs.bases * 2**level)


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
    colors = probed.transpose(2, 0, 1).astype(np.float32, order="C")  # NumPy is slow along a short last axis
    ink, margin = colors[..., :4] @ _mean(4), np.sort(colors[..., 4:])[..., 4:10] @ _mean(6)
    top = ink.max(axis=0)
    brighter = ((ink - margin) / (top + margin + 12)).max(axis=0)
    # Under glare, or where the probes slip onto a white table, only its colour sets a symbol apart.
    richer = (top - ink.min(axis=0) - 2 * np.ptp(margin, axis=0)) / (2 * top + 24)
    greener = (-0.5, 1, -0.5) @ (ink - margin) / (top + 24)
    return np.max([brighter, richer / 2, greener], axis=0)


def _mean(count: int) -> np.ndarray:
    return np.full(count, 1 / count, np.float32)


def _merged(blobs: Poses) -> Poses:
    """Merges the blobs that several thresholds found in one place into the one of middle size."""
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
    size_of, kept = sizes.tolist(), []
    merged: set[int] = set()
    for first in range(len(x)):
        if first not in merged:
            same = [blob for blob in partners[bounds[first] : bounds[first + 1]] if blob not in merged]
            merged.update(same)
            kept.append(sorted(same, key=size_of.__getitem__)[len(same) // 2])
    return blobs[np.array(kept, int)]
