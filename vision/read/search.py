"""Finds the tiles in a photo: a first look at each blob, then a second along the grids that they form."""

import numpy as np

from vision.geometry.grid import MOST_STEP, Grid, grow_grids
from vision.geometry.poses import NO_POSES, Poses
from vision.read.model import COVERED, NO_LOOKS, Looks, Model
from vision.read.outlines import LEAST_CONTRAST, PROBES, contrast, find_outlines
from vision.read.patches import Pyramid
from vision.read.surface import like_the_table
from vision.read.surroundings import in_company

FINEST_SIDE = 4100
LEAST_TILE = (
    15  # pixels across a tile in the copy that is searched; with less, stars and dark inks begin to vanish
)
SMALLEST_TILE = 11  # pixels across in the photo itself; below it, any speck passes for a symbol
PRESENT = 0.5
WORTH_A_LOOK = 0.03
CERTAIN = 0.995  # such a tile gets no second look if it has neighbours
TRUST = 0.65  # the weight of a look along the grid, against the first
SAME_PLACE = 0.6  # tile widths
NEIGHBORHOOD = 3.3  # tile widths; tiles further off have no say in a pose
MOST_ROUNDS = 6  # each finds tiles one cell further out


def search(pyramid: Pyramid, model: Model) -> tuple[Looks, Poses]:
    """The tiles, and the cells beside them that are covered or may hold one."""
    tiles, blobs = _first_look(pyramid, model)
    tiles = _second_look(pyramid, model, tiles)
    looked = unclear = NO_POSES
    for _ in range(MOST_ROUNDS):
        cells, gaps = _cells_beside(pyramid, tiles, looked)
        looked += cells
        looks = _weighed(model.look(pyramid, cells.upright(), on_grid=True), blobs)
        unclear += cells[gaps | (looks.odds[:, COVERED] > PRESENT)]
        if not len(found := looks[looks.presence > WORTH_A_LOOK]):
            break
        tiles = _one_each(found + tiles)
    tiles = in_company(tiles, blobs.poses[~_near(blobs.poses, tiles.poses, SAME_PLACE)], pyramid)
    unclear += tiles[(tiles.presence > PRESENT / 5) & (tiles.presence <= PRESENT)].poses
    tiles = tiles[tiles.presence > PRESENT]
    return tiles, unclear[~_near(unclear, tiles.poses, SAME_PLACE)]


def _first_look(pyramid: Pyramid, model: Model) -> tuple[Looks, Looks]:
    """The likely tiles, and all blobs. It goes on to a finer copy only if the tiles prove small or few."""
    tiles = seen = NO_LOOKS
    for level in range(pyramid.working_level, pyramid.level_within(FINEST_SIDE) - 1, -1):
        blobs = find_outlines(pyramid, level)
        known = _near(blobs, tiles[tiles.certainty > CERTAIN].poses, 0.4)
        blobs = blobs[~known & (blobs.sizes > 0.8 * SMALLEST_TILE)]
        looks = model.look(pyramid, blobs, on_grid=False)
        seen += Looks(blobs, looks.odds, looks.aligned)
        tiles = _one_each(tiles + looks[looks.presence > WORTH_A_LOOK])
        sizes = tiles[tiles.certainty > 0.9].poses.sizes
        if len(sizes) > 1 and np.median(sizes) >= LEAST_TILE * 2**level:
            break
    return tiles, seen


def _second_look(pyramid: Pyramid, model: Model, tiles: Looks) -> Looks:
    """Looks again, straight on, at whatever is in doubt or stands alone."""
    distances = tiles.poses.distances(tiles.poses.centres)
    doubted = (tiles.certainty < CERTAIN) | ((distances < MOST_STEP).sum(axis=1) == 1)
    nearby = np.flatnonzero((distances[doubted] < NEIGHBORHOOD).any(axis=0))
    if grids := grow_grids(tiles.poses[nearby]):
        members = nearby[np.concatenate([grid.members for grid in grids])]
        poses, wanted = sum((grid.smoothed() for grid in grids), NO_POSES), doubted[members]
        again = model.look(pyramid, poses[wanted].upright(), on_grid=True)
        # With no neighbour to confirm the pose, the second look knows no more than the first.
        trust = np.concatenate(
            [np.full(len(grid.members), TRUST if len(grid.members) > 1 else 0.5) for grid in grids]
        )
        tiles = tiles[~doubted] + _combined(tiles.odds[members[wanted]], again, trust[wanted])
    return _one_each(tiles[(tiles.presence > WORTH_A_LOOK) & (tiles.poses.sizes > SMALLEST_TILE)])


def _cells_beside(pyramid: Pyramid, tiles: Looks, looked: Poses) -> tuple[Poses, np.ndarray]:
    """The cells beside the grids that are worth a look, and which of them are gaps in one board."""
    grids = grow_grids(tiles[tiles.presence > PRESENT].poses)
    rows = [grid for grid in grids if len(grid.members) > 1]
    around = sum((grid.beside() for grid in rows), NO_POSES)
    settled = tiles[(tiles.certainty > 0.9) & (tiles.aligned > 0.7)].poses
    cells = around[
        _in_frame(around, pyramid) & ~_near(around, looked, 0.3) & ~_near(around, settled, SAME_PLACE)
    ]
    # Most are plain table. What is not shows a hint of a symbol, or hides the link between two grids.
    link = _between(cells, grids)
    link[link] = ~like_the_table(pyramid, cells[link], around) if link.any() else False
    wanted = link | (contrast(pyramid.sample(cells, PROBES)) > LEAST_CONTRAST / 2)
    return cells[wanted], (link & _between(cells, rows))[wanted]


def _weighed(looks: Looks, blobs: Looks) -> Looks:
    """Along a grid, flanks and dots look more like tiles than they did alone. The first look still counts."""
    if not len(looks) or not len(blobs):
        return looks
    other_size = np.abs(np.log(looks.poses.sizes[:, None] / blobs.poses.sizes)) > 0.35
    distances = looks.poses.distances(blobs.poses.centres) + other_size
    return _combined(
        blobs.odds[distances.argmin(axis=1)], looks, np.where(distances.min(axis=1) < 0.2, TRUST, 1)
    )


def _combined(first: np.ndarray, second: Looks, trust: np.ndarray) -> Looks:
    odds = (first + 1e-9) ** (1 - trust[:, None]) * second.odds ** trust[:, None]
    return Looks(second.poses, odds / odds.sum(axis=1, keepdims=True), second.aligned)


def _between(cells: Poses, grids: list[Grid]) -> np.ndarray:
    """Whether each cell touches two grids."""
    if len(grids) < 2:
        return np.zeros(len(cells), bool)
    return sum((_near(cells, grid.poses, 1.3) for grid in grids), np.zeros(len(cells))) > 1


def _one_each(looks: Looks) -> Looks:
    """Of the looks that overlap, the most certain."""
    looks = looks[np.argsort(-looks.certainty, kind="stable")]
    close = looks.poses.distances(looks.poses.centres) < SAME_PLACE
    return looks[~np.triu(close | close.T, 1).any(axis=0)]


def _near(poses: Poses, others: Poses, reach: float) -> np.ndarray:
    return others.distances(poses.centres).min(axis=0, initial=np.inf) < reach


def _in_frame(poses: Poses, pyramid: Pyramid) -> np.ndarray:
    margin = 0.1 * poses.sizes[:, None]
    return np.all((poses.centres > margin) & (poses.centres < pyramid.size - margin), axis=1)
