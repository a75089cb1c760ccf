"""Reads one photo by itself."""

from dataclasses import replace

import numpy as np

from scorer.tiles import ALL_TILES
from vision.geometry.grid import grow_grids
from vision.geometry.poses import Poses
from vision.read import inks
from vision.read.advice import advise
from vision.read.focus import softness, tempered
from vision.read.model import NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Photo, Reading, Sighting, credible
from vision.read.search import search


def read(photo: Photo, model: Model) -> Reading:
    """The face-up tiles in an upright BGR photo. A bare table gives a reading with no groups."""
    return read_pyramid(Pyramid(photo), model)


def read_pyramid(pyramid: Pyramid, model: Model) -> Reading:
    tiles, unclear = search(pyramid, model)
    groups: list[Group] = []
    if len(tiles):
        measured = inks.measure(pyramid, tiles.poses)
        colors = model.colors(measured, np.full(len(tiles), inks.UNKNOWN))
        # An unclear cell is no tile, but it holds together the tiles on either side of it.
        for grid in grow_grids(tiles.poses + unclear):
            real = grid.members < len(tiles)
            members = grid.members[real]
            if len(members):
                shapes = tempered(tiles.odds[members, :NOTHING], softness(pyramid, grid.poses[real]))
                seen = sightings(grid.poses[real], shapes, colors[members], measured[members])
                cells = grid.cells[real] - grid.cells[real].min(axis=0)
                groups.append({(x, y): one for (x, y), one in zip(cells.tolist(), seen, strict=True)})
    groups.sort(key=lambda group: (credible(group), len(group)), reverse=True)
    reading = Reading(tuple(groups), pyramid.size)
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
