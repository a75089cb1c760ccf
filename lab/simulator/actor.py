"""A person on film: their figure, moved by their reaches and their breath."""

from collections.abc import Iterator
from functools import lru_cache
from math import pi, sin

from numpy.random import Generator

from lab.render.edition import Edition
from lab.simulator.hand_motion import tracks
from lab.simulator.layers import Layer
from lab.simulator.people import (
    LEFT,
    RIGHT,
    SHOULDER,
    PersonPainter,
    bare_armed_appearance,
    held_tile,
    random_appearance,
)
from lab.simulator.room import Room
from lab.simulator.script import Mishap, Script
from lab.simulator.strokes import Lighting

BREATH = (3.5, 5)  # seconds from one to the next
RISE_STEP = 0.12  # tile widths between the three heights of the shoulders, each of which is drawn once
SWAY_PERIOD = (50, 110)  # seconds in which somebody shifts their weight to one side and back
SWAY_STEP, SWAY_STEPS = 0.2, 3  # tile widths between the places of the shoulders, and places to each side
REMEMBERED = 24  # drawings of a body, and of arms: a resting person needs no new ones


class Actor:
    def __init__(
        self, script: Script, player: int, room: Room, edition: Edition, lighting: Lighting, rng: Generator
    ) -> None:
        seat = room.seats[player]
        reaches = [reach for reach in script.reaches if reach.player == player]
        sleeve = script.people[player].sleeve
        appearance = (
            bare_armed_appearance(sleeve)
            if script.mishap is Mishap.BARE_ARMS
            else random_appearance(sleeve, rng)
        )
        painter = PersonPainter(seat, appearance, lighting)
        self._edition, self._lighting = edition, lighting
        self._tracks = tracks(reaches, seat, room, edition.height, script.length, rng)
        self._body, self._arm = lru_cache(REMEMBERED)(painter.body), lru_cache(REMEMBERED)(painter.arm)
        self._lean = lru_cache(REMEMBERED)(painter.lean)
        self._breath, self._sway = rng.uniform(*BREATH), rng.uniform(*SWAY_PERIOD)
        # Each part keeps its place in the pile of layers, so that an unchanged layer needs no redrawing.
        ahead, right, up = SHOULDER
        self._body_distance = painter.distance(seat.at(ahead, 0, up))
        self._arm_distances = {hand: painter.distance(seat.at(3, hand * right, up)) for hand in (LEFT, RIGHT)}

    def layers(self, time: float) -> Iterator[tuple[float, Layer | None]]:
        """The parts of the person, each with its distance from the camera."""
        rise = RISE_STEP * round(sin(2 * pi * time / self._breath))
        sway = SWAY_STEP * round(SWAY_STEPS * sin(2 * pi * time / self._sway))
        poses = {hand: track.pose(time) for hand, track in self._tracks.items()}
        leans = self._lean(LEFT, poses[LEFT].tip), self._lean(RIGHT, poses[RIGHT].tip)
        yield self._body_distance, self._body(leans, rise, sway)
        for hand, pose in poses.items():
            if pose.holding:
                yield float("inf"), held_tile(pose.holding, pose.tip, self._edition, self._lighting)
            yield self._arm_distances[hand], self._arm(hand, pose, rise)
