"""Tells bare table from things that lie on it, by colour."""

import numpy as np

from vision.geometry.poses import CORNERS, Poses
from vision.read.patches import Pyramid

ALIKE = 0.22  # difference in colour, as a share of brightness; leaves room for grain and light shade
USUAL = 0.15  # share of the cells around the board; a patterned cloth has several colours
PROBED = 0.4  # tile widths across the middle of a cell, clear of the tiles around it

_steps = np.linspace(-0.4, 0.4, 9)
FACE = np.stack(np.meshgrid(_steps, _steps), axis=-1).reshape(-1, 2)  # points all over a cell


def like_the_table(pyramid: Pyramid, cells: Poses, around: Poses) -> np.ndarray:
    """For each cell, whether it has a colour that is common in the cells `around` the board."""
    here, table = (pyramid.sample(some, CORNERS * PROBED).mean(axis=1) for some in (cells, around))
    apart = np.abs(here[:, None] - table).max(axis=2) / (here.max(axis=1, keepdims=True) + 20)
    return (apart < ALIKE).sum(axis=1) >= USUAL * len(table)
