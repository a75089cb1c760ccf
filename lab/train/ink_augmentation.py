"""A scene's inks as other cameras would have given them. This costs far less than rendering it again."""

import numpy as np
from numpy.random import Generator

from scorer.tiles import Color
from vision.read import inks

MOST_TILES = 20  # taken from one variant, so that a full board does not outweigh an opening
VIVID = 0.12  # share of pictures whose colours a camera or a filter has turned up
# An ink, the one that it can come to look like, and how often: in a plain picture, and in a vivid one.
MERGING = ((Color.PURPLE, Color.BLUE, 0.015, 0.3), (Color.ORANGE, Color.RED, 0.01, 0.05))


def augment_inks(measured: np.ndarray, colors: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """The colour model's inputs and labels for some of the tiles. Half the time, most are known."""
    vivid = rng.random() < VIVID
    measured = _merging(measured, colors, vivid, rng)
    chosen = rng.permutation(len(colors))[: rng.integers(1, 8) if rng.random() < 0.3 else None]
    measured, colors = _glinting(measured[chosen], rng), colors[chosen]
    measured = measured * np.tile(np.exp(rng.normal(0, 0.035, 3) + rng.normal(0, 0.08)), 3)
    measured = (_turned_up(measured, rng) if vivid else measured).clip(0, 255)
    known = np.where(rng.random(len(colors)) < rng.choice([0, rng.uniform(0.3, 1)]), colors, inks.UNKNOWN)
    return inks.describe(measured, known)[:MOST_TILES], colors[:MOST_TILES]


def _merging(measured: np.ndarray, colors: np.ndarray, vivid: bool, rng: Generator) -> np.ndarray:
    """Now and then, one ink is drawn most of the way toward its neighbour."""
    measured = measured.copy()
    for one, other, *chances in MERGING:
        drawn, toward = (colors == list(Color).index(color) for color in (one, other))
        if rng.random() < chances[vivid] and drawn.any() and toward.any():
            own, target = (np.median(measured[some, :3], axis=0) + 8 for some in (drawn, toward))
            measured[drawn, :3] = (measured[drawn, :3] + 8) * (target / own) ** rng.uniform(0.4, 0.95) - 8
    return measured.clip(0)


def _turned_up(measured: np.ndarray, rng: Generator) -> np.ndarray:
    colors = measured.reshape(-1, 3, 3)
    grey = colors.mean(axis=2, keepdims=True)
    colors = grey + (colors - grey) * rng.uniform(1.1, 1.8)
    top = rng.uniform(200, 330) / (np.median(colors[:, 0].max(axis=1)) + 1)
    return (colors * top - rng.uniform(0, 30)).reshape(-1, 9)


def _glinting(measured: np.ndarray, rng: Generator) -> np.ndarray:
    """Stray light on some tiles. It adds in linear light, and seldom to ink and black alike."""
    count, bright = len(measured), measured[:, 6:] / (measured[:, 6:].max(axis=1, keepdims=True) + 1)
    lamp = (0.5 + 0.5 * bright) * np.percentile(measured[:, :3].max(axis=1), 75)
    on_ink = rng.uniform(0, 0.7, count) * (rng.random(count) < 0.08)
    on_black = on_ink * rng.uniform(0.3, 1.1, count) + rng.uniform(0, 0.3, count) * (rng.random(count) < 0.15)
    ink, black = (
        np.hypot(measured[:, :3], on_ink[:, None] * lamp),
        np.hypot(measured[:, 3:6], on_black[:, None] * lamp),
    )
    return np.column_stack([ink, black, measured[:, 6:]])
