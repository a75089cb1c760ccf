"""What the tops of the pieces mirror: the room at a grazing angle, and a lamp overhead."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from lab.render.viewpoint import Viewpoint


@dataclass(frozen=True)
class Sheen:
    room: float = 0  # grey levels that a top would mirror if it were seen edge on
    lamp: float = 0  # grey levels at the heart of the lamp's reflection
    at: tuple[float, float] = (0, 0)  # where on the table that is
    reach: float = 3  # tile widths from there, over which it fades
    tint: tuple[float, float, float] = (1, 1, 1)
    grain: float = 0.1  # the depth of the specks in it, as a share of its level

    def on(self, view: Viewpoint, centre: np.ndarray, rng: Generator) -> np.ndarray:
        """The BGR that one top mirrors. No two lie quite level, so each catches its own share."""
        if not self.room and not self.lamp:
            return np.zeros(3)
        toward = view.eye - centre
        grazing = 1 - toward[2] / np.linalg.norm(toward)
        room = self.room * grazing**2.5  # Schlick's fifth power, in levels instead of light
        lamp = self.lamp * np.exp(-np.sum((centre[:2] - self.at) ** 2) / self.reach**2)
        return np.hypot(room * rng.uniform(0.6, 1.2), lamp * rng.uniform(0.6, 1.1)) * np.array(self.tint)


MATT = Sheen()


def random_sheen(rng: Generator) -> Sheen:
    blue, green, red = rng.normal(1, 0.035, 3).tolist()
    x, y = rng.normal(0, 2.5, 2).tolist()
    return Sheen(
        room=rng.uniform(0, 230) * (rng.random() < 0.65),
        lamp=rng.uniform(70, 175) * (rng.random() < 0.2),
        at=(x, y),
        reach=rng.uniform(2, 6),
        tint=(blue, green, red),
        grain=rng.uniform(0.02, 0.22),
    )
