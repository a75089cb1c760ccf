"""Chooses the cells that are worth reading in a frame: those that have changed, and come to rest."""

import numpy as np

from vision.read.outlines import LEAST_CONTRAST, PROBES, contrast
from vision.read.patches import sample
from vision.read.reading import Photo
from vision.turns.known_tiles import Known
from vision.watch.area import Area
from vision.watch.cell import HELD, CellState
from vision.watch.cell_positions import NEARBY

# In seconds.
AGAIN = 0.18  # between two readings of a tile that has just shown
NO_HURRY = 0.6  # at rest, before any changed cell is read; most have only an arm over them
RESTLESS = 1.0  # a cell that never comes to rest is read all the same: motion must not blind the watcher
SELDOM = 2.0  # between two readings of a doubtful tile, or of a hidden cell


def due_rows(area: Area, frame: Photo, known: Known) -> np.ndarray:
    thumbnails, now, by_state = area.thumbnails, area.now, area.by_state
    if not known.unsure and not thumbnails.away.any() and thumbnails.moved_at.max() < now - RESTLESS:
        return np.empty(0, int)
    calm, unread_for = now - thumbnails.moved_at, now - thumbnails.read_at
    waited = np.minimum(unread_for, now - thumbnails.rested_at)
    ready = (calm > 0) | (waited > RESTLESS)
    changed = thumbnails.away & (thumbnails.unread | (calm < unread_for))
    due = changed & ((calm >= NO_HURRY) | (waited > 2 * RESTLESS))

    # An empty cell is read at once if it shows the contrast of a symbol.
    if len(empty := np.flatnonzero(changed & ready & ~due & ~area.is_lying & area.readable)):
        hint = contrast(sample(frame, area.poses[empty], PROBES)) > LEAST_CONTRAST / 2
        due[empty] = hint | (area.is_touching[empty] & (calm[empty] >= AGAIN))

    for cell in area.unknown | by_state[CellState.SETTLING]:
        if newcomer := area.cells[cell].newcomer:
            row, pause = area.row[cell], AGAIN if now - newcomer.showed_at < HELD + RESTLESS else RESTLESS
            due[row] = ready[row] and (changed[row] or (newcomer.readings > 0 and unread_for[row] >= pause))

    # Whether a tile has landed or left depends on the hands around it. A bare hand can leave a wooden table
    # without changing its thumbnail much.
    undecided = by_state[CellState.SETTLING] | (by_state[CellState.BLANK] & area.lying.keys())
    if nearby := {(x + dx, y + dy) for x, y in undecided for dx, dy in NEARBY}:
        rows, covered = area.rows(nearby), area.rows(nearby & by_state[CellState.COVERED])
        due[rows] |= changed[rows] & ready[rows]
        due[covered] |= (unread_for[covered] >= NO_HURRY) & thumbnails.away[covered] & ready[covered]

    # One tile can take another's place and look much the same. For scored tiles, the next survey will do.
    rows = area.rows(known.unscored)
    due[rows] |= (calm[rows] < unread_for[rows]) & (calm[rows] >= AGAIN)

    rows = area.rows([*known.unsure, *by_state[CellState.HIDDEN]])
    due[rows] |= unread_for[rows] >= SELDOM
    return np.flatnonzero(due & area.readable)


def expects_tile(area: Area) -> bool:
    """Whether a new tile has just shown, or something moves where one could be laid."""
    moved_at = area.thumbnails.moved_at
    if (moved_at[area.is_touching] > area.now - AGAIN).any():
        return True
    new = area.rows(area.unknown | area.by_state[CellState.SETTLING])
    return bool((moved_at[new] > area.now - 2 * RESTLESS).any())
