"""One box of the game: its inks, the outlines of its symbols and the build of its pieces."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from lab.render.viewpoint import turn
from scorer.tiles import Color, Shape

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2

# Hue in degrees, saturation and value: the span of printed inks, before light and lens.
INKS = {
    Color.RED: ((348, 361), (0.7, 1), (0.62, 0.95)),
    Color.ORANGE: ((11, 22), (0.66, 1), (0.72, 1)),
    Color.YELLOW: ((48, 66), (0.72, 1), (0.7, 1)),
    Color.GREEN: ((106, 156), (0.5, 1), (0.38, 0.76)),
    Color.BLUE: ((196, 217), (0.78, 1), (0.62, 0.96)),
    Color.PURPLE: ((238, 266), (0.35, 0.72), (0.5, 0.85)),
}
LIME = ((82, 108), (0.42, 0.9), (0.58, 0.86))  # the green of some editions


@dataclass(frozen=True)
class Edition:
    inks: dict[Color, np.ndarray]
    outlines: dict[Shape, np.ndarray]  # (n, 2), around the face's centre
    black: np.ndarray
    height: float  # 1 for cubes; 0 for a flat picture of tiles
    white: bool  # the sixth colour is white
    gloss: float  # how much a face may mirror the lamp, 0 to 1
    wear: float  # scuffs on a face, on average
    rounding: float  # of a face's corners, in tile widths
    keyline: float  # brightness of a line around each symbol, beside its ink's; 1 for none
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


def star(points: int, tip: float, waist: float, bowed: float) -> np.ndarray:
    """With `bowed` below 1 its sides curve inward."""
    corners = ring(np.tile([tip, tip * waist], points))
    tips = np.repeat(corners[::2], 2, axis=0)
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    axis = np.roll(tips, -1, axis=0) / tip
    on_axis = axis * np.sum(middles * axis, axis=1, keepdims=True)
    return np.stack([corners, on_axis + (middles - on_axis) * bowed], axis=1).reshape(-1, 2)


def clover(reach: float, leaf: float, neck: float) -> np.ndarray:
    arc = np.linspace(-1.9, 1.9, 11)
    tip = np.column_stack([reach - leaf + leaf * np.cos(arc), leaf * np.sin(arc)])
    arm = np.vstack([[neck, -neck], tip]) @ (1, 1j)
    whole = np.concatenate([arm * 1j**quarter for quarter in range(4)])
    return np.column_stack([whole.real, whole.imag])


def random_outlines(rng: Generator) -> dict[Shape, np.ndarray]:
    span, size = rng.uniform, rng.uniform(0.9, 1.1)
    tip4, tip8 = span(0.44, 0.54), span(0.4, 0.46)
    leaf, bowed = span(0.11, 0.175), span(0.8, 1) if rng.random() < 0.2 else 1
    outlines = {
        Shape.CIRCLE: ring(np.full(32, span(0.35, 0.41))),
        Shape.SQUARE: SQUARE * span(0.58, 0.7),
        Shape.DIAMOND: ring(np.full(4, span(0.39, 0.46))),
        Shape.CLOVER: clover(span(0.38, 0.44), leaf, leaf * span(0.5, 0.85)),
        Shape.STAR4: star(4, tip4, span(0.28, 0.44), bowed) @ turn(np.pi / 4),
        Shape.STAR8: star(8, tip8, span(0.38, 0.6), bowed),
    }
    for shape, angle in ((Shape.CLOVER, np.pi / 4), (Shape.STAR4, np.pi / 4), (Shape.STAR8, np.pi / 8)):
        if rng.random() < 0.04:  # some printings turn a symbol
            outlines[shape] = outlines[shape] @ turn(angle) * (0.85 if shape == Shape.STAR4 else 1)
    return {shape: outline * size for shape, outline in outlines.items()}


def random_inks(rng: Generator, white: bool) -> dict[Color, np.ndarray]:
    boldness = rng.random(2)  # the inks of one box are all vivid, or all dull
    inks = {}
    for color, (hues, *spans) in INKS.items():
        hue = rng.uniform(*hues)
        if color in (Color.ORANGE, Color.PURPLE) and rng.random() < 0.25:
            hue += rng.uniform(0, 12 if color == Color.ORANGE else 28)  # amber and plum printings
        if color == Color.ORANGE and rng.random() < 0.08:
            hue = rng.uniform(28, 37)  # as a four-colour press gives it
        if color == Color.GREEN and rng.random() < 0.16:
            hue, spans = rng.uniform(*LIME[0]), list(LIME[1:])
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
        black=rng.uniform(6, 40 if rng.random() < 0.7 else 62) * rng.uniform(0.82, 1.18, 3),
        height=1 if cubes else 0 if rng.random() < 0.2 else rng.uniform(0.2, 0.42),
        white=white,
        gloss=float(rng.choice([0.03, 0.12, 0.3, 0.5], p=[0.35, 0.3, 0.25, 0.1])),
        wear=float(rng.choice([0, 2, 8], p=[0.55, 0.3, 0.15])),
        rounding=rng.uniform(0.04, 0.14) if rng.random() < 0.3 else 0.01,
        keyline=rng.uniform(0.6, 1.7) if rng.random() < 0.12 else 1,
        flank=rng.uniform(0.45, 0.95) if cubes or rng.random() < 0.8 else rng.uniform(1, 2.2),
    )
