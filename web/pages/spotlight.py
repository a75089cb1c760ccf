"""What the table display makes of this moment: the move under way, a foul, or else the last turn."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from scorer.game.events import Pass, Reroll, Trade
from scorer.game.table import Turn
from scorer.messages import Message
from scorer.rules.referee import Line, Verdict
from scorer.tiles import Board, Cell, Move
from vision.turns.prompts import Kind
from web.games.state import GameState

CELL = 100  # in the units of a board's drawing
MARGIN = 95  # round the board: room for a line's points
LEAST_SPAN = 7  # cells; an opening is not blown up beyond that
LABEL_REACH = 86  # from the middle of a line's last tile to that of its points

DEEDS = {Trade: Message("trades"), Pass: Message("passes"), Reroll: Message("re-rolls")}

Box = tuple[int, int, int, int]  # left, top, width and height


class SpotlightKind(StrEnum):
    OPENING = auto()
    LAYING = auto()  # a camera sees tiles that are not yet on the pad
    FOUL = auto()
    PLAYED = auto()


@dataclass(frozen=True, slots=True)
class Highlight:
    """A frame round a line, or round one tile that offends."""

    cells: tuple[Cell, ...]
    points: int | None = None
    qwirkle: bool = False
    old: bool = False  # a tile that a foul clashes with, and that stays

    @property
    def box(self) -> Box:
        (left, top), (right, bottom) = min(self.cells), max(self.cells)
        return left * CELL, top * CELL, (right - left + 1) * CELL, (bottom - top + 1) * CELL

    @property
    def label(self) -> tuple[int, int]:
        """Just past the line's end, where no tile can lie."""
        (left, _), (x, y) = min(self.cells), max(self.cells)
        across, down = (LABEL_REACH, 0) if x > left else (0, LABEL_REACH)
        return x * CELL + CELL // 2 + across, y * CELL + CELL // 2 + down


@dataclass(frozen=True, slots=True)
class Spotlight:
    stage: SpotlightKind
    seat: int
    points: int | None = None  # None while they are not known, or must not be told
    veiled: bool = False  # the player counts for themselves
    qwirkles: int = 0
    lights: tuple[Highlight, ...] = ()
    word: Message | None = None  # for a turn that laid nothing
    rules: tuple[Message, ...] = ()  # that a foul breaks
    about: str = ""  # the same for as long as it is the same foul, or the same Qwirkle
    laid: tuple[Highlight, ...] = ()  # the move's tiles, which stay bright outside the lit lines too
    asks: bool = False  # the lights are on the tiles of a question

    @property
    def addends(self) -> list[int]:
        return [light.points for light in self.lights if light.points]


def spotlight(sheet: GameState) -> Spotlight:
    game, seat = sheet.game, sheet.feedback.player
    prompts = {notice.prompt.kind: notice.prompt for notice in sheet.notices}
    if (foul := prompts.get(Kind.FOUL)) and foul.verdict:
        return _foul(seat, foul.verdict, game.board, foul.key)
    now = _move(sheet)
    if sheet.asked:  # the tiles in question are lit in place of the move's lines
        return replace(now, lights=tuple(Highlight((cell,)) for cell in sheet.asked), laid=(), asks=True)
    return now


def _move(sheet: GameState) -> Spotlight:
    game, seat = sheet.game, sheet.feedback.player
    if sheet.feedback.move and not game.over:
        verdict = sheet.move_notice.prompt.verdict if sheet.move_notice else None
        if not verdict:
            return Spotlight(SpotlightKind.LAYING, seat)
        return _laying(seat, verdict, sheet.feedback.move, sheet.hides(seat))
    return _played(sheet, game.turns[-1]) if game.turns else Spotlight(SpotlightKind.OPENING, seat)


def shows_board(sheet: GameState) -> bool:
    """Not one that has fallen more than a round behind the pad, unless a question is about its tiles."""
    game = sheet.game
    return bool(sheet.feedback.move or sheet.asked or (game.board and len(game.unfilled) <= len(game.order)))


def frame(bounds: Box) -> Box:
    """What the display shows of a board with these bounds in cells, in the drawing's units."""
    left, top, width, height = (side * CELL for side in bounds)
    across, down = (max(MARGIN, (LEAST_SPAN * CELL - side) // 2) for side in (width, height))
    return left - across, top - down, width + 2 * across, height + 2 * down


def _foul(seat: int, verdict: Verdict, board: Board, about: str) -> Spotlight:
    cells = sorted({cell for fault in verdict.faults for cell in fault.cells})
    rules = {fault.reason: fault.sentence for fault in verdict.faults}
    lights = tuple(Highlight((cell,), old=cell in board) for cell in cells)
    return Spotlight(SpotlightKind.FOUL, seat, lights=lights, rules=tuple(rules.values()), about=about)


def _laying(seat: int, verdict: Verdict, move: Move, veiled: bool) -> Spotlight:
    points, lights = None if veiled else verdict.points, _lights(verdict.lines, veiled)
    about = _qwirkles(lights)
    return Spotlight(
        SpotlightKind.LAYING, seat, points, veiled, verdict.qwirkles, lights, about=about, laid=_laid(move)
    )


def _played(sheet: GameState, turn: Turn) -> Spotlight:
    veiled, board = turn in sheet.hidden, sheet.game.board
    lines = turn.verdict.lines if turn.verdict and not turn.misfit else ()
    # The table may have gone on from another board since.
    lying = all(tuple(map(board.get, line.cells)) == line.tiles for line in lines)
    lights = _lights(lines if lying else (), veiled)
    points, about = None if veiled else turn.points, _qwirkles(lights) or f"turn {turn.id}"
    word, laid = DEEDS.get(type(turn.play)), _laid(turn.tiles)
    return Spotlight(
        SpotlightKind.PLAYED, turn.player, points, veiled, turn.qwirkles, lights, word, about=about, laid=laid
    )


def _laid(move: Move) -> tuple[Highlight, ...]:
    return tuple(Highlight((cell,)) for cell, _ in move)


def _lights(lines: tuple[Line, ...], veiled: bool) -> tuple[Highlight, ...]:
    """Whoever counts has to find the lines too. A Qwirkle is cheered all the same."""
    if veiled:
        return tuple(Highlight(line.cells, qwirkle=True) for line in lines if line.qwirkle)
    return tuple(Highlight(line.cells, line.points, line.qwirkle) for line in lines)


def _qwirkles(lights: tuple[Highlight, ...]) -> str:
    return " ".join(sorted(str(light.box) for light in lights if light.qwirkle))
