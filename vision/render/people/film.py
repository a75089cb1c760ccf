"""Films a script: a whole game with the people in view, cheaply enough to follow many of them."""

from collections import deque
from collections.abc import Iterator
from math import ceil

import numpy as np

from vision.read.reading import Photo
from vision.render.games import table_for
from vision.render.people.actor import Actor
from vision.render.people.acts import Script
from vision.render.people.framing import view_for
from vision.render.people.layers import Collage
from vision.render.people.obstacle import Obstacle
from vision.render.people.props import swaps_of
from vision.render.people.room import Room, room_for
from vision.render.people.sensor import Sensor
from vision.render.people.sketch import Lighting
from vision.render.people.tabletop import Tabletop
from vision.render.view import View

SIZE = (1280, 720)
SHADOW = (0.15, 0.4)  # the share of light that a body takes: daylight all round to a single lamp


def stage_of(script: Script, seed: int, size: tuple[int, int] = SIZE) -> tuple[Room, View]:
    """The table and the camera of that film. A cell lies at `PITCH` times its coordinates."""
    rng = np.random.default_rng([seed, 0])
    room = room_for(script, rng)
    return room, view_for(room, size, rng)


def film_of(
    script: Script, seed: int, size: tuple[int, int] = SIZE, rate: float = 10, start: float = 0
) -> Iterator[tuple[Photo, float]]:
    """The frames with their seconds, `rate` of them a second, from `start` on. Each is a new array."""
    room, view = stage_of(script, seed, size)
    rng = np.random.default_rng([seed, 1])
    edition = table_for(script.game.board, size, seed, cubes=script.game.variant.rolls).edition
    lighting = Lighting(view, room.slant, rng.uniform(*SHADOW))
    table, swaps = Tabletop(room, view, edition, rng), deque(swaps_of(script, room, rng))
    actors = [Actor(script, player, room, edition, lighting, rng) for player in range(len(script.people))]
    obstacles = [Obstacle(spell, room, view, rng) for spell in script.spells]
    collage, sensor = Collage(table.picture), Sensor(size, rate, rng)
    for number in range(ceil(start * rate), ceil(script.length * rate)):
        time, repainted = number / rate, []
        while swaps and swaps[0].at <= time:
            swap = swaps.popleft()
            repainted.append(table.change(swap.gone, swap.new))
        parts = sorted((part for actor in actors for part in actor.layers(time)), key=lambda part: -part[0])
        layers = [*(layer for _, layer in parts), *(obstacle.layer(time) for obstacle in obstacles)]
        yield sensor.frame(collage.of([layer for layer in layers if layer], repainted)), time
