"""Sets of tiles as whole numbers, with one bit for each of the 36, for searches that must be quick."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from scorer.rules.referee import extensions
from scorer.tiles import ALL_TILES, Tile

Bits: TypeAlias = int

BIT = {tile: 1 << index for index, tile in enumerate(sorted(ALL_TILES))}
TILE = {bit: tile for tile, bit in BIT.items()}
EVERY = sum(TILE)


def bits_of(tiles: Iterable[Tile]) -> Bits:
    return sum(BIT[tile] for tile in set(tiles))


def each(tiles: Bits) -> Iterator[Bits]:
    """The tiles of a set one by one, in their sorted order."""
    while tiles:
        yield (lowest := tiles & -tiles)
        tiles ^= lowest


# The tiles that may share a line with each. A line is legal exactly when every two of its tiles are mates.
MATES = {bit: bits_of(extensions((tile,))) for tile, bit in BIT.items()}
