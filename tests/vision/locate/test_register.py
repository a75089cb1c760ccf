"""How the parts of a board that an arm has cut apart get their cells."""

import pytest

from tests.vision.tables import column, photo_of, row
from vision.locate.register import register, turned
from vision.read.reader import read

# The block holds the pair p1, p2 twice, a quarter turn apart.
BLOCK = {(3, 0): "p4", (4, 0): "p1", (3, 1): "p1", (4, 1): "p2"}
TRUNK = column("r1 r2 r3 r4 r5", x=-1, y=-1) | row("g2", x=0)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("pair", [((3, 1), (4, 1)), ((4, 0), (4, 1))], ids=["across", "down"])
def test_a_cut_off_pair_that_the_board_has_twice_keeps_its_own_cells(pair, quarters, model):
    board = TRUNK | row("g4 b4", x=1)
    for (x, y), word in BLOCK.items():
        board |= row(word, x, y)
    in_sight = TRUNK | {cell: board[cell] for cell in pair}
    known = {turned(cell, quarters): one for cell, one in board.items()}
    seen = register(known, read(photo_of(in_sight), model), None)
    assert seen.keys() == {turned(cell, quarters) for cell in in_sight}
