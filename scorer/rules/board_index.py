"""A board as the search for moves sees it: row by row and column by column, where tiles could go.

A move changes only a few rows and columns. The layout after it shares all the others with the one before,
so whatever was worked out for those still holds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from scorer.rules.bits import BIT, EVERY, MATES, Bits
from scorer.rules.referee import FULL_LINE, line_points
from scorer.tiles import Board, Cell, Tile

ROW, COLUMN = 0, 1  # the axis along which a lane runs

# Tiles side by side: how many, which, and the tiles that could join them. Plain tuples, for speed.
Run: TypeAlias = tuple[int, Bits, Bits]
# An empty cell that touches the board: the runs before and after it in its lane, and the line across it.
Spot: TypeAlias = tuple[Run, Run, Run]
NO_RUN: Run = (0, 0, EVERY)
NO_SPOT: Spot = (NO_RUN, NO_RUN, NO_RUN)


class Slot(NamedTuple):
    """Empty cells of one lane that a move could fill, the first and the last of which touch the board."""

    places: tuple[int, ...]  # along the lane
    fits: tuple[Bits, ...]  # for each place, what suits the line across it
    mates: Bits  # what suits the old tiles of the line that they make
    length: int  # of that line
    across: int  # the points of the lines across
    before: int  # how many cells that touch nothing lie before it, for further tiles
    after: int

    @property
    def room(self) -> int:
        """How many further tiles the line could take."""
        return min(self.before + self.after, FULL_LINE - self.length)

    def points(self, further: int) -> int:
        length = self.length + further
        return self.across + (line_points(length) if length > 1 else 0)


@dataclass(frozen=True, slots=True, eq=False)
class Lane:
    """One row or column."""

    axis: int
    index: int
    spots: dict[int, Spot]

    def cell(self, place: int) -> Cell:
        return (place, self.index) if self.axis == ROW else (self.index, place)

    def slots(self, pool: Bits, most: int) -> Iterator[Slot]:
        """Each slot of at most `most` cells in which some tile of the pool suits every cell."""
        for first, (before, after, across) in self.spots.items():
            if not pool & before[2] & after[2] & across[2]:
                continue
            places: tuple[int, ...] = ()
            fits: tuple[Bits, ...] = ()
            place, old, points, room = first, before, 0, 0 if before[0] else self.free(first, -1)
            while True:
                old, places, fits = join(old, after), (*places, place), (*fits, across[2])
                length, mates = old[0] + len(places), old[2] & pool
                if mates.bit_count() < len(places) or not mates & across[2] or length > FULL_LINE:
                    break
                points += line_points(across[0] + 1) if across[0] else 0
                free = 0 if after[0] else self.free(place, 1)
                yield Slot(places, fits, mates, length, points, room, free)
                if len(places) + free >= most:
                    break
                places, fits = (*places, *range(place + 1, place + 1 + free)), fits + (EVERY,) * free
                place += after[0] + free + 1
                _, after, across = self.spots[place]

    def free(self, place: int, step: int) -> int:
        """How many cells beyond a spot touch nothing, up to as many as a line could use."""
        for distance in range(1, FULL_LINE):
            if place + distance * step in self.spots:
                return distance - 1
        return FULL_LINE - 1


@dataclass(frozen=True, slots=True)
class BoardIndex:
    """The lanes by their axis and index. Nothing can go on along a faulty line."""

    lanes: dict[tuple[int, int], Lane] = field(default_factory=dict)

    @staticmethod
    def of(board: Board) -> "BoardIndex":
        return BoardIndex().after(board.items())

    def after(self, move: Iterable[tuple[Cell, Tile]]) -> "BoardIndex":
        changed: dict[tuple[int, int], Lane] = {}

        def spots(axis: int, index: int) -> dict[int, Spot]:
            if (key := (axis, index)) not in changed:
                changed[key] = Lane(axis, index, dict(self.lanes[key].spots) if key in self.lanes else {})
            return changed[key].spots

        for cell, tile in move:
            laid = (1, BIT[tile], MATES[BIT[tile]])
            for axis, other in ((ROW, COLUMN), (COLUMN, ROW)):
                place, index = cell[axis], cell[other]
                lane = spots(axis, index)
                before, after, _ = lane.pop(place, NO_SPOT)
                run = join(join(before, laid), after)
                first, last = place - before[0] - 1, place + after[0] + 1
                (beyond, _, across) = lane.get(first, NO_SPOT)
                lane[first] = (beyond, run, across)
                (_, beyond, across) = lane.get(last, NO_SPOT)
                lane[last] = (run, beyond, across)
                for end in (first, last):
                    crossing = spots(other, end)
                    one, two, _ = crossing.get(index, NO_SPOT)
                    crossing[index] = (one, two, join(lane[end][0], lane[end][1]))
        return BoardIndex(self.lanes | changed)


def join(one: Run, two: Run) -> Run:
    if not one[0] or not two[0]:
        return one if one[0] else two
    return one[0] + two[0], one[1] | two[1], 0 if two[1] & ~one[2] else one[2] & two[2]
