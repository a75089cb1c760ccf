"""A game is a fold over its events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scorer.game.editing import edited
from scorer.game.events import Edit, Entry, Event, Play, Redo, Undo
from scorer.game.play import advance, objection, resumed, seat_objection
from scorer.game.table import Table
from scorer.messages import Message, Refusal
from scorer.names import player_names
from scorer.tiles import CLASSIC, HAND_SIZE, Variant


@dataclass(frozen=True, slots=True)
class Game(Table):
    """The table, with the record that led to it. Two games are equal when they stand alike."""

    first: int = 0
    record: tuple[Entry, ...] = field(default=(), repr=False)
    version: int = field(default=0, compare=False)  # how many events were applied; an undo is one more
    before: Game | None = field(default=None, compare=False, repr=False)  # where an undo leads
    undone: Game | None = field(default=None, compare=False, repr=False)  # where a redo leads

    @classmethod
    def new(cls, players: Sequence[str], variant: Variant = CLASSIC, first: int = 0) -> Game:
        names = player_names(players)
        game = cls(
            players=names,
            variant=variant,
            next=first,
            bag=variant.pieces - HAND_SIZE * len(names),
            hands=(HAND_SIZE,) * len(names),
            scores=(0,) * len(names),
            first=first,
        )
        if refusal := seat_objection(game, first):
            raise refusal
        return game

    def apply(self, *events: Event) -> Game:
        """The game after the events. Raises a `Refusal` that says why one of them cannot happen."""
        game = self
        for event in events:
            game = replace(game._after(event), version=game.version + 1)
        return game

    def before_turn(self, index: int) -> Game:
        """The game as that turn found it; past the last turn, as the next one will."""
        for game, entry in zip(self.stages(), self.record, strict=False):
            if len(game.turns) == index and isinstance(entry.event, Play):
                return game
        return self

    def stages(self) -> Iterator[Game]:
        """The game at its start, and after each entry of its record."""
        game = Game.new(self.players, self.variant, self.first)
        yield game
        for entry in self.record:
            game = game._with(entry)
            yield game

    def _after(self, event: Event) -> Game:
        if isinstance(event, Undo):
            if self.before is None:
                raise Refusal(Message("There is nothing to undo."))
            return replace(self.before, undone=self)
        if isinstance(event, Redo):
            if self.undone is None:
                raise Refusal(Message("There is nothing to redo."))
            return self.undone
        if isinstance(event, Edit):
            return replace(self._edited(event), before=self)
        if refusal := objection(self, event):
            raise refusal
        return replace(self._with(Entry(self.version + 1, event)), before=self, undone=None)

    def _with(self, entry: Entry) -> Game:
        return replace(advance(self, entry), record=(*self.record, entry))

    def _edited(self, edit: Edit) -> Game:
        record, changed = edited(self.record, self, edit, self.version + 1)
        game = Game.new(self.players, self.variant, self.first)
        for entry in record:
            if entry is changed and (refusal := objection(resumed(game), entry.event)):
                raise refusal
            game = game._with(entry)
        return game
