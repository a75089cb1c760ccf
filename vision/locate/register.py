"""Lays a reading over the known board by the tiles' identities, so that the camera may move at will."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from scorer.rules.referee import board_faults, judge
from scorer.tiles import HAND_SIZE, Board, Cell, Shape, Tile, rim
from vision.geometry.plane import Plane
from vision.geometry.poses import angle, distortion, inverse, rotation
from vision.read.reading import (
    Group,
    Reading,
    Sighting,
    may_be_the_board,
    may_stand,
    poses_of,
    straight,
    tiles_of,
)
from vision.turns.known_tiles import EASILY_CONFUSED

PLAUSIBLE = 0.02  # a reading that gives the known tile this probability does not contradict it
MOST_CONFLICTS = 0.25  # share of the overlap; one is always allowed, for a tile that the table corrected
ON_GRID = 0.3  # tile widths from a cell's centre
MOST_DRIFT = 1.5  # cells by which the grid may be off, far from the tiles that fixed it
MOST_SKEW = 0.7  # cells by which one step on that grid may be off; a quarter turn makes 1.4
OFF_CENTRE = 0.3  # share of the frame's longer side; players keep their hands further out than the opening
BY_CHANCE, PER_CHANCE = 3, 30  # so many tiles agree by chance, and one more for each so many on the board
FITS_TRIED, NEARLY_BEST = (
    12,
    0.7,
)  # ways to lay a group on the board, and their least share of the best's votes
ASKEW = 0.15  # quarter turns, and `distortion`, by which a stray tile may differ from the board's plane
ONE_HAND = 4  # tile widths between the parts of a hand that has been sorted
MOST_STRAYS = 2  # tiles together, just off the board; more are somebody's hand


@dataclass(frozen=True, slots=True)
class Fit:
    group: Group  # on the board's cells
    agreeing: int
    conflicts: int

    @property
    def score(self) -> int:
        return self.agreeing - 2 * self.conflicts


def plane_through(group: Group) -> Plane:
    return Plane.through(list(group), poses_of(group.values()))


def register(board: Board, reading: Reading, last: Plane | None, hint: Board | None = None) -> Group:
    """Every tile of the reading that belongs to the board, old or new, by its cell. Empty if none does.

    Where the board fits in several ways, the new tiles get the cells that they have in the `hint`.
    """
    if not board:
        return opening(reading)
    as_lit = _register_once(board, reading, last, hint or {}, relit=False)
    return as_lit or _register_once(board, reading, last, hint or {}, relit=True)


def _register_once(board: Board, reading: Reading, last: Plane | None, hint: Board, relit: bool) -> Group:
    """`relit` allows for light that has turned the colours into their neighbours."""
    fits = [list(_fits(board, group, relit)) for group in reading.groups]
    best = max((fit.score for choices in fits for fit in choices), default=0)
    tied = [(index, fit) for index, choices in enumerate(fits) for fit in choices if fit.score == best]
    if not tied:
        return {}
    chosen, fit = min(tied, key=lambda pair: _unlikeliness(board, pair[1].group, reading, last, hint))
    # Two or three tiles recur by chance in a hand or a box's picture, unless they lie where they lay before.
    needed = min(len(board), by_chance(board))
    if fit.agreeing < needed and moved(board, fit.group, last) > ON_GRID:
        return {}
    seen = dict(fit.group)
    for index, group in enumerate(reading.groups):
        if index != chosen:
            seen = _join_group(board, seen, group, fits[index]) | seen
    return seen


def opening(reading: Reading) -> Group:
    """The legal line nearest the middle; or a whole board, if play began unseen."""

    group = min(
        (one for one in reading.groups if may_be_the_board(one) and not sorted_apart(one, reading)),
        key=lambda one: oddness(one, reading),
        default={},
    )
    return group if group and np.isfinite(oddness(group, reading)) else {}


def oddness(group: Group, reading: Reading) -> float:
    """How unlike the beginning of a game the group is. Infinite if it cannot be that."""
    faulty, off = faulty_cells(group), off_centre(group, reading)
    # A board has few faults, unlike a heap or a hand of cubes with its flanks. And it reaches the
    # middle of the picture, unlike the one printed on the box.
    if like_a_board(group):
        nearest = min(off_centre({cell: seen}, reading) for cell, seen in group.items())
        return nearest - OFF_CENTRE / 3 if nearest < OFF_CENTRE else np.inf
    doubtful = not any(seen.sure for seen in group.values())
    if (faulty and len(group) >= HAND_SIZE - 1) or (len(group) == 1 and doubtful):
        return np.inf
    if faulty or len(group) == 1 or doubtful:
        return off + OFF_CENTRE if off < OFF_CENTRE else np.inf
    return off


def like_a_board(group: Group) -> bool:
    """Whether it has several lines, most of them legal."""
    return not straight(group) and len(faulty_cells(group)) < len(group) / 2


def faulty_cells(group: Group) -> set[Cell]:
    return {cell for fault in board_faults(tiles_of(group)) for cell in fault.cells}


def sorted_apart(group: Group, reading: Reading) -> bool:
    """Whether it is one part of a hand on edge, which its player has sorted into several."""
    poses = poses_of(group.values())
    parts = [
        part
        for part in reading.groups
        if may_stand(part) and poses.distances(poses_of(part.values()).centres).min() < ONE_HAND
    ]
    return any(part is group for part in parts) and sum(map(len, parts)) in (HAND_SIZE - 1, HAND_SIZE)


def _fits(board: Board, group: Group, relit: bool) -> Iterator[Fit]:
    by_shape: dict[Shape, list[Cell]] = defaultdict(list)
    for cell, tile in board.items():
        by_shape[tile.shape].append(cell)
    pairs = [
        (here, there)
        for here, seen in group.items()
        for there in by_shape[seen.tile.shape]
        if _may_show(seen, board[there], relit)
    ]
    votes: Counter[tuple[int, int, int]] = Counter()
    for here, (x, y) in pairs:
        for quarters in range(4):
            u, v = turned(here, quarters)
            votes[quarters, x - u, y - v] += 1
    most = max(votes.values(), default=0)
    for (quarters, dx, dy), count in votes.most_common(FITS_TRIED):
        if count >= NEARLY_BEST * most:
            shifted = _shift(group, quarters, (dx, dy))
            # Light can change every colour at once, but no shape.
            conflicts = sum(
                board[cell].shape != seen.tile.shape and seen.sure
                for cell, seen in shifted.items()
                if cell in board
            )
            if conflicts <= max(count > 1, MOST_CONFLICTS * (count + conflicts)):
                yield Fit(shifted, count, conflicts)


def _unlikeliness(
    board: Board, group: Group, reading: Reading, last: Plane | None, hint: Board
) -> tuple[bool, int, bool, float]:
    """A small board can fit in several ways: the pixels decide, then the hint, the rules and the middle."""
    move = [(cell, seen.tile) for cell, seen in group.items() if cell not in board]
    return (
        not in_place(board, group, last),
        -len(agreeing(hint, group)),
        not judge(board, move).legal,
        off_centre(group, reading),
    )


def agreeing(board: Board, group: Group) -> set[Cell]:
    """The cells on which the group shows the board's tile, or what another light makes of it."""
    return {
        cell for cell, seen in group.items() if cell in board and _may_show(seen, board[cell], relit=True)
    }


def _may_show(seen: Sighting, tile: Tile, relit: bool) -> bool:
    return (
        seen.tile == tile
        or seen.chance(tile) > PLAUSIBLE
        or (relit and seen.tile.shape == tile.shape and {seen.tile.color, tile.color} in EASILY_CONFUSED)
    )


def in_place(board: Board, group: Group, last: Plane | None) -> bool:
    """Whether the known tiles lie about where the last picture had them."""
    return moved(board, group, last) <= 2 * ON_GRID


def by_chance(board: Board) -> int:
    """So many of its tiles can agree with another board's, or with a hand."""
    return BY_CHANCE + len(board) // PER_CHANCE


def _join_group(board: Board, seen: Group, group: Group, fits: list[Fit]) -> Group:
    """A further group on the board's cells, if it is a part cut off by an arm, or lies just beside it."""
    plane, poses = plane_through(seen), poses_of(group.values())
    places = plane.cells(poses.centres)
    for fit in sorted(fits, key=lambda fit: (-fit.score, _drift(fit, places))):
        if fit.agreeing > BY_CHANCE or _lies_there(fit, places):
            return fit.group if seen.keys().isdisjoint(fit.group) else {}
    if may_stand(group):
        return {}
    cells = [(x, y) for x, y in np.round(places).astype(int).tolist()]
    change = inverse(plane.poses(cells).bases) @ poses.bases
    quarters = angle(change) / (np.pi / 2)
    tidy = np.abs(places - cells).max() < ON_GRID and np.abs(quarters - quarters.round()).max() < ASKEW
    if not tidy or np.abs(distortion(change)).max() > ASKEW or not all(one.sure for one in group.values()):
        return {}
    taken = board.keys() | seen.keys()
    hidden = board.keys() - seen.keys()
    stray = len(group) <= MOST_STRAYS and not rim(taken | rim(taken)).isdisjoint(cells)
    if taken.isdisjoint(cells) and (stray or not rim(hidden).isdisjoint(cells)):
        return dict(zip(cells, _shift(group, round(quarters[0]), (0, 0)).values(), strict=True))
    return {}


def _drift(fit: Fit, places: np.ndarray) -> float:
    """Cells between where a fit puts its tiles and the `places` at which the board's grid has them."""
    return float(np.abs(places - list(fit.group)).max())


def _lies_there(fit: Fit, places: np.ndarray) -> bool:
    """The grid may be off, but by much the same for tiles that lie together. Otherwise the fit is turned."""
    cells = np.array(list(fit.group))
    steps = np.linalg.norm(cells - cells[0], axis=1)
    skew = np.linalg.norm((places - places[0]) - (cells - cells[0]), axis=1)
    most = MOST_DRIFT if fit.agreeing > 1 else 1.5 * ON_GRID
    return _drift(fit, places) < most and bool(np.all(skew <= MOST_SKEW * steps))


def moved(board: Board, group: Group, last: Plane | None) -> float:
    """Tile widths by which the known tiles have moved since the last picture."""
    known = [cell for cell in group if cell in board]
    if last is None or not known:
        return np.inf
    poses = poses_of(group[cell] for cell in known)
    return float(np.mean(np.linalg.norm(last.pixels(known) - poses.centres, axis=1) / poses.sizes))


def off_centre(group: Group, reading: Reading) -> float:
    middle = np.mean([seen.pixel for seen in group.values()], axis=0)
    return float(np.linalg.norm(middle - np.divide(reading.size, 2))) / max(reading.size)


def turned(cell: Cell, quarters: int) -> Cell:
    x, y = cell
    return ((x, y), (-y, x), (-x, -y), (y, -x))[quarters % 4]


def _shift(group: Group, quarters: int, by: Cell) -> Group:
    back = rotation(np.array(-quarters * np.pi / 2))
    turns = ((turned(cell, quarters), seen) for cell, seen in group.items())
    return {(x + by[0], y + by[1]): replace(seen, basis=seen.basis @ back) for (x, y), seen in turns}
