"""Turns that may have gone otherwise than the pad says, and the question that lets the table choose."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import reduce
from typing import NamedTuple, TypeAlias

from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.messages import Message
from scorer.rules.referee import judge_in_play
from scorer.tiles import Cell
from vision.turns.changes import Closed
from vision.turns.evidence import cells_of
from vision.turns.odds import Odds
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.situation import Situation
from vision.turns.stories import Laying, shares
from vision.turns.writing import retell_turns

Telling: TypeAlias = tuple[Laying, ...]  # some turns in a row

MOST_OTHERS = 3


class Doubt(NamedTuple):
    """It is all that the engine keeps of turns that are settled."""

    about: Cell
    told: Telling  # by the likeliest story
    others: tuple[Telling, ...]  # of the same tiles, the likeliest first
    unseen: bool  # the camera did not see them laid
    before: Game  # an earlier stage of the game, which saves playing it from its start

    @property
    def cells(self) -> frozenset[Cell]:
        return frozenset(cell for turn in self.told for cell in turn.cells)


def find_doubts(now: Situation, wanted: Set[Cell], unseen: Set[Cell], odds: Odds) -> Iterator[Doubt]:
    """About the turns that have a `wanted` tile. One whose tiles are all `unseen` is always in doubt."""
    stories, best = now.stories, now.stories[0].turns
    if not any(turn.cells & wanted for turn in best):
        return
    rivals = [
        (span, share)
        for story, share in zip(stories, shares(stories), strict=True)
        if share > odds.worth_offering / 10 and story.totals != stories[0].totals
        for span in _differences(best, story.turns)
    ]
    done = 0
    for at, turn in enumerate(best):
        if at < done or turn.fills or not turn.cells & wanted:
            continue
        hidden = [place for place, one in enumerate(best) if one.cells <= unseen and not one.fills]
        places = [place for place in hidden if place >= at] if at in hidden else [at]
        against: dict[_Span, float] = defaultdict(float)
        for span, share in rivals:
            against[span] += share if any(span.start <= place < span.stop for place in places) else 0
        if at not in hidden and sum(against.values()) < odds.worth_asking:
            continue
        likely = [span for span in against if against[span] >= odds.worth_offering]
        spans = sorted(likely, key=against.__getitem__, reverse=True)[:MOST_OTHERS]
        start = min([places[0], *(span.start for span in spans)])
        done = max([places[-1] + 1, *(span.stop for span in spans)])
        others = tuple((*best[start : span.start], *span.theirs, *best[span.stop : done]) for span in spans)
        about = min(cell for one in best[start:done] for cell in one.cells)
        yield Doubt(about, best[start:done], others, at in hidden, now.before)


def doubt_question(doubt: Doubt, game: Game) -> Prompt | None:
    """None once a person has changed the doubt's first turn, or the pad says all that could be offered."""
    first, cells = doubt.told[0], doubt.cells
    places = [at for at, turn in enumerate(game.turns) if not cells.isdisjoint(dict(turn.tiles))]
    if not places or (game.turns[places[0]].player, cells_of([game.turns[places[0]]])) != (
        first.player,
        first.cells,
    ):
        return None
    now = game.turns[places[0] : places[-1] + 1]
    message = (
        Message(
            "The camera could not see the marked tiles being laid. The pad says: %(turns)s.",
            turns=_label(game, now),
        )
        if doubt.unseen
        else Message("Who laid the marked tiles? The pad says: %(turns)s.", turns=_label(game, now))
    )
    prompt = Prompt(Kind.TURNS, str(doubt.about), message).or_leave(Message("That is right"))
    players = {cell: turn.player for turn in now for cell, _ in turn.tiles}
    answers, marked = {_label(game, now): prompt.answers[0]}, set[Cell]()
    for other in (_fitted(other, now, game, places[0]) for other in doubt.others):
        if _faults(other) <= _faults(now) and (label := turns_label(game.players, other)) not in answers:
            event = retell_turns(game, places[0], places[-1], other, doubt.before)
            answers[label] = Answer(label, (event,), (Closed(prompt.key),))
            marked |= {cell for turn in other for cell in turn.cells if players[cell] != turn.player}
    if len(answers) == 1 and not doubt.unseen:
        return None
    shown = players if doubt.unseen or not marked else marked
    return Prompt(prompt.kind, prompt.about, message, tuple(answers.values()), tuple(sorted(shown)))


def turns_label(players: Sequence[str], turns: Iterable[Turn | Laying]) -> Message:
    """As in "Ann 5, Ben 4"."""
    return joined(
        Message("%(name)s %(points)d", name=players[one.player], points=one.points) for one in turns
    )


def joined(parts: Iterable[Message]) -> Message:
    return reduce(lambda first, second: Message("%(first)s, %(second)s", first=first, second=second), parts)


class _Span(NamedTuple):
    """Some turns of the likeliest story, and what another story has in their place."""

    start: int
    stop: int
    theirs: Telling


def _differences(mine: Telling, theirs: Telling) -> Iterator[_Span]:
    """Two stories part, and meet again at a turn that both tell alike after the same tiles."""
    places = {
        (before, turn.player, turn.cells): at for at, (before, turn) in enumerate(_with_earlier(theirs))
    }
    meetings = [
        (at, places[key])
        for at, (before, turn) in enumerate(_with_earlier(mine))
        if (key := (before, turn.player, turn.cells)) in places
    ]
    start = other = 0
    for stop, end in [*meetings, (len(mine), len(theirs))]:
        differing = (*mine[start:stop], *theirs[other:end])
        if _points(mine[start:stop]) != _points(theirs[other:end]) and not any(
            turn.fills for turn in differing
        ):
            yield _Span(start, stop, tuple(turn._replace(arms=()) for turn in theirs[other:end]))
        start, other = stop + 1, end + 1


def _with_earlier(turns: Telling) -> Iterator[tuple[frozenset[Cell], Laying]]:
    earlier = frozenset[Cell]()
    for turn in turns:
        yield earlier, turn
        earlier |= turn.cells


def _points(turns: Telling) -> dict[int, int]:
    return {one.player: sum(turn.points for turn in turns if turn.player == one.player) for one in turns}


def _fitted(other: Telling, now: Sequence[Turn], game: Game, first: int) -> Telling:
    """With just the tiles that the pad has in those turns now. The last of them may have grown since."""
    cells, later = cells_of(now), cells_of(game.turns[first:])
    turns = [turn._replace(cells=turn.cells & cells) for turn in other if turn.cells & cells]
    turns[-1] = turns[-1]._replace(cells=cells.difference(*(turn.cells for turn in turns[:-1])))
    board = {cell: tile for cell, tile in game.board.items() if cell not in later}
    for at, turn in enumerate(turns):
        move = [(cell, game.board[cell]) for cell in sorted(turn.cells)]
        turns[at] = turn._replace(verdict=judge_in_play(board, move))
        board.update(move)
    return tuple(turns)


def _faults(turns: Iterable[Turn | Laying]) -> int:
    return sum(bool(turn.verdict and not turn.verdict.legal) for turn in turns)


def _label(game: Game, turns: Iterable[Turn]) -> Message:
    return turns_label(game.players, (turn for turn in turns if turn.tiles))
