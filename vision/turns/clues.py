"""The ledger as one row of clues, which every story must explain in order."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeAlias

from scorer.game.events import Entry, Points
from scorer.tiles import Cell, Move
from vision.turns.changes import Arm, Linked
from vision.turns.ledger import Landing, Ledger, tiles_of


class Batch(NamedTuple):
    """Tiles that came to light together."""

    tiles: Move
    since: float
    at: float
    tempo: float
    tried_at: float | None
    arm: Arm | None
    photo: bool
    resumes: bool
    opener: int | None
    players: tuple[tuple[Cell, int], ...]
    links: tuple[Linked, ...]


class Pin(NamedTuple):
    """An entry that a person made."""

    entry: Entry  # a typed turn is here without its tiles
    player: int | None  # None if it is no turn
    typed: bool
    arms: tuple[Arm, ...]


Clue: TypeAlias = Batch | Pin


def clues(ledger: Ledger) -> list[Clue]:
    """In the pad's order, and then what is pending. A typed turn comes before its tiles."""
    record, written = ledger.game.record, ledger.written
    pins = [(at, entry) for at, entry in enumerate(record) if entry.id not in ledger.own]

    def pins_before(cell: Cell) -> int:
        if cell not in written:
            return len(pins)
        # One photo can hold the tiles of all turns that were typed until then.
        since = ledger.landings[cell].behind if record[written[cell]].id in ledger.typed else 0
        return max(
            (n for n, (at, entry) in enumerate(pins, 1) if at <= written[cell] or entry.id <= since),
            default=0,
        )

    cells = [
        cell
        for cell in ledger.landings
        if cell in ledger.pending or (cell in written and cell not in ledger.pinned)
    ]
    cells.sort(key=lambda cell: written.get(cell, len(record)))
    players = {turn.id: turn.player for turn in ledger.game.turns}
    row: list[Clue] = []
    done = 0
    for (needed, _), group in groupby(
        cells, key=lambda cell: (pins_before(cell), ledger.landings[cell].batch)
    ):
        row += [_pin(ledger, entry, players.get(entry.id)) for _, entry in pins[done:needed]]
        done = max(done, needed)
        row.append(_batch(ledger, {cell: ledger.landings[cell] for cell in sorted(group)}))
    return row + [_pin(ledger, entry, players.get(entry.id)) for _, entry in pins[done:]]


def _batch(ledger: Ledger, landings: dict[Cell, Landing]) -> Batch:
    one = next(iter(landings.values()))
    return Batch(
        tuple((cell, landing.tile) for cell, landing in landings.items()),
        one.since,
        one.at,
        one.tempo,
        one.tried_at,
        one.arm,
        one.photo,
        one.resumes,
        one.opener,
        tuple((cell, landing.player) for cell, landing in landings.items() if landing.player is not None),
        tuple(link for link in ledger.links if link.cell in landings or link.other in landings),
    )


def _pin(ledger: Ledger, entry: Entry, player: int | None) -> Pin:
    if entry.id in ledger.typed and isinstance(entry.event, Points):
        return Pin(Entry(entry.id, replace(entry.event, tiles=None)), player, True, ())
    arms = (ledger.landings[cell].arm for cell in tiles_of(entry) if cell in ledger.landings)
    return Pin(entry, player, False, tuple(arm for arm in arms if arm))
