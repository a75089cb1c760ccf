"""Reads one photo by itself."""

from dataclasses import replace

import numpy as np

from scorer.tiles import ALL_TILES
from vision.geometry.grid import Grid, grow_grids
from vision.geometry.poses import Poses
from vision.read import inks
from vision.read.advice import advise
from vision.read.focus import softness, tempered
from vision.read.model import NOTHING, Looks, Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Photo, Reading, Sighting, credible
from vision.read.search import search


def read(photo: Photo, model: Model) -> Reading:
    """The face-up tiles in an upright BGR photo. A bare table gives a reading with no groups."""
    return read_pyramid(Pyramid(photo), model)


def read_pyramid(pyramid: Pyramid, model: Model) -> Reading:
    """As `read`, for a caller that has the photo's pyramid already."""
    tiles, unclear = search(pyramid, model)
    grids = _grids_of(tiles.poses, unclear)
    groups = _name_tiles(pyramid, model, tiles, grids)
    reading = Reading(_board_first(groups), pyramid.size)
    return replace(reading, advice=advise(reading.board, pyramid))


def sightings(poses: Poses, shapes: np.ndarray, colors: np.ndarray, measured: np.ndarray) -> list[Sighting]:
    """Joins what is known of shape and ink. White counts as purple from here on."""
    six = np.column_stack([colors[:, :-2], colors[:, -2:].sum(axis=1)])
    odds = six[:, :, None] * shapes[:, None]
    flat = odds.reshape(len(odds), -1)
    tiles = [ALL_TILES[best] for best in flat.argmax(axis=1).tolist()]
    pixels = [(x, y) for x, y in poses.centres.tolist()]
    confidence, presence = flat.max(axis=1).tolist(), flat.sum(axis=1).tolist()
    return list(map(Sighting, tiles, confidence, presence, pixels, poses.bases, odds, measured))


def _grids_of(tiles: Poses, unclear: Poses) -> list[Grid]:
    """An unclear cell is no tile, but it holds together the tiles on either side of it."""
    if not len(tiles):
        return []
    return [
        Grid(grid.members[real], grid.cells[real], grid.poses[real], grid.pitch)
        for grid in grow_grids(tiles + unclear)
        if (real := grid.members < len(tiles)).any()
    ]


def _name_tiles(pyramid: Pyramid, model: Model, tiles: Looks, grids: list[Grid]) -> list[Group]:
    """A group for each grid. Inks are compared across the picture; blur is measured grid by grid."""
    if not grids:
        return []
    measured = inks.measure(pyramid, tiles.poses)
    colors = model.colors(measured, np.full(len(tiles), inks.UNKNOWN))
    groups = []
    for grid in grids:
        shapes = tempered(tiles.odds[grid.members, :NOTHING], softness(pyramid, grid.poses))
        seen = sightings(grid.poses, shapes, colors[grid.members], measured[grid.members])
        cells = grid.cells - grid.cells.min(axis=0)
        groups.append({(x, y): one for (x, y), one in zip(cells.tolist(), seen, strict=True)})
    return groups


def _board_first(groups: list[Group]) -> tuple[Group, ...]:
    """The credible groups before the others, and among each the largest first."""
    return tuple(sorted(groups, key=lambda group: (credible(group), len(group)), reverse=True))
