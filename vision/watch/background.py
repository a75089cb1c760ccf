"""The table with everyone at rest, and what differs from it in a small, steady frame."""

import math
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from vision.read.reading import Photo

SAMPLED_EVERY, SAMPLES = 2.5, 7  # seconds between the frames whose median it is, and how many
DIFFERS = 0.2  # log ratio of a channel, from which a pixel is not the table at rest
SHADOW_DEPTH, SHADOW_TINT = 0.85, 0.13  # a shadow darkens all channels alike, by at most this log ratio
OTHER_HUE = 0.09  # between two channels' log ratios; pale skin on wood differs in little else
MOST_COVERED = 0.45  # share of the frame; more is a change of light, or something before the lens
LOGS = np.log(np.arange(256, dtype=np.float32) + 16)  # the offset keeps noise in the dark from counting


class Ratios(NamedTuple):
    """For each pixel, the most and the least log ratio of its channels to the table's at rest."""

    most: np.ndarray
    least: np.ndarray

    def things(self, faint: bool = False) -> np.ndarray:
        """A mask of what is not the table. With `faint`, shadows and slight tints count too."""
        most, least = self
        mask = (most > DIFFERS) | (least < -DIFFERS)
        if faint:
            return mask | (most - least > OTHER_HUE)
        return mask & ~((most < 0) & (least > -SHADOW_DEPTH) & (most - least < SHADOW_TINT))


class Backdrop:
    def __init__(self) -> None:
        self._samples: deque[Photo] = deque(maxlen=SAMPLES)
        self._sampled_at = -math.inf
        self._at_rest: np.ndarray | None = None  # worked out when it is needed

    def take(self, small: Photo, now: float) -> None:
        if now - self._sampled_at >= SAMPLED_EVERY:
            self._samples.append(small)
            self._sampled_at, self._at_rest = now, None

    def compare(self, small: Photo) -> Ratios:
        if self._at_rest is None:
            self._at_rest = cv2.LUT(_median(list(self._samples)), LOGS)
        channels = cv2.split(cv2.LUT(small, LOGS) - self._at_rest)
        # A camera adjusts its exposure when an arm comes in.
        some = (np.sort(channel[::5, ::5], axis=None) for channel in channels)
        blue, green, red = (channel - one[len(one) // 2] for channel, one in zip(channels, some, strict=True))
        return Ratios(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))


def _median(row: list[Photo]) -> Photo:
    """By a sorting network, which is far quicker than NumPy's median along a short axis."""
    for sweep in range(len(row)):
        for at in range(sweep % 2, len(row) - 1, 2):
            row[at], row[at + 1] = cv2.min(row[at], row[at + 1]), cv2.max(row[at], row[at + 1])
    return row[len(row) // 2]
