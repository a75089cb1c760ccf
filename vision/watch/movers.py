"""Looks back for the arm that laid a tile: from which side it came, and in what sleeve."""

from collections import deque

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo
from vision.turns.changes import Arm

# In seconds.
KEPT = 7.0  # of every frame; a tile that is found later than this after it showed gets no arm
LOOK_BACK = 1.2  # before the tile showed
SAMPLED_EVERY, SAMPLES = 2.5, 7  # frames whose median is the table with everyone at rest

DIFFERS = 0.2  # log ratio of a channel, from which a pixel is not the table at rest
SHADOW_DEPTH, SHADOW_TINT = 0.85, 0.13  # a shadow darkens all channels alike, by at most this log ratio
TOUCHES = (
    3.0  # tile widths from the tile; a bare hand can match a wooden table, so that only its sleeve shows
)
LEAST_ARM = 3.0  # tile areas
MOST_ARM = 0.45  # share of the frame; more is a change of light, or something before the lens
FAR_END = 0.25  # share of an arm's pixels that say where it comes from
CONSISTENT = 0.8  # length of the mean of the frames' directions; less means that two arms were there
LOGS = np.log(np.arange(256, dtype=np.float32) + 16)  # the offset keeps noise in the dark from counting
KERNEL = np.ones((3, 3), np.uint8)


class Movers:
    """Keeps the last seconds as small, steady frames. It does its work only when a tile lands."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Photo]] = deque()
        self._samples: deque[tuple[float, Photo]] = deque(maxlen=SAMPLES)

    def take(self, small: Photo, now: float) -> None:
        self._frames.append((now, small))
        while self._frames[0][0] < now - KEPT:
            self._frames.popleft()
        if not self._samples or now - self._samples[-1][0] >= SAMPLED_EVERY:
            self._samples.append((now, small))

    def arm(self, tiles: Poses, showed_at: float) -> Arm | None:
        """`tiles` are in the small frames' pixels, and turned to the board's axes."""
        frames = [small for at, small in self._frames if showed_at - LOOK_BACK <= at <= showed_at]
        if not frames:
            return None
        samples = [small for _, small in self._samples] + [self._frames[-1][1]] * (1 + len(self._samples) % 2)
        at_rest = cv2.LUT(_median(samples), LOGS)
        found = [one for small in frames[:: 1 + len(frames) // 5] if (one := _arm_in(small, at_rest, tiles))]
        if not found:
            return None
        sides, sleeves, sizes = (np.array(column) for column in zip(*found, strict=True))
        side = np.average(sides, weights=sizes)
        if abs(side) < CONSISTENT:
            return None
        blue, green, red = (int(level) for level in sleeves[sizes.argmax()])
        return Arm(round(float(np.degrees(np.angle(side))) % 360, 1), (blue, green, red))


def _median(pictures: list[Photo]) -> Photo:
    """By a sorting network, which is far quicker than NumPy's median along a short axis."""
    row = list(pictures)
    for sweep in range(len(row)):
        for at in range(sweep % 2, len(row) - 1, 2):
            row[at], row[at + 1] = cv2.min(row[at], row[at + 1]), cv2.max(row[at], row[at + 1])
    return row[len(row) // 2]


def _things(small: Photo, at_rest: np.ndarray) -> np.ndarray:
    """A mask of what is neither the table at rest nor a shadow on it."""
    ratios = cv2.LUT(small, LOGS) - at_rest
    ratios -= np.median(ratios[::6, ::6], axis=(0, 1))  # a camera adjusts its exposure when an arm comes in
    blue, green, red = cv2.split(ratios)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    shadow = (most < 0) & (least > -SHADOW_DEPTH) & (most - least < SHADOW_TINT)
    mask = (((most > DIFFERS) | (least < -DIFFERS)) & ~shadow).astype(np.uint8)
    return cv2.morphologyEx(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, KERNEL), cv2.MORPH_OPEN, KERNEL)


def _arm_in(small: Photo, at_rest: np.ndarray, tiles: Poses) -> tuple[complex, np.ndarray, int] | None:
    """The direction, the sleeve and the size of the thing that reaches the tiles in one frame."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(_things(small, at_rest))
    size, areas = float(tiles.sizes.mean()), stats[:, cv2.CC_STAT_AREA]
    y, x = np.nonzero((labels > 0) & np.take(areas >= LEAST_ARM * size**2, labels.astype(int)))
    if not len(x):
        return None
    pixels = np.column_stack([x, y])
    distances = np.linalg.norm(pixels - tiles.centres.mean(axis=0), axis=1)
    label = labels[y[distances.argmin()], x[distances.argmin()]]
    if distances.min() > (TOUCHES + len(tiles) / 2) * size or areas[label] > MOST_ARM * labels.size:
        return None
    order = np.flatnonzero(labels[y, x] == label)
    order = order[np.argsort(-distances[order])]
    end, upper = (order[: max(1, round(share * len(order)))] for share in (FAR_END, 2 * FAR_END))
    # From the middle of the picture, not from the tile: so the side does not depend on where the tile goes.
    across, down = np.linalg.solve(
        tiles.bases[0], pixels[end].mean(axis=0) - np.divide(small.shape[1::-1], 2)
    )
    side = complex(across, down)
    return side / (abs(side) or 1), np.median(small[y[upper], x[upper]], axis=0), len(order)
