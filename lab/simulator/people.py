"""What a person at the table looks like. A tile is about three centimetres wide."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from lab.render.canvas import lift
from lab.render.edition import SQUARE, Edition, hsv
from lab.render.pieces import UP
from lab.simulator.layers import Layer
from lab.simulator.room import Seat
from lab.simulator.strokes import Lighting, Strokes
from scorer.tiles import Tile

LEFT, RIGHT = -1, 1
# Places on a body at rest, as `Seat.at` takes them, for the right side.
SHOULDER, HIP, ELBOW, HEAD = (-2, 4.4, 8), (-3.2, 2.6, 0.5), (-0.3, 6, 1.3), (-1, 0, 13)
HEAD_RADIUS = 2.9  # tile widths
HAND_LENGTH = 4.6  # tile widths from wrist to fingertips, a little curled
BENT, STRAIGHT = 13, 21  # tile widths from shoulder to fingertips, with the elbow down and with it straight
MOST_LEAN = 7  # tile widths that a shoulder comes forward for what a straight arm cannot reach
BARE_FOREARMS = 0.2  # the share of people whose sleeves are pushed up

Point = tuple[float, float, float]


class Pose(NamedTuple):
    """The position of one arm."""

    tip: Point  # where the fingertips are
    pointing: bool = False
    holding: Tile | None = None


@dataclass(frozen=True)
class Appearance:
    cloth: np.ndarray
    trim: np.ndarray  # the colour of the pattern
    skin: np.ndarray
    hair: np.ndarray
    pattern: np.ndarray  # lines as `Strokes.marks` takes them; perhaps none
    folds: np.ndarray  # the same
    cuff: float  # the share of the forearm that the sleeve covers
    girth: float  # 1 for a grown-up


def random_appearance(sleeve: tuple[int, int, int], rng: Generator) -> Appearance:
    cloth, tan = np.array(sleeve, float), rng.random()
    across, bow = np.linspace(-0.9, 0.9, 5), np.array([0, 0.03, 0.04, 0.03, 0])
    rings = [np.column_stack([along + bow, across]) for along in np.linspace(0.05, 0.9, rng.integers(5, 10))]
    pins = [np.column_stack([np.linspace(0, 1, 5), np.full(5, out)]) for out in (-0.65, -0.2, 0.25, 0.7)]
    folds = [
        np.column_stack(
            [along + bow + rng.normal(0, 0.08) * across, across * 0.55 + rng.uniform(-0.35, 0.35)]
        )
        for along in rng.uniform(0.1, 0.85, 4)
    ]
    return Appearance(
        cloth=cloth,
        trim=cloth * 0.8 + rng.choice([-12, 45]) * rng.uniform(0.7, 1.3, 3),
        skin=hsv(rng.uniform(14, 26), 0.26 + 0.3 * tan, 0.93 - 0.58 * tan),
        hair=hsv(rng.uniform(15, 40), rng.uniform(0.1, 0.6), rng.uniform(0.1, 0.6)),
        pattern=np.array([[], rings, rings, pins, rings + pins][rng.integers(5)]).reshape(-1, 5, 2),
        folds=np.array(folds),
        cuff=rng.uniform(0.3, 0.6) if rng.random() < BARE_FOREARMS else rng.uniform(0.85, 0.97),
        girth=rng.uniform(0.8, 1.05),
    )


def bare_armed_appearance(sleeve: tuple[int, int, int]) -> Appearance:
    """In short sleeves. All who wear this colour look the same, down to their skin."""
    return replace(random_appearance(sleeve, np.random.default_rng(sleeve)), cuff=0)


def silhouette(seat: Seat) -> np.ndarray:
    """(n, 3): points whose hull holds the upper body at rest, however it sways."""
    ahead, _, up = HEAD
    reach = HEAD_RADIUS + 1
    head = [
        seat.at(ahead + forth, right, up + reach / 2) for forth in (0, reach) for right in (-reach, reach)
    ]
    return np.array(head + [seat.at(0, right, up) for right in (-7, 7) for up in (0, SHOULDER[2] + 2)])


class PersonPainter:
    """Draws one person. `rise` lifts the shoulders with a breath, and `sway` moves them to the right."""

    def __init__(self, seat: Seat, appearance: Appearance, lighting: Lighting) -> None:
        self._seat, self._appearance, self._lighting = seat, appearance, lighting
        self._shoulders = {hand: self._place(SHOULDER, hand) for hand in (LEFT, RIGHT)}
        self._right = seat.at(0, 1) - seat.at(0, 0)

    def lean(self, hand: int, tip: Point) -> Point:
        """How far the shoulder has to follow the hand."""
        way = np.array(tip) - self._shoulders[hand]
        length = float(np.linalg.norm(way))
        x, y, z = (way / length * min(MOST_LEAN, max(0, length - STRAIGHT))).tolist()
        return x, y, z

    def body(self, leans: tuple[Point, Point], rise: float, sway: float) -> Layer | None:
        """`leans` are those of the left shoulder and the right one."""
        appearance, sketch = self._appearance, Strokes(self._lighting)
        shift = self._right * sway + (0, 0, rise)
        shoulders = np.array([self._shoulders[LEFT], self._shoulders[RIGHT]]) + leans + shift
        hips = np.array([self._place(HIP, LEFT), self._place(HIP, RIGHT)])
        sketch.solid(np.vstack([shoulders, hips]), [1.9, 1.9, 2.7, 2.7], appearance.cloth)
        self._dress(sketch, np.array([shoulders.mean(axis=0), hips.mean(axis=0)]), [4.8, 4.4])
        head = self._place(HEAD, RIGHT) + np.sum(leans, axis=0) / 2 + 1.5 * shift
        sketch.solid(np.array([shoulders.mean(axis=0) + UP, head]), [1.4, 1.3], appearance.skin * 0.85)
        back = self._seat.at(-0.7, 0, 0.7) - self._seat.at(0, 0)
        parts = [
            (head - back * 0.6, HEAD_RADIUS * 0.85, appearance.skin),
            (head + back, HEAD_RADIUS, appearance.hair),
        ]
        for centre, radius, color in sorted(parts, key=lambda part: -self.distance(part[0])):
            sketch.solid(centre[None], [radius], color)
        return sketch.layer()

    def arm(self, hand: int, pose: Pose, rise: float) -> Layer | None:
        appearance, sketch, girth = self._appearance, Strokes(self._lighting), self._appearance.girth
        tip = np.array(pose.tip)
        shoulder = self._shoulders[hand] + self.lean(hand, pose.tip) + (0, 0, rise)
        stretch = min(1, max(0, (np.linalg.norm(tip - shoulder) - BENT) / (STRAIGHT - BENT)))
        outstretched = 0.6 * shoulder + 0.4 * tip + hand * self._right
        elbow = stretch * outstretched + (1 - stretch) * (self._place(ELBOW, hand) + UP * rise / 2)
        forward = (tip - elbow) / max(1.0, float(np.linalg.norm(tip - elbow)))
        wrist = tip - forward * HAND_LENGTH * girth + (0, 0, 0.4)
        self._hand(sketch, wrist, tip, hand, pose)
        sketch.solid(np.array([elbow, wrist]), [1.25 * girth, 0.85 * girth], appearance.skin)
        cuff = elbow + (wrist - elbow) * appearance.cuff
        for ends, radii in (([elbow, cuff], [1.5, 1.15]), ([shoulder, elbow], [1.85, 1.5])):
            sketch.solid(np.array(ends), [girth * radius for radius in radii], appearance.cloth)
            self._dress(sketch, np.array(ends), [girth * radius for radius in radii])
        return sketch.layer()

    def distance(self, point: np.ndarray) -> float:
        """From the camera."""
        return float(np.linalg.norm(point - self._lighting.view.eye))

    def _hand(self, sketch: Strokes, wrist: np.ndarray, tip: np.ndarray, hand: int, pose: Pose) -> None:
        skin, girth, way = self._appearance.skin, self._appearance.girth, tip - wrist
        outward = hand * girth * np.array([-way[1], way[0], 0]) / max(1, np.hypot(*way[:2]))
        knuckles = wrist + 0.55 * way + (0, 0, 0.45)
        index = knuckles - 0.6 * outward
        thumb = [
            wrist + 0.15 * way - 0.6 * outward,
            wrist + 0.68 * way - (1 if pose.holding else 1.5) * outward,
        ]
        sketch.solid(np.array(thumb), [0.48 * girth, 0.3 * girth], skin)
        for number, length in enumerate((1, 0.25, 0.2, 0.15) if pose.pointing else (1, 1.1, 1, 0.7)):
            root = index + 0.58 * number * outward
            end = root + (tip - index) * length - (0.08 * number * outward if pose.holding else 0)
            sketch.solid(np.array([root, end]), [0.33 * girth, 0.26 * girth], skin)
        palm = np.array([wrist, index + 0.2 * outward, index + 1.5 * outward])
        sketch.solid(palm, [0.85 * girth, 0.55 * girth, 0.55 * girth], skin)

    def _dress(self, sketch: Strokes, ends: np.ndarray, radii: list[float]) -> None:
        appearance = self._appearance
        if len(appearance.pattern):
            sketch.marks(ends, radii, appearance.pattern, appearance.trim, 0.16)
        sketch.marks(ends, radii, appearance.folds, appearance.cloth * 0.74, 0.07)

    def _place(self, place: tuple[float, float, float], hand: int) -> np.ndarray:
        ahead, right, up = place
        return self._seat.at(ahead, hand * right, up)


def held_tile(tile: Tile, tip: Point, edition: Edition, lighting: Lighting) -> Layer | None:
    """A tile under the fingertips, as sharp as those on the table."""
    sketch, at, top = Strokes(lighting, coarse=1), np.array(tip[:2]), max(tip[2] - 0.3, edition.height)
    for height in np.linspace(top - edition.height, top, 6)[:-1]:
        sketch.patch(lift(at + SQUARE, height), edition.black * edition.flank)
    sketch.patch(lift(at + SQUARE, top), edition.black)
    sketch.patch(lift(at + edition.outlines[tile.shape], top), edition.inks[tile.color])
    return sketch.layer()
