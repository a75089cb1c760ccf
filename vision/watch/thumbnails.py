"""Tiny pictures of the cells, which tell at little cost which cells have changed, and when."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.patches import OUTSIDE
from vision.read.reading import Photo

PARTS = 3  # a thumbnail is the cell's colour in so many parts each way
_steps = np.linspace(-0.36, 0.36, 2 * PARTS)
SPOTS = np.stack(np.meshgrid(_steps, _steps), axis=-1).reshape(-1, 2)
CORNER_PARTS, MIDDLE_PART = [0, 2, 6, 8], 4
LOGS = np.log(np.arange(256, dtype=np.float32) + 24)  # the offset keeps noise in the dark from counting
SHADOW_DEPTH = 0.7  # log ratio by which a shadow darkens a whole cell, at most
SHADE_COUNTS = 0.2  # not zero: under glare, a tile differs from a wooden table in little else
PAUSE = 1.5  # seconds without a movement; a hand that lays a tile stays still for less
RARE = 0.1  # share of the empty cells
# Root mean squares of the log ratios between two thumbnails of a cell.
CHANGED = 0.115  # any two
MOVING = 0.075  # two in a row
ALIKE = 0.23  # two single parts

Rows = np.ndarray | list[int]


class Thumbnails:
    """Each array has a row for each cell. A cell is at rest when it shows the table, or its own tile."""

    def __init__(self) -> None:
        self.away = np.empty(0, bool)  # it differs from how it is at rest
        self.unread = np.empty(0, bool)  # it differs from how it was when last read
        self.rested_at = self.moved_at = self.read_at = np.empty(0)
        self.stirred_at = np.empty(0)  # when it last began to move, after a pause
        # A row of zeros stands for a thumbnail that has not been taken.
        self._now: np.ndarray = np.empty((0, PARTS * PARTS * 3), np.float32)
        self._rest = self._read = self._table = self._now
        self._maps = (np.empty(0), np.empty(0))

    @property
    def changed(self) -> np.ndarray:
        """As `away`, but without the cells that have never been seen at rest."""
        return self.away & (self._rest[:, 0] > 0)

    def rearrange(self, old_rows: Sequence[int], now: float) -> None:
        """Gives each row the history of an old one, or none for -1."""
        rows = np.array(old_rows, int)

        def carried(old: np.ndarray, blank: float) -> np.ndarray:
            return np.concatenate([old, np.full((1, *old.shape[1:]), blank, old.dtype)])[rows]

        self._now, self._rest, self._read, self._table = (
            carried(old, 0) for old in (self._now, self._rest, self._read, self._table)
        )
        self.rested_at, self.moved_at, self.read_at, self.stirred_at = (
            carried(old, now) for old in (self.rested_at, self.moved_at, self.read_at, self.stirred_at)
        )
        self.away, self.unread = carried(self.away, True), carried(self.unread, True)

    def aim(self, poses: Poses) -> None:
        spots = poses.place(SPOTS).astype(np.float32).reshape(-1, 2 * PARTS, 2)
        self._maps = (np.ascontiguousarray(spots[..., 0]), np.ascontiguousarray(spots[..., 1]))

    def take(self, frame: Photo, now: float) -> None:
        colors = cv2.remap(frame, *self._maps, cv2.INTER_LINEAR, borderValue=OUTSIDE)
        parts = cv2.resize(colors, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        taken = cv2.LUT(parts, LOGS).reshape(self._now.shape)
        moving, away, unread = _apart(taken, np.array((self._now, self._rest, self._read)))
        if len(moved := np.flatnonzero((moving > MOVING) & (self._now[:, 0] > 0))):
            self.stirred_at[moved[self.moved_at[moved] < now - PAUSE]] = now
            self.moved_at[moved] = now
        self._now, self.away, self.unread = taken, away > CHANGED, unread > CHANGED
        self.rested_at[~self.away & (self.moved_at < now)] = now  # an arm can pass for the table

    def mark_read(self, rows: Rows, now: float) -> None:
        self._read[rows], self.unread[rows], self.read_at[rows] = self._now[rows], False, now

    def mark_at_rest(self, row: int) -> None:
        self._rest[row], self.away[row] = self._now[row], False

    def forget_rest(self, row: int) -> None:
        self._rest[row], self.away[row] = 0, True

    def keep_table(self, row: int) -> None:
        """A tile has landed there. Until now, the cell was at rest as bare table."""
        self._table[row] = self._rest[row]

    def show_table_again(self, rows: Rows) -> np.ndarray:
        """Whether they look as they did before their tiles landed."""
        return _apart(self._now[rows], self._table[rows]) < MOVING

    def tinted(self, rows: Rows) -> np.ndarray:
        """Whether they differ from how they were at rest in a way that no shadow explains."""
        ratios = self._now[rows] - self._rest[rows]
        ratios -= np.clip(ratios @ _MEAN, -SHADOW_DEPTH, 0)[:, None]
        return self.changed[rows] & (np.sqrt(np.square(ratios) @ _MEAN) > CHANGED)

    def stand_out(self, rows: Rows, table: Rows) -> np.ndarray:
        """Whether they have taken on a light colour that hardly any of the `table` cells has."""
        here, there = (self._now[some].reshape(-1, PARTS * PARTS, 3).mean(axis=1) for some in (rows, table))
        common = (np.abs(here[:, None] - there).max(axis=2) < ALIKE).mean(axis=1) > RARE
        darker = (self._now[rows] - self._rest[rows]) @ _MEAN < -ALIKE  # as a rack or a cube's flank makes it
        return self.tinted(rows) & ~common & ~darker

    def middle_as_before(self, row: int) -> bool:
        """Whether the cell looks as it did at rest, but for what new neighbours do to its sides."""
        ratios = (self._now[row] - self._rest[row]).reshape(-1, 3)
        shade = np.clip(ratios[MIDDLE_PART].mean(), -SHADOW_DEPTH / 2, SHADOW_DEPTH / 2)
        alike = np.sqrt(np.square(ratios - shade).mean(axis=1)) < ALIKE
        return bool(alike[MIDDLE_PART] and alike.sum() >= len(alike) // 2)

    def lacks_margin(self, row: int, tiles: Rows) -> bool:
        """Whether a corner is as light as its middle, and far lighter than the black corners of `tiles`."""
        parts = self._now[[row, *tiles]].reshape(-1, PARTS * PARTS, 3).max(axis=2)
        corner, *black = parts[:, CORNER_PARTS].max(axis=1)
        return bool(black and corner > max(parts[0, MIDDLE_PART] - ALIKE, np.median(black) + 2 * ALIKE))


_MEAN = np.full(PARTS * PARTS * 3, 1 / (PARTS * PARTS * 3), np.float32)


def _apart(one: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How much thumbnails differ. What a shadow or the camera's exposure can explain counts for less."""
    ratios = one - others
    shade = np.minimum(np.maximum(ratios @ _MEAN, -SHADOW_DEPTH), SHADOW_DEPTH)
    ratios -= (1 - SHADE_COUNTS) * shade[..., None]
    return np.sqrt(np.square(ratios, out=ratios) @ _MEAN)
