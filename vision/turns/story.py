"""One story of a game: where its turns end, whose they are, and who laid nothing."""

import math
from collections import Counter
from typing import NamedTuple

from scorer.game.play import changed, drawn
from scorer.rules.referee import GOING_OUT_BONUS, Reason, Verdict
from scorer.tiles import HAND_SIZE, Cell
from vision.turns import odds
from vision.turns.clues import Pin
from vision.turns.seats import Laid, Seat, remembering

UNFINISHED = {Reason.GAP, Reason.NOT_CONNECTED}
MISPLACED = {Reason.NOT_IN_ONE_LINE, *UNFINISHED}


class Owed(NamedTuple):
    """A typed turn whose tiles have not yet been seen."""

    id: int
    player: int
    points: int
    later: frozenset[Cell] = frozenset()  # tiles entered by hand for later turns, which it does not count


class Laying(NamedTuple):
    """The tiles of one turn, as a story has them."""

    player: int
    cells: frozenset[Cell] = frozenset()
    verdict: Verdict = Verdict((), ())
    fills: Owed | None = None
    skipped: int = 0  # players before it who laid nothing
    bag_empty: bool = False  # so they passed
    late: bool = False  # it comes after the game's end
    overdrawn: bool = False  # it has more tiles than the hand should have held
    laid: Laid = Laid()
    weight: float = 0  # the part of the story's score that is for its shape and its faults
    ending: float = 0  # what is added to that, if it grows no more

    @property
    def points(self) -> int:
        """As it would be scored if it stood."""
        return sum(line.points for line in self.verdict.lines)


class Habits(NamedTuple):
    """Counts of this table's further tiles of a turn."""

    together: int = 0
    piecemeal: int = 0
    thinks: float = 0

    @property
    def piecemeal_share(self) -> float:
        assumed = odds.PIECEMEAL * odds.PIECEMEAL_WEIGHT
        return (self.piecemeal + assumed) / (self.piecemeal + self.together + odds.PIECEMEAL_WEIGHT)

    @property
    def think_share(self) -> float:
        return (self.thinks + odds.THINKS * odds.THINKS_WEIGHT) / (self.piecemeal + odds.THINKS_WEIGHT)


class Story(NamedTuple):
    next: int
    bag: int | None
    hands: tuple[int, ...] | None
    seats: tuple[Seat, ...]
    points: tuple[int, ...]  # of the turns that it tells itself
    score: float = 0  # the log of its probability, times that of the clues
    told: tuple[Laying | Pin, ...] = ()
    turn: Laying | None = None  # may still grow; the fields above are as it found them, but for `next`
    owed: tuple[Owed, ...] = ()
    over: bool = False
    usual: float = odds.FIRST_USUAL  # the points of a turn, lately
    habits: Habits = Habits()
    reseated: int = 0  # how much was told when people last changed seats

    @property
    def parts(self) -> tuple[Laying | Pin, ...]:
        return (*self.told, self.turn) if self.turn else self.told

    @property
    def layings(self) -> list[Laying]:
        return [part for part in self.parts if isinstance(part, Laying)]

    @property
    def totals(self) -> tuple[int, ...]:
        """Stories with the same totals need not be told apart."""
        end = self.closed()
        out = end.hands.index(0) if end.hands and 0 in end.hands else None
        return end.points if out is None else changed(end.points, out, GOING_OUT_BONUS)

    def held_by(self, player: int) -> int:
        return self.hands[player] if self.hands else HAND_SIZE

    def closed(self) -> "Story":
        """With its last turn at an end."""
        if not (turn := self.turn):
            return self
        return self.having_laid(turn.player, len(turn.cells), turn.laid)._replace(
            score=self.score + turn.ending + (0 if turn.verdict.legal else math.log(odds.STANDS)),
            told=(*self.told, turn),
            turn=None,
            points=changed(self.points, turn.player, 0 if turn.fills else turn.points),
            usual=max(
                2, round(self.usual + odds.USUAL_FOLLOWS * min(turn.points - self.usual, self.usual), 1)
            ),
        )

    def having_laid(self, player: int, count: int, laid: Laid) -> "Story":
        bag, hands = drawn(self.bag, self.hands, player, count)
        seats = (*self.seats[:player], remembering(self.seats[player], laid), *self.seats[player + 1 :])
        out = bool(count and hands and hands[player] == 0)
        return self._replace(bag=bag, hands=hands, seats=seats, over=self.over or out)

    def resumed(self) -> "Story":
        """With play going on, though the game seemed over."""
        return self._replace(over=False, hands=None if self.hands and 0 in self.hands else self.hands)


def weighed(turn: Laying, usual: float, opening: bool, photo: bool) -> tuple[float, float]:
    """The turn's `weight` and `ending`. In a photo it is over already."""
    count, points = len(turn.cells), turn.points
    reasons = {fault.reason for fault in turn.verdict.faults}
    chance = odds.MISCOUNTED_BAG if turn.overdrawn else 1.0
    if photo and reasons & MISPLACED:
        chance *= odds.MISPLACED_IN_PHOTO
    elif Reason.NOT_IN_ONE_LINE in reasons:
        in_line = max(max(Counter(axis).values()) for axis in zip(*turn.cells, strict=True))
        chance *= odds.TWO_LINES ** (count - in_line)
    elif reasons & UNFINISHED:
        chance *= odds.UNFINISHED
    chance *= odds.FOUL if reasons - MISPLACED else 1
    faults = math.log(chance)
    if turn.fills:
        # The typed points are given, so only a turn that differs from them can be unlikely for its points.
        given = odds.shape(odds.USUAL_TILES, turn.fills.points, usual, False)
        over = math.log(odds.miscounted(turn.fills.points, points))
        over += 0 if reasons else odds.shape(count, points, usual, False) - given
        under_way = over if photo or points >= turn.fills.points else max(over, 0)
    else:
        over = 0 if reasons else odds.shape(count, points, usual, opening)
        under_way = over if photo else max(over, odds.MAY_GROW)
    return faults + under_way, over - under_way
