"""Keeps the likeliest stories, and carries them on from clue to clue."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorer.game.events import Adopt, Points
from scorer.game.game import Game
from scorer.game.play import advance
from scorer.game.table import Ending, Table
from scorer.tiles import Board, Cell
from vision.turns import odds
from vision.turns.changes import Arm
from vision.turns.clues import Batch, Clue, Pin
from vision.turns.explaining import Explainer
from vision.turns.ledger import tiles_of
from vision.turns.seats import Laid
from vision.turns.story import Owed, Story

WIDTH = 48  # stories kept after each clue
ALIKE = 8  # of them that agree on the present; more would only differ in old doubts, and crowd out the rest
HOPELESS = 15.0  # log odds behind the best story, from which another is dropped
FORGONE = 6.5  # the same, behind one that agrees on the present, since no later clue can favour it much
MATCHINGS = 120  # ways kept of giving part of one photo to several typed turns
ARMS_IN_MIND = 24  # the latest, as a sample of everyone at the table


class Stage(NamedTuple):
    """All that is believed after one clue."""

    clue: Clue | None
    stories: tuple[Story, ...]  # the likeliest first
    board: Board
    arms: tuple[Arm, ...]


@dataclass(frozen=True, slots=True)
class Beam:
    """It keeps every stage, so that a clue that changes costs only the work from there on."""

    stages: tuple[Stage, ...] = ()

    @property
    def stories(self) -> tuple[Story, ...]:
        return self.stages[-1].stories

    def following(self, clues: Sequence[Clue], game: Game) -> "Beam":
        stages = [self.stages[0] if self.stages else _outset(game)]
        for stage, clue in zip(self.stages[1:], clues, strict=False):
            if stage.clue != clue:
                break
            stages.append(stage)
        for clue in clues[len(stages) - 1 :]:
            last = stages[-1]
            stages.append(_after_pin(last, clue, game) if isinstance(clue, Pin) else _after_batch(last, clue))
        return Beam(tuple(stages))


def _outset(game: Game) -> Stage:
    start, count = game.opening, len(game.players)
    return Stage(None, (Story(start.next, start.bag, start.hands, ((),) * count, (0,) * count),), {}, ())


def _after_batch(stage: Stage, batch: Batch) -> Stage:
    """Takes the batch's tiles a turn at a time. Stories compete with those that have as many left."""
    board, cells = {**stage.board, **dict(batch.tiles)}, frozenset(cell for cell, _ in batch.tiles)
    before = stage.clue if isinstance(stage.clue, Batch) else None
    typed = len(stage.stories[0].owed)
    explainer = Explainer(batch, before, board, stage.arms, bool(typed))
    by_count: list[list[tuple[Story, frozenset[Cell]]]] = [[] for _ in cells] + [
        [(one, cells) for one in stage.stories]
    ]
    for count in range(len(cells), 0, -1):
        found = by_count[count]
        for story, left in (
            _matchings(found) if batch.photo and count < len(cells) and typed > 1 else _likeliest(found)
        ):
            for further, rest in explainer.ways(story, left):
                by_count[len(rest)].append((further, rest))
    arms = (*stage.arms, batch.arm)[-ARMS_IN_MIND:] if batch.arm else stage.arms
    return Stage(batch, tuple(story for story, _ in _likeliest(by_count[0])), board, arms)


def _after_pin(stage: Stage, pin: Pin, game: Game) -> Stage:
    tiles = tiles_of(pin.entry)
    stories = [(_pinned(story.closed(), pin, game), frozenset[Cell]()) for story in stage.stories]
    board = dict(tiles) if isinstance(pin.entry.event, Adopt) else {**tiles, **stage.board}
    return Stage(pin, tuple(story for story, _ in _likeliest(stories)), board, stage.arms)


def _pinned(story: Story, pin: Pin, game: Game) -> Story:
    story, event = story._replace(told=(*story.told, pin)), pin.entry.event
    if pin.player is None:
        ending = Ending.STOPPED if story.over else None
        table = Table(
            game.players, game.variant, story.next, story.bag, story.hands, story.points, ending=ending
        )
        table = advance(table, pin.entry)
        owed = () if isinstance(event, Adopt) else story.owed
        return story._replace(next=table.next, bag=table.bag, hands=table.hands, over=table.over, owed=owed)
    cells = frozenset(tiles_of(pin.entry))
    owed = tuple(one._replace(later=one.later | cells) for one in story.owed)
    if pin.typed and isinstance(event, Points):
        owed += (Owed(pin.entry.id, pin.player, event.points),)
    return (
        story.resumed()
        .having_laid(pin.player, len(cells), Laid(arms=pin.arms))
        ._replace(
            score=story.score + (0 if pin.player == story.next else math.log(odds.OUT_OF_ORDER)),
            next=(pin.player + 1) % len(game.players),
            owed=owed,
        )
    )


def _matchings(found: Iterable[tuple[Story, frozenset[Cell]]]) -> list[tuple[Story, frozenset[Cell]]]:
    """Which typed turn took which tile changes no total, so one story stands for all that leave the same."""
    kept: dict[object, tuple[Story, frozenset[Cell]]] = {}
    for story, left in sorted(found, key=lambda pair: -pair[0].score):
        kept.setdefault((left, len(story.owed), story.next, story.totals), (story, left))
    return list(kept.values())[:MATCHINGS]


def _likeliest(found: Iterable[tuple[Story, frozenset[Cell]]]) -> Iterator[tuple[Story, frozenset[Cell]]]:
    ranked = sorted(found, key=lambda pair: -pair[0].score)
    presents: Counter[object] = Counter()
    leaders: dict[object, float] = {}
    kept = 0
    for story, left in ranked:
        if kept == WIDTH or story.score < ranked[0][0].score - HOPELESS:
            return
        present = (left, story.next, story.turn and story.turn.cells, len(story.owed), story.reseated)
        presents[present] += 1
        if presents[present] <= ALIKE and story.score > leaders.setdefault(present, story.score) - FORGONE:
            kept += 1
            yield story, left
