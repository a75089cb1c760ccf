"""Six tips for the rules page, each with a position in which the strategy follows it."""

from dataclasses import dataclass

from scorer.formats.notation import position, tile
from scorer.messages import Message
from scorer.tiles import Board, Move, Tile


@dataclass(frozen=True, slots=True)
class Tip:
    title: Message
    lesson: Message
    board: Board
    hand: tuple[Tile, ...]
    move: Move  # the one to make; empty for a trade
    tempting: Move  # a worse one on the same board, where that helps to see the point
    give: tuple[Tile, ...]  # the tiles to trade
    bag: int | None


def tip(
    title: Message,
    lesson: Message,
    drawing: str,
    hand: str,
    tempting: str = "",
    give: str = "",
    bag: int | None = None,
) -> Tip:
    board, move = position(drawing)
    held, given = (tuple(map(tile, words.split())) for words in (hand, give))
    return Tip(title, lesson, board, held, move, position(tempting)[1], given, bag)


TIPS = (
    tip(
        Message("Score in two directions"),
        Message("Lay your tiles alongside a line, and each of them counts twice."),
        ". +g2 +g3 / b1 b2 b3",
        hand="g2 g3 y5 o6 p4 r5",
        tempting=". . +g3 +g2 / b1 b2 b3",
    ),
    tip(
        Message("Leave no line of five"),
        Message(
            "It offers the next player 12 points. Take a little less, and let someone else lay the fifth."
        ),
        ". / . . +g3 +g4 / b1 b2 b3 b4",
        hand="g3 g4 b5 o5 p5 o6",
        tempting=". . . . +o5 / . . . . +p5 / b1 b2 b3 b4 +b5",
    ),
    tip(
        Message("Count the tiles"),
        Message(
            "There are three of each. When all three that a line lacks are down, its fifth tile is safe."
        ),
        ". . r6 / +r5 r1 r2 r3 r4 / . r6 . r6",
        hand="r5 p2 o4 b3 g1 y1",
    ),
    tip(
        Message("Block"),
        Message(
            "If you cannot finish a line of five, put a tile that the sixth does not match beside its end."
        ),
        ". . . . . +b5 +o5 / . y1 y2 y3 y4 y5 / b2 b1 . . . g5 / . . . . . r5",
        hand="b5 o5 g6 r1 p6 p4",
        tempting=". / . y1 y2 y3 y4 y5 / b2 b1 . . . g5 / . . . . . r5 / . . . . +b5 +o5",
    ),
    tip(
        Message("Trade with a purpose"),
        Message(
            "When a turn would bring next to nothing, keep the tiles that go together and trade the rest."
        ),
        ". / y1 b1",
        hand="g3 g4 g5 g6 g6 y2",
        tempting="+y2 / y1 b1",
        give="g6 y2",
    ),
    tip(
        Message("Go out first"),
        Message(
            "Once the bag is empty, plan for your last tile. It brings 6 more, and nobody plays after you."
        ),
        ". g2 . . y2 / . g5 r5 b5 y5 / . g3 . . y3 / +o1 g1 / +o5",
        hand="o1 o5",
        tempting=". g2 . . y2 / +o5 g5 r5 b5 y5 / . g3 . . y3 / . g1",
        bag=0,
    ),
)
