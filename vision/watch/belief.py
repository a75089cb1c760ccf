"""Which tile lies on a cell, added up over the frames in which it was read."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from scorer.tiles import ALL_TILES, Cell, Tile
from vision.locate.difference import as_seen
from vision.turns.changes import SURE, Seen

FADING = 0.7  # the weight of all earlier readings against the next
STAYS_PUT = 0.12  # tile widths by which a tile may seem to move between readings
RULED_OUT = 0.02  # probability of a tile, below which a sure reading of it means another tile
BEYOND_DOUBT = 0.98  # probability of any tile, from which no reading of the whole frame must confirm it


class TileReading(NamedTuple):
    odds: np.ndarray  # (36,) in the order of ALL_TILES; the rest to 1 is "no tile"
    centre: np.ndarray  # in steady pixels
    width: float  # in pixels
    showed_at: float  # when its cell last changed
    surveyed: bool = False  # it was read with the whole frame, which tells better what is no tile


@dataclass(frozen=True, slots=True, eq=False)
class Belief:
    """Readings are averaged, not multiplied: frames are too alike for many doubtful ones to make one sure."""

    odds: np.ndarray = field(default_factory=lambda: np.zeros(len(ALL_TILES)))
    weight: float = 0  # none for a tile that only the pad has told of
    readings: int = 0  # since the tile last moved or was covered
    showed_at: float = 0  # when it showed where it is
    read_at: float = 0
    centre: np.ndarray = field(default_factory=lambda: np.zeros(2))
    surveyed: bool = False

    @property
    def sure(self) -> bool:
        return bool(self.weight and self.odds.max() >= SURE * self.weight)

    @property
    def beyond_doubt(self) -> bool:
        return self.sure and bool(self.odds.sum() >= BEYOND_DOUBT * self.weight)

    @property
    def likeliest(self) -> Tile:
        return ALL_TILES[self.odds.argmax()]

    @property
    def stayed(self) -> float:
        """Seconds for which it has been seen to stay put."""
        return self.read_at - self.showed_at if self.readings > 1 else 0

    def seen(self, cell: Cell) -> Seen:
        return as_seen(cell, self.odds / self.weight)

    def allows(self, reading: TileReading) -> bool:
        """Whether the reading can be of this tile."""
        likeliest = reading.odds.argmax()
        return bool(self.weight) and bool(
            reading.odds[likeliest] < SURE or self.odds[likeliest] >= RULED_OUT * self.weight
        )

    def add(self, reading: TileReading, now: float) -> "Belief":
        old = self if self.allows(reading) else Belief()
        put = old.readings and np.hypot(*(reading.centre - old.centre)) <= STAYS_PUT * reading.width
        # A blurred or half-hidden tile says less than a clear one, so it must not outvote it.
        say = float(reading.odds.max()) ** 4
        return Belief(
            FADING * old.odds + say * reading.odds,
            FADING * old.weight + say,
            old.readings + 1 if put else 1,
            old.showed_at if put else reading.showed_at,
            now,
            reading.centre,
            old.surveyed or reading.surveyed,
        )

    def interrupt(self) -> "Belief":
        """What was read still counts, but the tile must be seen to stay put anew."""
        return replace(self, readings=0)
