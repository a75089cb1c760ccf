"""How a photo differs from the known board."""

import math
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from scorer.tiles import ALL_TILES, Board, Cell, Color, Shape, rim
from vision.geometry.plane import Plane
from vision.geometry.poses import CORNERS, Poses
from vision.locate.lookalikes import doubted_by_the_rules
from vision.locate.register import PLAUSIBLE, plane_through, register
from vision.read import inks
from vision.read.merged_colors import doubt_merged_colors
from vision.read.model import COVERED, NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reader import read_pyramid, sightings
from vision.read.reading import Group, Photo, Reading, Sighting, poses_of
from vision.read.surface import like_the_table
from vision.turns.changes import SURE, Seen

NO_TILE = 0.05  # probability of a tile below which one that should be there may be gone
SYMBOL = 0.8  # tile widths; with this much of it in the frame, a tile can be read
COVER_REACHES = 1.5  # cells from a tile that it hides
MOST_ODDS = 6  # guesses that are passed on for a doubtful tile
LEGIBLE = 0.5  # share of the known tiles in sight that must be read surely before the new ones are believed


@dataclass(frozen=True, slots=True)
class Difference:
    reading: Reading
    plane: Plane | None = None  # None when the board was not found
    seen: Group = field(default_factory=dict)  # old and new tiles, on the board's cells
    bare: frozenset[Cell] = frozenset()  # expected tiles in whose place the table shows
    legible: bool = False


def compare(photo: Photo, model: Model, board: Board, expected: Board, last: Plane | None) -> Difference:
    """`board` holds the confirmed tiles. `expected` adds those seen before that are not yet scored."""
    pyramid = Pyramid(photo)
    reading = read_pyramid(pyramid, model)
    expected = {**expected, **board}
    seen = register(expected, reading, last)
    if not seen and len(expected) > len(board):
        seen = register(board, reading, last)
    return difference_of(pyramid, model, reading, seen, board, expected)


def difference_of(
    pyramid: Pyramid, model: Model, reading: Reading, seen: Group, board: Board, expected: Board
) -> Difference:
    """As `compare`, once the tiles that were `seen` have their cells."""
    if not seen:
        return Difference(reading)
    plane = plane_through(seen)
    old = [one.odds.sum(axis=0).max() >= SURE for cell, one in seen.items() if cell in board]
    seen = _recolor(seen, board, model)
    bare = _bare(pyramid, model, plane, seen, sorted(expected.keys() - seen.keys()))
    return Difference(reading, plane, seen, bare, sum(old) >= LEGIBLE * len(old))


def _recolor(seen: Group, board: Board, model: Model) -> Group:
    """Names the colours again, knowing how the confirmed tiles look in this very light."""
    measured = np.array([one.ink for one in seen.values()])
    shapes = np.array([one.odds.sum(axis=0) for one in seen.values()])
    return colored(list(seen), poses_of(seen.values()), shapes, measured, board, model)


def colored(
    cells: list[Cell], poses: Poses, shapes: np.ndarray, measured: np.ndarray, board: Board, model: Model
) -> Group:
    """Sightings for tiles of known shape and ink. Those that agree with the board show its colours."""
    known = np.full(len(cells), inks.UNKNOWN)
    for index, tile in enumerate(map(board.get, cells)):
        if tile and shapes[index, list(Shape).index(tile.shape)] > PLAUSIBLE:
            known[index] = list(Color).index(tile.color)
    sixth = known == list(Color).index(Color.PURPLE)
    purple, white = model.colors(measured, np.where(sixth, inks.UNKNOWN, known))[sixth, -2:].sum(axis=0)
    known[sixth] += white > purple
    colors = doubt_merged_colors(model.colors(measured, known), known, cells, shapes)
    colors = doubted_by_the_rules(colors, known, cells, shapes, measured, board)
    return dict(zip(cells, sightings(poses, shapes, colors, measured), strict=True))


def seen_on(cell: Cell, one: Sighting) -> Seen:
    return as_seen(cell, one.odds.ravel())


def as_seen(cell: Cell, odds: np.ndarray) -> Seen:
    """From the probabilities of the 36 tiles. They are rounded down, so that no doubt passes for sure."""
    ranked = [(ALL_TILES[at], int(odds[at] * 1000) / 1000) for at in np.argsort(-odds)[:MOST_ODDS].tolist()]
    kept = ranked[: 1 if ranked[0][1] >= SURE else max(2, sum(chance > 0 for _, chance in ranked))]
    return Seen(cell, tuple(kept), min(1.0, round(float(odds.sum()), 3)))


def _bare(pyramid: Pyramid, model: Model, plane: Plane, seen: Group, missing: list[Cell]) -> frozenset[Cell]:
    """A tile that cannot be seen is covered, not gone, until the table shows in its place."""
    if not missing:
        return frozenset()
    poses = plane.poses_near(missing, list(seen), poses_of(seen.values()).centres)
    looks = model.look(pyramid, poses.unmirrored().upright(), on_grid=True)
    empty = (
        (looks.presence < NO_TILE)
        & (looks.odds[:, NOTHING] > looks.odds[:, COVERED])
        & framed(poses, pyramid.size)
    )
    # Whatever hides the missing tiles hides the cells near them too, so those cannot say what the table is.
    around = rim(seen) - set(missing)
    clear = [cell for cell in around if all(math.dist(cell, other) > COVER_REACHES for other in missing)]
    usual = like_the_table(pyramid, poses, plane.poses(clear or around))
    return frozenset(compress(missing, empty & usual))


def poses_beside(seen: Group, cells: list[Cell]) -> Poses:
    """Where tiles would lie on these cells, going by the tiles that were seen."""
    return plane_through(seen).poses_near(cells, list(seen), poses_of(seen.values()).centres)


def framed(poses: Poses, size: tuple[int, int]) -> np.ndarray:
    corners = poses.place(CORNERS * SYMBOL)
    return np.all((corners > 0) & (corners < size), axis=(1, 2))
