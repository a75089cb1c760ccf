"""A board as the templates draw it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from flask import Flask, render_template

from scorer.game.pad import turn_word
from scorer.messages import Message
from scorer.names import COLOR_NAMES, SHAPE_NAMES, tile_name
from scorer.rules.referee import GOING_OUT_BONUS, QWIRKLE_POINTS, Fault, Verdict
from scorer.tiles import Board, Cell, Color, Move, Tile
from web.pages.avatars import Avatar
from web.pages.i18n import say
from web.pages.short_names import short_forms

LETTERS = {
    Color.RED: Message("R"),
    Color.ORANGE: Message("O"),
    Color.YELLOW: Message("Y"),
    Color.GREEN: Message("G"),
    Color.BLUE: Message("B"),
    Color.PURPLE: Message("P"),
}
# For those who cannot tell the inks apart: the path of a sign below the shape, on a tile of 100 by 100.
# Inks that look alike to red-green blind eyes have the signs that differ most.
SIGNS = {
    Color.RED: "M50 81h.1",
    Color.ORANGE: "M35 81h.1M65 81h.1",
    Color.YELLOW: "M21 81h.1M50 81h.1M79 81h.1",
    Color.GREEN: "M20 81h60",
    Color.BLUE: "m16 86 17-11 17 11 17-11 17 11",
    Color.PURPLE: "M15 70v16h17M85 70v16H68",
}
# Each mark is a CSS class, and these words for a screen reader.
MARKS = {
    "last": Message("last move"),
    "own": Message("laid by this player"),
    "new": Message("new"),
    "faulty": Message("breaks a rule"),
    "counted": Message("counts"),
    "fits": Message("a tile fits"),
    "free": Message("beside the board"),
    "cursor": Message("selected"),
    "doubt": Message("in doubt"),
    "asked": Message("in question"),
    "covered": Message("hidden from the camera"),
    "outside": Message("outside the picture"),
    "differs": Message("differs from the table"),
    "later": Message("laid later"),
    "dead": Message("nothing can fit"),
    "wanted": Message("would make a Qwirkle"),
    "here": Message("a good place"),
    "spent": Message("one of all three"),
}


@dataclass(frozen=True, slots=True)
class Square:
    cell: Cell
    tile: Tile | None
    marks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Drawing:
    squares: tuple[Square, ...]
    bounds: tuple[int, int, int, int]  # left, top, width and height, in cells
    laid_by: Mapping[Cell, tuple[str, Avatar]] = field(default_factory=dict)  # where a question is about that

    @property
    def counting(self) -> bool:
        return any("counted" in square.marks for square in self.squares)


def draw(tiles: Board, marks: Mapping[str, Iterable[Cell | None]]) -> Drawing:
    marked = {name: {cell for cell in cells if cell is not None} for name, cells in marks.items()}
    cells = sorted(set(tiles).union(*marked.values()), key=lambda cell: cell[::-1])
    columns, rows = [x for x, _ in cells] or [0], [y for _, y in cells] or [0]
    return Drawing(
        tuple(Square(cell, tiles.get(cell), tuple(m for m in marked if cell in marked[m])) for cell in cells),
        (min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1),
    )


def draw_move(board: Board, move: Move, verdict: Verdict | None, **marks: Iterable[Cell | None]) -> Drawing:
    """The board with a move on it, and the tiles that it scores or that offend."""
    lines = verdict.lines if verdict and verdict.legal else ()
    return draw(
        {**board, **dict(move)},
        {
            "new": dict(move),
            "counted": [cell for line in lines for cell in line.cells],
            "faulty": faulty_cells(verdict.faults if verdict else ()),
            **marks,
        },
    )


def render_board(drawing: Drawing, tappable: bool = False) -> str:
    return render_template("parts/board.html", drawing=drawing, tappable=tappable)


def close_up(drawing: Drawing, mark: str) -> Drawing | None:
    """The squares with that mark in the middle, and their neighbours round them."""
    cells = [square.cell for square in drawing.squares if mark in square.marks]
    if not cells:
        return None
    columns, rows = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*cells, strict=True))
    squares = tuple(one for one in drawing.squares if one.cell[0] in columns and one.cell[1] in rows)
    return replace(drawing, squares=squares, bounds=(columns.start, rows.start, len(columns), len(rows)))


def samples(drawing: Drawing, marks: Iterable[str]) -> dict[str, Drawing]:
    """For a legend: one square for each of those marks that the drawing has."""
    return {
        mark: Drawing((square,), (*square.cell, 1, 1))
        for mark in marks
        for square in drawing.squares
        if mark in square.marks
    }


def faulty_cells(faults: Iterable[Fault]) -> list[Cell]:
    return [cell for fault in faults for cell in fault.cells]


def ink_names() -> list[tuple[Color, str]]:
    return [(color, say(name)) for color, name in COLOR_NAMES.items()]


def install(app: Flask) -> None:
    app.jinja_env.globals.update(
        COLOR_NAMES=COLOR_NAMES,
        SHAPE_NAMES=SHAPE_NAMES,
        LETTERS=LETTERS,
        SIGNS=SIGNS,
        MARKS=MARKS,
        GOING_OUT_BONUS=GOING_OUT_BONUS,
        QWIRKLE_POINTS=QWIRKLE_POINTS,
        ink_names=ink_names,
        short_forms=short_forms,
        Tile=Tile,
        tile_name=tile_name,
        turn_word=turn_word,
    )
