"""Decides about the cells that have been read, and show neither the table nor a tile."""

from collections.abc import Set

import numpy as np

from scorer.tiles import Cell
from vision.watch.area import Area
from vision.watch.cell import CellState, Shows
from vision.watch.occlusion import AT_EASE, beside, still_around, under_covers

# Seconds without a movement.
STANDS = 2.0  # after which a cover is an obstacle
LEFT_LYING = 3.0  # after which something small that is no tile is part of the table

UNRESOLVED = (CellState.COVERED, CellState.HIDDEN, CellState.UNCLEAR, CellState.BLANK)


def review(area: Area, surveyed_at: float) -> set[Cell]:
    """Returns the cells that only a survey can decide: each may hold a tile too crooked to be read alone."""
    by_state, thumbnails = area.by_state, area.thumbnails
    unresolved = set[Cell]().union(*(by_state[state] for state in UNRESOLVED))
    if not unresolved:
        return set()
    for cell in _bare_again(area, unresolved & area.lying.keys()):
        area.look(cell, Shows.TABLE)
    cover = under_covers(area)
    _note_obstacles(area, cover)
    if not area.in_sight:
        return set()
    # A blank tile may be behind something plain. So may any cell whose own table has never been seen.
    tile_is_blank = not by_state[CellState.BLANK].isdisjoint(area.lying)
    waiting = thumbnails.unread | (~thumbnails.changed & tile_is_blank)
    for cell in by_state[CellState.BLANK] - cover - area.lying.keys():
        if not waiting[area.row[cell]]:
            area.look(cell, Shows.TABLE)
    things = left_lying(area, cover)
    touching = {cell for cell in things if area.is_touching[area.row[cell]]}
    take_for_table(area, things - touching)
    return touching | {
        cell
        for cell in (by_state[CellState.UNCLEAR] & area.lying.keys()) - cover
        if surveyed_at < thumbnails.moved_at[area.row[cell]] + AT_EASE <= area.now
    }


def left_lying(area: Area, cover: Set[Cell]) -> set[Cell]:
    """Empty cells on which something has lain for good that is no tile, such as a cube's flank."""
    thumbnails = area.thumbnails
    still = thumbnails.away & ~thumbnails.unread & (area.now - thumbnails.moved_at >= LEFT_LYING)
    cells = set(area.at_rows(still & ~area.is_lying)) - cover - area.unknown
    return {cell for cell in cells if area.cells[cell].state in UNRESOLVED}


def take_for_table(area: Area, cells: Set[Cell]) -> None:
    """At the picture's edge, what lies there may be a tile that is cut too much to be read."""
    for cell in cells:
        area.look(cell, Shows.TABLE if area.framed[area.row[cell]] else Shows.OUTSIDE)


def _note_obstacles(area: Area, cover: Set[Cell]) -> None:
    hidden = set(area.by_state[CellState.HIDDEN])
    for cell in cover - hidden:
        if area.cells[cell].state in UNRESOLVED and area.still_for(cell) >= STANDS:
            area.look(cell, Shows.OBSTACLE)
    for cell in hidden - cover:
        area.look(cell, Shows.NO_OBSTACLE)


def _bare_again(area: Area, tiles: set[Cell]) -> list[Cell]:
    """On a patterned cloth, no reading is sure of an empty cell. But it looks as it did before its tile."""
    listed = sorted(tiles)
    if not listed or area.mostly_hidden_since is not None:
        return []
    bare = {listed[at] for at in np.flatnonzero(area.thumbnails.show_table_again(area.rows(listed)))}
    return [
        cell
        for cell in bare
        if still_around(area, cell) >= AT_EASE and (tiles - bare).isdisjoint(beside(cell))
    ]
