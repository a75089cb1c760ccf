"""How often a camera is asked for a frame. An arm shows for about a second, so each rate catches it."""

from typing import NamedTuple


class FrameRate(NamedTuple):
    """The seconds until the next frame is wanted."""

    pause: float
    rest: float  # if the picture stays the same; a browser then saves the work of sending it


BRISK = FrameRate(0.1, 0.1)  # while a tile may be about to land
SLOW = FrameRate(0.3, 0.3)
RESTING = FrameRate(0.3, 1.5)
