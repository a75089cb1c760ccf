"""Which changes on the table were meant."""

import pytest

from tests.vision.tables import column, row, tile
from vision.turns.changes import Seen
from vision.turns.known_tiles import Known
from vision.watch.knocks import Disorder, without_knocks

OLD, RECENT, UNDER_WAY = row("r1 r2 r3"), column("b1 g1", y=1), row("r4", x=3)
KNOWN = Known(
    scored=OLD | RECENT,
    unscored=UNDER_WAY,
    open={cell: Seen(cell, ((one, 1.0),)) for cell, one in (RECENT | UNDER_WAY).items()},
)
ASKEW = [((1.4, 2.3), tile("g1"))]

# What differs, then the cells that are lifted and those on which tiles have landed.
CASES = {
    "a new tile": (Disorder(arrived=row("r5", x=4)), [], [(4, 0)]),
    "a tile of this move is taken back": (Disorder({(3, 0): 0}), [(3, 0)], []),
    "or moved": (Disorder({(3, 0): 0}, arrived=row("r4", x=-1)), [(3, 0)], [(-1, 0)]),
    "or put aside": (Disorder({(3, 0): 0}, loose=[((5.5, 1.4), tile("r4"))]), [(3, 0)], []),
    "but not if it was only nudged": (Disorder({(3, 0): 5}, loose=[((3.7, 0.6), tile("r4"))]), [], []),
    "a scored tile has just gone": (Disorder({(0, 2): 1}), [], []),
    "it was taken back": (Disorder({(0, 2): 4}), [(0, 2)], []),
    "and another is laid": (Disorder({(0, 2): 1}, arrived=row("r5", x=4)), [(0, 2)], [(4, 0)]),
    "it was moved to where it fits": (Disorder({(0, 2): 4}, arrived=row("g1", y=-1)), [(0, 2)], [(0, -1)]),
    "it was knocked to where it does not": (Disorder({(0, 2): 9}, arrived=row("g1", x=1, y=1)), [], []),
    "it lies askew": (Disorder({(0, 2): 9}, loose=ASKEW), [], []),
    "and is never put back": (Disorder({(0, 2): 30}, loose=ASKEW), [(0, 2)], []),
    "its neighbour lies askew": (Disorder({(0, 2): 9}, doubted=frozenset({(0, 1)})), [], []),
    "an old tile has gone too": (Disorder({(0, 2): 9, (2, 0): 9}), [], []),
    "an old tile is knocked to where it fits": (Disorder({(2, 0): 60}, arrived=row("r3", x=-1)), [], []),
    "an old tile is gone for good": (Disorder({(2, 0): 30}), [(2, 0)], []),
    "play goes on meanwhile": (Disorder({(2, 0): 9}, arrived=row("y1", y=3)), [], [(0, 3)]),
    "the knock has reached this move": (Disorder({(2, 0): 5, (3, 0): 5}, arrived=row("r4", x=4)), [], []),
    "a row is pushed along by one": (Disorder({(0, 0): 9}, arrived=row("r1 r2 r3 r4", x=1)), [], []),
}


@pytest.mark.parametrize(("disorder", "lifted", "landed"), CASES.values(), ids=CASES)
def test_without_knocks(disorder, lifted, landed):
    assert without_knocks(disorder, KNOWN) == (set(lifted), set(landed))
