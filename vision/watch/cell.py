"""The states of one cell on or around the board, and the step from one to the next. It needs no picture."""

import math
from enum import Enum, auto
from typing import NamedTuple

from vision.watch.belief import Belief, TileReading

# Seconds for which a tile must stay put before it has landed. Otherwise two readings are enough.
HELD = 4.0  # with a hand beside it, which may still be holding it
DOUBTED = 1.5  # if it is not read surely


class CellState(Enum):
    EMPTY = auto()
    COVERED = auto()  # most often by a passing arm
    HIDDEN = auto()  # by something large that stands still
    OUTSIDE = auto()  # of the picture
    UNCLEAR = auto()  # it shows no tile and no plain table: a shadow, a cube's flank, or a crooked tile
    BLANK = auto()  # it shows no tile, but bare skin or the side of a carton can pass for the table
    SETTLING = auto()  # a tile shows, and a hand may still take it back
    HOLDS_TILE = auto()


class Shows(Enum):
    """What one look at a cell has found."""

    AS_BEFORE = auto()  # it looks as it did when it was last empty, or last held its tile
    CHANGE = auto()  # it no longer does, and has not been read yet
    COVER = auto()
    OBSTACLE = auto()  # a cover that has stood still for a while
    NO_OBSTACLE = auto()  # no longer
    OUTSIDE = auto()
    UNCLEAR = auto()
    NO_TILE = auto()
    TABLE = auto()  # no tile, and nothing that could hide one
    KNOWN_TILE = auto()  # a tile that may well be the one that the turn engine has there
    NEW_TILE = auto()
    TILE_IN_HAND = auto()  # the settling tile is still there, and so is a hand
    TILE_LET_GO = auto()  # the settling tile is still there, alone


class CellLook(NamedTuple):
    shows: Shows
    at: float
    before: float  # when the cell was last in sight before this look
    reading: TileReading | None = None  # of a known or a new tile


class WatchedCell(NamedTuple):
    state: CellState
    seen_at: float  # when it last showed the table or its tile, before it ceased to
    tile: Belief | None = None  # the tile that lies there, seen or not
    newcomer: Belief | None = None  # a tile that has shown there, and has not landed yet
    laid_since: float = 0  # when it was last seen without the tile that lies there
    covered_at: float = -math.inf  # when it was last read as plainly covered


AT_REST = (CellState.EMPTY, CellState.HOLDS_TILE)
_UNSEEN = {
    Shows.CHANGE: CellState.COVERED,
    Shows.COVER: CellState.COVERED,
    Shows.UNCLEAR: CellState.UNCLEAR,
    Shows.NO_TILE: CellState.BLANK,
    Shows.OBSTACLE: CellState.HIDDEN,
    Shows.NO_OBSTACLE: CellState.UNCLEAR,
    Shows.OUTSIDE: CellState.OUTSIDE,
}


def step(cell: WatchedCell, look: CellLook) -> WatchedCell:
    """The cell after one more look. A tile that cannot be seen lies there until the table shows."""
    if cell.state in AT_REST:
        cell = cell._replace(seen_at=look.before)
    match look.shows:
        case Shows.AS_BEFORE:
            return cell._replace(state=CellState.HOLDS_TILE if cell.tile else CellState.EMPTY, newcomer=None)
        case Shows.TABLE:
            return WatchedCell(CellState.EMPTY, look.at)
        case Shows.KNOWN_TILE | Shows.NEW_TILE:
            return _with_tile(cell, look)
        case Shows.TILE_IN_HAND | Shows.TILE_LET_GO:
            if cell.newcomer and _has_landed(cell.newcomer, look.shows):
                return WatchedCell(CellState.HOLDS_TILE, look.at, cell.newcomer, laid_since=cell.seen_at)
            return cell
    return _without_tile(cell, look)


def _with_tile(cell: WatchedCell, look: CellLook) -> WatchedCell:
    assert look.reading
    if look.shows is Shows.KNOWN_TILE or (cell.tile and cell.tile.allows(look.reading)):
        tile = (cell.tile or Belief()).add(look.reading, look.at)
        return cell._replace(state=CellState.HOLDS_TILE, tile=tile, newcomer=None)
    return cell._replace(
        state=CellState.SETTLING, newcomer=(cell.newcomer or Belief()).add(look.reading, look.at)
    )


def _without_tile(cell: WatchedCell, look: CellLook) -> WatchedCell:
    state, shows = _UNSEEN[look.shows], look.shows
    if cell.state is CellState.SETTLING and shows is Shows.CHANGE:
        return cell  # the next reading tells whether the tile has stayed put
    if cell.state is CellState.HIDDEN and shows not in (Shows.NO_OBSTACLE, Shows.OUTSIDE):
        state = CellState.HIDDEN  # whatever an obstacle looks like, and whoever passes before it
    return cell._replace(
        state=state,
        newcomer=cell.newcomer.interrupt() if cell.newcomer and shows is not Shows.NO_TILE else None,
        covered_at=look.at if shows is Shows.COVER else cell.covered_at,
    )


def _has_landed(newcomer: Belief, shows: Shows) -> bool:
    needed = HELD if shows is Shows.TILE_IN_HAND else 0 if newcomer.sure else DOUBTED
    return newcomer.readings > 1 and newcomer.stayed >= needed
