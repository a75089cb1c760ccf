"""The table and the people, as one camera that stands still sees them."""

from collections import deque

import numpy as np

from lab.render.games import table_for
from lab.render.viewpoint import Viewpoint
from lab.simulator.actor import Actor
from lab.simulator.carton import Carton
from lab.simulator.layers import Collage
from lab.simulator.obstacle import Obstacle
from lab.simulator.piece_changes import piece_changes
from lab.simulator.room import Room
from lab.simulator.script import Mishap, Script
from lab.simulator.strokes import Lighting
from lab.simulator.tabletop import Tabletop
from vision.read.reading import Photo

SHADOW = (0.15, 0.4)  # the share of light that a body takes: daylight all round to a single lamp


class FilmSet:
    """One seed gives the same table, people and movements from every view."""

    def __init__(self, script: Script, room: Room, view: Viewpoint, seed: int) -> None:
        self.rng = rng = np.random.default_rng([seed, 1])
        edition = table_for(script.game.board, view.size, seed, cubes=script.game.variant.rolls).edition
        lighting = Lighting(view, room.slant, rng.uniform(*SHADOW))
        self._table, self._changes = (
            Tabletop(room, view, edition, rng),
            deque(piece_changes(script, room, rng)),
        )
        self._cast: list[Actor | Carton] = [
            Actor(script, player, room, edition, lighting, rng) for player in range(len(script.people))
        ]
        self._obstacles = [Obstacle(spell, room, view, rng) for spell in script.spells]
        if script.incident and script.mishap is Mishap.CARTON:
            self._cast.append(Carton(script, script.incident, room, lighting, rng))
        self._collage = Collage(self._table.picture)

    def picture(self, time: float) -> Photo:
        """Time must not go back. The next call overwrites the result."""
        repainted = []
        while self._changes and self._changes[0].at <= time:
            change = self._changes.popleft()
            repainted.append(self._table.change(change.gone, change.new))
        parts = sorted((part for one in self._cast for part in one.layers(time)), key=lambda part: -part[0])
        layers = [*(layer for _, layer in parts), *(obstacle.layer(time) for obstacle in self._obstacles)]
        return self._collage.of([layer for layer in layers if layer], repainted)
