"""What the engine knows beyond the pad: how the tiles of the open turns came to the table."""

import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.tiles import HAND_SIZE, Cell, Move, Tile
from vision.turns.changes import Arm, Photographed, Seen
from vision.turns.evidence.unsure_tiles import likeliest_legal, tiles_to_ask_about
from vision.turns.odds import QUIET
from vision.turns.timing import Pace

RECENT = 2  # turns whose tiles a player may still be moving about
MOST_CHECKED = 4  # typed turns at once; the tiles of more can make their points in too many ways
UNSEEN = 10.0  # seconds; a tile that showed no sooner after its cell was last seen empty was laid unseen


class Source(Enum):
    CAMERA = auto()  # it saw these tiles land
    TRIED = auto()  # it saw them land, and leave again
    DRAW = auto()  # it saw an arm reach to the bag; there are no tiles
    PHOTO = auto()  # they were new in a photo, which is taken when a turn is over
    PAD = auto()  # they were a turn on the pad, until a person took it off


@dataclass(frozen=True, slots=True)
class Step:
    """Tiles that came to light together. A camera's were laid between `since` and `at`."""

    source: Source
    tiles: tuple[Seen, ...]
    since: float = 0
    at: float = 0
    arm: Arm | None = None
    left_at: float = 0  # when tried tiles were lifted
    player: int | None = None  # the table has said that they begin a turn of this player
    whole: bool = False  # the table has said that they are all of one turn

    @property
    def cells(self) -> frozenset[Cell]:
        """Where its tiles lie now."""
        return frozenset(() if self.source is Source.TRIED else (seen.cell for seen in self.tiles))

    @property
    def timed(self) -> bool:
        return self.source in (Source.CAMERA, Source.TRIED, Source.DRAW)

    @property
    def unseen(self) -> bool:
        return self.source is Source.CAMERA and self.arm is None and self.at - self.since >= UNSEEN


@dataclass(frozen=True)
class Evidence:
    game: Game  # as the engine last saw or left it
    settled: int  # so many turns of the pad change only when a person says so
    steps: tuple[Step, ...] = ()  # of the open turns, on the pad or not; the oldest first
    written: tuple[Turn, ...] = ()  # the open turns, as the engine last put them on the pad
    supplied: frozenset[int] = frozenset()  # the ids of typed turns whose tiles it may still change
    on_hold: bool = False  # a person has undone something, so nothing is written until play goes on
    before_undo: "Evidence | None" = None  # what Redo comes back to, as long as nothing else happens
    chosen: int | None = None  # who is next, as the table has said
    photo: Photographed | None = None  # the last one, until the pad's turns change
    photographed: frozenset[Cell] = frozenset()  # tiles that a photo has put on the pad
    accepted: tuple[Photographed, ...] = ()  # photos that were in question, until the table answered
    typed: Mapping[int, int] = field(
        default_factory=dict
    )  # points that tiles are to check, by their turn's id
    # In seconds, on the clock of the changes.
    now: float = 0
    changed_at: float = 0
    quiet: float = QUIET
    # Where the table differs from the pad.
    gone: frozenset[Cell] = frozenset()  # on the pad, but no longer on the table
    missing: frozenset[Cell] = frozenset()  # those of them that play has not yet gone on over
    ignored: Mapping[Cell, Seen] = field(default_factory=dict)  # on the table, and no part of any turn
    obscured: Mapping[Cell, float] = field(default_factory=dict)  # what the camera cannot see, and since when
    # What has been learned about the table's people.
    arms: Mapping[Cell, Arm | None] = field(default_factory=dict)  # for every tile that a camera saw land
    pace: Pace = Pace()  # noqa: RUF009
    settled_at: float | None = None  # when the last settled turn ended, if a camera saw that

    @cached_property
    def seen(self) -> dict[Cell, Seen]:
        """The tiles of the open turns, the oldest first."""
        return {one.cell: one for step in self.steps if step.cells for one in step.tiles}

    @cached_property
    def pending(self) -> dict[Cell, Seen]:
        """Those of them that are not yet on the pad."""
        return {cell: one for cell, one in self.seen.items() if cell not in self.game.board}

    @cached_property
    def doubtful(self) -> list[Seen]:
        """The pending tiles to ask about, the most doubtful first."""
        unsure = [one for one in self.pending.values() if not one.sure]
        return (
            tiles_to_ask_about({**self.game.board, **dict(self.as_read(self.pending))}, unsure)
            if unsure
            else []
        )

    @cached_property
    def tiles(self) -> dict[Cell, Tile]:
        """What the stories take each tile for. A doubtful one that is likeliest no tile is left out."""
        board = self.game.board
        read = {cell: one.tile if one.sure else board.get(cell, one.tile) for cell, one in self.seen.items()}
        guessed = likeliest_legal({**board, **read}, self.doubtful) if self.doubtful else {}
        return {cell: tile for cell in read if (tile := guessed.get(cell, read[cell]))}

    @cached_property
    def recent(self) -> frozenset[Cell]:
        turns = [turn for turn in self.game.turns if turn.tiles][-RECENT:]
        return frozenset(cell for turn in turns for cell, _ in turn.tiles)

    @cached_property
    def owed(self) -> tuple[Turn, ...]:
        """The typed turns whose tiles are still the engine's to supply."""
        turns, photographed = self.game.turns[: self.settled], self.last_source is Source.PHOTO
        found: list[Turn] = []
        for at, turn in enumerate(turns):
            first = turn.tiles[0][0] if turn.tiles else None
            if at in self.game.unfilled or turn.id in self.supplied:
                found.append(turn)
            elif first in self.photographed or (first in self.arms and not photographed):  # passed by
                found.clear()
        return tuple(found)

    @property
    def idle(self) -> float:
        """Seconds since the table last changed. A photo shows a table that has long been at rest."""
        return math.inf if self.photo else self.now - self.changed_at

    @property
    def taken_back(self) -> frozenset[Cell]:
        """Tiles of open turns that have left the table, and leave the pad when it is next written."""
        return cells_of((*self.owed, *self.game.turns[self.settled :])).difference(self.seen)

    @property
    def last_source(self) -> Source | None:
        return next((step.source for step in reversed(self.steps) if step.cells), None)

    @property
    def disturbed(self) -> bool:
        """Whether more has left than a change of mind explains: the board is knocked, or being cleared."""
        missing = self.missing
        return len(missing - self.recent) > 1 or len(missing) > HAND_SIZE or bool(missing and self.game.over)

    def as_read(self, cells: Iterable[Cell]) -> Move:
        """What these tiles look like, before the rules have had a say."""
        return tuple((cell, self.seen[cell].tile) for cell in sorted(cells))

    def without(self, cells: Set[Cell]) -> "Evidence":
        """As if these tiles had never been seen."""
        steps = (
            replace(step, tiles=tuple(one for one in step.tiles if one.cell not in cells))
            if step.cells & cells
            else step
            for step in self.steps
        )
        return replace(self, steps=tuple(step for step in steps if step.tiles or step.source is Source.DRAW))

    def with_readings(self, readings: Iterable[Seen]) -> "Evidence":
        """With these in place of what was read on their cells."""
        new = {one.cell: one for one in readings}
        steps = (
            replace(step, tiles=tuple(new.get(one.cell, one) for one in step.tiles))
            if step.cells & new.keys()
            else step
            for step in self.steps
        )
        return replace(self, steps=tuple(steps))

    def with_step(self, step: Step) -> "Evidence":
        """With new tiles on the table. Play has gone on, over an undo too."""
        step = step if self.chosen is None else replace(step, player=self.chosen)
        return replace(self, steps=(*self.steps, step), chosen=None, on_hold=False)

    def having_shown(self, game: Game) -> "Evidence":
        """Notes which tiles of that pad come from photos."""
        cells = (cell for step in self.steps if step.source is Source.PHOTO for cell in step.cells)
        return replace(self, photographed=self.photographed.union(cells).intersection(game.board))

    def having_written(self, game: Game) -> "Evidence":
        owed = {turn.id for turn in self.owed}
        supplied = frozenset(turn.id for turn in game.turns if turn.id in owed and turn.tiles)
        return replace(
            self.having_shown(game), game=game, written=game.turns[self.settled :], supplied=supplied
        )

    def ignoring(self, cells: Set[Cell]) -> "Evidence":
        ignored = {cell: self.seen[cell] for cell in cells}
        return replace(self.without(cells), ignored={**self.ignored, **ignored})


def cells_of(turns: Iterable[Turn]) -> frozenset[Cell]:
    return frozenset(cell for turn in turns for cell, _ in turn.tiles)
