"""Reads one photo by itself."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scorer.tiles import ALL_TILES
from scorer.tiles import groups as groups_of
from vision.geometry.grid import Grid
from vision.geometry.poses import Poses
from vision.read import inks
from vision.read.advice import advise_on_picture
from vision.read.focus import doubt_blurred_shapes, measure_blur
from vision.read.merged_colors import doubt_merged_colors
from vision.read.model import NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reading import OPENING_STANDS, Group, Photo, Reading, Sighting, may_be_the_board
from vision.read.search import PRESENT, SAME_PLACE, TileSearch, near, search
from vision.read.surroundings import clues

UNCLEAR = PRESENT / 5  # probability of a tile: too faint to report, but enough to hold a board together
# Probability of one shape. What looks like no tile by itself, and like no shape either, is a bare cell,
# however well it lies among tiles.
SOME_SHAPE = 1 / 3
# Probabilities that a tile stands on edge. Next to tiles that lie, the model tells them apart far better.
LEANING = 0.25  # from here on, a tile belongs to a standing hand that it touches
STANDS_BESIDE = 0.7  # the mean over such a hand
LONG_LINE = 5  # tiles; so many of a hand seldom have all one shape, or all different ones
FAR_APART = 10_000  # cells; so that no line runs from one grid into another


@dataclass(frozen=True, slots=True)
class _Tiles:
    poses: Poses
    shapes: np.ndarray  # (n, 6) probabilities as the whole picture has them; the rest to 1 is "no tile"
    on_edge: np.ndarray  # (n,) probabilities
    inks: np.ndarray  # as `inks.measure` gives them
    unclear: Poses  # cells that are covered, or may hold a tile


def read(photo: Photo, model: Model) -> Reading:
    """The face-up tiles in an upright BGR photo. A bare table gives a reading with no groups."""
    return read_pyramid(Pyramid(photo), model)


def read_pyramid(pyramid: Pyramid, model: Model) -> Reading:
    """As `read`, for a caller that has the photo's pyramid already."""
    return read_searched(pyramid, model, search(pyramid, model))


def read_searched(pyramid: Pyramid, model: Model, searched: TileSearch) -> Reading:
    """As `read`, for a caller that has searched the photo already."""
    tiles = _weigh_against_picture(pyramid, model, searched)
    grids = _grids_of(tiles, searched)
    blurs = [measure_blur(pyramid, grid.poses) for grid in grids]
    groups = _name_tiles(model, tiles, grids, blurs)
    return _board_first(pyramid, groups, blurs)


def sightings(
    poses: Poses,
    shapes: np.ndarray,
    colors: np.ndarray,
    measured: np.ndarray,
    on_edge: np.ndarray | float = 0,
) -> list[Sighting]:
    """Builds a sighting for each pose from its shape and ink. White counts as purple from here on."""
    six = np.column_stack([colors[:, :-2], colors[:, -2:].sum(axis=1)])
    odds = six[:, :, None] * shapes[:, None]
    flat = odds.reshape(len(odds), -1)
    tiles = [ALL_TILES[best] for best in flat.argmax(axis=1).tolist()]
    pixels = [(x, y) for x, y in poses.centres.tolist()]
    confidence, presence = flat.max(axis=1).tolist(), flat.sum(axis=1).tolist()
    standing = np.broadcast_to(on_edge, len(poses)).tolist()
    return list(map(Sighting, tiles, confidence, presence, standing, pixels, poses.bases, odds, measured))


def _weigh_against_picture(pyramid: Pyramid, model: Model, searched: TileSearch) -> _Tiles:
    finds = searched.finds
    if not len(finds):
        return _Tiles(finds.poses, np.empty(0), np.empty(0), np.empty(0), searched.unclear)
    lying, standing, _ = model.weigh(clues(searched, pyramid)).T
    presence = lying + standing
    shapes = finds.odds[:, :NOTHING] * (presence / finds.presence)[:, None]
    present = (presence > PRESENT) & ((finds.presence > PRESENT) | (shapes.max(axis=1) > SOME_SHAPE))
    poses = finds.poses[present]
    unclear = searched.unclear + finds.poses[~present & (presence > UNCLEAR)]
    return _Tiles(
        poses,
        shapes[present],
        standing[present] / presence[present],
        searched.inks[: len(finds)][present],
        unclear[~near(unclear, poses, SAME_PLACE)],
    )


def _grids_of(tiles: _Tiles, searched: TileSearch) -> list[Grid]:
    """A hand on edge just behind or beside the board seems to touch it, but gets a grid of its own."""
    everything = np.arange(len(tiles.poses))
    grids = _grids_among(everything, tiles, searched)
    if not (held := [member for grid in grids for member in _on_edge(grid, tiles)]):
        return grids
    parts = np.setdiff1d(everything, held), np.unique(held)
    return [grid for part in parts for grid in _grids_among(part, tiles, searched)]


def _grids_among(chosen: np.ndarray, tiles: _Tiles, searched: TileSearch) -> list[Grid]:
    """An unclear cell is no tile, but it holds together the tiles on either side of it."""
    return [
        Grid(chosen[grid.members[real]], grid.cells[real], grid.poses[real])
        for grid in searched.grids.of(tiles.poses[chosen] + tiles.unclear)
        if (real := grid.members < len(chosen)).any()
    ]


def _on_edge(grid: Grid, tiles: _Tiles) -> Iterator[int]:
    """The grid's members that stand on edge side by side, if at least two others lie flat."""
    leaning = tiles.on_edge[grid.members] > LEANING
    if np.count_nonzero(~leaning) < 2:
        return
    members = dict(zip(map(tuple, grid.cells[leaning].tolist()), grid.members[leaning].tolist(), strict=True))
    for cells in groups_of(members):
        row = [members[cell] for cell in cells]
        shapes = set(tiles.shapes[row].argmax(axis=1).tolist())
        like_a_line = len(row) == 1 or (len(row) >= LONG_LINE and len(shapes) in (1, len(row)))
        if tiles.on_edge[row].mean() > (OPENING_STANDS if like_a_line else STANDS_BESIDE):
            yield from row


def _name_tiles(model: Model, tiles: _Tiles, grids: list[Grid], blurs: list[float]) -> list[Group]:
    """A group for each grid. Inks are compared across the picture; blur is measured grid by grid."""
    if not grids:
        return []
    known, places = np.full(len(tiles.inks), inks.UNKNOWN), np.empty((len(tiles.inks), 2), int)
    for number, grid in enumerate(grids):
        places[grid.members] = grid.cells + number * FAR_APART
    colors = doubt_merged_colors(
        model.colors(tiles.inks, known), known, [(x, y) for x, y in places.tolist()], tiles.shapes
    )
    groups = []
    for grid, blur in zip(grids, blurs, strict=True):
        own = grid.members
        shapes = doubt_blurred_shapes(tiles.shapes[own], blur)
        seen = sightings(grid.poses, shapes, colors[own], tiles.inks[own], tiles.on_edge[own])
        cells = grid.cells - grid.cells.min(axis=0)
        groups.append({(x, y): one for (x, y), one in zip(cells.tolist(), seen, strict=True)})
    return groups


def _board_first(pyramid: Pyramid, groups: list[Group], blurs: list[float]) -> Reading:
    """The groups that may be the board before the others, and among each those with most tiles that lie."""
    ranks = [(may_be_the_board(group), sum(1 - seen.on_edge for seen in group.values())) for group in groups]
    order = sorted(range(len(groups)), key=ranks.__getitem__, reverse=True)
    board, blur = (groups[order[0]], blurs[order[0]]) if order and ranks[order[0]][0] else ({}, 0)
    return Reading(
        tuple(groups[index] for index in order), pyramid.size, advise_on_picture(board, blur, pyramid)
    )
