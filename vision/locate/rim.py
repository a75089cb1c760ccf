"""A closer look at the cells beside the board, once it is known where the board lies in a photo."""

from collections.abc import Set
from dataclasses import replace
from itertools import compress

import numpy as np

from scorer.rules.referee import ACROSS, DOWN, run_through
from scorer.tiles import Board, Cell, neighbors, rim
from vision.geometry.poses import Poses, distortion, inverse
from vision.locate.difference import colored, framed
from vision.locate.register import ON_GRID, plane_through
from vision.read import inks
from vision.read.model import COVERED, NOTHING, Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Reading, may_stand, poses_of
from vision.read.search import RELIABLE, SAME_PLACE, near
from vision.read.surface import like_the_table

FAINT = 0.25  # probability of a tile from which an empty cell is not trusted
HIDDEN = 0.7  # probability that a cell is covered, from which a tile may lie under whatever covers it
FLAT = 0.1  # probability of standing, below which a tile plainly lies
AT_A_HAND = 1.6  # tile widths from a standing tile, within which one that lies can pass for part of the hand
IN_PLANE = 0.12  # `distortion` against the board's plane; a standing tile has more, except from 45 degrees

_steps = np.linspace(-0.4, 0.4, 9)
FACE = np.stack(np.meshgrid(_steps, _steps), axis=-1).reshape(-1, 2)  # points all over a tile
MARGIN = FACE[np.abs(FACE).max(axis=1) == _steps[-1]]  # those that are black on every tile
GLIMPSE = 2 / len(_steps)  # share of a cell that must be in the frame to show that it is empty
MOSTLY = 0.85  # share of that part which must be table; a symbol fills less of any side of its tile
UNLIKE_BLACK, NOISE = 1.6, 20  # the table is so many times as bright as a tile, and so many grey levels more
CLOTH = 0.35  # of the way from a tile's black to its symbol; a margin that is brighter is no tile's
HOLE = 0.5  # what is left of the probability of a tile that has no margin


def with_tiles_at_hands(pyramid: Pyramid, model: Model, reading: Reading, seen: Group, board: Board) -> Group:
    """Adds the tiles that touch a hand on edge, and were taken for part of it or for the front of a cube."""
    held = poses_of(one for group in reading.groups if may_stand(group) for one in group.values())
    standing = held[~near(held, poses_of(seen.values()), SAME_PLACE)]
    while seen and len(standing):
        cells = sorted(rim(seen))
        poses = _poses_beside(seen, cells)
        close = near(poses, standing, AT_A_HAND)
        cells, poses = list(compress(cells, close)), poses[close]
        looks = model.look(pyramid, poses.unmirrored().upright(), on_grid=True)
        offsets = (inverse(poses.bases) @ (looks.poses.centres - poses.centres)[..., None])[..., 0]
        found = (
            (looks.certainty > RELIABLE)
            & (looks.on_edge < FLAT)
            & (np.abs(offsets).max(axis=1) < ON_GRID)
            & (np.abs(distortion(inverse(poses.bases) @ looks.poses.bases)).max(axis=1) < IN_PLANE)
        )
        if not found.any():
            break
        together = poses_of(seen.values()) + Poses(looks.poses.centres, poses.bases)[found]
        shapes = np.vstack([*(one.odds.sum(axis=0) for one in seen.values()), looks.odds[found, :NOTHING]])
        measured = inks.measure(pyramid, together)
        seen = colored([*seen, *compress(cells, found)], together, shapes, measured, board, model)
    return seen


def with_holes_doubted(pyramid: Pyramid, seen: Group, board: Board) -> Group:
    """The cloth in a hole of the board passes for a symbol. But it reaches the tiles around it."""
    enclosed = [
        cell for cell in seen if cell not in board and sum(other in seen for other in neighbors(cell)) >= 3
    ]
    others = {cell: one for cell, one in seen.items() if cell not in enclosed}
    if not enclosed or not others:
        return seen
    margins = pyramid.sample(_poses_beside(others, enclosed), MARGIN).max(axis=2)
    doubted = {}
    for cell, margin in zip(enclosed, np.median(margins, axis=1), strict=True):
        one = seen[cell]
        symbol, black = one.ink[:3].max(), one.ink[3:6].max()
        if margin > black + CLOTH * (symbol - black):
            doubted[cell] = replace(
                one, confidence=HOLE * one.confidence, presence=HOLE * one.presence, odds=HOLE * one.odds
            )
    return seen | doubted


def hidden_cells(pyramid: Pyramid, model: Model, seen: Group, board: Board, bare: Set[Cell]) -> set[Cell]:
    """Where a tile of the move could lie unseen: covered, too faint to read, or beyond the photo's edge."""
    taken = (board.keys() - bare) | seen.keys()
    new = seen.keys() - board.keys()
    cells = sorted((_ends_of_lines(taken, new) if new else rim(taken)) - bare)
    poses, around = _poses_beside(seen, cells), _poses_beside(seen, sorted(rim(seen) - taken or rim(seen)))
    around = around[framed(around, pyramid.size)]
    inside = framed(poses, pyramid.size)
    hidden = ~inside & ~_shows_the_table(pyramid, poses, seen)
    if inside.any():
        looks = model.look(pyramid, poses[inside].unmirrored().upright(), on_grid=True)
        covered = (looks.odds[:, COVERED] > HIDDEN) & ~like_the_table(pyramid, poses[inside], around)
        hidden[inside] = covered | (looks.presence > FAINT)
    return set(compress(cells, hidden))


def _ends_of_lines(taken: Set[Cell], new: Set[Cell]) -> set[Cell]:
    """The empty cells in which the new tiles' line goes on. Tiles of several turns can go on either way."""
    along = [step for step, axis in ((ACROSS, 1), (DOWN, 0)) if len({cell[axis] for cell in new}) == 1]
    ends = set()
    for cell in new:
        for dx, dy in along or (ACROSS, DOWN):
            line = run_through(taken, cell, (dx, dy))
            ends |= {(line[0][0] - dx, line[0][1] - dy), (line[-1][0] + dx, line[-1][1] + dy)}
    return ends


def _shows_the_table(pyramid: Pyramid, poses: Poses, seen: Group) -> np.ndarray:
    """For cells that the photo's edge cuts: whether the part that is left is plainly no tile."""
    points = poses.place(FACE)
    inside = np.all((points >= 0) & (points <= np.subtract(pyramid.size, 1)), axis=2)
    # The brightest black, because a lamp's sheen can make one tile far paler than the others.
    black = max(one.ink[3:6].max() for one in seen.values())
    bright = inside & (pyramid.sample(poses, FACE).max(axis=2) > UNLIKE_BLACK * black + NOISE)
    return (inside.mean(axis=1) >= GLIMPSE) & (bright.sum(axis=1) >= MOSTLY * inside.sum(axis=1))


def _poses_beside(seen: Group, cells: list[Cell]) -> Poses:
    return plane_through(seen).poses_near(cells, list(seen), poses_of(seen.values()).centres)
