"""Turns that may have gone otherwise than the pad says, and the question that lets the table choose."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import reduce
from typing import NamedTuple, TypeAlias

from scorer.game.events import Points
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.referee import judge_in_play
from scorer.tiles import Cell
from vision.turns.changes import Closed
from vision.turns.evidence.open_turns import Evidence, cells_of
from vision.turns.prompts import Answer, Kind, Prompt, key_of, leave_as_is
from vision.turns.questions.situation import Situation
from vision.turns.stories.story import Laying, shares
from vision.turns.writing import retell_turns

Telling: TypeAlias = tuple[Laying, ...]  # some turns in a row

MOST_OTHERS = 3


class Doubt(NamedTuple):
    """It is all that the engine keeps of turns that are settled."""

    about: str
    told: Telling  # by the likeliest story
    others: tuple[Telling, ...]  # of the same tiles, the likeliest first
    unseen: frozenset[Cell]  # the tiles of those turns that the camera did not see laid
    before: Game  # an earlier stage of the game, which saves playing it from its start

    @property
    def cells(self) -> frozenset[Cell]:
        return frozenset(cell for turn in self.told for cell in turn.cells)

    def covers(self, other: "Doubt") -> bool:
        """Whether asking this is asking that too."""
        return (other.cells & other.unseen or other.cells) <= self.cells


def unseen_tiles(evidence: Evidence) -> frozenset[Cell]:
    """Those that were laid while the camera could not see. An opening has a question of its own."""
    cells = frozenset(
        cell for step in evidence.steps if step.unseen and not step.whole for cell in step.cells
    )
    return cells - cells_of(evidence.game.turns[:1])


def find_doubts(now: Situation, wanted: Set[Cell]) -> Iterator[Doubt]:
    """About the turns that have a `wanted` tile. One that was laid unseen is always in doubt."""
    odds, unseen = now.odds, unseen_tiles(now.evidence)
    stories, best = now.stories, now.stories[0].turns
    if not any(turn.cells & wanted for turn in best):
        return
    rivals = [
        (span, share)
        for story, share in zip(stories, shares(stories), strict=True)
        if share > odds.worth_offering / 10
        and (story.totals, story.next) != (stories[0].totals, stories[0].next)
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
        about = str(min(cell for one in best[start:done] for cell in one.cells))
        yield Doubt(about, best[start:done], others, unseen if at in hidden else frozenset(), now.before)


def doubt_question(doubt: Doubt, game: Game) -> Prompt | None:
    """None once a person has changed the doubt's first turn, or the pad says all that could be offered."""
    first, cells = doubt.told[0], doubt.cells
    places = [at for at, turn in enumerate(game.turns) if not cells.isdisjoint(dict(turn.tiles))]
    turns = game.turns[places[0] : places[-1] + 1] if places else ()
    now = tuple(Laying(turn.player, cells_of([turn]), turn.verdict) for turn in turns if turn.verdict)
    if (
        not now
        or (now[0].player, now[0].cells) != (first.player, first.cells)
        or any(isinstance(turn.play, Points) for turn in turns)
    ):
        return None
    fitted = (_fit_to_pad(other, now, game, places[0]) for other in doubt.others)
    others = [
        other
        for other in fitted
        if _faults(other) <= _faults(now) and list(map(_outline, other)) != list(map(_outline, now))
    ]
    if not others and not doubt.unseen:
        return None
    # Turns on which all tellings agree are not named, unless nobody saw them.
    agreed = set(map(_outline, now)).intersection(*(map(_outline, other) for other in others))
    agreed -= {_outline(turn) for turn in now if turn.cells <= doubt.unseen}
    if agreed.issuperset(map(_outline, now)):  # only their order is in doubt
        agreed = set()

    def label(telling: Telling) -> Message:
        return turns_label(game.players, (turn for turn in telling if _outline(turn) not in agreed))

    message = (
        Message(
            "The camera could not see the marked tiles being laid. The pad says: %(turns)s.", turns=label(now)
        )
        if doubt.unseen
        else Message("Who laid the marked tiles? The pad says: %(turns)s.", turns=label(now))
    )
    key = key_of(Kind.TURNS, doubt.about)
    answers = {label(now): leave_as_is(Message("That is right"), game, key)}
    for other in others:
        event = retell_turns(game, places[0], places[-1], other, doubt.before)
        answers.setdefault(label(other), Answer(label(other), (event,), (Closed(key),)))
    marked = sorted(cell for turn in now if _outline(turn) not in agreed for cell in turn.cells)
    return Prompt(Kind.TURNS, doubt.about, message, tuple(answers.values()), tuple(marked))


def turns_label(players: Sequence[str], turns: Iterable[Laying]) -> Message:
    """As in "Ann 5, Ben 4"."""
    return join_with_commas(
        Message("%(name)s %(points)d", name=players[one.player], points=one.points) for one in turns
    )


def join_with_commas(parts: Iterable[Message]) -> Message:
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
        ours, others = mine[start:stop], theirs[other:end]
        # Stories that never meet again differ in all later turns, even where their points agree so far.
        lasting = stop == len(mine) and [turn.player for turn in ours] != [turn.player for turn in others]
        if (lasting or _points(ours) != _points(others)) and not any(turn.fills for turn in (*ours, *others)):
            yield _Span(start, stop, tuple(turn._replace(arms=()) for turn in others))
        start, other = stop + 1, end + 1


def _with_earlier(turns: Telling) -> Iterator[tuple[frozenset[Cell], Laying]]:
    earlier = frozenset[Cell]()
    for turn in turns:
        yield earlier, turn
        earlier |= turn.cells


def _points(turns: Telling) -> dict[int, int]:
    return {one.player: sum(turn.points for turn in turns if turn.player == one.player) for one in turns}


def _fit_to_pad(other: Telling, now: Telling, game: Game, first: int) -> Telling:
    """With just the tiles that the pad has in those turns now. The last of them may have grown since."""
    cells, later = frozenset(cell for turn in now for cell in turn.cells), cells_of(game.turns[first:])
    turns = [turn._replace(cells=turn.cells & cells) for turn in other if turn.cells & cells]
    turns[-1] = turns[-1]._replace(cells=cells.difference(*(turn.cells for turn in turns[:-1])))
    board = {cell: tile for cell, tile in game.board.items() if cell not in later}
    for at, turn in enumerate(turns):
        move = [(cell, game.board[cell]) for cell in sorted(turn.cells)]
        turns[at] = turn._replace(verdict=judge_in_play(board, move))
        board.update(move)
    return tuple(turns)


def _faults(turns: Telling) -> int:
    return sum(not turn.verdict.legal for turn in turns)


def _outline(turn: Laying) -> object:
    return turn.player, turn.cells, turn.points
