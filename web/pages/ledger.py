"""Check my total: the steps by which one player's total came about."""

from dataclasses import dataclass
from enum import StrEnum, auto

from scorer.game.pad import PadBox
from web.games.masking import VisibleTurn
from web.games.view import GameView
from web.pages.drawing import Drawing, draw_move


class PointsSource(StrEnum):
    """Where a step's points come from."""

    HEAD_START = auto()
    TURN = auto()
    TABLE = auto()  # it has said the total: for a game that was under way or on paper, or on joining
    GOING_OUT = auto()  # of a player who had no turn


@dataclass(frozen=True, slots=True)
class LedgerLine:
    source: PointsSource
    before: int
    total: int
    turn: VisibleTurn | None = None


def ledger(view: GameView, seat: int) -> list[LedgerLine]:
    """Each line begins with the total of the one before, and the last one ends with the player's total."""
    game, lines = view.game, list[LedgerLine]()

    def reach(total: int, source: PointsSource, turn: VisibleTurn | None = None) -> None:
        before = lines[-1].total if lines else 0
        if turn or total != before:
            lines.append(LedgerLine(source, before, total, turn))

    reach(game.rules.head_start(seat), PointsSource.HEAD_START)
    for box in _boxes_of(view, seat):
        turn = game.turns[box.index]
        reach(box.total - turn.points - turn.bonus, PointsSource.TABLE)
        reach(box.total, PointsSource.TURN, turn)
    bonus = sum(line.turn.bonus for line in lines if line.turn)
    reach(game.scores[seat] + bonus, PointsSource.TABLE)
    reach(game.totals[seat], PointsSource.GOING_OUT)
    return lines


def draw_own_tiles(view: GameView, seat: int, turn: VisibleTurn | None) -> Drawing:
    """Today's board, with all the player's tiles marked, and that turn's tiles and lines."""
    game = view.game
    own = [cell for one in game.turns if one.player == seat for cell, _ in one.tiles if cell in game.board]
    return draw_move(game.board, turn.tiles if turn else (), turn.verdict if turn else None, own=own)


def _boxes_of(view: GameView, seat: int) -> list[PadBox]:
    return [box for row in view.pad.rounds if (box := row[seat])]
