"""The six mistakes that new tables make, as positions for the referee to judge."""

from dataclasses import dataclass

from scorer.formats.notation import position
from scorer.messages import Message
from scorer.rules.referee import Verdict, judge
from web.pages.drawing import Drawing, draw_move


@dataclass(frozen=True, slots=True)
class Mistake:
    title: Message
    lesson: Message
    drawing: str
    goes_out: bool = False


MISTAKES = (
    Mistake(
        Message("Counting only the new tiles"),
        Message("You score the whole line, the old tiles too."),
        "r1 r2 r3 +r4",
    ),
    Mistake(
        Message("Forgetting the second line"),
        Message("A tile that lies in two lines scores in both."),
        ". . . b4 / . . . y4 / g1 g2 g3 +g4",
    ),
    Mistake(
        Message("Playing in two lines"),
        Message("Each of these would fit, but they are two turns."),
        "b1 b2 +b3 / +o1",
    ),
    Mistake(
        Message("Allowing a duplicate"),
        Message("Look along the whole line, right to its far end."),
        "y6 g6 p6 +y6",
    ),
    Mistake(
        Message("Mixing colour and shape"),
        Message("Matching the neighbour is not enough."),
        "o1 o2 o3 +b3",
    ),
    Mistake(
        Message("Stopping when the bag is empty"),
        Message("Play on. The first to lay their last tile gets 6 more, and that ends the game."),
        "p5 r5 +g5",
        goes_out=True,
    ),
)


def illustrate(mistake: Mistake) -> tuple[Drawing, Verdict]:
    board, move = position(mistake.drawing)
    verdict = judge(board, move)
    return draw_move(board, move, verdict), verdict
