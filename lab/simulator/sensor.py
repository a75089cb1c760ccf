"""A video camera's noise, and its hunt for the right exposure."""

from math import exp

import cv2
import numpy as np
from numpy.random import Generator

from vision.read.reading import Photo

NOISE = (1.2, 2.8)  # grey levels of standard deviation: a well lit room to a dim one
GRAIN = 2  # pixels across a speck of noise, as a video codec leaves it
SPARE = 64  # pixels by which the noise is larger than a frame, so that each frame gets another part
ZERO = 16  # the level that stands for no noise
GAINS = (0.75, 1.5)  # how far the exposure can go either way
COMPENSATION = 0.7  # the power of a change in brightness that the camera makes up for
SETTLING_TIME = 1.2  # seconds in which the exposure goes about two thirds of its way
METER_STEP = 24  # pixels between those that are metered


class Sensor:
    def __init__(self, size: tuple[int, int], rate: float, rng: Generator) -> None:
        width, height = size[0] + SPARE, size[1] + SPARE
        specks = rng.standard_normal((height // GRAIN, width // GRAIN, 3), np.float32)
        mixed = (0.6 * specks + 0.8 * specks[::-1, :, :1]) * rng.uniform(*NOISE)  # mostly of brightness
        noise = cv2.resize(mixed, (width, height), interpolation=cv2.INTER_CUBIC) + ZERO
        self._noise = noise.round().clip(0, 255).astype(np.uint8)
        self._rng, self._pace = rng, 1 - exp(-1 / (rate * SETTLING_TIME))
        self._gain, self._usual = 1.0, 0.0

    def frame(self, picture: Photo) -> Photo:
        """A new array. The first picture sets the brightness that the camera tries to keep."""
        brightness = 1 + float(picture[::METER_STEP, ::METER_STEP].mean())
        self._usual = self._usual or brightness
        wanted = min(GAINS[1], max(GAINS[0], (self._usual / brightness) ** COMPENSATION))
        self._gain += self._pace * (wanted - self._gain)
        (left, top), (height, width) = self._rng.integers(SPARE, size=2), picture.shape[:2]
        return cv2.addWeighted(
            picture, self._gain, self._noise[top : top + height, left : left + width], 1, -ZERO
        )
