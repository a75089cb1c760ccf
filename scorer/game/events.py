"""Everything that can happen to a game.

Players are seats, counted from 0. A turn whose `player` is None belongs to whoever is next; one that
names a player continues the order from there. An `index` counts in `Game.turns`.
"""

from dataclasses import dataclass
from typing import TypeAlias

from scorer.game.pairs import Pair
from scorer.names import tidy
from scorer.tiles import Board, Cell, Move, Tile


@dataclass(frozen=True, slots=True)
class Place:
    tiles: Move
    player: int | None = None
    stands: bool = False  # the table accepts it, though it is illegal or more than the hand should hold

    def __post_init__(self) -> None:
        object.__setattr__(self, "tiles", tuple(self.tiles))


@dataclass(frozen=True, slots=True)
class Points:
    """A turn scored by the table. Until its tiles are filled in, the board and the bag are not known."""

    points: int
    player: int | None = None
    qwirkles: int = 0
    tiles: Move | None = None
    bag_empty: bool = False  # an empty bag stays known to be so, though the tiles are not


@dataclass(frozen=True, slots=True)
class Trade:
    count: int | None = None
    player: int | None = None


@dataclass(frozen=True, slots=True)
class Pass:
    player: int | None = None


@dataclass(frozen=True, slots=True)
class Reroll:
    player: int | None = None


Play: TypeAlias = Place | Points | Trade | Pass | Reroll


@dataclass(frozen=True, slots=True)
class SetBag:
    """The table has counted the bag."""

    count: int


@dataclass(frozen=True, slots=True)
class End:
    went_out: int | None = None


@dataclass(frozen=True, slots=True)
class Resume:
    """The table says that the game is not over yet."""


@dataclass(frozen=True, slots=True)
class Adopt:
    """Go on from the board as it lies and the totals so far, one for each player."""

    board: Board
    totals: tuple[int, ...]
    next: int | None = None


@dataclass(frozen=True, slots=True)
class Rename:
    player: int
    name: str
    handover: bool = False  # another person takes the seat, with its points
    partner: str = ""  # shares the seat with the one who is named

    @property
    def pair(self) -> Pair | None:
        return Pair(tidy(self.name), tidy(self.partner)) if self.partner.strip() else None

    @property
    def seat_name(self) -> str:
        return self.pair.name if self.pair else tidy(self.name)


@dataclass(frozen=True, slots=True)
class Agree:
    """The head starts, one for each seat, and the score to play to, as they should have been."""

    head_starts: tuple[int, ...]
    play_to: int | None = None


@dataclass(frozen=True, slots=True)
class Opener:
    """Who plays the first turn."""

    player: int


@dataclass(frozen=True, slots=True)
class Swap:
    """Two people exchange seats. Turns and points stay with the seats; names and head starts move."""

    player: int
    other: int


@dataclass(frozen=True, slots=True)
class Order:
    """Who follows whom, from the last turn on. It names every seat that is still playing."""

    seats: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "seats", tuple(self.seats))


@dataclass(frozen=True, slots=True)
class Join:
    """A newcomer draws a hand, and gets a new seat at the end of `players`."""

    name: str
    after: int  # the seat that plays before them
    total: int = 0


@dataclass(frozen=True, slots=True)
class Leave:
    """A player puts their hand back into the bag. They keep their seat and points, and cannot win."""

    player: int


@dataclass(frozen=True, slots=True)
class Rejoin:
    """A player who has left draws a new hand, and plays on in their old seat."""

    player: int
    after: int
    total: int | None = None  # None keeps the points that they left with


Seating: TypeAlias = Opener | Swap | Order | Join | Leave | Rejoin
Ruling: TypeAlias = SetBag | End | Resume | Adopt | Rename | Agree | Seating


@dataclass(frozen=True, slots=True)
class Replace:
    """Another play in a turn's place. It keeps the turn's player unless it names one."""

    index: int
    play: Play


@dataclass(frozen=True, slots=True)
class Insert:
    """A forgotten turn, before the one at `index`."""

    index: int
    play: Play
    shift: bool = True  # later turns go to whoever now follows in order; False keeps their players


@dataclass(frozen=True, slots=True)
class Delete:
    index: int
    shift: bool = True


@dataclass(frozen=True, slots=True)
class Reassign:
    index: int
    player: int
    shift: bool = True


@dataclass(frozen=True, slots=True)
class Fill:
    """The tiles of a turn that was entered as points. They are not scored again.

    When several such turns cannot be told apart, give one all the tiles and the others none.
    """

    index: int
    tiles: Move

    def __post_init__(self) -> None:
        object.__setattr__(self, "tiles", tuple(self.tiles))


@dataclass(frozen=True, slots=True)
class Correct:
    """What really lies on a cell of the board."""

    cell: Cell
    tile: Tile


@dataclass(frozen=True, slots=True)
class Amend:
    """Other totals, or another next player, for the `Adopt` that stands in the record under this id."""

    id: int
    totals: tuple[int, ...]
    next: int | None = None


Edit: TypeAlias = Replace | Insert | Delete | Reassign | Fill | Correct | Amend


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a game's record, as it reads after all edits."""

    id: int  # given when the line is first written, and never again; edits keep it
    event: Play | Ruling


NEW = 0  # in a `Retell`, the id of an entry that has none yet


@dataclass(frozen=True, slots=True)
class Retell:
    """The record from position `start` on, told anew in one step."""

    start: int
    entries: tuple[Entry, ...]
    joins: bool = False  # it is no step of its own: an undo takes it back with the event before


@dataclass(frozen=True, slots=True)
class Undo:
    """Takes back the last event that is still in force."""


@dataclass(frozen=True, slots=True)
class Redo:
    pass


Event: TypeAlias = Play | Ruling | Edit | Retell | Undo | Redo
