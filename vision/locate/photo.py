"""A photo of a game, as a change for the turn engine. It is compared with the pad's board alone."""

from dataclasses import dataclass, replace

import numpy as np

from scorer.messages import Message
from vision.geometry.plane import Plane
from vision.locate.difference import Difference, difference_of, seen_on
from vision.locate.mirror import register_either_way
from vision.locate.openings import Openings, find_openings
from vision.locate.refusals import NO_COLOR, is_colorless, why_refused, why_unseen
from vision.locate.rim import hidden_cells, with_holes_doubted, with_tiles_at_hands
from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Photo, Reading
from vision.read.upright import read_upright
from vision.turns.changes import Photographed, Seen
from vision.turns.known import Known

__all__ = ["Located", "locate", "why_unseen"]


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
    seen = with_tiles_at_hands(pyramid, model, reading, seen, board)
    difference = difference_of(pyramid, model, reading, seen, board, board)
    if refusal := why_refused(difference, known, last):
        return Located(None, difference, refusal)
    seen = with_holes_doubted(pyramid, difference.seen, board)
    tiles = tuple(one for one in _listed(seen) if _is_news(one, known))
    change = Photographed(
        tiles,
        lifted=tuple(sorted(difference.bare | (board.keys() & (one.cell for one in tiles)))),
        hidden=tuple(sorted(hidden_cells(pyramid, model, seen, board, difference.bare) - known.denied)),
        openings=() if openings.clear else (tiles, *map(_listed, openings.groups[1:])),
    )
    return Located(change, replace(difference, seen=seen))


def _listed(group: Group) -> tuple[Seen, ...]:
    return tuple(seen_on(cell, group[cell]) for cell in sorted(group))


def _is_news(seen: Seen, known: Known) -> bool:
    """Whether the pad lacks the tile, or has another there that was laid in its last turns."""
    return seen.cell not in known.scored or (seen.cell in known.open and known.replaced_by(seen))
