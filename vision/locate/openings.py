"""Which tiles in a first photo are the opening. A camera can wait and see; a photo has to ask."""

from dataclasses import dataclass, replace

import numpy as np

from scorer.tiles import HAND_SIZE, Board
from vision.geometry.plane import Plane
from vision.locate.mirror import register_either_way
from vision.locate.register import (
    agreeing,
    faulty_cells,
    like_a_board,
    oddness,
    off_centre,
    sorted_apart,
)
from vision.read.reading import OPENING_STANDS, Group, Reading, may_be_the_board, may_stand, on_edge, straight

MOST_OFFERED = 4
MOST_PILES = 6  # groups of a few tiles; with more, tiles were strewn, and a pair is legal by chance
CENTRAL = 0.25  # share of the frame's longer side from its middle; whoever photographs an opening aims at it
# Mean probability of standing, above which a short row may be part of a hand on edge. From straight
# above, rows that lie get anything up to 1, but those that stand hardly ever get less than this.
SURELY_FLAT = 0.65


@dataclass(frozen=True, slots=True)
class Openings:
    groups: tuple[Group, ...] = ()  # the likeliest first; no two share a cell
    clear: bool = False  # the first is the opening, and nobody need be asked


def find_openings(reading: Reading, last: Plane | None, hint: Board) -> Openings:
    """`hint` holds what the photo before took for the opening. Those tiles keep their cells."""
    lying = [group for group in reading.groups if may_be_the_board(group) or _is_a_long_opening(group)]
    ranked = sorted(
        (group for group in lying if np.isfinite(oddness(group, reading))),
        key=lambda group: (not like_a_board(group), sorted_apart(group, reading), oddness(group, reading)),
    )
    for group in ranked:
        again = _on_the_hint(group, reading, last, hint)
        if len(again) > len(hint) > 1 and (like_a_board(group) or not faulty_cells(group)):
            return Openings((again,), clear=not straight(group) or _is_clear(group, lying, reading))
    if not ranked:
        standing = [
            group for group in reading.groups if _is_a_line(group) and not sorted_apart(group, reading)
        ]
        return Openings(_one_below_another(standing[:MOST_OFFERED]))
    if _is_clear(ranked[0], lying, reading):
        return Openings((_on_the_hint(ranked[0], reading, last, hint) or ranked[0],), clear=True)
    offered = [group for group in ranked if _worth_offering(group, lying)][:MOST_OFFERED]
    if offered:
        offered[0] = _on_the_hint(offered[0], reading, last, hint) or offered[0]
    return Openings(_one_below_another(offered))


def _on_the_hint(group: Group, reading: Reading, last: Plane | None, hint: Board) -> Group:
    """The group on the hint's cells. Empty if it does not hold the hint's tiles."""
    if not hint:
        return {}
    placed = register_either_way(hint, replace(reading, groups=(group,)), last, {})
    return placed if len(agreeing(hint, placed)) > len(hint) / 2 else {}


def _is_clear(group: Group, lying: list[Group], reading: Reading) -> bool:
    """Whether it lies flat where an opening would, and all else is plainly somebody's hand."""
    others = [other for other in _rivals(group, lying) if not _is_on_the_box(other, reading)]
    if len(group) > HAND_SIZE:
        return all(len(other) == 1 or faulty_cells(other) for other in others) and len(others) < MOST_PILES
    flat = len(group) >= HAND_SIZE - 1 or on_edge(group) < SURELY_FLAT
    # Between hands that lie open, it is the board wherever the camera was aimed.
    among_hands = len(lying) > 1 and not faulty_cells(group) and len(group) > 1
    return flat and not others and (among_hands or off_centre(group, reading) < CENTRAL)


def _rivals(group: Group, lying: list[Group]) -> list[Group]:
    return [other for other in lying if other is not group and not _is_a_hand(other)]


def _is_a_hand(group: Group) -> bool:
    full = HAND_SIZE - 1 <= len(group) <= HAND_SIZE
    return (full or may_stand(group)) and bool(faulty_cells(group)) and not like_a_board(group)


def _is_a_line(group: Group) -> bool:
    sure = all(seen.sure for seen in group.values())
    return sure and len(group) > 1 and straight(group) and not faulty_cells(group)


def _is_a_long_opening(group: Group) -> bool:
    """From above it may seem to stand, but a full hand is hardly ever a legal line."""
    return len(group) >= HAND_SIZE - 1 and _is_a_line(group) and on_edge(group) < OPENING_STANDS


def _is_on_the_box(group: Group, reading: Reading) -> bool:
    return like_a_board(group) and np.isinf(oddness(group, reading))


def _worth_offering(group: Group, lying: list[Group]) -> bool:
    """The more loose tiles lie about, the more it takes to be an opening."""
    rivals = _rivals(group, lying)
    if like_a_board(group) and len(group) > HAND_SIZE:
        return True
    if faulty_cells(group):
        return not rivals
    if len(group) == 1:
        return len(rivals) < 2 and sum(map(len, rivals)) < HAND_SIZE
    return len(rivals) < MOST_PILES


def _one_below_another(groups: list[Group]) -> tuple[Group, ...]:
    """The first keeps its cells."""
    placed = groups[:1]
    for group in groups[1:]:
        down = max(y for _, y in placed[-1]) + 2 - min(y for _, y in group)
        placed.append({(x, y + down): seen for (x, y), seen in group.items()})
    return tuple(placed)
