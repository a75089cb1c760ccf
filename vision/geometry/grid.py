"""Grows grids from tile to neighbour. Each tile has a basis of its own, so rows may bend and recede."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorer.tiles import Cell, neighbors, rim
from vision.geometry.poses import PITCH, Poses, angle, distortion, inverse, rotation

# In tile widths.
MAX_DRIFT = 0.38  # to the side of a row; at 0.5 a tile would fit two cells equally well
LEAST_STEP, MOST_STEP = 0.7, 1.5  # along it; nearer tiles would overlap, and further ones may be a cell apart
PAIR_REACH = 1.25 * MOST_STEP  # as one tile sees the other; wider, because the two views are then averaged

MOST_TWIST = np.radians(27)  # between neighbours; at 45 degrees either edge could be the row's direction
# Between neighbours' sizes and foreshortenings, as `distortion` measures them. Tiles that touch are seen
# from nearly the same distance and angle.
MOST_MISFIT = 0.33
SMOOTHING = 1.6  # cells over which the tiles' bases are averaged; few, so that a row may still bend
STEPS = neighbors((0, 0))  # each a quarter turn from the one before


@dataclass(frozen=True, slots=True)
class Grid:
    members: np.ndarray  # (k,) indices into the poses that it grew from
    cells: np.ndarray  # (k, 2)
    poses: Poses  # the members', turned by quarters to the grid's axes
    pitch: float  # tile widths from one cell to the next

    def smoothed(self) -> Poses:
        """The members where they lie, with the size and direction of their neighbourhood."""
        return Poses(self.poses.centres, self._bases_at(self.cells))

    def beside(self) -> Poses:
        """Where a tile would lie in each empty cell that touches the grid."""
        empty = np.array(sorted(rim(map(tuple, self.cells.tolist()))))
        (x, y), (u, v) = empty.T, self.cells.T
        touching = np.abs(x[:, None] - u) + np.abs(y[:, None] - v) == 1
        share = touching / touching.sum(axis=1, keepdims=True)
        bases = self._bases_at(empty)
        outward = (empty - share @ self.cells) * self.pitch
        return Poses(share @ self.poses.centres + (bases @ outward[..., None])[..., 0], bases)

    def _bases_at(self, cells: np.ndarray) -> np.ndarray:
        (x, y), (u, v) = cells.T, self.cells.T
        weights = np.exp(((x[:, None] - u) ** 2 + (y[:, None] - v) ** 2) / (-2 * SMOOTHING**2))
        weights /= weights.sum(axis=1, keepdims=True)
        return (weights @ self.poses.bases.reshape(-1, 4)).reshape(-1, 2, 2)


class Link(NamedTuple):
    to: int
    error: float
    side: int  # index into STEPS, along the first tile's own axes
    quarters: int  # from the first tile's axes to the second's
    length: float


def grow_grids(poses: Poses) -> list[Grid]:
    """Every pose in exactly one grid. The tidiest links are followed first."""
    links, left, grids = _links(poses), set(range(len(poses))), []
    for seed in sorted(left, key=lambda index: -len(links[index])):
        if seed not in left:
            continue
        placed: dict[Cell, tuple[int, int]] = {}
        lengths = []
        edge = [(0.0, seed, (0, 0), 0)]
        while edge:
            _, index, (x, y), quarters = heapq.heappop(edge)
            if index not in left or (x, y) in placed:
                continue
            left.remove(index)
            placed[x, y] = index, quarters
            for link in links[index]:
                if link.to in left:
                    dx, dy = STEPS[(link.side + quarters) % 4]
                    heapq.heappush(edge, (link.error, link.to, (x + dx, y + dy), quarters + link.quarters))
                    lengths.append(link.length)
        members, turns = np.array(list(placed.values())).T
        aligned = Poses(poses.centres[members], poses.bases[members] @ rotation(-turns * np.pi / 2))
        grids.append(Grid(members, np.array(list(placed)), aligned, float(np.mean(lengths or [PITCH]))))
    return sorted(grids, key=lambda grid: -len(grid.members))


def _links(poses: Poses) -> list[list[Link]]:
    offsets = poses.locate(poses.centres)
    first, second = np.nonzero(np.maximum(np.abs(offsets[..., 0]), np.abs(offsets[..., 1])) < PAIR_REACH)
    # The two tiles' views are averaged, so that one askew between straight neighbours still joins them.
    views = np.abs([offsets[first, second], offsets[second, first]])
    along, drift = (
        np.maximum(views[..., 0], views[..., 1]).mean(axis=0),
        np.minimum(views[..., 0], views[..., 1]).mean(axis=0),
    )
    touching = (along > LEAST_STEP) & (along < MOST_STEP) & (drift < MAX_DRIFT)
    first, second, lengths, drift = first[touching], second[touching], along[touching], drift[touching]
    change = inverse(poses.bases[first]) @ poses.bases[second]
    turn = angle(change)
    quarters = np.round(turn / (np.pi / 2)).astype(int)
    twist, misfit = np.abs(turn - quarters * np.pi / 2), np.abs(distortion(change)).max(axis=1)
    dx, dy = offsets[first, second].T
    sides = np.round(np.arctan2(dy, dx) / (np.pi / 2)).astype(int)
    errors = drift + np.abs(lengths - PITCH) + twist / 2 + misfit
    fit = (twist < MOST_TWIST) & (misfit < MOST_MISFIT)
    links: list[list[Link]] = [[] for _ in range(len(poses))]
    columns = (first, second, errors, sides, quarters, lengths)
    for index, *values in zip(*(column[fit].tolist() for column in columns), strict=True):
        links[index].append(Link(*values))
    return links
