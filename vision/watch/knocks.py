"""Tells tiles that a sleeve has knocked out of place from tiles that were taken back, moved or laid."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scorer.rules.referee import fitting
from scorer.tiles import Board, Cell, Tile
from vision.turns.known_tiles import EASILY_CONFUSED, Known

REACH = 3.5  # cells by which a knock can move a tile
NUDGE = 2.0  # cells; a tile that was only tried is taken further away than this
# Seconds for which a scored tile must be missing before the turn engine hears of it.
TAKEN_BACK = 3.0  # time enough for the arm to leave, and for other tiles that it has knocked to show
PUT_BACK = 25.0  # after a knock, time enough for the table to put things right


@dataclass(frozen=True, slots=True)
class Disorder:
    """How the table differs from what the turn engine knows."""

    missing: Mapping[Cell, float] = field(default_factory=dict)  # known tiles, and the seconds they are gone
    doubted: frozenset[Cell] = frozenset()  # known tiles that are in sight, and cannot be made out
    arrived: Board = field(default_factory=dict)  # tiles on cells where the turn engine has none, or others
    loose: Sequence[tuple[tuple[float, float], Tile]] = ()  # tiles that lie on no cell, and where


class Real(NamedTuple):
    lifted: set[Cell]
    landed: set[Cell]


def without_knocks(disorder: Disorder, known: Known) -> Real:
    """The changes that somebody meant. The rest is left unsaid, and most often put right in a moment."""
    lying, missing, arrived = known.lying, disorder.missing, disorder.arrived
    gone = {cell: lying[cell] for cell in (*missing, *disorder.doubted, *(arrived.keys() & lying.keys()))}
    origins = {cell: _origins(cell, tile, gone) for cell, tile in arrived.items()}
    moved = {cell for cell in arrived if origins[cell]}
    askew = {cell for place, tile in disorder.loose for cell in _origins(place, tile, gone)}
    # These are expected to stay. Any other tile of the move under way may simply have been taken back.
    staying = {cell for cell in gone if cell in known.scored or _was_nudged(cell, disorder, lying)}
    if not staying:
        return Real(set(missing), set(arrived))
    if _may_be_one_turn(staying, moved, gone, disorder, known):
        waited = min((missing[cell] for cell in staying & missing.keys()), default=math.inf)
        play_goes_on = len(arrived) > len(moved)
        if play_goes_on or (waited >= TAKEN_BACK and not askew):
            return Real(set(missing), set(arrived))
    given_up = {cell for cell, seconds in missing.items() if seconds >= PUT_BACK}
    astray = askew.union(*origins.values())
    lifted = (given_up & known.open.keys()) | ((given_up | (missing.keys() - staying)) - astray)
    return Real(lifted, {cell for cell in arrived if lifted.issuperset(origins[cell])})


def knocked_from(gone: Board, arrived: Board) -> set[Cell]:
    """The cells from which any of the tiles that have arrived can have been knocked."""
    return {origin for cell, tile in arrived.items() for origin in _origins(cell, tile, gone)}


def _was_nudged(cell: Cell, disorder: Disorder, lying: Board) -> bool:
    """Whether a tile lies askew just beside a place where it fitted. Nobody takes one back like that."""
    tile = lying[cell]
    beside = any(alike(tile, other) and math.dist(cell, place) < NUDGE for place, other in disorder.loose)
    return beside and tile in fitting(lying, cell)


def _may_be_one_turn(
    cells: set[Cell], moved: set[Cell], gone: Board, disorder: Disorder, known: Known
) -> bool:
    """Whether a player may have taken these back as a recent turn, or moved them to where they also fit."""
    in_one_line = min(len(set(axis)) for axis in zip(*cells, strict=True)) == 1
    rest = {cell: tile for cell, tile in known.lying.items() if cell not in gone} | dict(disorder.arrived)
    return (
        cells <= known.open.keys()
        and in_one_line
        and disorder.doubted.isdisjoint(cells)
        and all(rest[cell] in fitting(rest, cell) for cell in moved)
    )


def _origins(place: tuple[float, float], tile: Tile, gone: Board) -> list[Cell]:
    """The cells from which this tile can have been knocked."""
    return [cell for cell, old in gone.items() if alike(old, tile) and 0 < math.dist(cell, place) < REACH]


def alike(one: Tile, other: Tile) -> bool:
    """Whether they can be two readings of one tile."""
    return one == other or (one.shape == other.shape and {one.color, other.color} in EASILY_CONFUSED)
