"""Finds blobs that may be symbols: brighter or more colourful than what surrounds them."""

import cv2
import numpy as np

from vision.geometry.poses import NO_POSES, Poses, determinant, matrices, square_root
from vision.read.patches import Pyramid, sample

# Grey levels, in steps of equal ratio, so that a symbol stands clear at one of them however dim its corner
# of the table.
BRIGHTNESS_LEVELS = (20, 30, 44, 64, 92, 130, 180)
CHROMA_LEVELS = (14, 32, 70)
# All six symbols spread alike in every direction, and about equally far: a blob's second moments give
# both the size of its tile and its foreshortening.
TILE_PER_SPREAD = 5.6  # a tile's width, in standard deviations of its symbol
LEAST_AREA = 10  # square pixels; fewer show no shape
LEAST_CORNERS, MOST_CORNERS = 6, 1500  # points on a contour; fewer make a speck, more a ragged background
LEAST_SPREAD = 1e-3  # determinant of the moments, in pixels to the fourth; a mere line gives no pose
LEAST_FILL = 0.5  # of the ellipse with the same moments; a four-pointed star fills 0.7
MOST_STRETCH = 3.4  # the far edge of a table seen from 35 degrees is stretched about 2.7 times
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
    contours = [
        contour
        for plane, thresholds in ((brightness, BRIGHTNESS_LEVELS), (chroma, CHROMA_LEVELS))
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
    lengths = np.array([len(contour) for contour in contours])
    ends = np.cumsum(lengths)
    starts = ends - lengths
    points = np.concatenate(contours).reshape(-1, 2)
    x, y = (points - np.repeat(points[starts], lengths, axis=0)).T.astype(np.float32, order="C")
    # Each contour starts at its own origin, so the step into the next one also closes it.
    u, v = np.roll(x, -1), np.roll(y, -1)
    cross = u * y - x * v  # positive around a bright blob, negative around a dark one
    terms = (1 / 2, (x + u) / 6, (y + v) / 6, (x * x + x * u + u * u) / 12, (y * y + y * v + v * v) / 12)
    mixed = (x * (2 * y + v) + u * (y + 2 * v)) / 24
    sums = np.array([np.add.reduceat(cross * term, starts) for term in (*terms, mixed)], float)
    large = sums[0] >= LEAST_AREA
    area = sums[0, large]
    cx, cy, xx, yy, xy = sums[1:, large] / area
    spread = matrices(xx - cx * cx, xy - cx * cy, xy - cx * cy, yy - cy * cy)
    ellipse = np.sqrt(np.maximum(determinant(spread), 1e-6))
    stretch = (spread[:, 0, 0] + spread[:, 1, 1]) / ellipse
    good = (
        (area > LEAST_FILL * 4 * np.pi * ellipse)
        & (stretch > 0)
        & (stretch < MOST_STRETCH + 1 / MOST_STRETCH)
    )
    good &= determinant(spread) > LEAST_SPREAD
    centres = np.column_stack([cx, cy]) + points[starts[large]]
    # A contour runs through the middle of a blob's outermost pixels, a little inside its true edge.
    return Poses(centres[good], TILE_PER_SPREAD * (square_root(spread[good]) + 0.2 * np.eye(2)))


def contrast(probed: np.ndarray) -> np.ndarray:
    """From the colours at PROBES: how far each symbol stands out from its margin, up to 1."""
    colors = probed.astype(np.float32)
    ink, margin = colors[:, :4].mean(axis=1), np.sort(colors[:, 4:], axis=1)[:, 4:10].mean(axis=1)
    brighter = ((ink - margin) / (ink.max(axis=1, keepdims=True) + margin + 12)).max(axis=1)
    # Under glare, or where the probes slip onto a white table, only its colour sets a symbol apart.
    richer = (np.ptp(ink, axis=1) - 2 * np.ptp(margin, axis=1)) / (2 * ink.max(axis=1) + 24)
    return np.maximum(brighter, richer / 2)


def _merged(blobs: Poses) -> Poses:
    """Merges the blobs that several thresholds found in one place into the one of middle size."""
    sizes, (x, y) = blobs.sizes, blobs.centres.T
    order = np.argsort(x)
    starts, stops = (
        np.searchsorted(x[order], x + reach * sizes).tolist() for reach in (-MERGE_REACH, MERGE_REACH)
    )
    by_x, size_of, y_of = order.tolist(), sizes.tolist(), y.tolist()
    merged: set[int] = set()
    kept = []
    for first, size in enumerate(size_of):
        if first not in merged:
            same = [
                other
                for other in by_x[starts[first] : stops[first]]
                if abs(y_of[other] - y_of[first]) < MERGE_REACH * size
                and MERGE_SMALLEST * size < size_of[other] < MERGE_LARGEST * size
                and other not in merged
            ]
            merged.update(same)
            kept.append(sorted(same, key=size_of.__getitem__)[len(same) // 2])
    return blobs[np.array(kept, int)]
