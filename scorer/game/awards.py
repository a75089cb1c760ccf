"""An award for each player of a finished game.

Each is true of that game and gives its figure. None tells of a weakness, and none is given twice.
An award that compares players goes only to the table's best, so it is left out if they have another.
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

SPURT = 3  # the turns that make a start, or a finish
CLOSE = 5  # points between two totals: one ordinary turn

Figures = Mapping[int, int]  # by seat


@dataclass(frozen=True, slots=True)
class Award:
    title: Message
    reason: Message


@dataclass(frozen=True, slots=True)
class Contest:
    """Its award goes to the highest figure among the players who have none yet."""

    title: Message
    reason: Message  # its field `n` takes the figure
    figures: Figures
    least: int = 2  # a smaller figure is no praise

    def award(self, seat: int) -> Award:
        return Award(self.title, Message(self.reason.template, **self.reason.values, n=self.figures[seat]))


def awards(game: Game) -> tuple[Award, ...]:
    """By seat. The rarest feats are given out first."""
    seats, given = range(len(game.players)), dict[int, Award]()
    turns = own_turns(game)
    own = [[turn for turn in turns if turn.player == seat] for seat in seats]
    for contest in (*_feats(game, own), *_habits(game, own), *_totals(game), *_taking_part(game)):
        able = [seat for seat in seats if seat not in given and contest.figures.get(seat, 0) >= contest.least]
        if able:
            seat = max(able, key=contest.figures.__getitem__)
            given[seat] = contest.award(seat)
    return tuple(given[seat] for seat in seats)


def _feats(game: Game, own: list[list[Turn]]) -> Iterator[Contest]:
    """What nobody at the table did better."""
    best = partial(_table_best, game, own)
    behind, led = _lags_and_leads(game)
    yield Contest(
        Message("Great comeback"),
        Message("Was %(n)d points behind, and still won."),
        {seat: behind[seat] for seat in game.winners},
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
    """Smaller feats. Any player can make a Qwirkle or have a bright idea; the others are the table's best."""
    each, best = partial(_measure_each, own), partial(_table_best, game, own)
    yield Contest(
        Message("Qwirkle maker"),
        Message("Scored %(n)d points with Qwirkles."),
        each(lambda turns: QWIRKLE_POINTS * _qwirkles(turns)),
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
    colors = [Counter(tile.color for turn in turns for _, tile in turn.tiles) for turns in own]
    liked = {seat: laid.most_common(1)[0][0] for seat, laid in enumerate(colors) if laid}
    for color, name in COLOR_NAMES.items():
        most = _best({seat: laid[color] for seat, laid in enumerate(colors)})
        yield Contest(
            Message("Fan of %(color)s", color=name),
            Message("Laid %(n)d tiles in %(color)s.", color=name),
            {seat: count for seat, count in most.items() if liked.get(seat) is color},
            least=4,
        )
    yield Contest(
        Message("Bright idea"), Message("Found a turn worth %(n)d points."), each(_best_turn), least=3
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


def _totals(game: Game) -> Iterator[Contest]:
    """These need no turns, so a game on paper has them too. A head start is no feat."""
    totals = game.totals
    scored = {seat: result.scored for seat, result in enumerate(outcome(game).results)}
    top = max(totals[seat] for seat in game.order)
    gaps = {seat: top - totals[seat] for seat in game.order if scored[seat]}
    nearest = min([CLOSE, *(top - totals[seat] for seat in game.order if totals[seat] < top)])
    yield Contest(Message("Top scorer"), Message("%(n)d points, and nobody scored more."), _best(scored))
    yield Contest(
        Message("Photo finish"),
        Message("Only %(n)d points from the top."),
        {seat: gap for seat, gap in gaps.items() if gap == nearest},
    )
    yield Contest(Message("Hundred club"), Message("Reached three figures: %(n)d points."), scored, least=100)
    yield Contest(
        Message("Spot on"),
        Message("Landed on a round %(n)d points."),
        {seat: points for seat, points in scored.items() if points % 10 == 0},
    )
    yield Contest(
        Message("Treasure chest"),
        Message("Scored enough points for %(n)d Qwirkles."),
        {seat: points // QWIRKLE_POINTS for seat, points in scored.items()},
    )
    yield Contest(
        Message("Pillar of the table"),
        Message("Scored about %(n)d percent of the table's points."),
        {seat: round(100 * points / sum(scored.values())) for seat, points in scored.items() if points},
        least=10,
    )
    yield Contest(Message("Point collector"), Message("Gathered %(n)d points."), scored)


def _taking_part(game: Game) -> Iterator[Contest]:
    """One for each seat of a full table. Those that count the others come late, when they are several."""
    seats = range(players := len(game.players))
    for title, reason, figure in (
        (Message("Good company"), Message("Made it a game for %(n)d."), players),
        (Message("Team spirit"), Message("One of %(n)d who played together."), players),
        (Message("Brave heart"), Message("Took on %(n)d rivals."), players - 1),
        (Message("Good sport"), Message("Shared the table with %(n)d others."), players - 1),
        (Message("Explorer"), Message("Sat down to a game of %(n)d pieces."), game.variant.pieces),
        (Message("Rainbow friend"), Message("Joined a game of %(n)d colours."), len(COLOR_NAMES)),
        (Message("Friend of the table"), Message("Gave %(n)d others someone to play with."), players - 1),
        (Message("Full house"), Message("Helped to fill all %(n)d seats."), players),
    ):
        yield Contest(title, reason, dict.fromkeys(seats, figure))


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


def _measure_each(own: list[list[Turn]], measure: Callable[[list[Turn]], int]) -> Figures:
    return {seat: measure(turns) for seat, turns in enumerate(own)}


def _table_best(game: Game, own: list[list[Turn]], measure: Callable[[list[Turn]], int]) -> Figures:
    """Those whom no seat beats, even with the turns of players who have handed their seats on."""
    whole_seats = ([turn for turn in game.turns if turn.player == seat] for seat in range(len(own)))
    return _best(_measure_each(own, measure), map(measure, whole_seats))


def _best(figures: Figures, others: Iterable[int] = ()) -> Figures:
    top = max([0, *figures.values(), *others])
    return {seat: figure for seat, figure in figures.items() if figure == top}


def _qwirkles(turns: list[Turn]) -> int:
    return sum(turn.qwirkles for turn in turns)


def _best_turn(turns: list[Turn]) -> int:
    return max((turn.points for turn in turns), default=0)


def _points(turns: list[Turn]) -> int:
    return sum(turn.points for turn in turns)
