"""The view that the table is shown, and what the turn engine hears of it."""

import pytest

from scorer.messages import Message
from vision.watch.view import View, ViewState
from vision.watch.viewing import Viewing, step

MOVE_IT = Message("Move it.")


def hidden(count):
    return View(ViewState.PARTLY_HIDDEN, frozenset((x, 0) for x in range(count)), advice=MOVE_IT)


GLIMPSES = {
    "?": View(),
    ".": View(ViewState.SEEING),
    "L": View(ViewState.LOST, outside=frozenset((x, 0) for x in range(9))),
    **{str(count): hidden(count) for count in range(1, 9)},
}
LETTERS = {ViewState.SEARCHING: "?", ViewState.SEEING: ".", ViewState.PARTLY_HIDDEN: "h", ViewState.LOST: "L"}

# A letter for each second; a digit is so many hidden cells. Then the view, and the cells in each report.
CASES = {
    "the board is found at once": ("??..", "??..", []),
    "an arm is no news": (".4444444..", "..........", []),
    "nor are two": (".444444.444444.", "...............", []),
    "a carton is": (".4444444444", ".........hh", [4]),
    "until it is moved": (".444444444.....", ".........hhhh..", [4, 0]),
    "an arm before it changes nothing": (".444444444..44", ".........hhhhh", [4]),
    "a further hidden cell is told": (".444444444555", ".........hhhh", [4, 5]),
    "one cell less is not": (".444444444333", ".........hhhh", [4]),
    "half of them are": (".444444444222", ".........hhhh", [4, 2]),
    "a lost board": (".LLLLLLLLLL....", ".........LLLLL.", [9, 0]),
    "one trouble becomes another": (".LLLLLLLLL4444", ".........LLLLh", [9, 4]),
    "two troubles add up": (".4444LLLLL", ".........L", [9]),
    "a board that is found at the edge": ("?222222222", "?........h", [2]),
    "a game's board that is never found": ("LLLLLLLLL", "????????L", [9]),
}


@pytest.mark.parametrize(("glimpses", "views", "reports"), CASES.values(), ids=CASES)
def test_step(glimpses, views, reports):
    viewing, shown, told = Viewing(), "", []
    for second, letter in enumerate(glimpses):
        viewing, obscured = step(viewing, GLIMPSES[letter], second)
        shown += LETTERS[viewing.view.state]
        told += [len(obscured.cells)] if obscured else []
    assert (shown, told) == (views, reports)
