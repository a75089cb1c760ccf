"""Judges each find by the company it keeps.

From one patch, the model must allow that a circle is a dot on the cloth, or that a symbol is on a cube's
flank. The whole picture shows whether there are such dots or flanks at all.
"""

import numpy as np

from scorer.tiles import Shape
from vision.geometry.poses import Poses
from vision.read import inks
from vision.read.model import NOTHING, Looks
from vision.read.patches import Pyramid

UNMISTAKABLE = 0.999  # probability of a tile; other games' pieces and printed grids stay below it
LIKELY, BLACK = 0.95, 0.33  # failing that: this likely, on a ground with at most this share of its brightness
# Factors on the odds that a find is a tile.
RULED_OUT, SUSPECT, CONFIRMED = 0.01, 0.2, 10
NO_SET_IN_SIGHT = 0.05

# Sizes are compared by the logarithm of their ratio, and colours by the distance between their `_tints`.
SAME_SIZE, ALIKE_IN_SIZE, OTHER_SIZE = 0.06, 0.25, 0.55
SAME_INK = 0.35  # one ink in light and in shade
SAME_PRINT = 0.2
PATTERN = 3  # rejected blobs of one size and colour


def in_company(tiles: Looks, rejected: Poses, pyramid: Pyramid) -> Looks:
    """The same looks, with new odds for all but the unmistakable ones. `rejected` are the other blobs."""
    if np.all(tiles.presence > UNMISTAKABLE):
        return tiles
    odds = tiles.odds.copy()
    odds[:, :NOTHING] *= _factors(tiles, tiles.poses + rejected, pyramid)[:, None]
    return Looks(tiles.poses, odds / odds.sum(axis=1, keepdims=True), tiles.aligned)


def _factors(tiles: Looks, blobs: Poses, pyramid: Pyramid) -> np.ndarray:
    """`blobs` begins with the tiles."""
    count, sizes, measured = len(tiles), tiles.poses.sizes, inks.measure(pyramid, blobs)
    ink, margin = _tints(measured[:, :3]), _tints(measured[:count, 3:6])
    darkness = measured[:count, 3:6].max(axis=1) + 8
    other_ink = np.sqrt(sum((channel[:count, None] - channel) ** 2 for channel in ink.T))
    other_size = np.abs(np.log(sizes[:, None] / blobs.sizes))
    patterned = ((other_ink < SAME_PRINT) & (other_size < ALIKE_IN_SIZE))[:, count:].sum(axis=1) >= PATTERN

    certain = tiles.presence > UNMISTAKABLE
    if not certain.any():  # a few circles are all that some openings have
        certain = (
            (tiles.presence > LIKELY) & ~patterned & (darkness < BLACK * measured[:count, :3].max(axis=1) + 8)
        )
    if not certain.any():
        return np.full(count, NO_SET_IN_SIGHT)

    offsets = tiles.poses.locate(blobs.centres)
    distances = tiles.poses.distances(tiles.poses.centres)
    larger = np.log(sizes / sizes[certain][np.argsort(distances[:, certain], axis=1)[:, :3]].mean(axis=1))
    on_cloth = np.linalg.norm(margin - np.median(margin[certain], axis=0), axis=1) > SAME_INK
    may_be_front, must_be_front, cubes = _fronts(
        offsets, other_size < 2 * ALIKE_IN_SIZE, other_ink < SAME_INK
    )
    as_black = ~on_cloth & (darkness < 2 * np.median(darkness[certain]))
    neighbored = ((distances > 0.5) & (distances < 1.3) & (tiles.presence > LIKELY)).any(axis=1)
    in_a_row = as_black & neighbored & (np.abs(larger) < ALIKE_IN_SIZE)
    square = tiles.odds[:, :NOTHING].argmax(axis=1) == list(Shape).index(Shape.SQUARE)
    return np.select(
        [
            certain,
            (np.abs(larger) > OTHER_SIZE) | must_be_front | (patterned & (on_cloth | (larger < -SAME_SIZE))),
            may_be_front | patterned,
            in_a_row & ~cubes & ~square,  # a square may still be the table, seen through a hole
        ],
        [1, RULED_OUT, SUSPECT, CONFIRMED],
        1,
    )


def _fronts(
    offsets: np.ndarray, same_size: np.ndarray, same_ink: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.bool_]:
    """Which finds may be, and which must be, a cube's front; and whether such fronts are in sight at all.

    From 45 degrees a front is as large as a top, and lies just where the next tile would. Where several
    were rejected, every top has one. So a symbol with none, below one of the same colour, is a front too.
    """
    count, (across, down) = len(offsets), offsets.transpose(2, 0, 1)
    below = (np.abs(across) < 0.7) & (down > 0.4) & (down < 1.35) & same_size
    front = below & same_ink
    under_a_top, supported = front.any(axis=0), front.any(axis=1) | below[:, :count].any(axis=1)
    cubes = under_a_top[count:].sum() >= max(2, np.sum(~supported) / 2)
    return cubes & under_a_top[:count], cubes & under_a_top[:count] & ~supported, cubes


def _tints(colors: np.ndarray) -> np.ndarray:
    """(n, 3): colour apart from brightness. The offset keeps the noise in a deep black from counting."""
    logs = np.log(colors + 8)
    return logs - logs.mean(axis=1, keepdims=True)
