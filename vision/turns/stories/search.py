"""Finds the likeliest stories for the evidence: a beam search, one step at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scorer.tiles import Board, Cell
from vision.turns.evidence.open_turns import Source, Step
from vision.turns.stories.beginnings import end_turn
from vision.turns.stories.explaining import Explainer
from vision.turns.stories.starting_point import StartingPoint
from vision.turns.stories.story import Story

WIDTH = 40  # stories kept
WORK = 1200  # stories kept in all while one step's tiles are taken a turn at a time; it bounds a photo's time
HOPELESS = 10.0  # log odds behind the best story, from which another is dropped
OUT_OF_ORDER = 3.5  # seconds; a tile whose cell was hidden for longer may be older than those seen meanwhile

Partial = tuple[Story, frozenset[Cell]]  # with the tiles that it has yet to explain


class Beam(NamedTuple):
    """The stories after some steps, the likeliest first."""

    steps: tuple[Step, ...]  # those that it adds to the stage before
    board: Board
    stories: tuple[Story, ...]


@dataclass(frozen=True, slots=True)
class Search:
    """It keeps its stages, so that a further step costs only its own work."""

    starting_point: StartingPoint
    stages: tuple[Beam, ...] = ()

    @property
    def stories(self) -> tuple[Story, ...]:
        return self.stages[-1].stories if self.stages else (self.starting_point.first,)

    def through(self, steps: Sequence[Step], tiles: Board) -> "Search":
        """`tiles` are what the steps' tiles are taken for."""
        stages, last = list[Beam](), Beam((), self.starting_point.board, (self.starting_point.first,))
        known = self.stages
        for at, group in enumerate(_by_time(steps, tiles)):
            board = {
                **last.board,
                **{cell: tiles[cell] for step in group for cell in step.cells if cell in tiles},
            }
            if not (at < len(known) and known[at].steps == group and known[at].board == board):
                known = (
                    *stages,
                    Beam(group, board, _explain(self.starting_point, group, board, last.stories)),
                )
            stages.append(last := known[at])
        return replace(self, stages=tuple(stages))

    def at_a_still_table(self) -> tuple[Story, ...]:
        """The last turn is over then. And with the bag empty, somebody has most likely gone out."""
        pause = math.log(self.starting_point.odds.break_at_the_end)
        ends = ((story, end_turn(story, self.starting_point)) for story in self.stories)
        weighed = (
            story._replace(score=end.score + pause * (end.bag == 0 and not end.over)) for story, end in ends
        )
        return tuple(sorted(weighed, key=lambda story: -story.score))


def _by_time(steps: Sequence[Step], tiles: Board) -> Iterator[tuple[Step, ...]]:
    """The steps in order, and together where their order is open."""
    groups: list[list[Step]] = []
    for step in steps:
        if step.cells and step.cells.isdisjoint(tiles):
            continue
        group = [step]
        if step.source is Source.CAMERA and step.at - step.since > OUT_OF_ORDER and step.player is None:
            while groups and groups[-1][-1].timed and groups[-1][-1].at > step.since + 1:
                group[:0] = (one for one in groups.pop() if one.cells)
        groups.append(group)
    return map(tuple, groups)


def _explain(
    starting_point: StartingPoint, steps: Sequence[Step], board: Board, stories: Sequence[Story]
) -> tuple[Story, ...]:
    """Takes the tiles a run at a time. Stories compete with those that have as many tiles left."""
    explainer = Explainer(starting_point, steps, board)
    cells = frozenset(cell for step in steps for cell in step.cells if cell in board)
    by_count: list[list[Partial]] = [[] for _ in range(len(cells) + 1)]
    if cells:
        by_count[-1] = [(story, cells) for story in stories]
    else:
        ways = explainer.after_draw if steps[0].source is Source.DRAW else explainer.after_try
        by_count[0] = [(further, cells) for story in stories for further in ways(story)]
    for count in range(len(cells), 0, -1):
        for story, left in _likeliest(
            by_count[count], min(WIDTH if steps[0].timed else WORK, WORK // len(cells))
        ):
            for further, rest in explainer.after_tiles(story, left):
                by_count[len(rest)].append((further, rest))
    return tuple(story for story, _ in _likeliest(by_count[0], WIDTH))


def _likeliest(found: Iterable[Partial], most: int) -> list[Partial]:
    """Of stories that differ neither in their totals nor in what comes next, one stands for all."""
    kept: dict[object, Partial] = {}
    ranked = sorted(found, key=lambda partial: -partial[0].score)
    for story, left in ranked:
        if len(kept) == most or story.score < ranked[0][0].score - HOPELESS:
            break
        turn = story.turn and (story.turn.player, story.turn.cells)
        kept.setdefault((left, story.next, turn, story.points, story.hands, len(story.owed)), (story, left))
    return list(kept.values())
