"""Puts a story on the pad: the record that it amounts to, and the events that lead there."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from scorer.game.events import NEW, Adopt, Entry, Event, Pass, Place, Play, Points, Reroll, Retell, Trade
from scorer.game.game import Game
from scorer.game.play import objection
from scorer.game.record import shared_start
from scorer.tiles import Cell, Move
from vision.turns.clues import Pin
from vision.turns.ledger import Ledger, tiles_of
from vision.turns.story import Laying, Story


class Writing(NamedTuple):
    events: tuple[Event, ...]
    game: Game  # after them
    corrects: bool  # they change a turn that was on the pad


def written(ledger: Ledger, story: Story, withheld: Set[Cell] = frozenset()) -> Writing:
    """Each correction is one event, and so is each new turn. The `withheld` tiles stay off the pad."""
    game, record = ledger.game, _record(ledger, story, withheld)
    known = [
        at
        for at, entry in enumerate(record)
        if entry.id != NEW or not tiles_of(entry).keys().isdisjoint(ledger.written)
    ]
    old = known[-1] + 1 if known else 0
    events: list[Event] = []
    corrects = False
    if tuple(record[:old]) != game.record:
        start = shared_start(record[:old], game.record)
        corrects = _without_supplied(ledger, record[:old]) != _without_supplied(ledger, game.record)
        events.append(Retell(start, tuple(record[start:old]), joins=not corrects))
        game = game.apply(events[-1])
    turn: list[Entry] = []
    for entry in record[old:]:
        turn.append(entry)
        if tiles_of(entry):
            plain = len(turn) == 1 and not objection(game, entry.event)
            events.append(entry.event if plain else Retell(len(game.record), tuple(turn)))
            game, turn = game.apply(events[-1]), []
    return Writing(tuple(events), game, corrects)


def no_tiles(game: Game, bag_empty: bool) -> Play:
    """The turn of a player who lays nothing."""
    if game.variant.rolls:
        return Reroll() if game.rules.reroll_ends_turn else Pass()
    return Pass() if bag_empty else Trade(None)


def _without_supplied(ledger: Ledger, record: Sequence[Entry]) -> list[Entry]:
    return [
        Entry(entry.id, replace(entry.event, tiles=None))
        if entry.id in ledger.typed and isinstance(entry.event, Points)
        else entry
        for entry in record
    ]


def _record(ledger: Ledger, story: Story, withheld: Set[Cell]) -> list[Entry]:
    game, record, count = ledger.game, list[Entry](), len(ledger.game.players)
    supplied = {turn.fills.id: _move(ledger, turn.cells - withheld) for turn in story.layings if turn.fills}
    taken: set[int] = set()
    following = game.first
    for part in story.parts:
        if isinstance(part, Pin):
            event = part.entry.event
            if isinstance(event, Points) and part.typed:
                event = replace(event, tiles=supplied.get(part.entry.id) or None)
            if isinstance(event, Play) and part.player is not None:
                event = (
                    event
                    if event.player is not None or part.player == following
                    else replace(event, player=part.player)
                )
                following = (part.player + 1) % count
            elif isinstance(event, Adopt) and event.next is not None:
                following = event.next
            record.append(Entry(part.entry.id, event))
        elif not part.fills and part.cells - withheld:
            in_order = part.player == (following + part.skipped) % count
            record += _entries(ledger, part, part.cells - withheld, in_order, taken)
            following = (part.player + 1) % count
    return record


def _entries(ledger: Ledger, turn: Laying, cells: Set[Cell], in_order: bool, taken: set[int]) -> list[Entry]:
    """The turn and the trades before it, under the ids that they had, which their photos are kept by."""
    record = ledger.game.record
    stands = not turn.verdict.legal or turn.overdrawn or cells != turn.cells
    place = Place(_move(ledger, cells), None if in_order else turn.player, stands)
    nothing = no_tiles(ledger.game, turn.bag_empty)
    positions = sorted({ledger.written[cell] for cell in cells if cell in ledger.written} - taken)
    at = next((at for at in positions if record[at].id in ledger.own), None)
    if at is None:
        return [*[Entry(NEW, nothing)] * turn.skipped, Entry(NEW, place)]
    taken.add(at)
    if isinstance(old := record[at].event, Place) and (dict(old.tiles), old.player) == (
        dict(place.tiles),
        place.player,
    ):
        place = old
    entries = [Entry(record[at].id, place)]
    for _ in range(turn.skipped):
        at -= 1
        there = at >= 0 and entries[0].id != NEW and record[at].id in ledger.own and not tiles_of(record[at])
        entries.insert(0, record[at] if there else Entry(NEW, nothing))
    return entries


def _move(ledger: Ledger, cells: Set[Cell]) -> Move:
    return tuple((cell, ledger.landings[cell].tile) for cell in sorted(cells))
