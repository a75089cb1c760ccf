"""What was seen in one picture."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from scorer.messages import Message
from scorer.rules import Fault, board_faults
from scorer.tiles import Cell, Tile

Photo: TypeAlias = np.ndarray  # uint8 (height, width, 3), BGR, upright
Point: TypeAlias = tuple[float, float]  # x, y in the photo's pixels

SURE = 0.9  # from this confidence on, a tile is scored without asking


@dataclass(frozen=True, slots=True)
class Sighting:
    """One face-up tile."""

    tile: Tile
    confidence: float
    pixel: Point  # the symbol's centre
    corners: tuple[Point, ...]  # of the tile's top face
    guesses: tuple[tuple[Tile, float], ...]  # with their probabilities, the likeliest first
    ink: tuple[float, ...] = field(default=(), repr=False)  # its colour, as `vision.inks` measures it

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


Group: TypeAlias = dict[Cell, Sighting]  # tiles that hang together, on a grid of their own


@dataclass(frozen=True, slots=True)
class Reading:
    groups: tuple[Group, ...]  # the largest first; a lone tile is a group of one
    size: tuple[int, int]  # the photo's width and height
    advice: tuple[Message, ...] = ()  # what would make the picture easier to read

    @property
    def board(self) -> Group:
        return self.groups[0] if self.groups else {}

    @property
    def loose(self) -> list[Sighting]:
        return [seen for group in self.groups[1:] for seen in group.values()]

    @property
    def faults(self) -> tuple[Fault, ...]:
        return board_faults({cell: seen.tile for cell, seen in self.board.items()})
