"""The watched cells, on and around the board: the state of each, its place, and its thumbnail."""

import math
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from scorer.tiles import Board, Cell, rim
from vision.geometry.plane import Plane
from vision.geometry.poses import CORNERS, Poses
from vision.locate.difference import framed
from vision.read.reading import Group, Photo, poses_of
from vision.watch.belief import Belief, TileReading
from vision.watch.cell import AT_REST, CellLook, CellState, Shows, WatchedCell, step
from vision.watch.cell_positions import CellPositions, around
from vision.watch.stabilizer import Steadier
from vision.watch.thumbnails import Thumbnails

MIDDLE = 0.3  # tile widths; a cell with this much of its middle in the picture is worth reading
MOST = 0.5  # share of the tiles that must be out of sight for the board to be mostly hidden
LANDMARKS = 2  # tiles that look as before, which show that the board is where it was
FOOLED = 3.0  # seconds for which a cell that keeps moving may only seem to be at rest
MOST_UNCOVERED = 100  # cells that are remembered; more than one obstacle hides
# The first look at a cell, which is by its thumbnail alone.
FIRST_LOOKS = (Shows.AS_BEFORE, Shows.CHANGE, Shows.OUTSIDE)


class Uncovered(NamedTuple):
    """A cell that has come out from behind an obstacle."""

    cell: Cell
    since: float
    at: float


class Area:
    """Arrays have a row for each of `order`. Every change of a cell's state goes through `look`."""

    def __init__(self, tiles: Group, steadier: Steadier, since: float) -> None:
        """Nothing is known of any cell after `since`."""
        self.cells: dict[Cell, WatchedCell] = {}
        self.by_state: dict[CellState, set[Cell]] = {state: set() for state in CellState}
        self.lying: Board = {}  # as the turn engine has it
        self.unknown: set[Cell] = set()  # cells with a tile or a newcomer that the turn engine lacks
        self.read_anew: set[Cell] = set()  # since the turn engine was last told
        self.now = self._in_sight_at = self._before = since
        self._since = since
        self.uncovered: deque[Uncovered] = deque(maxlen=MOST_UNCOVERED)
        self._start(tiles, steadier)

    def _start(self, tiles: Group, steadier: Steadier) -> None:
        self.steadier = steadier
        self.layout = CellPositions(list(tiles), steadier.steady(poses_of(tiles.values())))
        self.thumbnails = Thumbnails()
        self.order: list[Cell] = []
        self.row: dict[Cell, int] = {}
        self.in_sight = False  # some tiles look as they did
        self.mostly_hidden_since: float | None = None
        self._first_looks = np.empty(0, int)
        self._centred_on: set[Cell] | None = None

    def relocate(self, tiles: Group, steadier: Steadier) -> None:
        """The board has been found at another place in the picture. Its cells keep their histories."""
        self._before = self._in_sight_at
        for cell in self.order:
            self.look(cell, Shows.NO_OBSTACLE)
        self._start(tiles, steadier)

    def place(self, tiles: Group) -> None:
        """Takes the places at which these tiles show in the last frame."""
        self.layout.place(list(tiles), self.steadier.steady(poses_of(tiles.values())))
        self._centred_on = None

    def poses_of(self, cells: Sequence[Cell]) -> Poses:
        """In the last frame."""
        return self.steadier.place(self.layout.poses(cells))

    def plane(self) -> Plane:
        cells = sorted(self.lying.keys() | self.unknown) or self.order
        return Plane.through(cells, self.poses_of(cells))

    def rows(self, cells: Iterable[Cell]) -> list[int]:
        return [self.row[cell] for cell in cells if cell in self.row]

    def at_rows(self, mask: np.ndarray) -> list[Cell]:
        return [self.order[row] for row in np.flatnonzero(mask).tolist()]

    def still_for(self, cell: Cell) -> float:
        return self.now - float(self.thumbnails.moved_at[self.row[cell]])

    def take(self, frame: Photo, now: float, lying: Board, also: Collection[Cell] = ()) -> None:
        """Notes which cells have changed in this frame. `also` are further cells that may hold tiles."""
        if now != self.now:
            self.now, self._before = now, self._in_sight_at
        if lying != self.lying:
            self.lying, self._centred_on = lying, None
            self.unknown = {
                cell for cell, one in self.cells.items() if one.tile or one.newcomer
            } - lying.keys()
        tiles = {*lying, *self.unknown, *also}
        if tiles != self._centred_on:
            self._centre_on(tiles)
        if self._aimed != self.steadier.moves:
            self._aim()
        self.thumbnails.take(frame, now)
        self._note_sight()
        # While the board is out of sight, an empty cell may look as before by chance.
        first_looks = np.where(self.readable, self.thumbnails.away | (not self.in_sight), 2)
        for row in np.flatnonzero(first_looks != self._first_looks).tolist():
            self.look(self.order[row], FIRST_LOOKS[first_looks[row]])
        self._first_looks = first_looks

    def look(self, cell: Cell, shows: Shows, reading: TileReading | None = None) -> None:
        old, row = self.cells[cell], self.row[cell]
        new = step(old, CellLook(shows, self.now, self._last_seen(row, shows), reading))
        self._set(cell, new)
        if old.state is CellState.HIDDEN and new.state in AT_REST and shows is not Shows.TABLE:
            self.uncovered.append(Uncovered(cell, old.seen_at, self.now))
        if shows in FIRST_LOOKS:
            return
        self.read_anew.add(cell)
        if new.tile and not old.tile:
            self.thumbnails.keep_table(row)
        if new.state in AT_REST:
            self.thumbnails.mark_at_rest(row)
        elif not self.thumbnails.away[row]:  # what was taken for its look at rest is not
            self.thumbnails.forget_rest(row)
        self._first_looks[row] = self.thumbnails.away[row] if self.readable[row] else 2

    def _last_seen(self, row: int, shows: Shows) -> float:
        if shows is Shows.NEW_TILE:  # on a cell that seems at rest: overlooked since it last began to move
            return min(self._before, float(self.thumbnails.stirred_at[row]))
        return min(self._before, max(self._before - FOOLED, float(self.thumbnails.rested_at[row])))

    def _set(self, cell: Cell, new: WatchedCell) -> None:
        if old := self.cells.get(cell):
            self.by_state[old.state].discard(cell)
        self.cells[cell] = new
        self.by_state[new.state].add(cell)
        if (new.tile or new.newcomer) and cell not in self.lying:
            self.unknown.add(cell)
        else:
            self.unknown.discard(cell)

    def _centre_on(self, tiles: set[Cell]) -> None:
        order = around(tiles) or self.order
        watched = [cell for cell in tiles if cell in self.cells]
        for cell in self.cells.keys() - set(order):
            self.by_state[self.cells.pop(cell).state].discard(cell)
        for cell in order:
            if cell not in self.cells:
                tile = Belief() if cell in self.lying else None
                self._set(cell, WatchedCell(CellState.UNCLEAR, self._empty_at_near(cell, watched), tile))
        old_rows = [self.row.get(cell, -1) for cell in order]
        self.thumbnails.rearrange(old_rows, self.now)
        self._first_looks = np.append(self._first_looks, 1)[old_rows]
        self.order, self.row = order, {cell: row for row, cell in enumerate(order)}
        touching = rim(tiles)
        self.is_lying = np.array([cell in self.lying for cell in order])
        self.is_touching = np.array([cell in touching for cell in order])
        self._centred_on, self._steady, self._aimed = tiles, self.layout.poses(order), -1
        self.steady_tiles = self._steady[self.is_lying]

    def _empty_at_near(self, cell: Cell, tiles: list[Cell]) -> float:
        """No tile can be laid so far out before the one that has brought the board near it."""
        nearest = min(tiles, key=lambda tile: math.dist(tile, cell), default=None)
        if nearest is None:
            return self._since
        one = self.cells[nearest]
        return max(self._since, one.laid_since if one.tile and not one.newcomer else one.seen_at)

    def _aim(self) -> None:
        self.poses, self._aimed = self.steadier.place(self._steady), self.steadier.moves
        middles = self.poses.place(CORNERS * MIDDLE)
        self.readable = np.all((middles > 0) & (middles < self.steadier.size), axis=(1, 2))
        self.framed = framed(self.poses, self.steadier.size)
        self.thumbnails.aim(self.poses)

    def _note_sight(self) -> None:
        tiles = self.is_lying & self.readable
        count, away = int(np.count_nonzero(tiles)), int(np.count_nonzero(tiles & self.thumbnails.away))
        self.in_sight = not self.lying or count - away >= (LANDMARKS if count > 2 * LANDMARKS else 1)
        if self.in_sight:
            self._in_sight_at = self.now
        if self.in_sight and away <= MOST * count:
            self.mostly_hidden_since = None
        elif self.mostly_hidden_since is None:
            self.mostly_hidden_since = self.now
