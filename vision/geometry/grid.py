"""Grows grids from tile to neighbour. Each tile has a basis of its own, so rows may bend and recede."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from scorer.tiles import Cell, neighbors
from vision.geometry.plane import Plane
from vision.geometry.poses import NO_POSES, PITCH, Poses, angle, distortion, inverse

# In tile widths.
MAX_DRIFT = 0.38  # to the side of a row; at 0.5 a tile would fit two cells equally well
LEAST_STEP, MOST_STEP = 0.7, 1.5  # along it; nearer tiles would overlap, and further ones may be a cell apart
PAIR_REACH = 1.25 * MOST_STEP  # as one tile sees the other; wider, because the two views are then averaged

MOST_TWIST = np.radians(27)  # between neighbours; at 45 degrees either edge could be the row's direction
# Between neighbours' sizes and foreshortenings, as `distortion` measures them. Tiles that touch are seen
# from nearly the same distance and angle.
MOST_MISFIT = 0.33
SMOOTHING = 1.6  # cells over which the tiles' bases are averaged; few, so that a row may still bend
UNMOVED = 0.12  # tile widths by which a centre or an edge may shift, and keep its links
STEPS = neighbors((0, 0))  # each a quarter turn from the one before


@dataclass(frozen=True)
class Grid:
    members: np.ndarray  # (k,) indices into the poses that it grew from
    cells: np.ndarray  # (k, 2)
    poses: Poses  # the members', turned by quarters to the grid's axes
    before: "Grid | None" = None  # the same grid, before its members shifted a little; its plane still serves

    def shifted(self, poses: Poses) -> "Grid":
        """With its members as they are among `poses`."""
        return Grid(self.members, self.cells, poses[self.members].turned_like(self.poses), self)

    def rectified(self) -> Poses:
        """The members where they lie, with the size and direction that the plane gives them there."""
        return Poses(self.poses.centres, self._on_plane.bases @ self._bends(self._apart(self.cells)))

    def beside(self) -> Poses:
        """Where a tile would lie in each empty cell that touches the grid."""
        empty = _rim(self.cells)
        apart = self._apart(empty)
        touching = apart == 1
        share = touching / touching.sum(axis=1, keepdims=True)
        off_plane = self.poses.centres - self._on_plane.centres
        flat = self._plane.poses(empty)
        return Poses(flat.centres + share @ off_plane, flat.bases @ self._bends(apart))

    @cached_property
    def _plane(self) -> Plane:
        return self.before._plane if self.before else Plane.through(self.cells, self.poses)

    @cached_property
    def _on_plane(self) -> Poses:
        return self.before._on_plane if self.before else self._plane.poses(self.cells)

    def _apart(self, cells: np.ndarray) -> np.ndarray:
        """(n, k): the squared distance from each cell to each member's."""
        (x, y), (u, v) = cells.T.astype(np.float32), self.cells.T.astype(np.float32)
        return (x[:, None] - u) ** 2 + (y[:, None] - v) ** 2

    def _bends(self, apart: np.ndarray) -> np.ndarray:
        """How the members near each cell differ from the plane: no row is straight, and no lens is true."""
        weights = np.exp(np.maximum(apart / (-2 * SMOOTHING**2), -30))  # tinier numbers are slow to work with
        bends = (inverse(self._on_plane.bases) @ self.poses.bases).reshape(-1, 4)
        return (weights @ bends / weights.sum(axis=1, keepdims=True)).reshape(-1, 2, 2)


@dataclass(frozen=True, slots=True)
class Grids:
    """Some poses, each in exactly one grid. The largest grid comes first."""

    poses: Poses
    each: list[Grid]

    def __iter__(self) -> Iterator[Grid]:
        return iter(self.each)

    def of(self, poses: Poses) -> "Grids":
        """The grids of these poses. They are grown again only if one has come, gone or moved."""
        if len(poses) != len(self.poses) or not len(poses):
            return Grids(poses, _grow_grids(poses))
        back = inverse(self.poses.bases)
        moves = back @ (poses.centres - self.poses.centres)[..., None]
        changes = back @ poses.turned_like(self.poses).bases - np.eye(2)
        if max(np.abs(moves).max(), np.abs(changes).max()) > UNMOVED:
            return Grids(poses, _grow_grids(poses))
        return Grids(poses, [one.shifted(poses) for one in self])


NO_GRIDS = Grids(NO_POSES, [])


# The second tile, the error, an index into STEPS along the first tile's own axes, and the quarter turns from
# the first tile's axes to the second's.
Link: TypeAlias = tuple[int, float, int, int]


def _rim(cells: np.ndarray) -> np.ndarray:
    """The empty cells that touch these, in order."""
    corner = cells.min(axis=0) - 1
    inside = cells - corner
    marked = np.zeros(inside.max(axis=0) + 2, bool)
    marked[tuple((inside[:, None] + STEPS).T)] = True
    marked[tuple(inside.T)] = False
    return np.argwhere(marked) + corner


def _grow_grids(poses: Poses) -> list[Grid]:
    """The tidiest links are followed first."""
    links, left, grids = _links(poses), set(range(len(poses))), []
    for seed in sorted(left, key=lambda index: -len(links[index])):
        if seed not in left:
            continue
        placed: dict[Cell, tuple[int, int]] = {}
        edge = [(0.0, seed, (0, 0), 0)]
        while edge:
            _, index, (x, y), quarters = heapq.heappop(edge)
            if index not in left or (x, y) in placed:
                continue
            left.remove(index)
            placed[x, y] = index, quarters
            for other, error, side, turn in links[index]:
                if other in left:
                    dx, dy = STEPS[(side + quarters) % 4]
                    heapq.heappush(edge, (error, other, (x + dx, y + dy), quarters + turn))
        members, turns = np.array(list(placed.values())).T
        grids.append(Grid(members, np.array(list(placed)), poses[members].turned(-turns)))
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
    found = zip(*(column[fit].tolist() for column in (second, errors, sides, quarters)), strict=True)
    for index, link in zip(first[fit].tolist(), found, strict=True):
        links[index].append(link)
    return links
