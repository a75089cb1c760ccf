"""How often a camera is asked for a frame. An arm shows for about a second, so each pace catches it."""

from typing import NamedTuple


class Pace(NamedTuple):
    """The seconds until the next frame is wanted."""

    pause: float
    rest: float  # if the picture stays the same; a browser then saves the work of sending it


BRISK = Pace(0.1, 0.1)  # while a tile may be about to land
SLOW = Pace(0.3, 0.3)
RESTING = Pace(0.3, 1.5)
