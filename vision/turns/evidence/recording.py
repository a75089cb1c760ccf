"""Takes one change into the evidence."""

from collections.abc import Callable
from dataclasses import replace

from scorer.tiles import Cell
from vision.turns.changes import (
    Change,
    Drew,
    Edited,
    Landed,
    Lifted,
    Named,
    Obscured,
    Paced,
    Photographed,
    Released,
    Reread,
    Waited,
    Whose,
    Withdrawn,
)
from vision.turns.evidence import from_camera, from_table
from vision.turns.evidence.from_photo import add_photo
from vision.turns.evidence.open_turns import Evidence


def record_change(evidence: Evidence, change: Change, move: Callable[[], frozenset[Cell]]) -> Evidence:
    """`move` finds the tiles of the move under way, which is what a tap on a total is about."""
    if not isinstance(change, Waited | Edited):
        evidence = replace(evidence, before_undo=None)
    match change:
        case Landed(_, _, at):
            evidence = _restart_quiet_time(from_camera.add_landed(evidence, change), at)
        case Lifted(cells, at):
            evidence = _restart_quiet_time(from_camera.add_lifted(evidence, cells, at), at)
        case Reread(tiles):
            evidence = from_camera.add_readings(evidence, tiles)
        case Drew():
            evidence = from_camera.add_draw(evidence, change)
        case Obscured(cells, at):
            evidence = replace(evidence, obscured={cell: evidence.obscured.get(cell, at) for cell in cells})
        case Photographed():
            evidence = add_photo(evidence, change)
        case Waited(at):
            evidence = replace(evidence, now=max(evidence.now, at))
        case Paced(quiet):
            evidence = replace(evidence, quiet=quiet)
        case Named(cell, tile):
            evidence = from_table.name_tile(evidence, cell, tile)
        case Whose(player, ()):
            evidence = from_table.name_next_player(evidence, player, move())
        case Whose(player, cells):
            evidence = from_table.name_player(evidence, player, frozenset(cells))
        case Withdrawn():
            evidence = replace(evidence.without(evidence.pending.keys()), photo=None)
        case Released():
            evidence = replace(evidence, on_hold=False)
    quiet_again = not evidence.photo and evidence.idle >= evidence.quiet
    return from_camera.take_back(evidence, evidence.changed_at) if quiet_again else evidence


def _restart_quiet_time(evidence: Evidence, at: float) -> Evidence:
    now = max(evidence.now, at)
    return replace(evidence, now=now, changed_at=now, photo=None)
