"""Hands that someone may come to hold, each dealt over a hundred times from the unseen pieces.

A set of deals is a whole number with a bit for each. So one `&` asks all deals of all hands at once whether
they hold two tiles, and looking at all deals costs little more than looking at one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeAlias

from scorer.rules.bits import BIT, Bits, each
from scorer.tiles import HAND_SIZE, Shape, Tile

Deals: TypeAlias = int

FEWEST_DEALS = 120  # of each hand; they are rounded up so that every unseen piece is drawn equally often
USUAL_DRAW = 2  # tiles that a player drew after their last turn
SHAPES = tuple(Shape)


class Hand(NamedTuple):
    """A future hand: the tiles kept, the number of tiles drawn, and the cubes rolled again."""

    kept: tuple[Tile, ...] = ()
    drawn: int = 0
    rolled: tuple[Tile, ...] = ()
    unlikely: Bits = 0  # tiles that would have been played by now, unless they were only just drawn


class Dealer:
    """Deals from a fixed seed, so that the same position always gets the same advice."""

    def __init__(self, hidden: Sequence[Tile], cubes: bool) -> None:
        self.hidden, self.cubes, self.chance = hidden, cubes, Random(0)
        self.count = FEWEST_DEALS + -FEWEST_DEALS % max(1, len(hidden))
        self.every: Deals = (1 << self.count) - 1

    def roll(self, cube: Tile) -> Tile:
        return Tile(cube.color, self.chance.choice(SHAPES))

    def shuffled(self) -> list[Tile]:
        pieces = list(self.hidden)
        self.chance.shuffle(pieces)
        return list(map(self.roll, pieces)) if self.cubes else pieces

    def holders(self, hands: Iterable[Hand]) -> dict[Bits, Deals]:
        """For each tile, the deals that hold it. The first hand has the lowest `count` bits, and so on."""
        found: dict[Bits, Deals] = dict.fromkeys(BIT.values(), 0)
        for number, hand in enumerate(hands):
            holds = defaultdict(int, self.draws[hand.drawn])
            for tile in each(hand.unlikely):
                holds[tile] = self.draws[min(hand.drawn, USUAL_DRAW)].get(tile, 0)
            for cube, faces in zip(hand.rolled, self.dice if hand.rolled else (), strict=False):
                for shape, deals in faces.items():
                    holds[BIT[Tile(cube.color, shape)]] |= deals
            holds.update((BIT[tile], self.every) for tile in hand.kept)
            for tile, deals in holds.items():
                found[tile] |= deals << number * self.count
        return found

    @cached_property
    def draws(self) -> list[dict[Bits, Deals]]:
        """Which deals hold each tile after 0 to 6 draws. Deal n draws from place n of one long row."""
        row: list[Tile] = []
        while self.hidden and len(row) < self.count:
            row += self.shuffled()
        places: dict[Bits, Deals] = defaultdict(int)
        for place, tile in enumerate(row + row[:HAND_SIZE]):
            places[BIT[tile]] |= 1 << place
        draws: list[dict[Bits, Deals]] = [{}]
        for skip in range(HAND_SIZE):
            draws.append(
                {tile: draws[-1].get(tile, 0) | at >> skip & self.every for tile, at in places.items()}
            )
        return draws

    @cached_property
    def dice(self) -> list[dict[Shape, Deals]]:
        """For each of six cubes, the deals in which it shows each shape."""
        dice = [dict.fromkeys(SHAPES, 0) for _ in range(HAND_SIZE)]
        for faces in dice:
            throws = [SHAPES[deal % len(SHAPES)] for deal in range(self.count)]
            self.chance.shuffle(throws)
            for deal, shape in enumerate(throws):
                faces[shape] |= 1 << deal
        return dice
