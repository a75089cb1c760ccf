"""Says which cells of the board are worth reading: those that have changed, and come to rest."""

from collections.abc import Sequence

import cv2
import numpy as np

from scorer.tiles import Cell
from vision.geometry.poses import Poses
from vision.read.patches import OUTSIDE
from vision.read.reading import Photo

PARTS = 3  # a cell's outline is its colour in so many parts each way
_steps = np.linspace(-0.36, 0.36, 2 * PARTS)
SPOTS = np.stack(np.meshgrid(_steps, _steps), axis=-1).reshape(-1, 2)
LOGS = np.log(np.arange(256, dtype=np.float32) + 24)  # the offset keeps noise in the dark from counting
SHADOW_DEPTH = 0.7  # log ratio by which a shadow darkens a whole cell, at most
SHADE_COUNTS = 0.2  # not zero: under glare, a tile differs from a wooden table in little else
# Root mean squares of the log ratios between two outlines of a cell.
CHANGED = 0.115  # any two
MOVING = 0.075  # two in a row


class Cells:
    """Rough outlines of the cells on and around the board. Arrays have a row for each of `cells`."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.index: dict[Cell, int] = {}
        self.away = self.unread = np.empty(0, bool)  # from how it is at rest; and from when it was last read
        self.rested_at = self.moved_at = self.read_at = np.empty(0)
        self._now: np.ndarray = np.empty((0, PARTS * PARTS * 3), np.float32)
        self._rest = self._read = self._table = self._now
        self._maps = (np.empty(0), np.empty(0))

    def cover(self, cells: Sequence[Cell], since: float) -> None:
        """From now on these cells. Of a new one nothing is known, `since` then."""
        rows = np.array([self.index.get(cell, -1) for cell in cells], int)

        def carried(old: np.ndarray, blank: float) -> np.ndarray:
            return np.concatenate([old, np.full((1, *old.shape[1:]), blank, old.dtype)])[rows]

        self._now, self._rest, self._read = (carried(old, 0) for old in (self._now, self._rest, self._read))
        self._table = carried(self._table, 0)
        self.rested_at, self.moved_at, self.read_at = (
            carried(old, since) for old in (self.rested_at, self.moved_at, self.read_at)
        )
        self.away, self.unread = carried(self.away, True), carried(self.unread, True)
        self.cells, self.index = list(cells), {cell: row for row, cell in enumerate(cells)}

    def aim(self, poses: Poses) -> None:
        spots = poses.place(SPOTS).astype(np.float32).reshape(-1, 2 * PARTS, 2)
        self._maps = (np.ascontiguousarray(spots[..., 0]), np.ascontiguousarray(spots[..., 1]))

    def take(self, frame: Photo, now: float) -> None:
        colors = cv2.remap(frame, *self._maps, cv2.INTER_LINEAR, borderValue=OUTSIDE)
        parts = cv2.resize(colors, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        outlines = cv2.LUT(parts, LOGS).reshape(len(self.cells), -1)
        seen_before = self._now[:, 0] > 0
        self.moved_at[seen_before & (_apart(outlines, self._now) > MOVING)] = now
        self._now = outlines
        self.away, self.unread = (
            _apart(outlines, self._rest) > CHANGED,
            _apart(outlines, self._read) > CHANGED,
        )
        self.rested_at[~self.away] = now

    def mark_read(self, rows: np.ndarray, now: float) -> None:
        self._read[rows], self.unread[rows], self.read_at[rows] = self._now[rows], False, now

    def mark_at_rest(self, rows: np.ndarray | list[int]) -> None:
        """They show the bare table, or the tile that lies there: whenever they look so again, they do."""
        self._rest[rows], self.away[rows] = self._now[rows], False

    def keep_table(self, rows: list[int]) -> None:
        """Tiles have landed there. Until now, these cells were at rest as bare table."""
        self._table[rows] = self._rest[rows]

    def as_before(self, rows: np.ndarray) -> np.ndarray:
        """Whether they look again as they did before their tiles landed."""
        return self.away[rows] & (_apart(self._now[rows], self._table[rows]) < MOVING)

    def forget_rest(self, row: int) -> None:
        self._rest[row], self.away[row] = 0, True


_MEAN = np.full(PARTS * PARTS * 3, 1 / (PARTS * PARTS * 3), np.float32)


def _apart(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """How much the outlines differ. What a shadow or the camera's exposure can explain counts for less."""
    ratios = one - other
    ratios -= (1 - SHADE_COUNTS) * np.clip(ratios @ _MEAN, -SHADOW_DEPTH, SHADOW_DEPTH)[:, None]
    return np.sqrt(np.square(ratios, out=ratios) @ _MEAN)
