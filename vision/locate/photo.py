"""A photo of a game, as a change for the turn engine. It is compared with the pad's board alone."""

from dataclasses import dataclass, replace

import numpy as np

from scorer.messages import Message
from scorer.tiles import Board
from vision.geometry.plane import Plane
from vision.geometry.poses import NO_POSES, Poses
from vision.locate.difference import Difference, difference_of, seen_on
from vision.locate.hands import hands_on_edge, may_belong_to, with_tiles_at_hand
from vision.locate.hidden import hidden_cells
from vision.locate.holes import likely_holes
from vision.locate.mirror import register_either_way
from vision.locate.openings import Openings, find_openings
from vision.locate.refusals import NO_COLOR, is_colorless, why_refused
from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Photo, Reading, Sighting
from vision.read.upright import read_upright
from vision.turns.changes import Photographed, Seen
from vision.turns.known_tiles import Known

SUSPECT = 0.5  # what is left of the probability of a tile that may be a hole, or part of a hand


@dataclass(frozen=True, slots=True)
class Located:
    change: Photographed | None  # None if the photo is refused
    difference: Difference
    refusal: Message | None = None  # why there is no change


def locate(photo: Photo, model: Model, known: Known, last: Plane | None) -> Located:
    """`last` is the board's plane in the photo before, which helps to place a board of a few tiles."""
    upright = read_upright(photo, model)
    last = Plane(np.linalg.inv(upright.to_photo) @ last.matrix) if last else None
    located = _locate_upright(upright.pyramid, model, upright.reading, known, last)
    found = located.difference
    plane = Plane(upright.to_photo @ found.plane.matrix) if found.plane else None
    in_photo = replace(
        found, reading=upright.reading_in_photo, plane=plane, seen=upright.in_photo(found.seen)
    )
    return replace(located, difference=in_photo)


def _locate_upright(
    pyramid: Pyramid, model: Model, reading: Reading, known: Known, last: Plane | None
) -> Located:
    if is_colorless(pyramid, reading):
        return Located(None, Difference(reading), NO_COLOR)
    board = known.scored
    if board:
        openings, seen = Openings(clear=True), register_either_way(board, reading, last, known.unscored)
    else:
        openings = find_openings(reading, last, known.unscored)
        seen = next(iter(openings.groups), {})
    hands = hands_on_edge(reading, seen) if seen else []
    for hand in hands:
        seen = with_tiles_at_hand(pyramid, model, hand, seen, board)
    difference = difference_of(pyramid, model, reading, seen, board, board)
    if refusal := why_refused(difference, known, last):
        return Located(None, difference, refusal)
    seen = _with_suspects_doubted(pyramid, difference.seen, board, hands)
    hidden = hidden_cells(pyramid, model, difference, board, sum(hands, NO_POSES))
    tiles = tuple(one for one in _list_seen(seen) if _is_news(one, known))
    change = Photographed(
        tiles,
        lifted=tuple(sorted(difference.bare | (board.keys() & (one.cell for one in tiles)))),
        hidden=tuple(sorted(hidden - known.denied)),
        openings=() if openings.clear else (tiles, *map(_list_seen, openings.groups[1:])),
    )
    return Located(change, replace(difference, seen=seen))


def _with_suspects_doubted(pyramid: Pyramid, seen: Group, board: Board, hands: list[Poses]) -> Group:
    held = {cell for cell in seen.keys() - board.keys() for hand in hands if may_belong_to(hand, seen[cell])}
    return seen | {cell: _lower_confidence(seen[cell]) for cell in held | likely_holes(pyramid, seen, board)}


def _lower_confidence(one: Sighting) -> Sighting:
    return replace(
        one, confidence=SUSPECT * one.confidence, presence=SUSPECT * one.presence, odds=SUSPECT * one.odds
    )


def _list_seen(group: Group) -> tuple[Seen, ...]:
    return tuple(seen_on(cell, group[cell]) for cell in sorted(group))


def _is_news(seen: Seen, known: Known) -> bool:
    """Whether the pad lacks the tile, or has another there that was laid in its last turns."""
    return seen.cell not in known.scored or (seen.cell in known.open and known.replaced_by(seen))
