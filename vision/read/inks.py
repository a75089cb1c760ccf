"""Measures a tile's ink, and describes it against the other inks in the same picture.

One photo's orange is another's red, so a colour is never named alone.
"""

import numpy as np

from vision.geometry.poses import Poses
from vision.read.patches import Pyramid

INKS = 7  # the six colours in their order, then white, which stands in for purple
UNKNOWN = -1

_around = np.exp(2j * np.pi * np.arange(16) / 16)
_edge = _around / np.maximum(abs(_around.real), abs(_around.imag))
_probes = np.concatenate([[0], 0.05 * _around[::4], 0.1 * _around[::2], 0.37 * _edge, 0.44 * _edge])
PROBES = np.column_stack([_probes.real, _probes.imag])
ON_SYMBOL = 13  # the first probes; every shape is solid this near its centre

HUE_STEPS = np.radians(
    [-180, -140, -105, -75, -52, -36, -25, -16, -8, 0, 8, 16, 25, 36, 52, 75, 105, 140, 180]
)
GREY = 0.15  # saturation from 0 to 1, after taking away glare; below it, a hue means nothing
PALE = 0.25  # the same; where several inks are below it, the sixth colour may be white
CLIPPED = 245  # grey level; a channel above it has lost what told two inks apart


def measure(pyramid: Pyramid, poses: Poses) -> np.ndarray:
    """(n, 9): the BGR of each symbol, of its tile's black, and of the picture's bright parts."""
    colors = pyramid.sample(poses, PROBES).swapaxes(1, 2).astype(np.float32, order="C")
    ink = np.sort(colors[..., :ON_SYMBOL])[..., 3:-3].mean(axis=2)
    black = np.sort(colors[..., ON_SYMBOL:])[..., 2:10].mean(axis=2)
    return np.column_stack([ink, black, np.broadcast_to(pyramid.bright, ink.shape)])


def chroma(colors: np.ndarray) -> np.ndarray:
    """(n, 2): where BGR colours lie on the colour wheel, with grey at 0 and pure inks about 1 from it."""
    return _tone(colors)[:, :2]


def describe(measured: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The colour model's input for all tiles of one picture. `known` holds each one's ink, or UNKNOWN."""
    ink, black, bright = measured[:, :3], measured[:, 3:6], measured[:, 6:]
    plain, clear = _tone(ink), _tone(np.maximum(ink - 0.7 * black, 0))
    hue = np.arctan2(clear[:, 1], clear[:, 0])
    saturation = np.hypot(clear[:, 0], clear[:, 1])
    others = 1 - np.eye(len(ink), dtype=np.float32)
    around = others @ clear / max(len(ink) - 1, 1)
    return np.column_stack(
        [
            2 * plain,
            2 * clear,
            *(
                wave(turns * hue) * np.minimum(saturation / GREY, 1)
                for turns in (1, 3, 6)
                for wave in (np.cos, np.sin)
            ),
            _tone(black),
            _tone(bright),
            clear[:, 2] - around[:, 2],
            saturation - others @ saturation / max(len(ink) - 1, 1),
            np.full(len(ink), np.log(len(ink)) / 2 - 1),
            np.full(len(ink), np.mean(ink.max(axis=1) > CLIPPED)),
            np.full(len(ink), 4 * np.mean(saturation < PALE)),
            _hues_nearby(hue, others * (saturation > GREY)),
            _against_known(clear, known, others),
        ]
    ).astype(np.float32)


def _tone(colors: np.ndarray) -> np.ndarray:
    """(n, 3): two axes of the colour wheel, free of exposure, and brightness."""
    top = colors.max(axis=1) + 4
    blue, green, red = colors.T / top
    return np.column_stack([red - (green + blue) / 2, 0.866 * (green - blue), np.log(top / 128) / 2])


def _hues_nearby(hue: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each tile and each step of hue away from its own: whether other tiles are there, and what share.

    Too many tiles near one hue, and none where the next ink should be, are two inks that look alike.
    """
    count, steps = len(hue), len(HUE_STEPS)
    apart = hue[None] - hue[:, None]
    apart -= 2 * np.pi * np.rint(apart / (2 * np.pi))
    place = np.interp(apart, HUE_STEPS, np.arange(steps)).clip(0, steps - 1.001)
    lower = place.astype(int)
    slots, upper = (lower + steps * np.arange(count)[:, None]).ravel(), (place - lower) * weights
    mass = np.bincount(slots, (weights - upper).ravel(), count * steps)
    mass += np.bincount(slots + 1, upper.ravel(), count * steps)
    mass = mass.reshape(count, steps)
    return np.hstack([2 * mass / (mass + 1.5), 6 * mass / (count + 5)])


def _against_known(tones: np.ndarray, known: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each tile and ink: whether other tiles are known to have that ink, and how they differ from it."""
    if np.all(known == UNKNOWN):
        return np.zeros((len(tones), 5 * INKS))
    members = (known[:, None] == np.arange(INKS)).astype(np.float32)
    counts = (others @ members)[..., None]
    sums = (others @ (members[..., None] * tones[:, None]).reshape(len(tones), -1)).reshape(-1, INKS, 3)
    apart = (sums / np.maximum(counts, 1) - tones[:, None]) * (counts > 0)
    close = np.exp(-np.linalg.norm(apart[..., :2], axis=2, keepdims=True) / 0.12) * (counts > 0)
    return np.concatenate([counts / (counts + 1), apart, 2 * close], axis=2).reshape(len(tones), -1)
