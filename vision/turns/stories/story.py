"""A story is one way to cut the open tiles into turns, and to give those to players."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scorer.game.play import add_at_seat, draw_tiles
from scorer.rules.referee import GOING_OUT_BONUS, Verdict
from scorer.tiles import HAND_SIZE, Cell
from vision.turns.stories.seats import Arms, Seat
from vision.turns.timing import Clock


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
    photographed: bool = False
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
    seats: tuple[Seat, ...]
    owed: tuple[Owed, ...]
    clock: Clock
    over: bool = False
    went_out: int | None = None
    ended: tuple[Laying, ...] = ()
    turn: Laying | None = None  # the last one, while it may still grow
    traded: tuple[int, ...] = ()  # who was seen to trade since the last turn
    ended_at: float | None = None  # when the turn before it ended, if a camera saw that
    weight: float = 0  # the part of the score that is for that turn
    score: float = 0  # the log of its probability, times that of the evidence

    @property
    def turns(self) -> tuple[Laying, ...]:
        return (*self.ended, self.turn) if self.turn and self.turn.cells else self.ended

    @property
    def totals(self) -> tuple[int, ...]:
        end = self.past(self.turn) if self.turn else self
        return end.points if end.went_out is None else add_at_seat(end.points, end.went_out, GOING_OUT_BONUS)

    def times(self, chance: float) -> "Story":
        return self if chance == 1 else self._replace(score=self.score + math.log(chance))

    def held_by(self, player: int) -> int:
        return self.hands[player] if self.hands else HAND_SIZE

    def past(self, turn: Laying) -> "Story":
        """With the bag, the hands and the points as they are after the turn."""
        if turn.fills or not turn.cells:
            return self
        bag, hands = draw_tiles(self.bag, self.hands, turn.player, len(turn.cells))
        story = self._replace(bag=bag, hands=hands, points=add_at_seat(self.points, turn.player, turn.points))
        return story._replace(over=True, went_out=turn.player) if hands and not hands[turn.player] else story


def shares(stories: Sequence[Story]) -> list[float]:
    """The probability of each story."""
    weights = [math.exp(story.score - stories[0].score) for story in stories]
    return [weight / sum(weights) for weight in weights]
