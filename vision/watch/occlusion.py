"""Tells from the cells around one whether a hand, or something larger, is in the way."""

from collections.abc import Iterator, Set
from itertools import compress, count

import numpy as np

from scorer.tiles import Cell, rim
from vision.watch.area import MOST, Area
from vision.watch.cell import HELD, CellState
from vision.watch.cell_positions import BEHIND, BESIDE, NEARBY

LEFT_ALONE = 0.6  # seconds without a movement on or beside a cell, before its tile is believed to be gone
AT_EASE = 1.5  # seconds without one, after which what rests there is hardly a hand
STILL_THERE = 5.0  # seconds for which a hidden empty cell counts after it was last read as covered
SPREAD = 3  # cells by which a cover is taken to reach beyond those that plainly show it
PLACES = 3  # beside the board, which an obstacle must hide to matter if it hides no tile
SHEET = 0.4  # share of the empty cells near a tile that a sheet over it covers; a cube's flanks cover fewer
PATCH = 3  # plainly covered cells together that make a cover beside the board; wood grain makes one or two


def beside(cell: Cell) -> Iterator[Cell]:
    return ((cell[0] + x, cell[1] + y) for x, y in BESIDE)


def hand_beside(area: Area, cell: Cell) -> bool:
    """A hand covers a cell beside this one, and more behind that. A cube's flank or a shadow does not."""
    thumbnails = area.thumbnails

    def under_hand(offset: Cell) -> bool:
        row = area.row.get(other := (cell[0] + offset[0], cell[1] + offset[1]))
        if row is None or not (thumbnails.away[row] and area.readable[row]):
            return False
        covered = area.cells[other].state in (CellState.COVERED, CellState.HIDDEN)
        unread = thumbnails.moved_at[row] > thumbnails.read_at[row]
        return bool(unread or (covered and area.still_for(other) < HELD))

    return any(map(under_hand, BESIDE)) and any(map(under_hand, BEHIND))


def still_around(area: Area, cell: Cell) -> float:
    """Seconds since anything moved on or beside the cell."""
    return area.now - float(area.thumbnails.moved_at[area.rows([cell, *beside(cell)])].max())


def left_alone(area: Area, cell: Cell) -> bool:
    """Bare skin and a black sleeve can pass for the table, but they move, and cover several cells."""
    return still_around(area, cell) >= LEFT_ALONE and not hand_beside(area, cell)


def under_sheet(area: Area, cell: Cell) -> bool:
    """Paper shows no tile, as the table does. But it changes most of the empty cells around one too."""
    rows = area.rows(other for x, y in NEARBY if (other := (cell[0] + x, cell[1] + y)) not in area.lying)
    return bool(np.count_nonzero(area.thumbnails.tinted(rows)) > SHEET * len(rows))


def _of_another_color(area: Area) -> set[Cell]:
    """Cells that show neither a tile nor the table's colour. Beside a cube, that is only its flank."""
    by_state = area.by_state
    unresolved = by_state[CellState.BLANK] | by_state[CellState.UNCLEAR] | by_state[CellState.HIDDEN]
    tiles, table = area.lying.keys() | area.unknown, by_state[CellState.EMPTY]
    cells = [cell for cell in unresolved - tiles if tiles.isdisjoint(beside(cell))]
    if not cells or len(table) < len(cells):  # then it is the light that has changed
        return set()
    return set(compress(cells, area.thumbnails.stand_out(area.rows(cells), area.rows(table))))


def under_covers(area: Area) -> set[Cell]:
    """The plainly covered tiles and patches, and the changed cells that hang together with them.

    The reader cannot tell the plain side of a carton from a table, but it can tell a hidden tile.
    """
    hidden = area.by_state[CellState.HIDDEN]
    covered = area.by_state[CellState.COVERED] | {
        cell for cell in hidden if cell in area.lying or area.now - area.cells[cell].covered_at < STILL_THERE
    }
    covered |= {
        cell for cell in area.by_state[CellState.BLANK] & area.lying.keys() if under_sheet(area, cell)
    }
    odd = _of_another_color(area)
    if not covered and not odd:
        return set()
    away = set(area.at_rows(area.thumbnails.away)) - area.by_state[CellState.SETTLING]
    changed = covered.intersection(area.at_rows(area.thumbnails.changed)) | odd
    patches = {cell for cell in changed if len(changed.intersection(beside(cell))) >= PATCH - 1}
    cover = edge = (covered & away & area.lying.keys()) | patches
    for distance in count():
        edge = {other for cell in edge for other in beside(cell)} & (
            away if distance < SPREAD else hidden
        ) - cover
        if not edge:
            break
        cover = cover | edge
    return cover


def is_obstacle(area: Area, cells: Set[Cell]) -> bool:
    """Whether what hides these cells is in the game's way. A rack or a resting hand hides fewer places."""
    return bool(cells) and (not cells.isdisjoint(area.lying) or len(cells & rim(area.lying)) >= PLACES)


def is_swept(area: Area) -> bool:
    """Whether the bare table shows in the place of every tile."""
    bare = area.by_state[CellState.BLANK] | area.by_state[CellState.EMPTY]
    return area.lying.keys() <= bare and table_in_sight(area) and not under_covers(area)


def table_in_sight(area: Area) -> bool:
    """Whether most cells away from the tiles look as before: no sheet lies there, and the camera stands."""
    far = ~area.is_lying & ~area.is_touching & area.readable
    return bool(np.count_nonzero(far & ~area.thumbnails.away) > MOST * np.count_nonzero(far))
