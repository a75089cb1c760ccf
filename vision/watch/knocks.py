"""Tells tiles that a sleeve has knocked out of place from tiles that were taken back, moved or laid."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scorer.rules.referee import fitting
from scorer.tiles import Board, Cell, Tile
from vision.turns.known import EASILY_CONFUSED, Known

REACH = 3.5  # cells by which a knock can move a tile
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
    moved = {cell for cell, tile in arrived.items() if _origins(cell, tile, gone)}
    astray = {
        cell for place, tile in (*disorder.loose, *arrived.items()) for cell in _origins(place, tile, gone)
    }
    scored = gone.keys() & known.scored.keys()
    if not scored:
        return Real(set(missing), set(arrived))
    waited = min((seconds for cell, seconds in missing.items() if cell in scored), default=math.inf)
    if _may_be_one_turn(disorder, gone, moved, known):
        if len(arrived) > len(moved):  # play goes on, so the table is as it is meant to be
            return Real(set(missing), set(arrived))
        if not any(_origins(place, tile, gone) for place, tile in disorder.loose):
            if waited >= TAKEN_BACK:
                return Real(set(missing), set(arrived))
            return Real(missing.keys() - scored, set())
    given_up = {cell for cell, seconds in missing.items() if seconds >= PUT_BACK}
    # The move under way goes on, unless the knock has reached it too.
    lifted = (given_up & known.open.keys()) | ((given_up | (missing.keys() - scored)) - astray)
    return Real(lifted, {cell for cell in arrived if lifted.issuperset(_origins(cell, arrived[cell], gone))})


def _may_be_one_turn(disorder: Disorder, gone: Board, moved: set[Cell], known: Known) -> bool:
    """Whether a player may have taken back a recent turn, or moved its tiles to where they also fit."""
    scored = gone.keys() & known.scored.keys()
    in_one_line = min(len(set(axis)) for axis in zip(*scored, strict=True)) == 1
    rest = {cell: tile for cell, tile in known.lying.items() if cell not in gone} | dict(disorder.arrived)
    return (
        scored <= known.open.keys()
        and in_one_line
        and disorder.doubted.isdisjoint(scored)
        and all(rest[cell] in fitting(rest, cell) for cell in moved)
    )


def _origins(place: tuple[float, float], tile: Tile, gone: Board) -> list[Cell]:
    """The cells from which this tile can have been knocked."""
    return [cell for cell, old in gone.items() if alike(old, tile) and 0 < math.dist(cell, place) < REACH]


def alike(one: Tile, other: Tile) -> bool:
    """Whether they can be two readings of one tile."""
    return one == other or (one.shape == other.shape and {one.color, other.color} in EASILY_CONFUSED)
