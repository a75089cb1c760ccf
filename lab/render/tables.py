"""Table tops: wood, cloth, plain and patterned."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import FRACTION_BITS, fixed_point
from lab.render.edition import hsv, random_outlines, ring
from lab.render.viewpoint import Viewpoint, turn

SIDE = 768  # pixels across a texture, which repeats
TILES = 24  # tile widths across it
PER_TILE = SIDE / TILES


def clouds(rng: Generator, cells: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    """Smooth noise of about unit spread, with `cells` bumps across and down."""
    coarse = rng.standard_normal(cells[::-1], np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def any_color(rng: Generator) -> np.ndarray:
    return hsv(rng.uniform(0, 360), rng.random(), rng.uniform(0.15, 1))


def _filled(color: np.ndarray) -> np.ndarray:
    return np.full((SIDE, SIDE, 3), color, np.float32)


def _grained(texture: np.ndarray, rng: Generator, cells: tuple[int, int], depth: float) -> np.ndarray:
    return texture * (1 + depth * clouds(rng, cells, (SIDE, SIDE)))[..., None]


def wood(rng: Generator) -> np.ndarray:
    texture = _filled(hsv(rng.uniform(14, 40), rng.uniform(0.2, 0.7), rng.uniform(0.3, 0.92)))
    width, contrast = int(rng.uniform(0.9, 4) * PER_TILE), rng.uniform(0.02, 0.16)
    for top in range(0, SIDE, width):
        for plank in np.split(texture[top : top + width], np.sort(rng.integers(0, SIDE, 3)), axis=1):
            plank *= rng.normal(1, contrast) * rng.normal(1, 0.015, 3)
    return _grained(
        _grained(texture, rng, (10, 90), rng.uniform(0, 0.09)), rng, (60, 400), rng.uniform(0, 0.1)
    )


def cloth(rng: Generator) -> np.ndarray:
    cells = int(rng.choice([30, 150, 400]))
    return _grained(_filled(any_color(rng)), rng, (cells, cells), rng.uniform(0, 0.12))


def white(rng: Generator) -> np.ndarray:
    return _filled(hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.65, 1)))


def black(rng: Generator) -> np.ndarray:
    return _grained(
        _filled(rng.uniform(12, 60) * rng.uniform(0.9, 1.1, 3)), rng, (300, 300), rng.uniform(0, 0.15)
    )


def check(rng: Generator) -> np.ndarray:
    bands = np.arange(SIDE) * 2 * rng.integers(5, 26) // SIDE % 2
    across, down = bands[None], bands[:, None]
    patterns = [(across + down) / 2, across ^ down, across | down, across + 0 * down]
    share = patterns[rng.choice(4, p=[0.55, 0.2, 0.1, 0.15])][..., None].astype(np.float32)
    light = white(rng) if rng.random() < 0.8 else cloth(rng)
    return light + (any_color(rng).astype(np.float32) - light) * share


def dots(rng: Generator) -> np.ndarray:
    texture = _filled(hsv(rng.uniform(0, 360), rng.uniform(0.2, 1), rng.uniform(0.28, 0.8)))
    colors = [hsv(rng.uniform(0, 360), rng.random(), rng.uniform(0.7, 1)) for _ in range(rng.integers(1, 5))]
    step, radius, scatter = SIDE / rng.integers(8, 22), rng.uniform(0.1, 0.38), rng.choice([0, 0.15])
    motifs = [ring(np.full(20, radius))]
    if rng.random() < 0.2:
        motifs = [outline * radius / 0.4 for outline in random_outlines(rng).values()]
        motifs.append(ring(np.tile([radius, radius / 2], 5)))
    for y in np.arange(step / 2, SIDE, step):
        for x in np.arange(step / 2, SIDE, step):
            motif = motifs[rng.integers(len(motifs))] * PER_TILE + (x, y) + rng.normal(0, scatter * step, 2)
            color = colors[rng.integers(len(colors))]
            cv2.fillPoly(texture, [fixed_point(motif)], color.tolist(), shift=FRACTION_BITS)
    return cv2.GaussianBlur(texture, (3, 3), 0.6)


def ruled(rng: Generator) -> np.ndarray:
    texture = white(rng) if rng.random() < 0.7 else cloth(rng)
    color, width = any_color(rng) * rng.choice([0.15, 1]), rng.integers(1, 5)
    for at in np.linspace(0, SIDE, rng.integers(14, 30), endpoint=False).astype(int):
        texture[at : at + width] = texture[:, at : at + width] = color
    return texture


def printed(rng: Generator) -> np.ndarray:
    """Another game's board, or a quilt: small fields of a few colours, in lines of another."""
    counts, paper = (
        rng.choice([24, 32, 48], 2),
        hsv(rng.uniform(0, 360), rng.uniform(0, 0.2), rng.uniform(0.7, 1)),
    )
    colors = np.array(
        [
            paper,
            *(hsv(rng.uniform(0, 360), rng.uniform(0.3, 1), rng.uniform(0.5, 1)) for _ in range(3)),
            any_color(rng),
        ]
    )
    fields = colors[rng.integers(5, size=counts) * (rng.random(counts) < rng.uniform(0.15, 1))]
    texture = cv2.resize(fields.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)
    line = hsv(rng.uniform(0, 360), rng.uniform(0.2, 0.8), rng.uniform(0.3, 0.6))
    for side, count in zip((texture, texture.swapaxes(0, 1)), counts, strict=True):
        side[np.arange(SIDE) * count / SIDE % 1 < rng.uniform(0.08, 0.3)] = line
    return texture


def blotched(rng: Generator) -> np.ndarray:
    texture = cloth(rng)
    for _ in range(rng.integers(1, 4)):
        cells = int(rng.integers(15, 70))
        texture[clouds(rng, (cells, cells), (SIDE, SIDE)) > rng.uniform(0.3, 1.2)] = any_color(rng)
    return texture


TABLES: dict[str, Callable[[Generator], np.ndarray]] = {
    table.__name__: table for table in (wood, cloth, white, black, check, dots, ruled, printed, blotched)
}


def table_in_view(name: str, view: Viewpoint, rng: Generator) -> np.ndarray:
    texture = np.clip(TABLES[name](rng), 0, 255).astype(np.uint8)
    placing = np.eye(3)
    placing[:2, :2] = turn(rng.uniform(0, np.pi) if rng.random() < 0.6 else 0) / PER_TILE
    placing[:2, 2] = rng.uniform(-TILES, 0, 2)
    return cv2.warpPerspective(
        texture, view.matrix[:, [0, 1, 3]] @ placing, view.size, borderMode=cv2.BORDER_WRAP
    )
