"""Lays a reading over the known board by the tiles' identities, so that the camera may move at will."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scorer.rules import board_faults, judge
from scorer.tiles import HAND_SIZE, Board, Cell, Shape, rim
from vision.poses import CORNERS, Poses, angle, distortion, inverse, rotation
from vision.reading import Group, Reading, poses_of

PLAUSIBLE = 0.02  # a reading that gives the known tile this probability does not contradict it
MOST_CONFLICTS = 0.25  # share of the overlap
ON_GRID = 0.3  # tile widths from a cell's centre
MOST_DRIFT = 1.5  # cells by which the grid may be off, far from the tiles that fixed it
OFF_CENTRE = 0.3  # share of the frame's longer side; players keep their hands further out than the opening
PITCH = 1.04


@dataclass(frozen=True, slots=True, eq=False)
class Plane:
    """Where the board's cells lie in one photo."""

    matrix: np.ndarray  # homography from cells to pixels

    @classmethod
    def through(cls, group: Group) -> "Plane":
        # The tiles' corners keep the fit sound when all centres lie in one row.
        spots = np.vstack([CORNERS / PITCH, np.zeros((8, 2))])
        cells = (np.array(list(group))[:, None] + spots).reshape(-1, 2)
        pixels = poses_of(group.values()).place(spots * PITCH).reshape(-1, 2)
        if min(np.ptp(cells, axis=0)) > 2.5 and (matrix := cv2.findHomography(cells, pixels)[0]) is not None:
            return cls(matrix)
        affine = np.linalg.lstsq(np.column_stack([cells, np.ones(len(cells))]), pixels)[0]
        return cls(np.vstack([affine.T, (0, 0, 1)]))

    def pixels(self, cells: Iterable[Cell] | np.ndarray) -> np.ndarray:
        return _mapped(self.matrix, np.array(list(cells), float))

    def cells(self, pixels: np.ndarray) -> np.ndarray:
        return _mapped(np.linalg.inv(self.matrix), pixels)

    def poses(self, cells: Iterable[Cell]) -> Poses:
        at = np.array(list(cells), float).reshape(-1, 2)
        edges = [self.pixels(at + half) - self.pixels(at - half) for half in np.eye(2) / (2 * PITCH)]
        return Poses(self.pixels(at), np.stack(edges, axis=2))


@dataclass(frozen=True, slots=True)
class Fit:
    group: Group  # on the board's cells
    agreeing: int
    conflicts: int

    @property
    def score(self) -> int:
        return self.agreeing - 2 * self.conflicts


def register(board: Board, reading: Reading, last: Plane | None) -> Group:
    """Every tile of the reading that belongs to the board, old or new, by its cell. Empty if none does."""
    if not board:
        return _opening(reading)
    fits = [list(_fits(board, group)) for group in reading.groups]
    best = max((fit.score for choices in fits for fit in choices), default=0)
    tied = [(index, fit) for index, choices in enumerate(fits) for fit in choices if fit.score == best]
    if not tied:
        return {}
    chosen, fit = min(tied, key=lambda pair: _unlikeliness(board, pair[1].group, reading, last))
    # Two or three tiles recur by chance in a hand or a box's picture, unless they lie where they lay before.
    needed = min(len(board), 3 + len(board) // 30)
    if fit.agreeing < needed and _moved(board, fit.group, last) > ON_GRID:
        return {}
    seen = dict(fit.group)
    for index, group in enumerate(reading.groups):
        if index != chosen:
            seen = _joined(board, seen, group, fits[index]) | seen
    return seen


def _opening(reading: Reading) -> Group:
    """The legal line nearest the middle; or a whole board, if play began unseen."""

    def oddness(group: Group) -> float:
        tiles = {cell: seen.tile for cell, seen in group.items()}
        straight = min(len(set(axis)) for axis in zip(*group, strict=True)) == 1
        faulty, off = bool(board_faults(tiles)), _off_centre(group, reading)
        if not straight and (len(group) > HAND_SIZE or not faulty):
            return -len(group)
        doubtful = not any(seen.sure for seen in group.values())
        if (faulty and len(group) >= HAND_SIZE - 1) or (len(group) == 1 and doubtful):
            return np.inf
        if faulty or len(group) == 1 or doubtful:
            return off + OFF_CENTRE if off < OFF_CENTRE * (0.6 if faulty else 1) else np.inf
        return off

    group = min(reading.groups, key=oddness, default={})
    return group if group and np.isfinite(oddness(group)) else {}


def _fits(board: Board, group: Group) -> Iterator[Fit]:
    by_shape: dict[Shape, list[Cell]] = defaultdict(list)
    for cell, tile in board.items():
        by_shape[tile.shape].append(cell)
    pairs = [
        (here, there)
        for here, seen in group.items()
        for there in by_shape[seen.tile.shape]
        if seen.tile == board[there] or seen.chance(board[there]) > PLAUSIBLE
    ]
    votes: Counter[tuple[int, int, int]] = Counter()
    for here, (x, y) in pairs:
        for quarters in range(4):
            u, v = _turned(here, quarters)
            votes[quarters, x - u, y - v] += 1
    most = max(votes.values(), default=0)
    for (quarters, dx, dy), count in votes.most_common(12):
        if count >= 0.7 * most:
            moved = _shifted(group, quarters, (dx, dy))
            # Light can change every colour at once, but no shape.
            conflicts = sum(
                board[cell].shape != seen.tile.shape and seen.sure
                for cell, seen in moved.items()
                if cell in board
            )
            if conflicts <= MOST_CONFLICTS * (count + conflicts):
                yield Fit(moved, count, conflicts)


def _unlikeliness(
    board: Board, group: Group, reading: Reading, last: Plane | None
) -> tuple[bool, bool, float]:
    """A small board can fit in several ways: the pixels decide, then the rules, then the middle."""
    move = [(cell, seen.tile) for cell, seen in group.items() if cell not in board]
    return _moved(board, group, last) > 2 * ON_GRID, not judge(board, move).legal, _off_centre(group, reading)


def _joined(board: Board, seen: Group, group: Group, fits: list[Fit]) -> Group:
    """A further group on the board's cells, if it is a part cut off by an arm, or tiles laid just beside it."""
    plane, poses = Plane.through(seen), poses_of(group.values())
    places = plane.cells(poses.centres)
    for fit in sorted(fits, key=lambda fit: -fit.score):
        drift = np.abs(places - list(fit.group)).max()
        if fit.agreeing > 3 or drift < (MOST_DRIFT if fit.agreeing > 1 else 1.5 * ON_GRID):
            return fit.group if seen.keys().isdisjoint(fit.group) else {}
    cells = [(x, y) for x, y in np.round(places).astype(int).tolist()]
    change = inverse(plane.poses(cells).bases) @ poses.bases
    quarters = angle(change) / (np.pi / 2)
    tidy = np.abs(places - cells).max() < ON_GRID and np.abs(quarters - quarters.round()).max() < 0.15
    if not tidy or np.abs(distortion(change)).max() > 0.15 or not all(one.sure for one in group.values()):
        return {}
    taken = board.keys() | seen.keys()
    hidden = board.keys() - seen.keys()
    stray = len(group) <= 2 and not rim(taken | rim(taken)).isdisjoint(cells)
    if taken.isdisjoint(cells) and (stray or not rim(hidden).isdisjoint(cells)):
        return dict(zip(cells, _shifted(group, round(quarters[0]), (0, 0)).values(), strict=True))
    return {}


def _moved(board: Board, group: Group, last: Plane | None) -> float:
    """Tile widths by which the known tiles have moved since the last picture."""
    known = [cell for cell in group if cell in board]
    if last is None or not known:
        return np.inf
    poses = poses_of(group[cell] for cell in known)
    return float(np.mean(np.linalg.norm(last.pixels(known) - poses.centres, axis=1) / poses.sizes))


def _off_centre(group: Group, reading: Reading) -> float:
    middle = np.mean([seen.pixel for seen in group.values()], axis=0)
    return float(np.linalg.norm(middle - np.divide(reading.size, 2))) / max(reading.size)


def _turned(cell: Cell, quarters: int) -> Cell:
    x, y = cell
    return ((x, y), (-y, x), (-x, -y), (y, -x))[quarters % 4]


def _shifted(group: Group, quarters: int, by: Cell) -> Group:
    back = rotation(np.array(-quarters * np.pi / 2))
    turned = ((_turned(cell, quarters), seen) for cell, seen in group.items())
    return {(x + by[0], y + by[1]): replace(seen, basis=seen.basis @ back) for (x, y), seen in turned}


def _mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points.reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]
