"""A game's record while it is written in, and the revisions through which it can go back and forth."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress, count
from typing import NamedTuple

from scorer.game.events import Adopt, Entry, Play, Ruling, Seating
from scorer.game.rotation import Rotation

Test = Callable[[Play | Ruling], bool]


class Splice(NamedTuple):
    start: int
    removed: Sequence[Entry]
    added: Sequence[Entry]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Revision:
    """A record, as its difference from an earlier one. Whole copies would grow with the square of a game."""

    parent: Revision | None = None
    splices: tuple[Splice, ...] = ()
    depth: int = 0


class Record:
    """A working copy. It answers what an edit has to know without playing the game or looping over it."""

    def __init__(self, entries: Sequence[Entry], revision: Revision) -> None:
        self.entries = list(entries)
        self.revision = revision
        self.untouched = len(entries)  # how many at the start are as they were given
        self._splices: list[Splice] = []  # since the revision
        self._marks: dict[Test, bytearray] = {}  # 1 for each entry that passes the test
        self._ids: set[int] | None = None

    @property
    def turns(self) -> int:
        return self._marked(is_turn).count(1)

    @property
    def ids(self) -> set[int]:
        if self._ids is None:
            self._ids = {entry.id for entry in self.entries}
        return self._ids

    def position(self, index: int) -> int:
        """Where the turn with that index stands; past the last turn, the record's length."""
        turns = self._marked(is_turn)
        return bisect_left(range(len(turns)), index + 1, key=lambda at: turns.count(1, 0, at + 1))

    def positions(self, test: Test) -> list[int]:
        return list(compress(count(), self._marked(test)))

    def count(self, test: Test, stop: int) -> int:
        """How many entries before that position pass the test."""
        return self._marked(test).count(1, 0, stop)

    def play(self, at: int) -> Play:
        event = self.entries[at].event
        assert isinstance(event, Play)
        return event

    def player(self, at: int, opening: Rotation) -> int:
        """Whose turn stands at that position."""
        named = self.play(at).player
        return self.rotation(at, opening).next if named is None else named

    def rotation(self, at: int, opening: Rotation) -> Rotation:
        """Who follows whom, and who is next, just before that position."""
        rotation, start, changes = opening, 0, self._marked(changes_seats)
        while (stop := changes.find(1, start, at)) >= 0:
            change = self.entries[stop].event
            assert isinstance(change, Seating)
            rotation, start = self._played_on(rotation, start, stop).after(change), stop + 1
        return self._played_on(rotation, start, at)

    def write(self, start: int, stop: int, *entries: Entry) -> None:
        """Puts the entries in the place of those from `start` up to `stop`."""
        self._splices.append(Splice(start, self.entries[start:stop], entries))
        self._swap(start, stop - start, entries)

    def rewrite(self, at: int, event: Play | Ruling) -> None:
        self.write(at, at + 1, Entry(self.entries[at].id, event))

    def commit(self) -> Revision:
        """Makes one revision of all that was written since the last."""
        self.revision = Revision(self.revision, tuple(self._splices), self.revision.depth + 1)
        self._splices.clear()
        return self.revision

    def turn_to(self, target: Revision) -> None:
        """Goes back to the last revision that this one shares with the target, and forward from there."""
        here, there, ahead = self.revision, target, []
        while here is not there:
            if here.parent and here.depth >= there.depth:
                for start, removed, added in reversed(here.splices):
                    self._swap(start, len(added), removed)
                here = here.parent
            else:
                assert there.parent
                ahead.append(there)
                there = there.parent
        for revision in reversed(ahead):
            for start, removed, added in revision.splices:
                self._swap(start, len(removed), added)
        self.revision = target

    def _played_on(self, rotation: Rotation, start: int, stop: int) -> Rotation:
        """The rotation after the entries from `start` up to `stop`, of which none changes seats."""
        since = self._marked(names_a_seat).rfind(1, start, stop)
        if since >= 0 and (named := seat_named(event := self.entries[since].event)) is not None:
            rotation = rotation.after_turn_of(named) if is_turn(event) else rotation.going_on_with(named)
            start = since + 1
        return rotation.after_turns(self._marked(is_turn).count(1, start, stop))

    def _swap(self, start: int, length: int, entries: Sequence[Entry]) -> None:
        span = slice(start, start + length)
        if self._ids is not None:
            self._ids.difference_update(entry.id for entry in self.entries[span])
            self._ids.update(entry.id for entry in entries)
        for test, marks in self._marks.items():
            marks[span] = bytes(test(entry.event) for entry in entries)
        self.entries[span] = entries
        self.untouched = min(self.untouched, start)

    def _marked(self, test: Test) -> bytearray:
        if test not in self._marks:
            self._marks[test] = bytearray(test(entry.event) for entry in self.entries)
        return self._marks[test]


def is_turn(event: Play | Ruling) -> bool:
    return isinstance(event, Play)


def changes_seats(event: Play | Ruling) -> bool:
    return isinstance(event, Seating)


def names_a_seat(event: Play | Ruling) -> bool:
    return seat_named(event) is not None


def seat_named(event: Play | Ruling) -> int | None:
    """The seat from which the order of play goes on, if the event says."""
    if isinstance(event, Play):
        return event.player
    return event.next if isinstance(event, Adopt) else None


def shared_start(one: Sequence[Entry], other: Sequence[Entry]) -> int:
    """How many entries two records begin with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))
