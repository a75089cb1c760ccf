"""A player's hand in a reading: which tiles it is, in which order they stand, and what is unsure."""

from collections.abc import Sequence
from math import sqrt
from statistics import median
from typing import TypeVar

import numpy as np

from scorer.messages import Message, Refusal
from scorer.tiles import HAND_SIZE, Board, Color, Shape
from vision.read.reading import Reading, Sighting, stands

Trait = TypeVar("Trait", Color, Shape)

# Above the confidence at which a move is scored: no rule checks a hand, and its owner may not be able to.
CERTAIN = 0.97
SIDE_BY_SIDE = 0.3  # in tile widths; tiles nearer than this from left to right are above each other
NEXT_ROW = 0.5  # in tile widths
WHICH_TILES = Message("Which tiles are yours? Take a photo of your hand alone, face up.")


def hand_in(reading: Reading, board: Board) -> list[Sighting]:
    """The tiles of the hand. A group that is too large, or has just the board's tiles, is left out."""
    laid = sorted(board.values())
    groups = [
        group
        for group in reading.groups
        if len(group) <= HAND_SIZE and (stands(group) or sorted(one.tile for one in group.values()) != laid)
    ]
    if sum(map(len, groups)) > HAND_SIZE:
        groups = [group for group in groups if stands(group)]
    tiles = [one for group in groups for one in group.values()]
    if not 0 < len(tiles) <= HAND_SIZE:
        raise Refusal(WHICH_TILES)
    return tiles


def in_rows(tiles: Sequence[Sighting]) -> list[list[Sighting]]:
    """From left to right. Only tiles that lie above each other make several rows, the top one first."""
    width = median(sqrt(abs(np.linalg.det(one.basis))) for one in tiles)
    across = sorted(tiles, key=lambda one: one.pixel)
    steps = np.diff([one.pixel for one in across], axis=0) / width
    zigzag = np.abs(np.diff(steps[:, 1])) > 2 * NEXT_ROW
    if np.all(steps[:, 0] > SIDE_BY_SIDE) and not zigzag.any():
        return [across]
    rows: list[list[Sighting]] = []
    for one in sorted(tiles, key=lambda one: one.pixel[1]):
        if not rows or one.pixel[1] - rows[-1][-1].pixel[1] > NEXT_ROW * width:
            rows.append([])
        rows[-1].append(one)
    return [sorted(row, key=lambda one: one.pixel) for row in rows]


def possible_colors(seen: Sighting) -> list[Color]:
    return possible(list(Color), seen.odds.sum(axis=1))


def possible_shapes(seen: Sighting) -> list[Shape]:
    return possible(list(Shape), seen.odds.sum(axis=0))


def possible(traits: list[Trait], odds: np.ndarray) -> list[Trait]:
    """The likeliest colours or shapes, as many as it takes for their probabilities to reach CERTAIN."""
    order = np.argsort(-odds)
    enough = int(np.searchsorted(np.cumsum(odds[order]), CERTAIN * odds.sum())) + 1
    return [traits[at] for at in order[:enough]]
