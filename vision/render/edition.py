"""One box of the game: its inks, the outlines of its symbols and the build of its pieces."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from scorer.tiles import Color, Shape

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2

# Hue in degrees, saturation and value: the span of printed inks, before light and lens.
INKS = {
    Color.RED: ((348, 361), (0.7, 1), (0.62, 0.95)),
    Color.ORANGE: ((13, 22), (0.68, 1), (0.72, 1)),
    Color.YELLOW: ((48, 66), (0.72, 1), (0.7, 1)),
    Color.GREEN: ((106, 156), (0.5, 1), (0.38, 0.76)),
    Color.BLUE: ((196, 217), (0.78, 1), (0.62, 0.96)),
    Color.PURPLE: ((238, 266), (0.35, 0.72), (0.5, 0.85)),
}


@dataclass(frozen=True)
class Edition:
    inks: dict[Color, np.ndarray]
    outlines: dict[Shape, np.ndarray]  # (n, 2), around the face's centre
    black: np.ndarray
    height: float  # 1 for cubes; 0 for a flat picture of tiles
    white: bool  # the sixth colour is white
    gloss: float  # how much a face may mirror the lamp, 0 to 1
    wear: float  # scuffs on a face, on average
    flank: float  # brightness of a flank beside that of the top

    @property
    def cubes(self) -> bool:
        return self.height == 1


def hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return 255 * np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)[::-1])


def ring(radii: np.ndarray, start: float = 0) -> np.ndarray:
    """Points at the given distances from the origin, evenly spread around it."""
    angles = start + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]


def clover(reach: float, leaf: float, neck: float) -> np.ndarray:
    arc = np.linspace(-1.9, 1.9, 11)
    tip = np.column_stack([reach - leaf + leaf * np.cos(arc), leaf * np.sin(arc)])
    arm = np.vstack([[neck, -neck], tip]) @ (1, 1j)
    whole = np.concatenate([arm * 1j**quarter for quarter in range(4)])
    return np.column_stack([whole.real, whole.imag])


def random_outlines(rng: Generator) -> dict[Shape, np.ndarray]:
    span, size = rng.uniform, rng.uniform(0.88, 1.06)
    tip4, tip8 = span(0.44, 0.54), span(0.4, 0.46)
    leaf = span(0.115, 0.165)
    outlines = {
        Shape.CIRCLE: ring(np.full(32, span(0.35, 0.41))),
        Shape.SQUARE: SQUARE * span(0.58, 0.7),
        Shape.DIAMOND: ring(np.full(4, span(0.39, 0.46))),
        Shape.CLOVER: clover(span(0.38, 0.44), leaf, leaf * span(0.5, 0.85)),
        Shape.STAR4: ring(np.tile([tip4, tip4 * span(0.28, 0.42)], 4), np.pi / 4),
        Shape.STAR8: ring(np.tile([tip8, tip8 * span(0.4, 0.56)], 8)),
    }
    return {shape: outline * size for shape, outline in outlines.items()}


def random_inks(rng: Generator, white: bool) -> dict[Color, np.ndarray]:
    boldness = rng.random(2)  # the inks of one box are all vivid, or all dull
    inks = {}
    for color, (hues, *spans) in INKS.items():
        hue = rng.uniform(*hues)
        if color in (Color.ORANGE, Color.PURPLE) and rng.random() < 0.25:
            hue += rng.uniform(0, 12 if color == Color.ORANGE else 28)  # amber and plum printings
        shares = 0.6 * boldness + 0.4 * rng.random(2)
        inks[color] = hsv(
            hue, *(low + (high - low) * share for (low, high), share in zip(spans, shares, strict=True))
        )
    if white:
        inks[Color.PURPLE] = hsv(rng.uniform(0, 360), rng.uniform(0, 0.08), rng.uniform(0.8, 1))
    return inks


def random_edition(rng: Generator, cubes: bool) -> Edition:
    white = bool(rng.random() < 0.22)
    return Edition(
        inks=random_inks(rng, white),
        outlines=random_outlines(rng),
        black=rng.uniform(8, 48) * rng.uniform(0.85, 1.15, 3),
        height=1 if cubes else 0 if rng.random() < 0.2 else rng.uniform(0.2, 0.42),
        white=white,
        gloss=float(rng.choice([0.03, 0.12, 0.3, 0.5], p=[0.35, 0.3, 0.25, 0.1])),
        wear=float(rng.choice([0, 2, 8], p=[0.55, 0.3, 0.15])),
        flank=rng.uniform(0.45, 1.0),
    )
