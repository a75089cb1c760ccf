"""A game is a fold over its events."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from scorer.game.editing import enter, ids_taken
from scorer.game.events import Edit, Entry, Event, Play, Redo, Retell, Ruling, Undo
from scorer.game.house_rules import PLAIN, HouseRules, check
from scorer.game.pairs import check_pairs
from scorer.game.play import advance
from scorer.game.playback import Check, play_record
from scorer.game.record import Record, Revision
from scorer.game.seating import seat_objection
from scorer.game.table import Table
from scorer.messages import Message, Refusal
from scorer.names import player_names
from scorer.tiles import CLASSIC, HAND_SIZE, Variant


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Snapshot:
    """All that it takes to come back to a game as it once stood."""

    revision: Revision = field(default_factory=Revision)
    version: int = 0
    last_id: int = 0  # the highest ever given to an entry
    before: Snapshot | None = None
    undone: Snapshot | None = None
    steps: int = 0  # of undo, back to the start


@dataclass(frozen=True, slots=True)
class Game(Table):
    """The table, with the record that led to it. Two games are equal when they stand alike."""

    record: tuple[Entry, ...] = field(default=(), repr=False)
    version: int = field(default=0, compare=False)  # how many events were applied; an undo is one more
    _opening: Game | None = field(default=None, compare=False, repr=False)  # None only while it is set up
    _moment: Snapshot = field(default=Snapshot(), compare=False, repr=False)

    @classmethod
    def new(
        cls, players: Sequence[str], variant: Variant = CLASSIC, first: int = 0, rules: HouseRules = PLAIN
    ) -> Game:
        check(rules, names := player_names(players), variant)
        check_pairs(rules.pairs, names)
        game = cls._set_up(names, variant, first, rules)
        if refusal := seat_objection(game, first):
            raise refusal
        return game.opening

    @property
    def can_undo(self) -> bool:
        return self._moment.before is not None

    @property
    def steps(self) -> int:
        """How many times in a row it can be undone."""
        return self._moment.steps

    @property
    def can_redo(self) -> bool:
        return self._moment.undone is not None

    @property
    def before(self) -> Game | None:
        """Where an undo leads. It is played again each time; `can_undo` costs nothing."""
        return self._recalled(self._moment.before)

    @property
    def undone(self) -> Game | None:
        """Where a redo leads."""
        return self._recalled(self._moment.undone)

    @property
    def opening(self) -> Game:
        """The game before its first entry."""
        start = self._opening or self
        return replace(start, _opening=start)

    def apply(self, *events: Event) -> Game:
        """The game after the events. Raises a `Refusal` that says why one of them cannot happen."""
        game = self
        for adding, run in groupby(events, lambda event: isinstance(event, Play | Ruling)):
            # Among events that only add to the record, none hides another from the check.
            for batch in [list(run)] if adding else [[event] for event in run]:
                game = game.restore(batch)
        return game

    def restore(self, events: Iterable[Event]) -> Game:
        """As `apply`, for events that were accepted before: it plays the game once, however many are edits.

        So an entry is held against the table only if no later event took it back or changed what led to it.
        """
        record, opening = Record(self.record, self._moment.revision), self.opening
        moment, checks = self._moment, dict[Revision, Check]()
        for event in events:
            if isinstance(event, Undo | Redo):
                after = take_step(moment, event)
                record.turn_to(after.revision)
                before, undone = after.before, moment if isinstance(event, Undo) else after.undone
            else:
                at = enter(record, opening, event, moment.last_id + 1)
                revision = record.commit()
                if at is not None:
                    checks[revision] = Check(at, resumes=isinstance(event, Edit))
                joins = isinstance(event, Retell) and event.joins
                before, undone = (moment.before, moment.undone) if joins else (moment, None)
            last_id, steps = moment.last_id + ids_taken(event), before.steps + 1 if before else 0
            moment = Snapshot(record.revision, moment.version + 1, last_id, before, undone, steps)
        return self._at(moment, record, still_due(checks, record.revision))

    def before_turn(self, index: int, known: Game | None = None) -> Game:
        """The game as that turn found it; past the last turn, as the next one will.

        A `known` earlier stage of the game saves playing it from its start.
        """
        if not 0 <= index < len(self.turns):
            return self
        turn_id = self.turns[index].id
        entries = tuple(takewhile(lambda entry: entry.id != turn_id, self.record))
        start = known if known and known.record == entries[: len(known.record)] else self.opening
        if start is known and len(known.record) == len(entries):
            return known
        return replace(play_record(start, entries, done=len(start.record)), record=entries)

    def stages(self) -> Iterator[Game]:
        """The game at its start, and after each entry of its record."""
        game = self.opening
        yield game
        for entry in self.record:
            game = replace(advance(game, entry), record=(*game.record, entry))
            yield game

    @classmethod
    def _set_up(cls, names: tuple[str, ...], variant: Variant, first: int, rules: HouseRules) -> Game:
        return cls(
            players=names,
            variant=variant,
            next=first,
            bag=variant.pieces - HAND_SIZE * len(names),
            hands=(HAND_SIZE,) * len(names),
            scores=tuple(map(rules.head_start, range(len(names)))),
            rules=rules,
            play_to=rules.play_to,
            first=first,
        )

    def _recalled(self, moment: Snapshot | None) -> Game | None:
        if moment is None:
            return None
        record = Record(self.record, self._moment.revision)
        record.turn_to(moment.revision)
        return self._at(moment, record, ())

    def _at(self, moment: Snapshot, record: Record, checks: Iterable[Check]) -> Game:
        start = self if record.untouched == len(self.record) else self.opening
        game = play_record(start, record.entries, checks, done=len(start.record))
        return replace(game, record=tuple(record.entries), version=moment.version, _moment=moment)


def take_step(moment: Snapshot, step: Undo | Redo) -> Snapshot:
    if isinstance(step, Undo):
        if moment.before is None:
            raise Refusal(Message("There is nothing to undo."))
        return moment.before
    if moment.undone is None:
        raise Refusal(Message("There is nothing to redo."))
    return moment.undone


def still_due(checks: Mapping[Revision, Check], revision: Revision) -> Iterator[Check]:
    """Those of the checks whose entries meet the same table at this revision as when they were written."""
    changed_from = float("inf")
    oldest = min((one.depth for one in checks), default=revision.depth)
    while revision.parent and revision.depth >= oldest:
        if (due := checks.get(revision)) and due.at < changed_from:
            yield due
        changed_from = min([changed_from, *(splice.start for splice in revision.splices)])
        revision = revision.parent
