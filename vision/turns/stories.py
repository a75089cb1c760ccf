"""A story is one way to cut the open tiles into turns, and to give those to players."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from scorer.game.play import changed, drawn
from scorer.game.rotation import following
from scorer.game.table import Table
from scorer.rules.referee import GOING_OUT_BONUS, Reason, Verdict
from scorer.tiles import HAND_SIZE, Board, Cell
from vision.turns.evidence import Evidence, cells_of
from vision.turns.odds import Odds
from vision.turns.seats import Arms, Seat, arms_by_player, learn_seat
from vision.turns.timing import Clock, Pace

UNFINISHED = frozenset({Reason.GAP, Reason.NOT_CONNECTED})
MISPLACED = UNFINISHED | {Reason.NOT_IN_ONE_LINE}


class Owed(NamedTuple):
    """A typed turn whose tiles the stories must supply."""

    id: int
    player: int
    points: int
    later: frozenset[Cell]  # the tiles of later turns on the pad, which it does not count


class Laying(NamedTuple):
    """One turn of a story."""

    player: int
    cells: frozenset[Cell] = frozenset()
    verdict: Verdict = Verdict((), ())
    arms: Arms = ()
    skipped: tuple[int, ...] = ()  # the players before it who laid nothing
    fills: Owed | None = None
    late: bool = False  # it comes after the game's end
    said: bool = False  # the table has said whose it is

    @property
    def points(self) -> int:
        """As it would be scored if it stood."""
        return sum(line.points for line in self.verdict.lines)


class Story(NamedTuple):
    """All but `turn` and `score` is as that turn found it."""

    next: int
    bag: int | None
    hands: tuple[int, ...] | None
    points: tuple[int, ...]  # of its own turns, for each player
    usual: float  # the points of a turn, lately
    seats: tuple[Seat | None, ...]
    owed: tuple[Owed, ...]
    clock: Clock
    over: bool = False
    went_out: int | None = None
    ended: tuple[Laying, ...] = ()
    turn: Laying | None = None  # the last one, while it may still grow
    traded: tuple[int, ...] = ()  # who was seen to trade since the last turn
    ended_at: float = -math.inf  # when the turn before it ended
    weight: float = 0  # the part of the score that is for that turn
    score: float = 0  # the log of its probability, times that of the evidence

    @property
    def turns(self) -> tuple[Laying, ...]:
        return (*self.ended, self.turn) if self.turn and self.turn.cells else self.ended

    @property
    def totals(self) -> tuple[int, ...]:
        end = self.past(self.turn) if self.turn else self
        return end.points if end.went_out is None else changed(end.points, end.went_out, GOING_OUT_BONUS)

    def held_by(self, player: int) -> int:
        return self.hands[player] if self.hands else HAND_SIZE

    def past(self, turn: Laying) -> "Story":
        """With the bag, the hands and the points as they are after the turn."""
        if turn.fills or not turn.cells:
            return self
        bag, hands = drawn(self.bag, self.hands, turn.player, len(turn.cells))
        story = self._replace(bag=bag, hands=hands, points=changed(self.points, turn.player, turn.points))
        return story._replace(over=True, went_out=turn.player) if hands and not hands[turn.player] else story


@dataclass(frozen=True)
class Outset:
    """What all stories start from: the settled turns, and what was learned from them."""

    first: Story
    board: Board
    order: tuple[int, ...]
    arms: tuple[tuple[Arms, ...], ...]  # of each player's settled turns
    played: frozenset[int]  # who has had a turn
    obscured: frozenset[Cell]
    singles: float  # log odds by which this table lays a single tile more often than most
    pace: Pace
    tempo: float
    odds: Odds

    @classmethod
    def of(cls, evidence: Evidence, before: Table, tempo: float, odds: Odds) -> "Outset":
        """`before` is the table as the first open turn found it."""
        owed = tuple(_owed(evidence, before))
        arms = tuple(map(tuple, arms_by_player(before.turns, evidence.arms, len(before.players))))
        usual = odds.first_usual
        for turn in before.turns:
            usual = usual_after(usual, turn.points, odds) if turn.points else usual
        first = Story(
            before.next,
            *((None, None) if owed else (before.bag, before.hands)),
            points=(0,) * len(before.players),
            usual=usual,
            seats=tuple(learn_seat(turns, odds) for turns in arms),
            owed=owed,
            clock=() if evidence.settled_at is None else ((evidence.settled_at, 1.0),),
            over=before.over,
        )
        supplied = cells_of(evidence.owed)
        board = {cell: tile for cell, tile in before.board.items() if cell not in supplied}
        played = frozenset(turn.player for turn in before.turns)
        (assumed, weight), counts = odds.singles, [len(turn.tiles) for turn in before.turns if turn.tiles]
        share = (counts.count(1) + assumed * weight) / (len(counts) + weight)
        singles = math.log(share / (1 - share) * (1 - assumed) / assumed)
        return cls(
            first, board, before.order, arms, played, evidence.obscured, singles, evidence.pace, tempo, odds
        )

    def following(self, player: int) -> int:
        return following(self.order, player)


def _owed(evidence: Evidence, before: Table) -> Iterator[Owed]:
    supplied = cells_of(evidence.owed)
    for turn in evidence.owed:
        at = next(at for at, one in enumerate(before.turns) if one.id == turn.id)
        yield Owed(turn.id, turn.player, turn.points, cells_of(before.turns[at + 1 :]) - supplied)


def usual_after(usual: float, points: int, odds: Odds) -> float:
    return max(2, round(usual + odds.usual_follows * min(points - usual, usual), 1))


def weigh_faults(turn: Laying, finished: bool, photo: bool, odds: Odds) -> float:
    """The log probability that a turn breaks the rules as this one does."""
    if turn.verdict.legal:
        return 0
    reasons, chance = set(turn.verdict.reasons), odds.stands if finished else 1.0
    if photo and reasons & MISPLACED:
        chance *= odds.misplaced_in_photo
    elif Reason.NOT_IN_ONE_LINE in reasons:
        in_line = max(max(Counter(axis).values()) for axis in zip(*turn.cells, strict=True))
        chance *= odds.two_lines ** (len(turn.cells) - in_line)
    elif reasons & UNFINISHED:
        chance *= odds.unfinished
    return math.log(chance * (odds.foul if reasons - MISPLACED else 1))


def weigh_points(turn: Laying, story: Story, outset: Outset, finished: bool) -> float:
    """The log odds that a turn has so many tiles and points."""
    odds, opening = outset.odds, not outset.board and not story.ended
    count, points, held = len(turn.cells), turn.points, story.held_by(turn.player)
    usual = max(2, story.usual * (held + 2) / (HAND_SIZE + 2))  # a smaller hand scores less
    shape = _shape(count, points, usual, opening and not turn.fills, odds) if turn.verdict.legal else 0
    if count == 1:
        shape += outset.singles + odds.short_hand * (HAND_SIZE - held)
    if not turn.fills:
        return shape if finished else max(shape, odds.may_grow)
    # The typed points are given, so only a turn that differs from them can be unlikely for its points.
    typed = turn.fills.points
    weight = shape - _shape(2, typed, usual, False, odds) if turn.verdict.legal else 0
    if points != typed:
        weight += math.log(odds.miscount * odds.miscount_falls ** min(abs(typed - points) - 1, 12))
    return weight if finished or points >= typed else max(weight, 0)


@lru_cache(maxsize=1024)
def _shape(tiles: int, points: int, usual: float, opening: bool, odds: Odds) -> float:
    curve = odds.by_points
    share = min(max(points / usual, curve[0][0]), curve[-1][0])
    (low, worse), (high, better) = next(pair for pair in pairwise(curve) if share <= pair[1][0])
    by_points = worse + (better - worse) * (share - low) / (high - low)
    return odds.by_tiles[min(tiles, HAND_SIZE)] + by_points + odds.opening_tile * tiles * opening


def shares(stories: Sequence[Story]) -> list[float]:
    """The probability of each story."""
    weights = [math.exp(story.score - stories[0].score) for story in stories]
    return [weight / sum(weights) for weight in weights]
