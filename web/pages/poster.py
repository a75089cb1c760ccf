"""The picture of a finished game, laid out for an SVG that stands alone.

Nothing here can measure a font, so widths are those of a wide one.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from scorer.tiles import Board, Color
from web.pages.drawing import Drawing, draw

WIDTH, MARGIN = 1080, 60  # pixels, as are all lengths here
INNER = WIDTH - 2 * MARGIN
FELT_RIM = 36
LARGEST_TILE, TALLEST_BOARD = 120, 1000
# A picture has no style sheet: these are the inks of board.css, and the light seats of base.css.
INKS = {
    Color.RED: "#e2333c",
    Color.ORANGE: "#fc8b00",
    Color.YELLOW: "#fff531",
    Color.GREEN: "#4be896",
    Color.BLUE: "#42b6ff",
    Color.PURPLE: "#a04aec",
}
SEATS = {
    "blue": "#1c81ca",
    "orange": "#e16923",
    "green": "#159d37",
    "violet": "#b81dd7",
    "gold": "#bc941a",
    "pink": "#e54386",
    "teal": "#15998e",
    "indigo": "#483ae4",
}


@dataclass(frozen=True, slots=True)
class Felt:
    drawing: Drawing
    height: int


def felt(board: Board) -> Felt:
    drawing = draw(board, {})
    _, _, columns, rows = drawing.bounds
    tile = min(LARGEST_TILE, (INNER - 2 * FELT_RIM) / columns, TALLEST_BOARD / rows)
    return Felt(drawing, round(max(tile * rows, LARGEST_TILE) + 2 * FELT_RIM))


def ems(text: str) -> float:
    return sum(map(_em, text))


def fit_size(text: str, size: int, room: int) -> int:
    """The size, or a smaller one at which the text fits the room."""
    return min(size, int(room / max(1.0, ems(text))))


def wrap(text: str, size: int, room: int) -> list[str]:
    """Its own line breaks are kept. A word that is longer than a line is cut."""
    return [
        line
        for paragraph in text.splitlines()
        if paragraph.strip()
        for line in _lines(paragraph, room / size)
    ]


def as_xml(svg: str) -> str:
    """Without the two characters that a name or a note may hold, and XML may not."""
    return re.sub("[\ufffe\uffff]", "", svg).strip()


def _lines(paragraph: str, room: float) -> Iterator[str]:
    line = ""
    for word in paragraph.split():
        for piece in [f" {word}"] if ems(word) <= room else f" {word}":
            if ems((line + piece).strip()) > room:
                yield line.strip()
                line = ""
            line += piece
    yield line.strip()


def _em(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or unicodedata.category(letter) == "So":
        return 1.25
    if letter in "MWmw@%—…":
        return 1.1
    if letter in " ijlI.,:;'!|":
        return 0.36
    return 0.8 if letter.isupper() or not letter.isascii() else 0.66
