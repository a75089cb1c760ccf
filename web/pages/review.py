"""The review's pictures: a move with the tiles round it."""

from dataclasses import dataclass

from scorer.review.positions import Position
from scorer.rules.referee import Verdict, judge_in_play
from scorer.tiles import Move
from web.pages.drawing import Drawing, close_up, draw_move


@dataclass(frozen=True, slots=True)
class MoveFigure:
    drawing: Drawing | None
    verdict: Verdict


def move_figure(position: Position, move: Move) -> MoveFigure:
    """It shows each line that the move scores in. A foul scores in none, and has no drawing."""
    verdict = judge_in_play(position.board, move)
    return MoveFigure(close_up(draw_move(position.board, move, verdict), "counted"), verdict)
