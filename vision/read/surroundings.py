"""Weighs each doubtful find against the whole picture.

From one patch, the model must allow that a circle is a dot on the cloth, or that a symbol is on a cube's
flank. The whole picture shows whether there are such dots or flanks at all.
"""

from typing import NamedTuple

import numpy as np

from scorer.tiles import Shape
from vision.geometry.poses import Poses
from vision.read import inks
from vision.read.model import NOTHING, Looks
from vision.read.patches import Pyramid

# Probabilities that a find is a tile.
UNMISTAKABLE = 0.999  # other games' pieces and printed grids stay below it
LIKELY = 0.95  # enough to vouch for a neighbour, or to be an anchor where nothing is unmistakable

# Factors on the odds that a find is a tile.
RULED_OUT = 0.01  # the picture explains it as something else
SUSPECT = 0.2  # the picture offers another explanation
CONFIRMED = 10  # it continues a row, and is like the tiles in it
NO_SET_IN_SIGHT = 0.05  # nothing in the picture is clearly a tile

# Sizes are compared by the logarithm of their ratio.
SAME_SIZE = 0.06  # a piece of a pattern that is any smaller than the tiles is not one of them
ALIKE_IN_SIZE = 0.25  # leaves room for perspective, and for the roughness of a blob's size
FRONT_SIZE = 2 * ALIKE_IN_SIZE  # wider, because a cube's front is foreshortened otherwise than its top
OTHER_SIZE = 0.55  # too far from the nearest tiles to belong to their set

# Colours are compared by the distance between their `_tints`.
SAME_INK = 0.35  # one ink in light and in shade
SAME_PRINT = 0.2  # closer, because a cloth's dots all face the light alike

# The brightness of the ground around a symbol.
BLACK = 0.33  # share of its symbol's; a tile's ground is far darker than its ink
AS_BLACK = 2  # times the anchors'; leaves room for uneven light
NOISE_FLOOR = 8  # grey levels added before a ratio is taken, so that noise in a deep black does not count

# In tile widths.
NEAREST_NEIGHBOR, FURTHEST_NEIGHBOR = 0.5, 1.3  # not the find itself, and not the diagonal cell
FRONT_ASIDE = 0.7  # from a top's centre; the front of a turned cube shifts to one side
FRONT_LEAST_DROP, FRONT_MOST_DROP = 0.4, 1.35  # below it; the lower the camera, the further down

PATTERN = 3  # rejected blobs of one size and colour; fewer may be chance
LEAST_FRONTS = 2  # rejected blobs just below a top; one may be chance
FRONTS_PER_BARE_TOP = 0.5  # a ratio of counts; on cubes, few tops have nothing below them
SIZE_ANCHORS = 3  # the anchors that a find's size is held against; only near ones share its perspective


class _Likeness(NamedTuple):
    """How each of n finds differs from each of k blobs, which begin with the finds themselves."""

    ink: np.ndarray  # (n, k) distances between tints
    size: np.ndarray  # (n, k) logarithms of ratios, without sign


class _Fronts(NamedTuple):
    possible: np.ndarray  # (n,) finds that may be a cube's front
    certain: np.ndarray  # (n,) finds that must be
    in_sight: np.bool_  # whether the picture shows such fronts at all


def weigh_against_picture(tiles: Looks, rejected: Poses, pyramid: Pyramid) -> Looks:
    """The same looks, with new odds for all but the unmistakable ones. `rejected` are the other blobs."""
    if np.all(tiles.presence > UNMISTAKABLE):
        return tiles
    blobs = tiles.poses + rejected
    measured = inks.measure(pyramid, blobs)
    return _reweighed(tiles, _factors(tiles, blobs, measured))


def _factors(tiles: Looks, blobs: Poses, measured: np.ndarray) -> np.ndarray:
    """(n,) factors on the finds' odds. `blobs` begins with the finds; `measured` holds the blobs' inks."""
    symbols, grounds = measured[: len(tiles), :3], measured[: len(tiles), 3:6]
    likeness = _likeness(tiles.poses, blobs, measured[:, :3])
    patterned = _in_a_pattern(likeness)
    anchors = _anchors(tiles, patterned, symbols, grounds)
    if not anchors.any():
        return np.full(len(tiles), NO_SET_IN_SIGHT)

    distances = tiles.poses.distances(tiles.poses.centres)
    larger = _larger_than_anchors(tiles.poses.sizes, distances, anchors)
    on_cloth, as_black = _compare_grounds(grounds, anchors)
    fronts = _fronts(tiles.poses, blobs, likeness)
    in_a_row = as_black & _neighbored(tiles, distances) & (np.abs(larger) < ALIKE_IN_SIZE)

    printed = patterned & (on_cloth | (larger < -SAME_SIZE))
    ruled_out = (np.abs(larger) > OTHER_SIZE) | fronts.certain | printed
    suspect = fronts.possible | patterned
    confirmed = in_a_row & ~fronts.in_sight & ~_may_be_a_hole(tiles)
    return np.select([anchors, ruled_out, suspect, confirmed], [1, RULED_OUT, SUSPECT, CONFIRMED], 1)


def _reweighed(tiles: Looks, factors: np.ndarray) -> Looks:
    odds = tiles.odds.copy()
    odds[:, :NOTHING] *= factors[:, None]
    return Looks(tiles.poses, odds / odds.sum(axis=1, keepdims=True), tiles.aligned)


def _likeness(finds: Poses, blobs: Poses, colors: np.ndarray) -> _Likeness:
    ink = np.sqrt(sum((channel[: len(finds), None] - channel) ** 2 for channel in _tints(colors).T))
    return _Likeness(ink, np.abs(np.log(finds.sizes[:, None] / blobs.sizes)))


def _in_a_pattern(likeness: _Likeness) -> np.ndarray:
    """Whether each find looks like several rejected blobs, as a dot on a cloth does."""
    alike = (likeness.ink < SAME_PRINT) & (likeness.size < ALIKE_IN_SIZE)
    return alike[:, len(alike) :].sum(axis=1) >= PATTERN


def _anchors(tiles: Looks, patterned: np.ndarray, symbols: np.ndarray, grounds: np.ndarray) -> np.ndarray:
    """Which finds are taken for tiles, so that the others can be held against them."""
    unmistakable = tiles.presence > UNMISTAKABLE
    if unmistakable.any():
        return unmistakable
    # A few circles are all that some openings have.
    on_black = _brightness(grounds) < BLACK * symbols.max(axis=1) + NOISE_FLOOR
    return (tiles.presence > LIKELY) & ~patterned & on_black


def _larger_than_anchors(sizes: np.ndarray, distances: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """The logarithm of each find's size over that of the anchors nearest it."""
    nearest = np.argsort(distances[:, anchors], axis=1)[:, :SIZE_ANCHORS]
    return np.log(sizes / sizes[anchors][nearest].mean(axis=1))


def _compare_grounds(grounds: np.ndarray, anchors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which finds lie on another colour than the anchors do, and which on the same black."""
    tints, brightness = _tints(grounds), _brightness(grounds)
    on_cloth = np.linalg.norm(tints - np.median(tints[anchors], axis=0), axis=1) > SAME_INK
    return on_cloth, ~on_cloth & (brightness < AS_BLACK * np.median(brightness[anchors]))


def _fronts(finds: Poses, blobs: Poses, likeness: _Likeness) -> _Fronts:
    """Tells the symbols on cubes' fronts from those on their tops.

    From 45 degrees a front is as large as a top, and lies just where the next tile would. Where several
    were rejected, every top has one. So a symbol with none, below one of the same colour, is a front too.
    """
    count, (across, down) = len(finds), finds.locate(blobs.centres).transpose(2, 0, 1)
    below = (np.abs(across) < FRONT_ASIDE) & (down > FRONT_LEAST_DROP) & (down < FRONT_MOST_DROP)
    below &= likeness.size < FRONT_SIZE
    front = below & (likeness.ink < SAME_INK)
    under_a_top, supported = front.any(axis=0), front.any(axis=1) | below[:, :count].any(axis=1)
    cubes = under_a_top[count:].sum() >= max(LEAST_FRONTS, FRONTS_PER_BARE_TOP * np.sum(~supported))
    possible = cubes & under_a_top[:count]
    return _Fronts(possible, possible & ~supported, cubes)


def _neighbored(tiles: Looks, distances: np.ndarray) -> np.ndarray:
    """Whether each find has a likely tile in the next cell."""
    beside = (distances > NEAREST_NEIGHBOR) & (distances < FURTHEST_NEIGHBOR)
    return np.count_nonzero(beside & (tiles.presence > LIKELY), axis=1) > 0


def _may_be_a_hole(tiles: Looks) -> np.ndarray:
    """A square may be the table, seen through a hole in the board."""
    return tiles.odds[:, :NOTHING].argmax(axis=1) == list(Shape).index(Shape.SQUARE)


def _brightness(colors: np.ndarray) -> np.ndarray:
    return colors.max(axis=1) + NOISE_FLOOR


def _tints(colors: np.ndarray) -> np.ndarray:
    """(n, 3): colour apart from brightness."""
    logs = np.log(colors + NOISE_FLOOR)
    return logs - logs.mean(axis=1, keepdims=True)
