"""What a game's camera is doing."""

from enum import StrEnum

# Seconds between frames. An arm stays in sight for about a second, so either pace catches it.
BRISK, SLOW = 0.1, 0.3


class State(StrEnum):
    OFF = "off"
    WATCHING = "watching"
    PAUSED = "paused"
    LOST = "lost"
