"""Tells a hole in the board from a tile. Among black tiles, a patch of the cloth passes for a symbol."""

import numpy as np

from scorer.tiles import Board, Cell, neighbors, rim
from vision.locate.difference import poses_beside
from vision.read.patches import Pyramid
from vision.read.reading import Group
from vision.read.surface import ALIKE, FACE
from vision.turns.changes import SURE

MARGIN = FACE[np.abs(FACE).max(axis=1) == FACE.max()]  # the points that are black on every tile
ENCLOSED = 3  # neighbours
CLOTH = 0.35  # of the way from a tile's black to its symbol; a margin that is brighter is no tile's
IN_THE_PATTERN = 0.02  # share of the table around the board that a colour of its cloth has at least


def likely_holes(pyramid: Pyramid, seen: Group, board: Board) -> set[Cell]:
    """The new tiles among others that have no black margin, or a vague symbol in a colour of the cloth."""
    enclosed = [
        cell
        for cell in seen
        if cell not in board and sum(near in seen for near in neighbors(cell)) >= ENCLOSED
    ]
    others = {cell: one for cell, one in seen.items() if cell not in enclosed}
    if not enclosed or not others:
        return set()
    margins = pyramid.sample(poses_beside(others, enclosed), MARGIN).max(axis=2)
    cloth = pyramid.sample(poses_beside(seen, sorted(rim(seen))), FACE).reshape(-1, 3)
    holes = set()
    for cell, margin in zip(enclosed, np.median(margins, axis=1), strict=True):
        one = seen[cell]
        symbol, black = one.ink[:3], one.ink[3:6].max()
        vague = one.odds.sum(axis=0).max() < SURE
        like_cloth = np.mean(np.abs(cloth - symbol).max(axis=1) < ALIKE * symbol.max()) > IN_THE_PATTERN
        if margin > black + CLOTH * (symbol.max() - black) or (vague and like_cloth):
            holes.add(cell)
    return holes
