"""Lowers the confidence in a colour when the camera may show two inks alike.

If a camera makes purple look just like blue, no single tile gives that away. The board does: it has many
blues, no purple, and perhaps two blues where the rules need two colours. The colour model has seen too few
such pictures to learn that, so it is worked out here.
The likeliest colour of a tile stays the likeliest.
"""

from collections.abc import Sequence

import numpy as np

from scorer.rules.referee import ACROSS, DOWN, FULL_LINE, run_through
from scorer.tiles import Cell, Color
from vision.read.inks import UNKNOWN

RED, ORANGE, BLUE, PURPLE = map(list(Color).index, (Color.RED, Color.ORANGE, Color.BLUE, Color.PURPLE))
WHITE = PURPLE + 1
# The inks that can vanish, and the one that they then pass for. White stands in for purple.
LOST_IN = (([PURPLE, WHITE], BLUE), ([BLUE], PURPLE), ([ORANGE], RED), ([RED], ORANGE))
MERGED = 0.004  # probability for each pair, before the tiles are counted; a guess, as such photos are rare
CLUMPING = 4  # of a beta-binomial law for the two colours' counts; lines of one colour make them uneven
TWINS = 0.1  # how often a table lays a tile twice in a line of one shape, against merged inks showing that


def doubt_merged_colors(
    odds: np.ndarray, known: np.ndarray, cells: Sequence[Cell], shapes: np.ndarray
) -> np.ndarray:
    """(n, inks.INKS) probabilities for all tiles of a picture, with those of a merged pair shared out.

    `known` holds each tile's ink, or UNKNOWN, and `shapes` the probabilities of its shapes.
    """
    new = known == UNKNOWN
    inks = np.where(new[:, None], odds, known[:, None] == np.arange(odds.shape[1]))
    counts, odds = inks.sum(axis=0), odds.copy()
    for lost, kept in LOST_IN:
        count, left = round(counts[kept]), counts[lost].sum()
        twins = left < 1 / 2 and _has_twins(inks.argmax(axis=1) == kept, new, cells, shapes)
        # With more, somebody has sorted out one colour. A young board may be little but two lines.
        if count <= max(len(odds) / 2, 2 * FULL_LINE if twins else 0):
            drawn = np.arange(count)
            by_chance = np.prod((CLUMPING + drawn) / (2 * CLUMPING + drawn)) * (TWINS if twins else 1)
            shared = odds[:, kept] * np.clip(2 - left, 0, 1) * MERGED / (MERGED + by_chance) / 2
            odds[:, kept] -= shared
            odds[:, lost[0]] += shared
    return odds


def _has_twins(inked: np.ndarray, new: np.ndarray, cells: Sequence[Cell], shapes: np.ndarray) -> bool:
    """Whether a new tile with some ink lies in a line of one shape that has that ink already."""
    numbers, named = {cell: number for number, cell in enumerate(cells)}, shapes.argmax(axis=1)
    lines = (
        [numbers[cell] for cell in run_through(numbers, cells[number], step)]
        for number in np.flatnonzero(inked & new).tolist()
        for step in (ACROSS, DOWN)
    )
    return any(inked[line].sum() > 1 and len(set(named[line])) == 1 for line in lines)
