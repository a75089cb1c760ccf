"""Tiles, cells and the two games' sets of pieces."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeAlias

HAND_SIZE = 6


class Color(StrEnum):
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"


class Shape(StrEnum):
    CIRCLE = "circle"
    SQUARE = "square"
    DIAMOND = "diamond"
    CLOVER = "clover"
    STAR4 = "star4"
    STAR8 = "star8"


class Tile(NamedTuple):
    color: Color
    shape: Shape


Cell: TypeAlias = tuple[int, int]  # x grows to the right, y downward
Board: TypeAlias = Mapping[Cell, Tile]
Move: TypeAlias = Sequence[tuple[Cell, Tile]]  # not a mapping: two new tiles on one cell must be sayable

ALL_TILES = tuple(Tile(color, shape) for color in Color for shape in Shape)


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    pieces_per_color: int
    rolls: bool  # a piece shows any shape, so it is rolled again and never traded

    @property
    def pieces(self) -> int:
        return self.pieces_per_color * len(Color)


CLASSIC = Variant("classic", pieces_per_color=18, rolls=False)
CUBES = Variant("cubes", pieces_per_color=15, rolls=True)
VARIANTS = {variant.name: variant for variant in (CLASSIC, CUBES)}


def neighbors(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)


def rim(cells: Iterable[Cell]) -> set[Cell]:
    """The empty cells that touch the given ones."""
    taken = set(cells)
    return {near for cell in taken for near in neighbors(cell)} - taken


def groups(cells: Iterable[Cell]) -> Iterator[set[Cell]]:
    """The cells, split into groups that hang together."""
    left = set(cells)
    while left:
        group, edge = set(), {min(left)}
        while edge:
            group |= edge
            left -= edge
            edge = {near for cell in edge for near in neighbors(cell)} & left
        yield group
