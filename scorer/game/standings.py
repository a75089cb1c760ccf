"""What a game counts for, among many."""

from dataclasses import dataclass

from scorer.game.events import Adopt
from scorer.game.game import Game
from scorer.game.pad import handovers, seat_changes
from scorer.game.paper import on_paper
from scorer.game.table import Ending, Turn


@dataclass(frozen=True, slots=True)
class Result:
    """One player's part in one game. A tie is a win, and a seat counts for whoever had it last."""

    name: str
    total: int
    won: bool
    qwirkles: int
    best_turn: int
    head_start: int = 0
    given: int = 0  # the points with which they joined
    left: bool = False  # then the game is no part of their statistics

    @property
    def scored(self) -> int:
        """The total without the head start, and without the points with which they joined."""
        return max(0, self.total - self.head_start - self.given)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game stands, in as much as a list of games shows."""

    over: bool
    counts: bool  # in the standings: it is over, and something was played
    results: tuple[Result, ...]
    on_paper: bool = False
    to_target: bool = False  # it ended at the score that the table played to


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    games: int
    wins: int
    average: float  # of the final totals, without head starts
    qwirkles: int
    best_turn: int


def outcome(game: Game) -> Outcome:
    counts = game.over and (bool(game.turns) or any(isinstance(one.event, Adopt) for one in game.record))
    own, changes = own_turns(game), seat_changes(game)
    results = tuple(
        Result(
            name,
            total=game.totals[seat],
            won=counts and seat in game.winners,
            qwirkles=sum(turn.qwirkles for turn in own if turn.player == seat),
            best_turn=max((turn.points for turn in own if turn.player == seat), default=0),
            head_start=game.rules.head_start(seat),
            given=sum(change.given for change in changes if change.seat == seat),
            left=seat in game.left,
        )
        for seat, name in enumerate(game.players)
    )
    return Outcome(game.over, counts, results, on_paper(game), game.ending is Ending.REACHED)


def own_turns(game: Game) -> list[Turn]:
    """The turns of those who hold the seats now."""
    since = {handover.seat: handover.index for handover in handovers(game)}
    return [turn for index, turn in enumerate(game.turns) if index >= since.get(turn.player, 0)]


def places(game: Game) -> tuple[int, ...]:
    """By seat, from 1. After two who share the first place comes the third. Those who left come last."""
    ranks = [(seat in game.order, total) for seat, total in enumerate(game.totals)]
    return tuple(1 + sum(other > rank for other in ranks) for rank in ranks)
