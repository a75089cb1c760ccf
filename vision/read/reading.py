"""What was seen in one picture."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from scorer.messages import Message
from scorer.rules.referee import Fault, beyond_doubt, board_faults
from scorer.tiles import ALL_TILES, HAND_SIZE, Cell, Shape, Tile
from vision.geometry.poses import CORNERS, Poses
from vision.turns.changes import SURE

Photo: TypeAlias = np.ndarray  # uint8 (height, width, 3), BGR, upright
Point: TypeAlias = tuple[float, float]  # x, y in the photo's pixels

# Probabilities that something is a tile, whichever it is.
BEYOND_DOUBT = 0.9  # a group needs one such tile, because several doubtful ones prove nothing
LEAST_MEAN_PRESENCE = 0.8  # over a group, so that one clear find does not make a board of faint ones
# Mean probabilities over a group that its tiles stand on edge. From straight above, a flat row looks much the
# same. But while a hand could pass for the board it is full, and an opening is seldom that long.
HAND_STANDS, OPENING_STANDS = 0.5, 0.95


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """One face-up tile."""

    tile: Tile
    confidence: float
    presence: float  # the probability that it is a tile at all
    on_edge: float  # the probability that it stands, as in a player's hand
    pixel: Point  # the symbol's centre
    basis: np.ndarray = field(repr=False)  # (2, 2): the tile's edges in pixels, along its group's x and y
    odds: np.ndarray = field(repr=False)  # (6, 6) by colour and shape; the rest to 1 is "no tile"
    ink: np.ndarray = field(repr=False)  # as `vision.read.inks.measure` gives it

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def corners(self) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in (self.pixel + CORNERS @ self.basis.T).tolist())

    @property
    def guesses(self) -> tuple[tuple[Tile, float], ...]:
        """Every tile with its probability, the likeliest first."""
        return tuple(
            sorted(zip(ALL_TILES, self.odds.ravel().tolist(), strict=True), key=lambda guess: -guess[1])
        )

    def chance(self, tile: Tile) -> float:
        return float(self.odds[divmod(ALL_TILES.index(tile), len(Shape))])


Group: TypeAlias = dict[Cell, Sighting]  # tiles that hang together, on a grid of their own


@dataclass(frozen=True, slots=True)
class Reading:
    groups: tuple[Group, ...]  # the board first; a lone tile is a group of one
    size: tuple[int, int]  # the photo's width and height
    advice: tuple[Message, ...] = ()  # what would make the picture easier to read

    @property
    def board(self) -> Group:
        return self.groups[0] if self.groups and may_be_the_board(self.groups[0]) else {}

    @property
    def loose(self) -> list[Sighting]:
        return [seen for group in self.groups[bool(self.board) :] for seen in group.values()]

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The board's faults, without those that depend on a doubtful tile."""
        board = self.board
        tiles = tiles_of(board)
        doubts = {cell for cell, seen in board.items() if not seen.sure}
        return beyond_doubt(board_faults(tiles), tiles, doubts)


def may_be_the_board(group: Group) -> bool:
    """Whether these are tiles at all, and lie flat. A cloth's pattern can look faintly like a row."""
    presence = [seen.presence for seen in group.values()]
    credible = max(presence) > BEYOND_DOUBT and sum(presence) > LEAST_MEAN_PRESENCE * len(presence)
    return credible and not stands(group)


def stands(group: Group) -> bool:
    like_a_hand = len(group) >= HAND_SIZE - 1 and may_stand(group)
    if like_a_hand and (straight(group) or board_faults(tiles_of(group))):
        return True
    return on_edge(group) > OPENING_STANDS


def may_stand(group: Group) -> bool:
    """A weaker test than `stands`, for when another group is known to be the board."""
    return on_edge(group) > HAND_STANDS


def on_edge(group: Group) -> float:
    """The mean probability that its tiles stand."""
    return sum(seen.on_edge for seen in group.values()) / len(group)


def straight(cells: Iterable[Cell]) -> bool:
    return min(len(set(axis)) for axis in zip(*cells, strict=True)) == 1


def tiles_of(group: Group) -> dict[Cell, Tile]:
    return {cell: seen.tile for cell, seen in group.items()}


def poses_of(sightings: Iterable[Sighting]) -> Poses:
    listed = list(sightings)
    centres, bases = [seen.pixel for seen in listed], [seen.basis for seen in listed]
    return Poses(np.reshape(centres, (-1, 2)), np.reshape(bases, (-1, 2, 2)))
