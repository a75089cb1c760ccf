"""Finds the tiles in a photo: a first look at each blob, then a second along the grids that they form."""

from dataclasses import dataclass, replace

import numpy as np

from vision.geometry.grid import NO_GRIDS, Grid, Grids
from vision.geometry.poses import NO_POSES, Poses
from vision.read import inks
from vision.read.model import COVERED, NO_PREDICTIONS, Model, Predictions
from vision.read.outlines import LEAST_CONTRAST, PROBES, Outlines, contrast
from vision.read.patches import Pyramid
from vision.read.surface import like_the_table

# In pixels.
FINEST_SIDE = 4100  # of the largest copy that is searched; a 12-megapixel photo just fits
AMPLE_TILE = 15  # across a tile in the copy that is searched; with less, stars and dark inks begin to vanish
SMALLEST_TILE = 11  # across a tile in the photo itself; below it, any speck passes for a symbol
SMALLEST_BLOB = 0.8 * SMALLEST_TILE  # lower, because a blob gives its tile's size only roughly

# Probabilities that there is a tile, as `Predictions.presence` gives them.
PRESENT = 0.5  # likelier than not
WORTH_A_LOOK = 0.03  # low, because a second look or the whole picture may still confirm it
HIDDEN = 0.5  # probability that a cell is covered: likelier than not

# Probabilities that there is a tile and that its shape is right, as `Predictions.certainty` gives them.
CERTAIN = 0.995  # such a tile gets no second look if it has neighbours
RELIABLE = 0.9  # such a tile's size and place can be built on
WELL_ALIGNED = 0.7  # as `Predictions.aligned`; with vaguer edges, a tile gains from a look along the grid

# The weight of a second look against the first, from 0 to 1.
TRUST = 0.65  # along a grid it sees the tile straight on, so it counts for more
TRUST_ALONE = 0.5  # with no neighbour to confirm the pose, it knows no more than the first

# In tile widths.
SAME_BLOB = 0.2  # a blob this near a look's centre is the very symbol that it saw
SAME_CELL = 0.3  # a cell this near one that was looked at would show the same again
ON_A_TILE = 0.4  # a blob this near a tile's centre lies on that tile's face
SAME_PLACE = 0.6  # two tiles this near would overlap, so they are one
TOUCHING = 1.3  # reaches the next cell, but not the diagonal one
FRAME_MARGIN = 0.1  # a centre nearer the frame leaves too little of its symbol in sight

# When a quick look is enough.
MANY, A_TABLEFUL = 30, 140  # blobs; fewer prove nothing, and far more than a set has tiles are a pattern
STRAY = 0.2  # share of the blobs that may be anything but a certain tile
FEW = 0.03  # share of the tiles that may have been found by a single threshold

SAME_BLOB_SIZE = 0.35  # log of the ratio of sizes; beyond it, a blob is not the symbol that a look saw
HINT_OF_A_SYMBOL = LEAST_CONTRAST / 2  # as `contrast` measures it; beside a grid, a fainter one will do
MOST_ROUNDS = 6  # each finds tiles one cell further out, and a line has six


@dataclass(frozen=True, slots=True)
class TileSearch:
    finds: Predictions  # what may be a tile, by its own patch
    rejected: Predictions  # the blobs that lie on no find
    blobs: Poses  # all of them, as their outlines gave them
    unclear: Poses  # cells beside the grids that are covered, or gaps
    grids: Grids  # of the finds that are likelier than not
    inks: np.ndarray  # of the finds and then of the rejected blobs, as `inks.measure` gives them


def search(pyramid: Pyramid, model: Model) -> TileSearch:
    finds, blobs = _first_look(pyramid, model)
    grids = NO_GRIDS.of(finds.poses)
    finds = _second_look(pyramid, model, finds, grids)
    finds, unclear, grids = _look_along_grids(pyramid, model, finds, blobs, grids)
    rejected = blobs[~near(blobs.poses, finds.poses, SAME_PLACE)]
    return TileSearch(
        finds, rejected, blobs.poses, unclear, grids, inks.measure(pyramid, finds.poses + rejected.poses)
    )


def _first_look(pyramid: Pyramid, model: Model) -> tuple[Predictions, Predictions]:
    """The likely tiles, and all blobs. It goes on to a finer copy only if the tiles prove small or few."""
    tiles = seen = NO_PREDICTIONS
    for level in range(pyramid.working_level, pyramid.level_within(FINEST_SIDE) - 1, -1):
        outlines = Outlines(pyramid, level)
        if level == pyramid.working_level:
            tiles, seen, enough = _quick_look(pyramid, model, outlines)
            if enough and _large_enough(tiles, level):
                break
        blobs = outlines.thoroughly()
        known = near(blobs, tiles[tiles.certainty > CERTAIN].poses, ON_A_TILE)
        blobs = blobs[~known & (blobs.sizes > SMALLEST_BLOB)]
        looks = model.look(pyramid, blobs, on_grid=False)
        seen += replace(looks, poses=blobs)
        tiles = _drop_overlaps(tiles + looks[looks.presence > WORTH_A_LOOK])
        if _large_enough(tiles, level):
            break
    return tiles, seen


def _quick_look(pyramid: Pyramid, model: Model, outlines: Outlines) -> tuple[Predictions, Predictions, bool]:
    """As `_first_look` with a few thresholds, and whether they are enough. If not, only certain tiles count.

    If nearly every tile was found by two thresholds or more, it is unlikely that all of them missed one.
    """
    blobs, once = outlines.quickly()
    large = blobs.sizes > SMALLEST_BLOB
    blobs, once = blobs[large], once[large]
    if not MANY <= len(blobs) <= A_TABLEFUL or once.mean() > STRAY:
        return NO_PREDICTIONS, NO_PREDICTIONS, False
    looks = model.look(pyramid, blobs, on_grid=False)
    certain = looks.certainty > CERTAIN
    enough = certain.mean() >= 1 - STRAY and once[looks.presence > PRESENT].mean() <= FEW
    if not enough:
        looks, blobs = looks[certain], blobs[certain]
    return _drop_overlaps(looks[looks.presence > WORTH_A_LOOK]), replace(looks, poses=blobs), bool(enough)


def _large_enough(tiles: Predictions, level: int) -> bool:
    """Whether the tiles are large enough in this copy of the photo."""
    across = tiles.poses.detail[tiles.certainty > RELIABLE]
    return bool(len(across) > 1 and np.median(across) >= AMPLE_TILE * 2**level)


def _second_look(pyramid: Pyramid, model: Model, tiles: Predictions, grids: Grids) -> Predictions:
    """Looks again at whatever is in doubt or stands alone, straightened by the plane of its grid."""
    bases, alone = tiles.poses.bases.copy(), np.ones(len(tiles), bool)
    doubted = tiles.certainty < CERTAIN
    for grid in (grid for grid in grids if len(grid.members) > 1):
        alone[grid.members] = False
        if doubted[grid.members].any():
            bases[grid.members] = grid.rectified().bases
    doubted |= alone
    again = model.look(pyramid, Poses(tiles.poses.centres, bases)[doubted].upright(), on_grid=True)
    again = _combined(tiles.odds[doubted], again, np.where(alone[doubted], TRUST_ALONE, TRUST))
    tiles = (tiles[~doubted] + again)[np.argsort(np.argsort(doubted, kind="stable"))]  # in the order they had
    return _drop_overlaps(tiles[(tiles.presence > WORTH_A_LOOK) & (tiles.poses.sizes > SMALLEST_TILE)])


def _look_along_grids(
    pyramid: Pyramid, model: Model, tiles: Predictions, blobs: Predictions, grids: Grids
) -> tuple[Predictions, Poses, Grids]:
    """Looks beside the grids. Returns all tiles, the cells that are gaps or covered, and the grids."""
    looked = unclear = NO_POSES
    for _ in range(MOST_ROUNDS):
        likely = tiles[tiles.presence > PRESENT]
        grids = grids.of(likely.poses)
        cells, gaps = _cells_beside(pyramid, likely, grids, looked)
        looked += cells
        looks = _with_first_look(model.look(pyramid, cells.upright(), on_grid=True), blobs)
        unclear += cells[gaps | (looks.odds[:, COVERED] > HIDDEN)]
        if not len(found := looks[looks.presence > WORTH_A_LOOK]):
            break
        tiles = _drop_overlaps(tiles + found)
    return tiles, unclear, grids


def _cells_beside(
    pyramid: Pyramid, tiles: Predictions, grids: Grids, looked: Poses
) -> tuple[Poses, np.ndarray]:
    """The cells beside the grids that are worth a look, and which of them are gaps in one board."""
    rows = [grid for grid in grids if len(grid.members) > 1]
    around = sum((grid.beside() for grid in rows), NO_POSES)
    settled = tiles[(tiles.certainty > RELIABLE) & (tiles.aligned > WELL_ALIGNED)].poses
    cells = around[
        _in_frame(around, pyramid) & ~near(around, looked, SAME_CELL) & ~near(around, settled, SAME_PLACE)
    ]
    # Most are plain table. What is not shows a hint of a symbol, or hides the link between two grids.
    link = _between(cells, grids.each)
    link[link] = ~like_the_table(pyramid, cells[link], around) if link.any() else False
    wanted = link | (contrast(pyramid.sample(cells, PROBES)) > HINT_OF_A_SYMBOL)
    return cells[wanted], (link & _between(cells, rows))[wanted]


def _with_first_look(looks: Predictions, blobs: Predictions) -> Predictions:
    """Along a grid, flanks and dots look more like tiles than they did alone. The first look still counts."""
    if not len(looks) or not len(blobs):
        return looks
    other_size = np.abs(np.log(looks.poses.sizes[:, None] / blobs.poses.sizes)) > SAME_BLOB_SIZE
    distances = looks.poses.distances(blobs.poses.centres) + other_size
    return _combined(
        blobs.odds[distances.argmin(axis=1)], looks, np.where(distances.min(axis=1) < SAME_BLOB, TRUST, 1)
    )


def _combined(first: np.ndarray, second: Predictions, trust: np.ndarray) -> Predictions:
    return second.with_odds((first + 1e-9) ** (1 - trust[:, None]) * second.odds ** trust[:, None])


def _between(cells: Poses, grids: list[Grid]) -> np.ndarray:
    """Whether each cell touches two grids."""
    if len(grids) < 2:
        return np.zeros(len(cells), bool)
    return sum((near(cells, grid.poses, TOUCHING) for grid in grids), np.zeros(len(cells))) > 1


def _drop_overlaps(looks: Predictions) -> Predictions:
    """Where several predictions overlap, keeps the most certain one."""
    close = looks.poses.distances(looks.poses.centres) < SAME_PLACE
    if np.count_nonzero(close) == len(looks):
        return looks
    rank = np.argsort(np.argsort(-looks.certainty, kind="stable"))
    return looks[~((close | close.T) & (rank[:, None] < rank)).any(axis=0)]


def near(poses: Poses, others: Poses, reach: float) -> np.ndarray:
    """For each pose, whether one of the others is within `reach` tile widths."""
    if not len(poses) or not len(others):
        return np.zeros(len(poses), bool)
    return others.distances(poses.centres).min(axis=0) < reach


def _in_frame(poses: Poses, pyramid: Pyramid) -> np.ndarray:
    margin = FRAME_MARGIN * poses.sizes[:, None]
    return np.all((poses.centres > margin) & (poses.centres < pyramid.size - margin), axis=1)
