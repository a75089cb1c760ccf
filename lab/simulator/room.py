"""A round table that suits a script: where everybody and everything is, and where the lamp hangs."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from lab.simulator.script import Incident, Script
from vision.geometry.poses import PITCH

WHOLE_BOARD = 9.0  # tile widths from the middle of a usual game to its farthest tile
RIM = 9.5  # tile widths of table around the farthest tile: room for a rack and forearms
RACK_CLEARANCE = 2.8  # tile widths from the board to a rack, so that they never touch
RACK_DEPTH = 9.5  # tile widths from the table's edge to a rack, at most: within easy reach
BAG_DEPTH = 4.5  # tile widths from the table's edge to the bag
FREE_GAP = 1.5  # radians between two seats that leave room for a thing; four players have one such gap
SLANT = (0.25, 0.6)  # length of a shadow for each unit of height: a lamp over the table, or beside it


@dataclass(frozen=True)
class Seat:
    edge: np.ndarray  # (2,): where the table ends before the player
    side: float  # radians from the middle of the table
    rack: float  # tile widths from the edge to their tiles

    def at(self, ahead: float, right: float, up: float = 0) -> np.ndarray:
        """(3,): a point as the player would give it, from the edge of the table."""
        cosine, sine = np.cos(self.side), np.sin(self.side)
        x, y = self.edge
        return np.array([x - ahead * cosine + right * sine, y - ahead * sine - right * cosine, up])


@dataclass(frozen=True)
class Room:
    middle: np.ndarray  # (2,)
    radius: float
    spots: np.ndarray  # (n, 2): every place where a tile ever lies
    seats: tuple[Seat, ...]
    bag: np.ndarray  # (2,)
    things: tuple[np.ndarray, ...]  # (2,) each: where a mug or a sheet is out of the way
    slant: np.ndarray  # (2,): where the shadow of a point one unit up falls


def room_for(script: Script, rng: Generator) -> Room:
    spots = np.array([reach.cells[0] for reach in script.reaches if reach.tile]) * PITCH
    centre, spread = cv2.minEnclosingCircle(spots.astype(np.float32))
    if not script.game.over:  # on a table that only fits the first turns, the racks would collide
        spread = max(spread, WHOLE_BOARD)
    middle, radius = np.array(centre), spread + RIM
    sides = np.radians([person.side for person in script.people])
    seats = []
    for side in sides:
        board_ends = np.max((spots - middle) @ _toward(side))
        rack = min(RACK_DEPTH, radius - board_ends - RACK_CLEARANCE)
        seats.append(Seat(middle + radius * _toward(side), side, rack))
    gaps = [((after - before) % (2 * np.pi), before) for before, after in pairwise([*sides, sides[0]])]
    bag, *things = (
        middle + (radius - BAG_DEPTH) * _toward(before + gap / 2)
        for gap, before in sorted(gaps, reverse=True)
        if gap >= FREE_GAP
    )
    slant = rng.uniform(*SLANT) * _toward(rng.uniform(0, 2 * np.pi))
    return Room(middle, radius, spots, tuple(seats), bag, tuple(things), slant)


def spots_during(script: Script, incident: Incident) -> tuple[np.ndarray, np.ndarray]:
    """(n, 2) each: the tiles that lie there when the incident begins, and those that come while it lasts."""
    old, then = script.board_at(incident.at), script.board_at(incident.until)
    new = [cell for cell in then if cell not in old]
    return np.reshape(list(old), (-1, 2)) * PITCH, np.reshape(new, (-1, 2)) * PITCH


def _toward(angle: float) -> np.ndarray:
    return np.array([np.cos(angle), np.sin(angle)])
