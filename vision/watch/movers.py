"""Looks back for the arm that laid a tile: from which side it came, and in what sleeve."""

from collections import deque

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo
from vision.turns.changes import Arm

# In seconds.
KEPT = 12.0  # of every frame; a tile that is found later than this after it showed gets no arm
LOOK_BACK = 1.2  # before the tile showed
SAMPLED_EVERY, SAMPLES = 2.5, 7  # frames whose median is the table with everyone at rest

DIFFERS = 0.2  # log ratio of a channel, from which a pixel is not the table at rest
SHADOW_DEPTH, SHADOW_TINT = 0.85, 0.13  # a shadow darkens all channels alike, by at most this log ratio
OTHER_HUE = 0.09  # between two channels' log ratios; pale skin on wood differs in little else
TOUCHES = 3.0  # tile widths from the tile; a bare hand can match the table, so that only its sleeve shows
HOLDS = 1.3  # tile widths from a tile's middle, within which a hand may still be holding it
LEAST_ARM = 3.0  # tile areas
LEAST_LENGTH = 4.0  # tile widths from the tile to its far end, unless it leaves the picture
MOST_FRAMES = 5  # that are looked at for one arm
MOST_ARM = 0.45  # share of the frame; more is a change of light, or something before the lens
FAR_END = 0.25  # share of an arm's pixels that say where it comes from
SITS = 0.7  # share of the way from a short arm's end to the picture's edge, where its owner is taken to sit
SAME_SIDE = 0.7  # cosine between a frame's direction and the mean of all, up to 45 degrees
CONSISTENT = 0.75  # share of the frames' weight that must agree; less means that two arms were there
PLAIN = 0.97  # length of the mean of the frames' directions, for an arm that was plainly one
PLAIN_STRAY, UNCLEAR_STRAY = 0.004, 0.05  # probability that it is not the arm that laid the tile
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
        frames, at_rest = frames[:: 1 + len(frames) // MOST_FRAMES], self._at_rest()
        ratios = [_against(small, at_rest) for small in frames]
        # Dark skin on wood is just like a shadow. An arm's shadow comes from its side too, but has no sleeve.
        for faint in (False, True):
            masks = (_things(*ratio, faint) for ratio in ratios)
            if found := [
                one for small, mask in zip(frames, masks, strict=True) if (one := _arm_in(small, mask, tiles))
            ]:
                break
        if not found:
            return None
        sides, sleeves, sizes = (np.array(column) for column in zip(*found, strict=True))
        mean = np.average(sides, weights=sizes)
        # In a frame before the arm has come, something else may be nearest to the tiles.
        agreeing = (sides * mean.conjugate()).real > SAME_SIDE * abs(mean)
        if sizes[agreeing].sum() < CONSISTENT * sizes.sum():
            return None
        side = np.average(sides[agreeing], weights=sizes[agreeing])
        stray = PLAIN_STRAY if not faint and len(found) > 1 and abs(mean) > PLAIN else UNCLEAR_STRAY
        blue, green, red = (int(level) for level in sleeves[sizes.argmax()])
        return Arm(
            round(float(np.degrees(np.angle(side))) % 360, 1), None if faint else (blue, green, red), stray
        )

    def showed_at(self, tiles: Poses) -> float | None:
        """Since when the tiles' places have looked as they do now. None if they have not changed of late."""
        last = self._frames[-1][1]
        x, y = np.clip(tiles.centres.round().astype(int), 0, np.subtract(last.shape[1::-1], 1)).T
        showed_at = None
        for at, small in reversed(self._frames):
            ratios = LOGS[small[y, x]] - LOGS[last[y, x]]
            if np.abs(ratios).max() > 2 * DIFFERS or np.ptp(ratios, axis=1).max() > DIFFERS:
                return showed_at
            showed_at = at
        return None

    def hand_at(self, tile: Poses) -> bool:
        """Whether something as large as a hand, which was not there at rest, is beside the tile now."""
        things = _things(*_against(self._frames[-1][1], self._at_rest()), faint=True)
        size, centre = float(tile.sizes[0]), tuple(tile.centres[0].round().astype(int).tolist())
        cv2.circle(things, centre, round(0.8 * size), (0,), cv2.FILLED)  # the tile itself
        _, labels, stats, _ = cv2.connectedComponentsWithStats(things)
        near = cv2.circle(np.zeros_like(things), centre, round(HOLDS * size), (1,), cv2.FILLED)
        areas = stats[np.unique(labels[(near & things) > 0]).astype(int), cv2.CC_STAT_AREA]
        return bool(np.any((areas >= 2 * LEAST_ARM * size**2) & (areas < MOST_ARM * things.size)))

    def _at_rest(self) -> np.ndarray:
        samples = [small for _, small in self._samples] + [self._frames[-1][1]] * (1 + len(self._samples) % 2)
        return cv2.LUT(_median(samples), LOGS)


def _median(pictures: list[Photo]) -> Photo:
    """By a sorting network, which is far quicker than NumPy's median along a short axis."""
    row = list(pictures)
    for sweep in range(len(row)):
        for at in range(sweep % 2, len(row) - 1, 2):
            row[at], row[at + 1] = cv2.min(row[at], row[at + 1]), cv2.max(row[at], row[at + 1])
    return row[len(row) // 2]


def _against(small: Photo, at_rest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, the most and the least log ratio of its channels to the table's at rest."""
    ratios = cv2.LUT(small, LOGS) - at_rest
    exposure = np.median(ratios[::6, ::6], axis=(0, 1))  # a camera adjusts it when an arm comes in
    blue, green, red = (channel - level for channel, level in zip(cv2.split(ratios), exposure, strict=True))
    return cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)


def _things(most: np.ndarray, least: np.ndarray, faint: bool) -> np.ndarray:
    """A mask of what is not the table at rest. With `faint`, shadows and slight tints count too."""
    mask = (most > DIFFERS) | (least < -DIFFERS)
    if faint:
        mask |= most - least > OTHER_HUE
    else:
        mask &= ~((most < 0) & (least > -SHADOW_DEPTH) & (most - least < SHADOW_TINT))
    return cv2.morphologyEx(
        cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, KERNEL), cv2.MORPH_OPEN, KERNEL
    )


def _arm_in(small: Photo, things: np.ndarray, tiles: Poses) -> tuple[complex, np.ndarray, float] | None:
    """The direction and the sleeve of the thing that reaches the tiles in one frame, and its weight."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(things)
    size, areas = float(tiles.sizes.mean()), stats[:, cv2.CC_STAT_AREA]
    y, x = np.nonzero((labels > 0) & np.take(areas >= LEAST_ARM * size**2, labels.astype(int)))
    if not len(x):
        return None
    pixels = np.column_stack([x, y])
    distances = np.linalg.norm(pixels - tiles.centres.mean(axis=0), axis=1)
    touching = distances <= (TOUCHES + len(tiles) / 2) * size
    if not touching.any():
        return None
    # The new tiles differ from the table at rest too, and so does the place where a hand has been resting.
    weights = np.take(areas, labels[y, x].astype(int)) / (1 + distances / size) ** 2 * touching
    label = labels[y[weights.argmax()], x[weights.argmax()]]
    reaches_out = any(label in edge for edge in (labels[0], labels[-1], labels[:, 0], labels[:, -1]))
    long_enough = reaches_out or distances[labels[y, x] == label].max() >= LEAST_LENGTH * size
    if areas[label] > MOST_ARM * labels.size or not long_enough:
        return None
    order = np.flatnonzero(labels[y, x] == label)
    order = order[np.argsort(-distances[order])]
    end, upper = (order[: max(1, round(share * len(order)))] for share in (FAR_END, 2 * FAR_END))
    # From the middle of the picture, not from the tile: so the side does not depend on where the tile goes.
    far, half = pixels[end].mean(axis=0), np.divide(small.shape[1::-1], 2)
    if not reaches_out:  # a sleeve can match the table, and a hand alone is wherever the tile is
        outward = far - tiles.centres.mean(axis=0)
        far = (
            far
            + outward
            * max(0, np.min((half - np.sign(outward) * (far - half)) / (np.abs(outward) + 1e-6)))
            * SITS
        )
    across, down = np.linalg.solve(tiles.bases[0], far - half)
    side = complex(across, down)
    return side / (abs(side) or 1), np.median(small[y[upper], x[upper]], axis=0), float(weights.max())
