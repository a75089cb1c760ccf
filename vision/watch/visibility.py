"""Says what the camera cannot see at this moment, and what the table can do about it."""

from collections.abc import Collection

import numpy as np

from scorer.messages import Message
from scorer.rules.referee import fitting
from scorer.tiles import Cell, rim
from vision.locate.refusals import why_unseen
from vision.read.advice import TOO_DARK
from vision.read.reading import Reading
from vision.watch.area import Area
from vision.watch.cell import CellState
from vision.watch.occlusion import is_obstacle, table_in_sight, under_covers
from vision.watch.view import View, ViewState

SLOW = 2.0  # seconds for which a tile may settle before that counts as a trouble

LEFT, RIGHT = Message("on the left"), Message("on the right")
FAR, NEAR = Message("on the far side"), Message("on the near side")
COVERED = Message("Something covers the board. Scoring goes on when it is clear again.")
UNDECIDED = Message("Something beside the board may be a tile. Straighten it, or move it away.")
CLEAR_THE_TABLE = Message("The last game's tiles are still there. Clear the table, and lay the first tiles.")


def board_view(area: Area, shown: View, mirrored: bool) -> View:
    """Of a board that has been found. A place where no tile could legally go starts no trouble."""
    by_state = area.by_state
    outside = _that_matter(area, by_state[CellState.OUTSIDE])
    if not outside and shown.state is ViewState.PARTLY_HIDDEN and shown.outside:
        # It lasts until the board is well inside the picture, or it would come and go with every move.
        outside = frozenset(area.at_rows(~area.framed & area.is_touching))
    hidden = _that_matter(area, by_state[CellState.HIDDEN]) - outside
    if not is_obstacle(area, hidden):
        hidden = frozenset()
    undecided = frozenset(
        cell
        for cell in by_state[CellState.SETTLING]
        if (newcomer := area.cells[cell].newcomer) and newcomer.stayed >= SLOW
    )
    if hidden:
        middle = area.poses.centres[area.is_lying].mean(axis=0)
        side = _side(
            area.poses.centres[area.rows(by_state[CellState.HIDDEN])].mean(axis=0) - middle, mirrored
        )
        advice = Message("Something hides the board %(side)s of the picture. Move it away.", side=side)
    elif outside:
        places = area.poses.centres[area.rows(outside)] / area.steadier.size - 0.5
        side = _side(places[np.abs(places).max(axis=1).argmax()], mirrored)
        advice = Message(
            "The board reaches the edge %(side)s of the picture. Move the camera back.", side=side
        )
    elif undecided:
        advice = UNDECIDED
    else:
        return View(ViewState.SEEING)
    return View(ViewState.PARTLY_HIDDEN, hidden | undecided, outside, advice=advice)


def lost_view(lying: Collection[Cell], area: Area | None, reading: Reading) -> View:
    in_the_way = area and (not table_in_sight(area) or not under_covers(area).isdisjoint(lying))
    covered = in_the_way and not reading.board and TOO_DARK not in reading.advice
    cells = frozenset({*lying, *rim(lying)})
    if covered:
        return View(ViewState.LOST, hidden=cells, advice=COVERED)
    return View(ViewState.LOST, outside=cells, advice=why_unseen(reading))


def _that_matter(area: Area, cells: set[Cell]) -> frozenset[Cell]:
    """The tiles among the cells, and the places beside the board where some tile would fit."""
    if not cells:
        return frozenset()
    places = cells & rim(area.lying)
    return frozenset((cells & area.lying.keys()) | {cell for cell in places if fitting(area.lying, cell)})


def _side(offset: np.ndarray, mirrored: bool) -> Message:
    """Of the picture as the camera gives it."""
    across, down = offset
    if abs(down) > abs(across):
        return NEAR if down > 0 else FAR
    return RIGHT if (across > 0) != mirrored else LEFT
