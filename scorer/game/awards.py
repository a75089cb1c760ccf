"""The awards of a finished game.

An award goes only to the table's best at something, and gives the figure. So a player may have none.
Players who tie share it, unless the whole table ties.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from scorer.game.events import Reroll, Trade
from scorer.game.game import Game
from scorer.game.pad import handovers, joins, rounds, seat_changes
from scorer.game.standings import outcome, own_turns
from scorer.game.table import Turn
from scorer.messages import Message
from scorer.names import COLOR_NAMES
from scorer.rules.referee import GOING_OUT_BONUS, QWIRKLE_POINTS
from scorer.tiles import Color

SPURT = 3  # the turns that make a start, or a finish

Figures = Mapping[int, int]  # by seat


@dataclass(frozen=True, slots=True)
class Award:
    title: Message
    reason: Message


@dataclass(frozen=True, slots=True)
class Contest:
    title: Message
    reason: Message  # its field `n` takes the figure
    best: Figures  # of the seats that nobody beats
    least: int = 2  # a smaller figure is no praise

    def award(self, seat: int) -> Award:
        return Award(self.title, Message(self.reason.template, **self.reason.values, n=self.best[seat]))


def awards(game: Game) -> tuple[Award | None, ...]:
    """By seat. A player who is the best at several things gets the rarest of those awards."""
    seats, given = range(len(game.players)), dict[int, Award]()
    turns = own_turns(game)
    own = [[turn for turn in turns if turn.player == seat] for seat in seats]
    scored = {seat: result.scored for seat, result in enumerate(outcome(game).results)}  # without head starts
    top_scorer = Contest(
        Message("Top scorer"), Message("%(n)d points, and nobody scored more."), _best(scored)
    )
    for contest in (*_feats(game, own), *_habits(game, own), top_scorer):
        for seat, figure in contest.best.items():
            if figure >= contest.least and len(contest.best) < len(seats):
                given.setdefault(seat, contest.award(seat))
    return tuple(map(given.get, seats))


def _feats(game: Game, own: list[list[Turn]]) -> Iterator[Contest]:
    best = partial(_table_best, game, own)
    behind, led = _lags_and_leads(game)
    yield Contest(
        Message("Great comeback"),
        Message("Was %(n)d points behind, and still won."),
        _best({seat: behind[seat] for seat in game.winners}),
        least=QWIRKLE_POINTS,
    )
    yield Contest(
        Message("Qwirkle champion"),
        Message("Made %(n)d Qwirkles, and nobody made more."),
        best(_qwirkles),
    )
    yield Contest(
        Message("Master stroke"),
        Message("%(n)d points at once: no turn scored more."),
        best(_best_turn),
        least=4,
    )
    yield Contest(Message("Front runner"), Message("Led in %(n)d of the rounds."), _best(led), least=3)
    yield Contest(
        Message("Clean sweep"),
        Message("Laid the last tile, for %(n)d points more."),
        {} if game.went_out is None else {game.went_out: GOING_OUT_BONUS},
    )


def _habits(game: Game, own: list[list[Turn]]) -> Iterator[Contest]:
    """Smaller feats."""
    best = partial(_table_best, game, own)
    yield Contest(
        Message("Qwirkle maker"),
        Message("Scored %(n)d points with Qwirkles."),
        best(lambda turns: QWIRKLE_POINTS * _qwirkles(turns)),
    )
    yield Contest(
        Message("Corner artist"),
        Message("Scored in two lines or more at once, %(n)d times."),
        best(
            lambda turns: sum(len(turn.verdict.lines) > 1 for turn in turns if turn.verdict and turn.points)
        ),
    )
    yield Contest(
        Message("Big handful"),
        Message("Laid %(n)d tiles in one turn."),
        best(
            lambda turns: max((len(turn.tiles) for turn in turns if turn.verdict and turn.points), default=0)
        ),
        least=4,
    )
    starts, finishes = best(lambda turns: _points(turns[:SPURT])), best(lambda turns: _points(turns[-SPURT:]))
    long_enough = {seat for seat, turns in enumerate(own) if len(turns) >= 2 * SPURT}
    yield Contest(
        Message("Strong finish"),
        Message("%(n)d points in the last three turns."),
        {seat: points for seat, points in finishes.items() if seat in long_enough},
        least=6 * SPURT,
    )
    yield Contest(
        Message("Flying start"),
        Message("%(n)d points in the first three turns."),
        {seat: points for seat, points in starts.items() if seat in long_enough},
        least=5 * SPURT,
    )
    most = [max(_tiles_in(color, turns) for color in Color) for turns in own]  # of any one colour
    for color, name in COLOR_NAMES.items():
        yield Contest(
            Message("Fan of %(color)s", color=name),
            Message("Laid %(n)d tiles in %(color)s.", color=name),
            {seat: laid for seat, laid in best(partial(_tiles_in, color)).items() if laid == most[seat]},
            least=4,
        )
    yield Contest(
        Message("Steady hand"),
        Message("Scored in %(n)d turns."),
        best(lambda turns: sum(turn.points > 0 for turn in turns)),
        least=3,
    )
    yield Contest(
        Message("Builder"),
        Message("Added %(n)d tiles to the board."),
        best(lambda turns: sum(len(turn.tiles) for turn in turns)),
    )
    yield Contest(
        Message("Fortune seeker"),
        Message("Went looking for a better hand %(n)d times."),
        best(lambda turns: sum(isinstance(turn.play, Trade | Reroll) for turn in turns)),
    )


def _lags_and_leads(game: Game) -> tuple[Counter[int], Counter[int]]:
    """By seat: the most that it lay behind after a round, and the rounds after which it led alone.

    A lead counts only if it would hold without the head starts too.
    """
    behind, led = Counter[int](), Counter[int]()
    if joins(game) or handovers(game) or seat_changes(game):  # then not all ran the same, whole race
        return behind, led
    totals = head_starts = list(map(game.rules.head_start, range(len(game.players))))
    for row in rounds(game):
        totals = [box.total if box else total for box, total in zip(row, totals, strict=True)]
        scored = [total - start for total, start in zip(totals, head_starts, strict=True)]
        for seat, total in enumerate(totals):
            behind[seat] = max(behind[seat], max(totals) - total)
            led[seat] += _leads(seat, totals) and _leads(seat, scored)
    return behind, led


def _leads(seat: int, points: list[int]) -> bool:
    return all(points[seat] > other for at, other in enumerate(points) if at != seat)


def _table_best(game: Game, own: list[list[Turn]], measure: Callable[[list[Turn]], int]) -> Figures:
    """Those whom no seat beats, even with the turns of players who have handed their seats on."""
    whole_seats = ([turn for turn in game.turns if turn.player == seat] for seat in range(len(own)))
    return _best(dict(enumerate(map(measure, own))), map(measure, whole_seats))


def _best(figures: Figures, others: Iterable[int] = ()) -> Figures:
    top = max([0, *figures.values(), *others])
    return {seat: figure for seat, figure in figures.items() if figure == top}


def _qwirkles(turns: list[Turn]) -> int:
    return sum(turn.qwirkles for turn in turns)


def _best_turn(turns: list[Turn]) -> int:
    return max((turn.points for turn in turns), default=0)


def _tiles_in(color: Color, turns: list[Turn]) -> int:
    return sum(tile.color is color for turn in turns for _, tile in turn.tiles)


def _points(turns: list[Turn]) -> int:
    return sum(turn.points for turn in turns)
