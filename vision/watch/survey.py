"""Reads the whole frame, and finds a known board in it."""

from dataclasses import dataclass, field

import cv2

from scorer.tiles import Board, Cell
from vision.geometry.plane import Plane
from vision.locate.difference import compare
from vision.locate.register import moved
from vision.read.model import Model
from vision.read.reading import Group, Reading
from vision.watch.frames import Footage

JUMPED = 0.4  # tile widths by which the board must have moved for all that is known of its place to be void
MIRROR_GAIN = 3  # more known tiles that a mirrored picture must show, unless it shows them where they were


@dataclass(frozen=True, slots=True)
class Survey:
    reading: Reading
    tiles: Group = field(default_factory=dict)  # old and new, on the board's cells; none if it was not found
    bare: frozenset[Cell] = frozenset()  # known tiles in whose place the table shows
    showed_at: float | None = None  # of a board that has only just been found


def find_board(footage: Footage, model: Model, scored: Board, others: Board, last: Plane | None) -> Survey:
    """`others` are tiles that are not on the pad. A camera can begin to mirror its picture at any time."""
    lying = {**others, **scored}
    best = compare(footage.frame, model, scored, others, last)
    whole = best.legible and (not best.bare or moved(lying, best.seen, last) <= JUMPED)
    if not whole and best.reading.board:
        mirror = compare(cv2.flip(footage.frame, 1), model, scored, others, last)
        gain = len(mirror.seen.keys() & lying.keys()) - len(best.seen.keys() & lying.keys())
        if mirror.legible and gain >= (1 if moved(lying, mirror.seen, last) <= JUMPED else MIRROR_GAIN):
            footage.mirror()
            best = mirror
    return Survey(best.reading, best.seen, best.bare) if best.legible else Survey(best.reading)
