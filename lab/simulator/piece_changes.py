"""When pieces appear and go, on the board and in the rack in front of each player."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from lab.render.layouts import laid
from lab.render.pieces import Piece
from lab.simulator.room import Room, Seat
from lab.simulator.script import REACH_TIME, Action, Mishap, Script
from scorer.rules.moves import largest_group
from scorer.tiles import HAND_SIZE, Cell, Tile

ASKEW = (0.07, 0.12)  # tile widths and radians by which a tile is off, at most, until it is straightened
KNOCK_SHIFT, KNOCK_TURN = (0.3, 0.6), (0.3, 0.7)  # tile widths and radians by which a knocked tile is off
KNOCK_TRIES = 30  # directions, of which a knocked tile takes the one with the most room
RACK_PITCH = 1.08  # tile widths from one piece of a hand to the next


@dataclass(frozen=True, slots=True)
class PieceChange:
    at: float
    gone: tuple[Piece, ...]
    new: tuple[Piece, ...]


def piece_changes(script: Script, room: Room, rng: Generator) -> list[PieceChange]:
    """In time order, from a bare table."""
    changes = list(_board_changes(script, rng))
    for player, seat in enumerate(room.seats):
        changes += _rack_changes(script, player, seat, rng)
    return sorted(changes, key=lambda change: change.at)


def _board_changes(script: Script, rng: Generator) -> Iterator[PieceChange]:
    seed = int(rng.integers(2**31))
    askew = {reach.cells[0] for reach in script.reaches if reach.action is Action.STRAIGHTEN}
    board: dict[Cell, Piece] = {}
    for reach in script.reaches:
        if reach.action is Action.LAY and reach.tile:
            (cell,) = reach.cells
            (piece,) = laid({cell: reach.tile}, seed)
            board[cell] = _askew(piece, rng) if cell in askew else piece
            yield PieceChange(reach.at, (), (board[cell],))
        elif reach.action is Action.LIFT:
            yield PieceChange(reach.at, (board.pop(reach.cells[0]),), ())
        elif reach.action is Action.KNOCK:
            before = tuple(board[cell] for cell in reach.cells)
            for cell in reach.cells:
                board[cell] = _knocked(board.pop(cell), board.values(), rng)
            yield PieceChange(reach.until, before, tuple(board[cell] for cell in reach.cells))
        elif reach.action is Action.STRAIGHTEN and (crooked := board[reach.cells[0]]).tile:
            (cell,) = reach.cells
            (board[cell],) = laid({cell: crooked.tile}, seed)
            yield PieceChange(reach.at, (crooked,), (board[cell],))


def _askew(piece: Piece, rng: Generator) -> Piece:
    shift, angle = ASKEW
    dx, dy, turned = rng.uniform(-1, 1, 3) * (shift, shift, angle)
    return replace(piece, x=piece.x + dx, y=piece.y + dy, angle=turned)


def _knocked(piece: Piece, others: Iterable[Piece], rng: Generator) -> Piece:
    ways = rng.uniform(*KNOCK_SHIFT) * np.exp(1j * rng.uniform(0, 2 * np.pi, KNOCK_TRIES))
    places, taken = complex(piece.x, piece.y) + ways, [complex(other.x, other.y) for other in others]
    place = max(places, key=lambda place: min((abs(place - other) for other in taken), default=0))
    return replace(piece, x=place.real, y=place.imag, angle=rng.choice((-1, 1)) * rng.uniform(*KNOCK_TURN))


def _rack_changes(script: Script, player: int, seat: Seat, rng: Generator) -> Iterator[PieceChange]:
    incident = script.incident
    tidy = incident is not None and incident.mishap is Mishap.SORTED_HAND and incident.player == player
    standing, seed = not (script.game.variant.rolls or tidy), int(rng.integers(2**30))
    slots: list[Tile | None] = list(script.dealt[player])
    slots = _sorted(slots) if tidy else slots
    pieces, at = _rack(slots, seat, standing, seed), 0.0
    yield PieceChange(at, (), pieces)
    for reach in script.reaches:
        if reach.player != player or (reach.hand is None and reach.action is not Action.SORT):
            continue
        if reach.hand is None:
            slots = [slots[index] for index in rng.permutation(len(slots))]
        else:
            slots = _refilled(slots, reach.hand)
        if tidy and reach.action is not Action.LAY:
            slots = _sorted(slots)
        moments = {Action.LAY: reach.at - REACH_TIME, Action.SORT: reach.until}
        at = max(at, moments.get(reach.action, reach.until + REACH_TIME))
        before, pieces = pieces, _rack(slots, seat, standing, seed)
        gone, new = (
            tuple(p for p in one if p not in other) for one, other in ((before, pieces), (pieces, before))
        )
        if gone or new:
            yield PieceChange(at, gone, new)


def _sorted(slots: Sequence[Tile | None]) -> list[Tile | None]:
    """The longest legal line, then a gap, then the other tiles."""
    rest = sorted(tile for tile in slots if tile)
    line = largest_group(rest)
    for tile in line:
        rest.remove(tile)
    return [*line, None, *rest, *[None] * (HAND_SIZE - len(line) - len(rest))]


def _refilled(slots: Sequence[Tile | None], hand: Sequence[Tile]) -> list[Tile | None]:
    """What is still in the hand keeps its place, and what is new fills the gaps."""
    new: list[Tile] = list(hand)
    kept = [new.pop(new.index(tile)) if tile and tile in new else None for tile in slots]
    return [tile or (new.pop() if new else None) for tile in kept]


def _rack(slots: Sequence[Tile | None], seat: Seat, standing: bool, seed: int) -> tuple[Piece, ...]:
    pieces = []
    for slot, tile in enumerate(slots):
        if tile:
            forth, turned = np.random.default_rng([seed, slot]).normal(0, 0.04, 2)
            x, y, _ = seat.at(seat.rack + forth, (slot - (len(slots) - 1) / 2) * RACK_PITCH)
            pieces.append(Piece(x, y, seat.side - np.pi / 2 + turned, tile, seed + slot, standing=standing))
    return tuple(pieces)
