"""All that a rule needs in order to decide what to tell or ask the table."""

from dataclasses import dataclass
from functools import cached_property

from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.moves import next_places
from scorer.tiles import Board, Cell
from vision.turns.evidence import Evidence, Source
from vision.turns.outlook import Answer
from vision.turns.stories import Laying, Story
from vision.turns.writing import write_story


@dataclass(frozen=True, eq=False)
class Situation:
    evidence: Evidence
    before: Game  # as the first open turn found it
    stories: tuple[Story, ...]  # the likeliest first
    quiet: float

    @property
    def game(self) -> Game:
        return self.evidence.game

    @property
    def photographed(self) -> bool:
        return self.evidence.last_source is Source.PHOTO

    @cached_property
    def board(self) -> Board:
        """The pad's, with the pending tiles."""
        return {**self.game.board, **self.evidence.tiles}

    @cached_property
    def move(self) -> frozenset[Cell]:
        """The pending tiles of the last photo, or of the last turn. Play has gone on over all others."""
        evidence, turns = self.evidence, self.stories[0].turns
        if evidence.holds or not evidence.pending:
            return frozenset()
        last = next(step for step in reversed(evidence.steps) if step.cells)
        cells = last.cells if self.photographed else turns[-1].cells if turns else frozenset()
        return cells & frozenset(evidence.pending)

    @cached_property
    def turns(self) -> list[Laying]:
        """Those that the likeliest story makes of the move."""
        return self.turns_of(self.stories[0])

    @cached_property
    def about(self) -> str:
        """The first tile stands for the move, so that it is one matter while it grows."""
        return str(next(cell for cell in self.evidence.pending if cell in self.move))

    def turns_of(self, story: Story) -> list[Laying]:
        return [turn for turn in story.turns if turn.cells & self.move]

    def accepting(self, label: Message, story: Story | None = None) -> Answer:
        """The answer that puts the move on the pad."""
        return Answer(label, write_story(self.evidence, self.before, story or self.stories[0]))

    def may_go_on(self, turn: Laying, unseen: frozenset[Cell]) -> bool:
        """Whether a further tile of that turn could lie in one of those cells."""
        if not unseen:
            return False
        board = {cell: tile for cell, tile in self.board.items() if cell not in turn.cells}
        return not unseen.isdisjoint(next_places(board, [(cell, self.board[cell]) for cell in turn.cells]))
