"""All that the turn engine is ever told. A game's log is a list of these.

Times are seconds on a clock that never goes back. What people enter on the pad is no change of this
kind: the engine finds it in the game.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from scorer.tiles import Cell, Tile

SURE = 0.9  # from this confidence on, a tile is scored without asking


@dataclass(frozen=True, slots=True)
class Seen:
    """A tile on a cell, as it was read."""

    cell: Cell
    odds: tuple[tuple[Tile, float], ...]  # the likeliest first; never empty
    presence: float = 1.0  # the probability that it is a tile at all

    @property
    def tile(self) -> Tile:
        return self.odds[0][0]

    @property
    def confidence(self) -> float:
        return self.odds[0][1]

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def named(self) -> bool:
        """Whether the table has said which tile it is."""
        return self.confidence == 1 and len(self.odds) > 1

    @classmethod
    def certain(cls, cell: Cell, tile: Tile) -> "Seen":
        return cls(cell, ((tile, 1.0),))

    def named_as(self, tile: Tile) -> "Seen":
        """What it looked like stays known, so that the same look is not taken for another tile."""
        return Seen(self.cell, ((tile, 1.0), *(guess for guess in self.odds if guess[0] != tile)))


class Arm(NamedTuple):
    """Whoever laid a tile. It names nobody: each story works out how likely it is for each player."""

    side: float  # degrees from the board's x axis toward its y axis, to where the arm came from
    sleeve: tuple[int, int, int] | None = None  # blue, green, red, 0 to 255
    stray: float = 0.02  # the probability that it was only passing, and another arm laid the tile


@dataclass(frozen=True, slots=True)
class Landed:
    """Tiles that a camera found at one moment. They were laid between `since` and `at`, in any order."""

    tiles: tuple[Seen, ...]
    since: float
    at: float
    arm: Arm | None = None


@dataclass(frozen=True, slots=True)
class Lifted:
    """A camera sees the bare table where these tiles lay."""

    cells: tuple[Cell, ...]
    at: float


@dataclass(frozen=True, slots=True)
class Reread:
    """A better reading of tiles that were in doubt."""

    tiles: tuple[Seen, ...]


@dataclass(frozen=True, slots=True)
class Photographed:
    """How a photo differs from the pad's board. A photo is taken when a turn is over."""

    tiles: tuple[Seen, ...] = ()
    lifted: tuple[Cell, ...] = ()
    hidden: tuple[Cell, ...] = ()  # where a tile may lie unseen: beside new ones, or among lifted ones
    openings: tuple[tuple[Seen, ...], ...] = ()  # where the opening is in doubt, each group that may be it


@dataclass(frozen=True, slots=True)
class Obscured:
    """From now on a camera cannot see these cells, on or beside the board. With none, it sees all again."""

    cells: tuple[Cell, ...]
    at: float


@dataclass(frozen=True, slots=True)
class Drew:
    """An arm reached to the bag, which ends a turn."""

    at: float
    arm: Arm | None = None


@dataclass(frozen=True, slots=True)
class Waited:
    """Nothing has changed until now. It is worth saying only from `Feedback.due` on."""

    at: float


@dataclass(frozen=True, slots=True)
class Edited:
    """Somebody has written on the pad."""


@dataclass(frozen=True, slots=True)
class Paced:
    """The table sets its quiet time: the seconds without a change after which a move is written down."""

    quiet: float


@dataclass(frozen=True, slots=True)
class Named:
    """The table says what lies on a cell. None is no tile."""

    cell: Cell
    tile: Tile | None = None


@dataclass(frozen=True, slots=True)
class Whose:
    """The table says that these tiles are one turn, and whose.

    With no cells, it says whose move is under way, or comes next.
    """

    player: int
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The table has taken back the tiles that are not yet on the pad."""


@dataclass(frozen=True, slots=True)
class Released:
    """The table wants tiles scored after all that it had taken off the pad."""


@dataclass(frozen=True, slots=True)
class Closed:
    """The table has closed a question or a note, and wants things left as they are."""

    key: str


Observed: TypeAlias = Landed | Lifted | Reread | Photographed | Obscured | Drew
Said: TypeAlias = Paced | Named | Whose | Withdrawn | Released | Closed
Change: TypeAlias = Observed | Waited | Edited | Said
