"""Somebody's back or a box close to the lens, which hides the whole board for a while."""

from dataclasses import replace
from math import sin

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import lift
from lab.render.tables import any_color, clouds
from lab.render.viewpoint import Viewpoint
from lab.simulator.layers import Layer, PixelBox
from lab.simulator.room import Room
from lab.simulator.script import HiddenSpell

SLIDE_TIME = 0.5  # seconds that it takes to come in before the spell, and to leave after it
WOBBLE = 0.012  # in widths of the frame: nobody stands still
FUZZ = 0.02  # in widths of the frame: its edge is far out of focus
BULGE = 0.1  # in widths of the frame: how much less far its edge comes at the top and the bottom
SMALL = 8  # pixels of the frame for each one drawn


class Obstacle:
    """It comes in from the left or the right, until it covers every cell."""

    def __init__(self, spell: HiddenSpell, room: Room, view: Viewpoint, rng: Generator) -> None:
        self._spell, (self._width, height) = spell, view.size
        columns = view.project(lift(room.spots))[:, 0]
        self._from_left = bool(rng.random() < 0.5)
        board_ends = columns.max() if self._from_left else self._width - columns.min()
        self._length = round(board_ends + 2 * view.scale + (2 * WOBBLE + 2 * FUZZ + BULGE) * self._width)
        size = self._length // SMALL, height // SMALL
        x, y = np.meshgrid(np.linspace(self._length, 0, size[0]), np.linspace(-1, 1, size[1]))
        cover = np.clip((x / self._width - BULGE * y**2) / (2 * FUZZ), 0, 1)[..., None]
        light = 0.6 + 0.1 * clouds(rng, (4, 3), size) + 0.04 * clouds(rng, (22, 4), size)
        parts = (
            np.broadcast_to(255 * (1 - cover), (*size[::-1], 3)),
            cover * light[..., None] * any_color(rng),
        )
        step = 1 if self._from_left else -1
        keep, paint = (
            cv2.resize(part[:, ::step].clip(0, 255).astype(np.uint8), (self._length, height))
            for part in parts
        )
        self._layer = Layer(PixelBox(0, 0, self._length, height), keep, paint)

    def layer(self, time: float) -> Layer | None:
        away = max(0, self._spell.at - time, time - self._spell.until) / SLIDE_TIME
        if away >= 1:
            return None
        short = round(away * self._length + WOBBLE * self._width * (1 + sin(1.7 * time)))
        left = -short if self._from_left else self._width - self._length + short
        return replace(self._layer, box=self._layer.box._replace(left=left, right=left + self._length))
