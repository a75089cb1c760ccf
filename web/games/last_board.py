"""The photo of a finished game's last board, with what was read in it.

It is kept among the game's photos. The reading is a comment in the JPEG, so no backup, merge or removal can
part the two.
"""

import json
from dataclasses import dataclass

from scorer.formats.parsing import fields_of, parse_board, parse_cell
from scorer.formats.public_json import board_json, cell_json
from scorer.rules.referee import Line, beyond_doubt, board_faults, lines_through
from scorer.tiles import Board, Cell
from web.games.store.database import UNREADABLE

LAST_BOARD = 0  # stands for a turn's id among the photos. Turns have ids from 1
START, COMMENT = b"\xff\xd8", b"\xff\xfe"  # JPEG markers. A comment's two bytes of length count themselves


@dataclass(frozen=True, slots=True)
class LastBoard:
    jpeg: bytes  # each tile on its cell, with a rim of half a tile, and nothing else of the photo
    tiles: Board
    doubts: frozenset[Cell]

    @property
    def qwirkles(self) -> list[Line]:
        return [line for line in self._lines if line.qwirkle]

    @property
    def faulty_lines(self) -> list[Line]:
        """Those that break a rule whatever the doubtful tiles really are."""
        faults = beyond_doubt(board_faults(self.tiles), self.tiles, self.doubts)
        return [line for line in self._lines if any(set(one.cells) <= set(line.cells) for one in faults)]

    @property
    def _lines(self) -> tuple[Line, ...]:
        return lines_through(self.tiles, sorted(self.tiles))


def pack_last_board(board: LastBoard) -> bytes:
    reading = {"board": board_json(board.tiles), "doubts": [cell_json(cell) for cell in sorted(board.doubts)]}
    comment = json.dumps(reading, separators=(",", ":")).encode()
    return START + COMMENT + (len(comment) + 2).to_bytes(2) + comment + board.jpeg.removeprefix(START)


def unpack_last_board(packed: bytes) -> LastBoard | None:
    """A damaged one is no photo, and the table can take another."""
    try:
        end = 4 + int.from_bytes(packed[4:6])
        reading = fields_of(json.loads(packed[6:end]), "reading")
        tiles, doubts = parse_board(reading["board"]), frozenset(map(parse_cell, reading["doubts"]))
    except UNREADABLE:
        return None
    return LastBoard(START + packed[end:], tiles, doubts) if tiles else None
