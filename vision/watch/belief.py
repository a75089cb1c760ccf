"""What one cell is believed to hold, added up over the frames in which it was read."""

from dataclasses import dataclass, field

import numpy as np

from scorer.tiles import ALL_TILES, Cell
from vision.locate.difference import as_seen
from vision.read.reading import Sighting
from vision.turns.changes import SURE, Seen

FADING = 0.7  # the weight of all earlier readings against the next
STAYS_PUT = 0.12  # tile widths by which a tile may seem to move between readings
RULED_OUT = 0.02  # probability of the tile believed in, at which a sure reading starts afresh


@dataclass(slots=True)
class Belief:
    """Readings are averaged, not multiplied: frames are too alike for many doubtful ones to make one sure."""

    odds: np.ndarray = field(default_factory=lambda: np.zeros(len(ALL_TILES)))
    weight: float = 0
    readings: int = 0  # of a tile, since it last moved
    first_at: float = 0  # when it showed where it is
    last_at: float = 0
    since: float = 0  # when the cell was last seen without it
    centre: np.ndarray = field(default_factory=lambda: np.zeros(2))  # in steady pixels
    bare: bool = False  # the table showed at the last reading
    covered: bool = False  # at the last reading
    blank: bool = False  # the cell alone shows nothing, which bare skin may do too
    suspect: bool = False  # a known tile seems gone or changed, which only the whole frame can confirm
    surveyed: bool = False  # a reading of the whole frame has seen the tile too

    @property
    def sure(self) -> bool:
        return bool(self.weight and self.odds.max() >= SURE * self.weight)

    def seen(self, cell: Cell) -> Seen:
        return as_seen(cell, self.odds / self.weight)

    def add_tile(
        self, sighting: Sighting, centre: np.ndarray, now: float, showed_at: float, since: float
    ) -> None:
        odds = sighting.odds.ravel()
        if not self.weight or (sighting.sure and self.odds[odds.argmax()] < RULED_OUT * self.weight):
            self.odds, self.weight, self.readings, self.since, self.surveyed = (
                np.zeros(len(odds)),
                0,
                0,
                since,
                False,
            )
        if np.linalg.norm(centre - self.centre) > STAYS_PUT * np.linalg.norm(sighting.basis, axis=0).max():
            self.readings = 0
        if not self.readings:
            self.first_at = showed_at
        # A blurred or half-hidden tile says less than a clear one, so it must not outvote it.
        say = sighting.confidence**4
        self.odds, self.weight = FADING * self.odds + say * odds, FADING * self.weight + say
        self.readings, self.last_at, self.centre = self.readings + 1, now, centre
        self.bare, self.covered, self.blank = False, False, False

    def add_bare(self) -> None:
        self.weight, self.readings, self.bare, self.covered = 0, 0, True, False

    def add_unseen(self, covered: bool) -> None:
        """What was seen there still counts, but the tile must be seen to stay put anew."""
        self.readings, self.bare, self.covered, self.blank = 0, False, covered, False
