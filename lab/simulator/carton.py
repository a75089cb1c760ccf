"""A carton that somebody has put down between the camera and the board."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import lift
from lab.render.edition import SQUARE, hsv, ring
from lab.render.viewpoint import turn
from lab.simulator.layers import Layer
from lab.simulator.room import Room, spots_during
from lab.simulator.script import Incident, Script
from lab.simulator.strokes import Lighting, Strokes

# In tile widths.
WIDTH, DEPTH, HEIGHT = 3.0, 2.4, 7.0  # of a litre of juice
CLEARANCE = 2.4  # from its middle to that of a tile, so that they never touch
STEP = 0.7  # between the places that are tried
LOWERED_FROM = 12.0

LOWERING_TIME = 0.6  # seconds, before the incident and again after it
MOST_HIDDEN = 0.5  # share of the board
NEW_COUNTS = 5  # old tiles that are as well worth hiding as one that is laid behind it


class Carton:
    """It stands where it hides some old tiles, and as many as it can of those that are laid meanwhile."""

    def __init__(
        self, script: Script, incident: Incident, room: Room, lighting: Lighting, rng: Generator
    ) -> None:
        self._incident, self._lighting = incident, lighting
        self._foot = SQUARE * (WIDTH, DEPTH) @ turn(rng.uniform(0, np.pi))
        self._paper = hsv(rng.uniform(0, 360), rng.uniform(0.05, 0.6), rng.uniform(0.7, 0.95))
        self._print = hsv(rng.uniform(0, 360), 0.9, 0.85)
        self._place = self._worst_place(room, *spots_during(script, incident))
        self._drawn = lru_cache(1)(self._draw)
        self._distance = float(np.linalg.norm(lighting.view.eye - (*self._place, HEIGHT)))

    def layers(self, time: float) -> list[tuple[float, Layer | None]]:
        """As `Actor.layers`."""
        away = max(0, self._incident.at - time, time - self._incident.until) / LOWERING_TIME
        return [(self._distance, self._drawn(away * LOWERED_FROM))] if away < 1 else []

    def _worst_place(self, room: Room, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        view, spots = self._lighting.view, np.vstack([old, new])
        pixels = view.project(lift(spots)).tolist()

        def harm(place: np.ndarray) -> tuple[bool, int]:
            corners = np.vstack([lift(place + self._foot), lift(place + self._foot, HEIGHT)])
            outline = cv2.convexHull(view.project(corners).astype(np.float32))
            hidden = [cv2.pointPolygonTest(outline, pixel, False) > 0 for pixel in pixels]
            weighed = sum(hidden[: len(old)]) + NEW_COUNTS * sum(hidden[len(old) :])
            return sum(hidden) <= MOST_HIDDEN * len(spots), weighed

        steps = np.arange(-room.radius, room.radius, STEP)
        places = room.middle + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        racks = [seat.at(seat.rack, right)[:2] for seat in room.seats for right in (-3, -1, 1, 3)]
        to_board, to_racks = (
            np.linalg.norm(places[:, None] - things, axis=2).min(axis=1) for things in (spots, racks)
        )
        return max(places[(to_board >= CLEARANCE) & (to_board < HEIGHT) & (to_racks >= CLEARANCE)], key=harm)

    def _draw(self, above: float) -> Layer | None:
        sketch, eye = Strokes(self._lighting, coarse=1), self._lighting.view.eye
        bottom, top = (lift(self._place + self._foot, above + height) for height in (0, HEIGHT))
        core = np.array([(*self._place, above + height) for height in (DEPTH / 2, HEIGHT - DEPTH / 2)])
        sketch.solid(core, [DEPTH / 2] * 2, self._paper)  # it casts the shadow, and the faces cover it
        for corner in range(4):
            face = np.array([bottom[corner - 1], bottom[corner], top[corner], top[corner - 1]])
            middle = face.mean(axis=0)
            if (middle - core.mean(axis=0)) @ (eye - middle) > 0:
                light, axes = 0.7 + 0.15 * (corner % 2), np.array([face[1] - face[0], (0, 0, WIDTH)])
                sketch.patch(face, self._paper * light)
                sketch.patch(middle + ring(np.full(24, 0.35)) @ axes, self._print * light)
        sketch.patch(top, self._paper)
        sketch.patch(lift(self._place + ring(np.full(16, 0.45)), above + HEIGHT), self._print)
        return sketch.layer()
