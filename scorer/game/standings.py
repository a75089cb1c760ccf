"""What a game counts for, among many."""

from dataclasses import dataclass

from scorer.game.events import Adopt
from scorer.game.game import Game
from scorer.game.pad import handovers


@dataclass(frozen=True, slots=True)
class Result:
    """One player's part in one game. A tie is a win, and a seat counts for whoever had it last."""

    name: str
    total: int
    won: bool
    qwirkles: int
    best_turn: int


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game stands, in as much as a list of games shows."""

    over: bool
    counts: bool  # in the standings: it is over, and something was played
    results: tuple[Result, ...]


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    games: int
    wins: int
    average: float  # of the final totals
    qwirkles: int
    best_turn: int


def outcome(game: Game) -> Outcome:
    counts = game.over and (bool(game.turns) or any(isinstance(one.event, Adopt) for one in game.record))
    since = {handover.seat: handover.index for handover in handovers(game)}
    own = [turn for index, turn in enumerate(game.turns) if index >= since.get(turn.player, 0)]
    results = tuple(
        Result(
            name,
            total=game.totals[seat],
            won=counts and seat in game.winners,
            qwirkles=sum(turn.qwirkles for turn in own if turn.player == seat),
            best_turn=max((turn.points for turn in own if turn.player == seat), default=0),
        )
        for seat, name in enumerate(game.players)
    )
    return Outcome(game.over, counts, results)
