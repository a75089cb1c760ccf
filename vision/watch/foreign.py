"""Knows what reads as a tile on one of the board's cells, and was not laid there."""

from scorer.rules.referee import fitting
from scorer.tiles import Cell, neighbors
from vision.locate.holes import ENCLOSED
from vision.read.reading import Sighting
from vision.turns.changes import SURE
from vision.watch.area import Area
from vision.watch.belief import BEYOND_DOUBT
from vision.watch.hands import Hands


def is_foreign(area: Area, hands: Hands, cell: Cell, sighting: Sighting) -> bool:
    """Whether it is a tile of a hand that the board has grown up to, or the cloth in a hole of the board."""
    if cell in area.lying:
        return False
    if held := hands.tile_at(sighting):
        return held == sighting.tile or sighting.tile not in fitting(area.lying, cell)
    return not area.cells[cell].tile and _is_a_hole(area, cell, sighting)


def _is_a_hole(area: Area, cell: Cell, sighting: Sighting) -> bool:
    """Black tiles all round make a symbol of the cloth. But a tile changes its cell when it is laid."""
    thumbnails, row = area.thumbnails, area.row[cell]
    tiles = (area.lying.keys() | area.unknown) - {cell}
    enclosed = sum(other in tiles for other in neighbors(cell)) >= ENCLOSED
    odd = enclosed and sighting.tile not in fitting(area.lying, cell)
    if thumbnails.away[row] and not thumbnails.changed[row]:  # it has never been seen at rest
        return enclosed and (
            (odd and sighting.presence < SURE) or thumbnails.lacks_margin(row, area.rows(tiles))
        )
    # A square in the table's own colour changes its cell's middle as little as a hole does.
    if not thumbnails.middle_as_before(row) or (not enclosed and sighting.presence >= BEYOND_DOUBT):
        return False
    vague = sighting.presence < BEYOND_DOUBT or not thumbnails.away[row]
    return (odd and vague) or thumbnails.lacks_margin(row, area.rows(tiles))
