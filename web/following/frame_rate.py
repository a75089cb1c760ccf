"""The seconds between two frames of a camera. An arm stays in sight for about one, so both rates catch it."""

BRISK = 0.1  # while something moves
SLOW = 0.3
