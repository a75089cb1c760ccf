"""A game is a fold over its events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from scorer.game.editing import edited, retold
from scorer.game.events import Edit, Entry, Event, Play, Redo, Retell, Undo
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
    _last_id: int = field(default=0, compare=False, repr=False)  # the highest ever given to an entry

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
            after = game._after(event)
            newest = max((entry.id for entry in after.record), default=0) if isinstance(event, Retell) else 0
            game = replace(after, version=game.version + 1, _last_id=max(game._new_id, newest))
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

    @property
    def _new_id(self) -> int:
        return max(self.version, self._last_id) + 1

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
        if isinstance(event, Retell):
            before, undone = (self.before, self.undone) if event.joins else (self, None)
            return replace(self._retold(event), before=before, undone=undone)
        if refusal := objection(self, event):
            raise refusal
        return replace(self._with(Entry(self._new_id, event)), before=self, undone=None)

    def _with(self, entry: Entry) -> Game:
        return replace(advance(self, entry), record=(*self.record, entry))

    def _retold(self, retell: Retell) -> Game:
        entries, game = retold(self.record, self, retell, self._new_id), self
        if retell.start < len(self.record):
            game = next(islice(self.stages(), retell.start, None))
        for entry in entries:
            game = game._with(entry)
        return game

    def _edited(self, edit: Edit) -> Game:
        record, changed = edited(self.record, self, edit, self._new_id)
        game = Game.new(self.players, self.variant, self.first)
        for entry in record:
            if entry is changed and (refusal := objection(resumed(game), entry.event)):
                raise refusal
            game = game._with(entry)
        return game
