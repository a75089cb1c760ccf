"""What a game counts for, among many."""

from dataclasses import dataclass

from scorer.game.events import Adopt
from scorer.game.game import Game
from scorer.game.pad import handovers, seat_changes
from scorer.game.pairs import pair_on, people_on
from scorer.game.paper import on_paper
from scorer.game.table import Ending, Table, Turn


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
    pair: tuple[str, ...] = ()  # the two who share the seat

    def __post_init__(self) -> None:
        object.__setattr__(self, "pair", tuple(self.pair))  # JSON gives a list

    @property
    def people(self) -> tuple[str, ...]:
        """Those for whom it counts."""
        return self.pair or (self.name,)

    def partner_of(self, name: str) -> str:
        """Empty for someone who has the seat alone."""
        return next((other for other in self.pair if other != name), "")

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

    def place(self, result: Result) -> int:
        """From 1. After two who share the first place comes the third. Those who left come last."""
        return 1 + sum((not one.left, one.total) > (not result.left, result.total) for one in self.results)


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
            pair=pair_on(name, game.rules.pairs) or (),
        )
        for seat, name in enumerate(game.players)
    )
    return Outcome(game.over, counts, results, on_paper(game), game.ending is Ending.REACHED)


def own_turns(game: Game) -> list[Turn]:
    """The turns of those who hold the seats now."""
    since = {handover.seat: handover.index for handover in handovers(game)}
    return [turn for index, turn in enumerate(game.turns) if index >= since.get(turn.player, 0)]


def places(game: Game) -> tuple[int, ...]:
    """By seat."""
    ended = outcome(game)
    return tuple(map(ended.place, ended.results))


def winner_names(game: Table) -> list[str]:
    """Of two on a winning seat, it has both."""
    return [name for seat in game.winners for name in people_on(game.players[seat], game.rules.pairs)]
