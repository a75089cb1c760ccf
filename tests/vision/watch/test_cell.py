"""One cell's state, look by look."""

import numpy as np
import pytest

from scorer.tiles import ALL_TILES
from tests.vision.tables import tile
from vision.watch.belief import TileReading
from vision.watch.cell import CellLook, CellState, Shows, WatchedCell, step

FRAME = 0.1  # seconds
WIDTH = 40  # pixels


def after(looks):
    """A look is a second, what showed, and perhaps a tile, which may be `doubtful` or `moved`."""
    cell = WatchedCell(CellState.EMPTY, seen_at=0)
    for look in looks.split(","):
        second, shows, *words = look.split()
        at, reading = float(second), None
        if words:
            odds = np.zeros(len(ALL_TILES))
            odds[ALL_TILES.index(tile(words[0]))] = 0.5 if "doubtful" in words else 0.99
            reading = TileReading(odds, np.array([WIDTH / 3 * ("moved" in words), 0]), WIDTH, at)
        cell = step(cell, CellLook(Shows[shows.upper()], at, at - FRAME, reading))
    return cell


SHOWN = "1 change, 2 new_tile r1, 2.2 new_tile r1"
LAID = f"{SHOWN}, 2.2 tile_let_go"
# The looks, then the state and the tile that lies there.
CASES = {
    "an arm comes": ("1 change", "covered", None),
    "an arm passes": ("1 change, 2 cover, 3 as_before", "empty", None),
    "a tile shows": (SHOWN, "settling", None),
    "a tile lands": (LAID, "holds_tile", "r1"),
    "one reading is not enough": ("2 new_tile r1, 2 tile_let_go", "settling", None),
    "a tile that moves has not landed": (
        "2 new_tile r1, 3 new_tile r1 moved, 3 tile_let_go",
        "settling",
        None,
    ),
    "a hand may still hold it": (f"{SHOWN}, 5 new_tile r1, 5 tile_in_hand", "settling", None),
    "a hand may rest beside it": (f"{SHOWN}, 6 new_tile r1, 6 tile_in_hand", "holds_tile", "r1"),
    "a doubtful tile waits": (
        "2 new_tile r1 doubtful, 3 new_tile r1 doubtful, 3 tile_let_go",
        "settling",
        None,
    ),
    "and then lands": ("2 new_tile r1 doubtful, 4 new_tile r1 doubtful, 4 tile_let_go", "holds_tile", "r1"),
    "a doubtful reading does not outvote": (
        f"{SHOWN}, 3 new_tile o1 doubtful, 3 tile_let_go",
        "holds_tile",
        "r1",
    ),
    "a shadow does not unsettle it": (f"{SHOWN}, 2.3 change, 2.4 tile_let_go", "holds_tile", "r1"),
    "once covered it must stay put anew": (
        f"{SHOWN}, 3 cover, 4 new_tile r1, 4 tile_let_go",
        "settling",
        None,
    ),
    "it is taken back before it lands": (f"{SHOWN}, 3 as_before", "empty", None),
    "a covered tile is not gone": (f"{LAID}, 5 change, 6 cover", "covered", "r1"),
    "nor one under bare skin": (f"{LAID}, 5 change, 6 no_tile", "blank", "r1"),
    "nor one outside the picture": (f"{LAID}, 5 outside", "outside", "r1"),
    "it shows again": (f"{LAID}, 5 change, 6 no_tile, 7 as_before", "holds_tile", "r1"),
    "it shows in other light": (f"{LAID}, 5 change, 6 known_tile r1", "holds_tile", "r1"),
    "it is gone when the table shows": (f"{LAID}, 5 change, 6 no_tile, 7 table", "empty", None),
    "another tile must settle first": (f"{LAID}, 5 change, 6 new_tile b2", "settling", "r1"),
    "and then takes its place": (f"{LAID}, 6 new_tile b2, 7 new_tile b2, 7 tile_let_go", "holds_tile", "b2"),
    "or was only held above it": (f"{LAID}, 5 change, 6 new_tile b2, 7 as_before", "holds_tile", "r1"),
    "a carton can look like anything": (
        "1 change, 3 obstacle, 4 no_tile, 5 unclear, 6 cover",
        "hidden",
        None,
    ),
    "a carton is taken away": (f"{LAID}, 5 change, 7 obstacle, 30 as_before", "holds_tile", "r1"),
    "it was no carton": ("1 change, 3 obstacle, 9 no_obstacle", "unclear", None),
    "a tile that only the pad knew": ("1 unclear, 2 known_tile g3", "holds_tile", "g3"),
}


@pytest.mark.parametrize(("looks", "state", "word"), CASES.values(), ids=CASES)
def test_step(looks, state, word):
    cell = after(looks)
    assert cell.state is CellState[state.upper()]
    assert (cell.tile and cell.tile.likeliest) == (word and tile(word))


UNTIL_LAID = {
    "under an arm": ("20 change, 21 cover", 19.9),
    "after an arm has passed": ("5 change, 6 as_before, 20 change", 19.9),
    "behind a carton": ("5 change, 7 obstacle, 9 no_tile, 20 change", 4.9),
    "outside the picture": ("5 outside, 20 change", 4.9),
    "on a cell that showed nothing, and not surely the table": ("5 change, 6 no_tile", 4.9),
    "in another tile's place": (f"{LAID}, 20 change", 19.9),
}


@pytest.mark.parametrize(("looks", "since"), UNTIL_LAID.values(), ids=UNTIL_LAID)
def test_a_tile_was_laid_since_its_cell_was_last_seen_without_it(looks, since):
    cell = after(f"{looks}, 22 new_tile b2, 22.2 new_tile b2, 22.2 tile_let_go, 25 change, 26 as_before")
    assert (cell.laid_since, cell.tile.showed_at) == (pytest.approx(since), 22)
