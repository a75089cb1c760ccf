"""Finds the board in a photo that may be its mirror image, as a front camera takes it.

Every symbol is its own mirror image, so only the cells are mirrored, and the photo is read once.
"""

from dataclasses import replace

import numpy as np

from scorer.tiles import Board, Cell, Tile
from vision.geometry.plane import Plane
from vision.locate.register import agreeing, in_place, register
from vision.read.reading import Group, Reading

MIRROR = np.diag([-1.0, 1, 1])  # of homogeneous cells
NEVER_SYMMETRIC = 12  # tiles; so many do not agree with their own mirror image


def register_either_way(board: Board, reading: Reading, last: Plane | None, hint: Board) -> Group:
    """As `register`. The mirror image counts only if it fits better, or if it alone has not moved."""

    def merit(seen: Group) -> tuple[int, bool]:
        return len(agreeing(board, seen)), in_place(board, seen, last)

    plain = register(board, reading, last, hint)
    same, unmoved = merit(plain)
    if same > max(NEVER_SYMMETRIC, len(board) / 2) or (same == len(board) and unmoved):
        return plain
    mirrored_last = Plane(last.matrix @ MIRROR) if last else None
    found = register(_mirror(board), reading, mirrored_last, _mirror(hint))
    mirrored = {(-x, y): replace(seen, basis=seen.basis @ MIRROR[:2, :2]) for (x, y), seen in found.items()}
    return max(plain, mirrored, key=merit)


def _mirror(board: Board) -> dict[Cell, Tile]:
    return {(-x, y): tile for (x, y), tile in board.items()}
