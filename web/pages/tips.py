"""The six tips, as the rules page draws them."""

from dataclasses import dataclass, replace

from scorer.coach.counting import beyond, lines_of_five, without
from scorer.coach.tips import TIPS, Tip
from scorer.rules.referee import GOING_OUT_BONUS, Verdict, judge
from scorer.tiles import CLASSIC, Move, Tile
from web.pages.drawing import Drawing, draw_move


@dataclass(frozen=True, slots=True)
class TipDiagram:
    drawing: Drawing
    verdict: Verdict
    bonus: int
    opens: Tile | None  # the tile with which the next player could make a Qwirkle
    safe: Tile | None  # the one that a line of five waits for in vain
    spent: bool  # because all of them are down


@dataclass(frozen=True, slots=True)
class Lesson:
    tip: Tip
    tempting: TipDiagram | None
    better: TipDiagram | None  # None for a trade
    keep: list[Tile]


def lessons() -> list[Lesson]:
    return [lesson(tip) for tip in TIPS]


def lesson(tip: Tip) -> Lesson:
    figures = [figure(tip, move) if move else None for move in (tip.tempting, tip.move)]
    cells = [square.cell for one in figures if one for square in one.drawing.squares]
    (left, *_, right), (top, *_, bottom) = (sorted(axis) for axis in zip(*cells, strict=True))
    bounds = left, top, right - left + 1, bottom - top + 1  # the same for both, so that they can be compared
    tempting, better = (one and replace(one, drawing=replace(one.drawing, bounds=bounds)) for one in figures)
    return Lesson(tip, tempting, better, without(tip.hand, tip.give))


def figure(tip: Tip, move: Move) -> TipDiagram:
    """The move, with what could become of a line of five afterwards."""
    after, verdict = {**tip.board, **dict(move)}, judge(tip.board, move)
    fives = () if tip.bag == 0 else lines_of_five(after, CLASSIC)  # they would distract from the race
    wanted = {end: line.needs for line in fives if line.open for end in line.ends}
    safe = [line for line in fives if not line.open]
    spent = [cell for line in safe for cell, tile in after.items() if tile == line.needs]
    dead = [end for line in safe for end in beyond(line.cells)]
    return TipDiagram(
        draw_move({**tip.board, **wanted}, move, None, wanted=wanted, dead=dead, spent=spent),
        verdict,
        GOING_OUT_BONUS * (tip.bag == 0 and len(move) == len(tip.hand)),
        opens=next(iter(wanted.values()), None),
        safe=safe[0].needs if safe else None,
        spent=bool(spent),
    )
