"""Positions written as text, for the rules page and for tests."""

from scorer.tiles import Board, Color, Move, Shape, Tile

INITIALS = {color[0]: color for color in Color}


def tile(word: str) -> Tile:
    """A colour's initial and a shape's number: `r1` is the red circle."""
    return Tile(INITIALS[word[0]], list(Shape)[int(word[1]) - 1])


def position(drawing: str) -> tuple[Board, Move]:
    """The board and the move in a drawing such as `r1 r2 / . +b2`.

    A plus marks the move's tiles, a dot is an empty cell, and a slash starts a row.
    """
    words = {(x, y): word for y, row in enumerate(drawing.split("/")) for x, word in enumerate(row.split())}
    board = {cell: tile(word) for cell, word in words.items() if word[0] not in "+."}
    return board, tuple((cell, tile(word[1:])) for cell, word in words.items() if word[0] == "+")
