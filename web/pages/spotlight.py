"""What the table display makes of this moment: the move under way, a foul, or else the last turn."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from scorer.game.events import Pass, Reroll, Trade
from scorer.messages import Message
from scorer.rules.referee import Verdict
from scorer.tiles import Board, Cell, Move
from vision.turns.prompts import Kind
from web.games.masking import MaskedVerdict, VisibleTurn, line_tiles
from web.games.view import GameView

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
    hidden: bool = False  # the player counts for themselves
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


def spotlight(view: GameView) -> Spotlight:
    game, seat = view.game, view.player
    prompts = {notice.prompt.kind: notice.prompt for notice in view.notices}
    if (foul := prompts.get(Kind.FOUL)) and foul.verdict:
        return _foul(seat, foul.verdict, game.board, foul.key)
    now = _move(view)
    if view.asked:  # the tiles in question are lit in place of the move's lines
        return replace(now, lights=tuple(Highlight((cell,)) for cell in view.asked), laid=(), asks=True)
    return now


def _move(view: GameView) -> Spotlight:
    game, seat = view.game, view.player
    if view.move and not game.over:
        verdict = view.move_notice.prompt.verdict if view.move_notice else None
        if not verdict:
            return Spotlight(SpotlightKind.LAYING, seat)
        return _laying(seat, verdict, view.move)
    return _played(view, game.turns[-1]) if game.turns else Spotlight(SpotlightKind.OPENING, seat)


def shows_board(view: GameView) -> bool:
    """Not one that has fallen more than a round behind the pad, unless a question is about its tiles."""
    game = view.game
    return bool(view.move or view.asked or (game.board and len(game.unfilled) <= len(game.order)))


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


def _laying(seat: int, verdict: Verdict, move: Move) -> Spotlight:
    lights = _lights(verdict)
    return Spotlight(
        SpotlightKind.LAYING,
        seat,
        verdict.points or None,
        isinstance(verdict, MaskedVerdict),
        verdict.qwirkles,
        lights,
        about=_qwirkles(lights),
        laid=_laid(move),
    )


def _played(view: GameView, turn: VisibleTurn) -> Spotlight:
    lights: tuple[Highlight, ...] = ()
    # The table may have gone on from another board since.
    if turn.verdict and not turn.misfit and line_tiles(turn.verdict).items() <= view.game.board.items():
        lights = _lights(turn.verdict)
    return Spotlight(
        SpotlightKind.PLAYED,
        turn.player,
        None if turn.hidden else turn.points,
        turn.hidden,
        turn.qwirkles,
        lights,
        DEEDS.get(type(turn.play)),
        about=_qwirkles(lights) or f"turn {turn.id}",
        laid=_laid(turn.tiles),
    )


def _laid(move: Move) -> tuple[Highlight, ...]:
    return tuple(Highlight((cell,)) for cell, _ in move)


def _lights(verdict: Verdict) -> tuple[Highlight, ...]:
    if isinstance(verdict, MaskedVerdict):
        return tuple(Highlight(cells, qwirkle=True) for cells in verdict.qwirkle_lines)
    return tuple(Highlight(line.cells, line.points, line.qwirkle) for line in verdict.lines)


def _qwirkles(lights: tuple[Highlight, ...]) -> str:
    return " ".join(sorted(str(light.box) for light in lights if light.qwirkle))
