"""Doubts a colour that may be two.

Where a camera gives purple just the look of blue, no tile shows it. Only the count does: many blues, and no
purple. The colour model has seen too few such pictures to weigh that, so it is worked out here.
"""

import numpy as np

from scorer.tiles import Color
from vision.read.inks import UNKNOWN

RED, ORANGE, BLUE, PURPLE = map(list(Color).index, (Color.RED, Color.ORANGE, Color.BLUE, Color.PURPLE))
WHITE = PURPLE + 1
# The inks that can vanish, and the one that they then pass for. White stands in for purple.
LOST_IN = (([PURPLE, WHITE], BLUE), ([ORANGE], RED))
MERGED = 0.004  # probability for each pair, before the tiles are counted; a guess, as such photos are rare
CLUMPING = 4  # of a beta-binomial law for the two colours' counts; lines of one colour make them uneven


def doubted(odds: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(n, inks.INKS) probabilities for all tiles of a picture, with those of a merged pair shared out."""
    counts = np.where((known == UNKNOWN)[:, None], odds, known[:, None] == np.arange(odds.shape[1])).sum(
        axis=0
    )
    odds = odds.copy()
    for lost, kept in LOST_IN:
        count, missing = round(counts[kept]), np.clip(2 - counts[lost].sum(), 0, 1)
        if 2 * count <= len(odds):  # with more, somebody has sorted out one colour
            drawn = np.arange(count)
            by_chance = np.prod((CLUMPING + drawn) / (2 * CLUMPING + drawn))
            shared = odds[:, kept] * missing * MERGED / (MERGED + by_chance) / 2
            odds[:, kept] -= shared
            odds[:, lost[0]] += shared
    return odds
