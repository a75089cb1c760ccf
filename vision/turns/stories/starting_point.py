"""What all stories start from: the settled turns, and what was learned from them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from scorer.game.rotation import following
from scorer.game.table import Table
from scorer.tiles import Board, Cell, rim
from vision.turns.evidence.open_turns import Evidence, cells_of
from vision.turns.odds import Odds, odds_ratio, tempo
from vision.turns.stories.seats import Arms, arms_by_player, learn_seat
from vision.turns.stories.story import Owed, Story
from vision.turns.timing import Pace

FEWEST_PLACES = 12  # beside a board, with its open turns


@dataclass(frozen=True)
class StartingPoint:
    first: Story  # with no turn yet
    board: Board
    order: tuple[int, ...]
    arms: tuple[tuple[Arms, ...], ...]  # of each player's settled turns
    laid_last: Mapping[int, bool]  # for each player who has had a turn, whether their last one scored
    obscured: frozenset[Cell]
    singles: float  # log odds by which this table lays a single tile more often than most
    pace: Pace
    tempo: float
    odds: Odds

    @classmethod
    def of(cls, evidence: Evidence, before: Table, odds: Odds) -> "StartingPoint":
        """`before` is the table as the first open turn found it."""
        owed = tuple(_owed_turns(evidence, before))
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
        laid_last = {turn.player: bool(turn.points) for turn in before.turns}
        singles = math.log(
            odds_ratio(odds.singles, [len(one.tiles) == 1 for one in before.turns if one.tiles])
        )
        return cls(
            first,
            board,
            before.order,
            arms,
            laid_last,
            frozenset(evidence.obscured),
            singles,
            evidence.pace,
            tempo(evidence.quiet),
            odds,
        )

    @cached_property
    def hidden_share(self) -> float:
        """Of the places beside the board, those that the camera cannot see."""
        if not self.obscured:
            return 0
        return min(1, len(self.obscured.difference(self.board)) / max(FEWEST_PLACES, len(rim(self.board))))

    def following(self, player: int) -> int:
        return following(self.order, player)


def _owed_turns(evidence: Evidence, before: Table) -> Iterator[Owed]:
    supplied = cells_of(evidence.owed)
    for turn in evidence.owed:
        at = next(at for at, one in enumerate(before.turns) if one.id == turn.id)
        yield Owed(turn.id, turn.player, turn.points, cells_of(before.turns[at + 1 :]) - supplied)


def usual_after(usual: float, points: int, odds: Odds) -> float:
    return max(2, round(usual + odds.usual_follows * min(points - usual, usual), 1))
