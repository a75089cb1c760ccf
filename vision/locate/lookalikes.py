"""Doubts a colour on which a foul or a Qwirkle hangs, until the table has shown its look-alike.

Some sets and some lights give purple the look of blue, or orange that of red. One tile cannot show that.
A board that holds both inks, and on which they differ, shows that it is not so.
"""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from scorer.rules.referee import judge_in_play
from scorer.tiles import Board, Cell, Color, Shape, Tile
from vision.read.inks import UNKNOWN, chroma

COLORS, SHAPES = list(Color), list(Shape)
LOOKALIKES = {
    Color.BLUE: Color.PURPLE,
    Color.PURPLE: Color.BLUE,
    Color.RED: Color.ORANGE,
    Color.ORANGE: Color.RED,
}
DISTINCT = 0.1  # on the colour wheel; one ink varies less than this across a picture
# Degrees of hue at which either ink of a pair can appear. Cameras turn purple into a pure blue, but
# orange into no red that leans toward purple.
IN_BETWEEN = ((2, 20), (190, 250))
SHARED = 0.45  # of a doubted colour's probability: nearly half, so that the likeliest tile stays so


class MoveKind(Enum):
    FOUL = auto()
    ORDINARY = auto()
    QWIRKLE = auto()


def doubted_by_the_rules(
    odds: np.ndarray,
    known: np.ndarray,
    cells: Sequence[Cell],
    shapes: np.ndarray,
    measured: np.ndarray,
    board: Board,
) -> np.ndarray:
    """As `palette.doubted`, for tiles on and beside a board. `measured` is what `inks.measure` gives.

    An ordinary move is believed, though its look-alike would be a foul. Players seldom foul, and otherwise
    most early moves would be asked about.
    """
    inks = np.where(known == UNKNOWN, odds.argmax(axis=1), known).tolist()
    colors = [COLORS[ink] if ink < len(COLORS) else None for ink in inks]  # white is like no other ink
    new = [index for index, cell in enumerate(cells) if cell not in board]
    move = {cells[at]: Tile(colors[at] or Color.PURPLE, SHAPES[shapes[at].argmax()]) for at in new}
    tones = chroma(measured[:, :3])
    fouls, qwirkles = [], []
    for index in new:
        cell, color = cells[index], colors[index]
        if color not in LOOKALIKES or _told_apart(color, colors, tones, board):
            continue
        swapped = move | {cell: Tile(LOOKALIKES[color], move[cell].shape)}
        as_read, otherwise = _outcome(board, move, cell), _outcome(board, swapped, cell)
        if as_read is MoveKind.FOUL and otherwise is not MoveKind.FOUL:
            fouls.append(index)
        elif as_read is MoveKind.QWIRKLE and otherwise is MoveKind.FOUL and _in_between(tones[index]):
            qwirkles.append(index)
    # One question will do for a Qwirkle: about the tile that is least like the others of its colour.
    qwirkles.sort(key=lambda at: -np.linalg.norm(tones[at] - _usual(colors[at], colors, tones)))
    odds = odds.copy()
    for index in fouls + qwirkles[:1]:
        first, second = inks[index], COLORS.index(LOOKALIKES[COLORS[inks[index]]])
        both = odds[index, first] + odds[index, second]
        odds[index, second] = max(odds[index, second], SHARED * both)
        odds[index, first] = both - odds[index, second]
    return odds


def _in_between(tone: np.ndarray) -> bool:
    hue = np.degrees(np.arctan2(tone[1], tone[0])) % 360
    return any(low < hue < high for low, high in IN_BETWEEN)


def _usual(color: Color | None, colors: list[Color | None], tones: np.ndarray) -> np.ndarray:
    return np.median(tones[[one is color for one in colors]], axis=0)


def _told_apart(color: Color, colors: list[Color | None], tones: np.ndarray, board: Board) -> bool:
    """Whether the colour's look-alike is on the table too, and is not seen to look the same."""
    other = LOOKALIKES[color]
    if other not in colors:
        white = other is Color.PURPLE and None in colors
        return white or any(tile.color is other for tile in board.values())
    return bool(np.linalg.norm(_usual(color, colors, tones) - _usual(other, colors, tones)) > DISTINCT)


def _outcome(board: Board, move: Board, cell: Cell) -> MoveKind:
    """Of the lines through one tile of the move, which may not be whole yet."""
    rest = {**board, **{other: tile for other, tile in move.items() if other != cell}}
    verdict = judge_in_play(rest, [(cell, move[cell])])
    if verdict.lines and not verdict.legal:
        return MoveKind.FOUL
    return MoveKind.QWIRKLE if verdict.qwirkles else MoveKind.ORDINARY
