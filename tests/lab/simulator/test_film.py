from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from lab.simulator.game_film import film_game
from lab.simulator.script_writer import USUAL, write_script
from scorer import CLASSIC, CUBES
from vision.read.reader import read

SMALL = (640, 360)


def turnings(board):
    """The board in each quarter turn, with its corner at the origin."""
    for _ in range(4):
        board = {(-y, x): tile for (x, y), tile in board.items()}
        left, top = map(min, zip(*board, strict=True))
        yield {(x - left, y - top): tile for (x, y), tile in board.items()}


@pytest.mark.parametrize("variant", [CLASSIC, CUBES], ids=lambda variant: variant.name)
def test_the_last_frame_reads_as_the_true_board(model, variant):
    script = write_script(3, variant=variant)
    *_, (frame, _) = film_game(script, 3, start=script.length - 0.5)
    board = {cell: seen.tile for cell, seen in read(frame, model).board.items()}
    assert board in list(turnings(script.game.board))


def test_a_hidden_spell_shows_no_tile(model):
    script = write_script(4, replace(USUAL, hidden_spells=10))
    frame, _ = next(film_game(script, 4, start=script.spells[-1].at))
    assert not read(frame, model).board


def test_a_seed_gives_one_film():
    script = write_script(1)
    films = (islice(film_game(script, 1, SMALL, start=script.reaches[0].at), 5) for _ in range(2))
    for (frame, time), (again, same_time) in zip(*films, strict=True):
        assert time == same_time
        assert np.array_equal(frame, again)
