"""The photo of a game's last board, as the picture to share shows it."""

from base64 import b64encode
from dataclasses import dataclass

from scorer.messages import Message
from scorer.rules.referee import Line
from web.games.last_board import LastBoard
from web.pages.i18n import say
from web.pages.poster import INNER, LARGEST_TILE, TALLEST_BOARD

CORNER = 24  # pixels: the photo keeps clear of the round corners of the patch on which it lies
Box = tuple[float, float, int, int]  # left, top, width and height, in tiles


@dataclass(frozen=True, slots=True)
class MarkedPhoto:
    address: str  # it holds the JPEG, because the picture has to stand alone
    columns: int  # with the photo's rim
    rows: int
    tile: float  # pixels
    qwirkles: list[Box]
    faults: list[Box]


def mark_photo(board: LastBoard) -> MarkedPhoto:
    xs, ys = zip(*board.tiles, strict=True)
    columns, rows = max(xs) - min(xs) + 2, max(ys) - min(ys) + 2

    def box(line: Line) -> Box:
        (left, top), (right, bottom) = line.cells[0], line.cells[-1]
        return left - min(xs) + 0.5, top - min(ys) + 0.5, right - left + 1, bottom - top + 1

    return MarkedPhoto(
        f"data:image/jpeg;base64,{b64encode(board.jpeg).decode()}",
        columns,
        rows,
        min(LARGEST_TILE, (INNER - 2 * CORNER) / columns, TALLEST_BOARD / rows),
        list(map(box, board.qwirkles)),
        list(map(box, board.faulty_lines)),
    )


def caption(board: LastBoard) -> list[str]:
    """What the photo shows. It names the number of tiles, by which one sees that a part was missed."""
    parts = [
        Message("Tiles: %(count)d", count=len(board.tiles)),
        Message("Qwirkles: %(count)d", count=len(board.qwirkles)),
    ]
    if faulty := len(board.faulty_lines):
        parts.append(Message("Faulty lines: %(count)d", count=faulty))
    return list(map(say, parts))
