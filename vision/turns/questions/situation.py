"""The evidence with its likeliest stories: all that a rule needs to decide what to tell or ask the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from scorer.game.events import Event
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.moves import next_places
from scorer.tiles import Board, Cell
from vision.turns.evidence.open_turns import Evidence, Source
from vision.turns.odds import Odds
from vision.turns.prompts import Answer, Prompt
from vision.turns.stories.missed_points import weigh_missed_points
from vision.turns.stories.search import Search
from vision.turns.stories.starting_point import StartingPoint
from vision.turns.stories.story import Laying, Story, shares
from vision.turns.stories.weights import is_bridged
from vision.turns.writing import as_one_step, write_story

STILL_TABLE = 90.0  # seconds after the last change, from which no more play is expected
NOTICED_WITHIN = 20.0  # seconds that a camera may take to say that it cannot see a cell
MOST_OPEN = 8  # turns, while those before the last round wait for the camera to see all of the board again


class Matter(NamedTuple):
    """What a rule has found."""

    prompt: Prompt | None
    after: float = 0  # seconds without a change, from which it is shown
    meanwhile: Prompt | None = None


@dataclass(frozen=True, eq=False)
class Situation:
    evidence: Evidence
    before: Game  # as the first open turn found it
    search: Search

    @classmethod
    def of(cls, evidence: Evidence, odds: Odds, last: "Situation | None") -> "Situation":
        """The `last` situation only saves work."""
        before = evidence.game.before_turn(evidence.settled, last.before if last else None)
        starting_point = StartingPoint.of(evidence, before, odds)
        search = (
            last.search if last and last.search.starting_point == starting_point else Search(starting_point)
        )
        return cls(evidence, before, search.through(evidence.steps, evidence.tiles))

    def after(self, written: Sequence[Event]) -> "Situation":
        """Once the engine has put these events on the pad."""
        if not written:
            return self
        game = self.game.apply(*written)
        before = game.before_turn(self.evidence.settled, self.before)
        return replace(self, evidence=self.evidence.having_written(game), before=before)

    @property
    def game(self) -> Game:
        return self.evidence.game

    @property
    def odds(self) -> Odds:
        return self.search.starting_point.odds

    @property
    def photographed(self) -> bool:
        return self.evidence.last_source is Source.PHOTO

    @property
    def still(self) -> bool:
        return STILL_TABLE <= self.evidence.idle < math.inf

    @cached_property
    def stories(self) -> tuple[Story, ...]:
        """The likeliest first."""
        found = self.search.at_a_still_table() if self.still else self.search.stories
        return weigh_missed_points(
            found, self.search.starting_point, self.before, self.evidence.tiles, self.still
        )

    @cached_property
    def board(self) -> Board:
        """The pad's, with the pending tiles."""
        return {**self.game.board, **self.evidence.tiles}

    @cached_property
    def move(self) -> frozenset[Cell]:
        """The pending tiles of the last photo, or of the last turn. Play has gone on over all others."""
        evidence, turns = self.evidence, self.stories[0].turns
        if evidence.on_hold or not evidence.pending:
            return frozenset()
        if self.photographed and evidence.owed and not self._typed_turns_are_clear:
            return frozenset(evidence.pending)
        last = next(step for step in reversed(evidence.steps) if step.cells)
        cells = last.cells if self.photographed else turns[-1].cells if turns else frozenset()
        return cells.intersection(evidence.pending)

    @cached_property
    def turns(self) -> list[Laying]:
        """Those that the likeliest story makes of the move."""
        return self.turns_of(self.stories[0])

    @property
    def new_turn(self) -> frozenset[Cell]:
        """The tiles of the move's last turn, unless that was typed."""
        return self.turns[-1].cells if self.turns and not self.turns[-1].fills else frozenset()

    @cached_property
    def about(self) -> str:
        """The first tile stands for the move, so that it is one matter while it grows."""
        return str(next(cell for cell in self.evidence.pending if cell in self.move))

    @cached_property
    def settling(self) -> frozenset[Cell]:
        """The tiles of the turns that are older than one round, and of typed turns that a photo has shown."""
        turns, cells = self.stories[0].turns, frozenset[Cell]()
        for at, turn in enumerate(() if self.evidence.on_hold else turns):
            later = len(turns) - 1 - at
            old = later > len(self.game.order)
            waits = old and later < MOST_OPEN and any(map(self.partly_unseen, turns[at : at + 2]))
            done = (old and not waits) or (turn.fills and self.photographed)
            if not done or not turn.cells <= self.game.board.keys():
                break
            cells |= turn.cells
        return cells

    @property
    def rival_share(self) -> float:
        """The probability that the likeliest story has the wrong totals."""
        best, weighed = self.stories[0].totals, zip(self.stories, shares(self.stories), strict=True)
        return sum(share for story, share in weighed if story.totals != best)

    @property
    def _typed_turns_are_clear(self) -> bool:
        """A wrong guess about them would move all later turns, so playing on makes none."""
        turns = self.stories[0].turns
        return (
            all(turn.verdict.legal for turn in turns if turn.fills)
            and self.rival_share < self.odds.unclear_photo
        )

    def turns_of(self, story: Story) -> list[Laying]:
        return [turn for turn in story.turns if turn.cells & self.move]

    def accepting(self, label: Message, story: Story | None = None) -> Answer:
        """The answer that puts the move on the pad, as one step of undo."""
        events = write_story(self.evidence, self.before, story or self.stories[0])
        return Answer(label, as_one_step(self.game, events))

    def may_go_on(self, turn: Laying, unseen: frozenset[Cell]) -> bool:
        """Whether a further tile of that turn could lie in one of those cells."""
        if not unseen or not turn.verdict.legal:
            return is_bridged(turn, unseen)
        board = {cell: tile for cell, tile in self.board.items() if cell not in turn.cells}
        return not unseen.isdisjoint(next_places(board, [(cell, self.board[cell]) for cell in turn.cells]))

    def partly_unseen(self, turn: Laying) -> bool:
        """Whether the turn, or a trade before it, may look so only because the camera cannot see all."""
        obscured = self.evidence.obscured
        if not obscured or turn.cells <= obscured.keys():  # then it was covered after it was seen
            return False
        ended = max(step.at for step in self.evidence.steps if step.cells & turn.cells)
        unseen = frozenset(cell for cell, since in obscured.items() if since < ended + NOTICED_WITHIN)
        return bool(unseen and turn.skipped) or self.may_go_on(turn, unseen)
