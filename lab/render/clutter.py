"""What else lies on a family's table, and the arms that reach over it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import COVER, Canvas, lift
from lab.render.edition import SQUARE, hsv, ring
from lab.render.lookalikes import DISC, LOOKALIKES
from lab.render.tables import any_color
from lab.render.viewpoint import turn


def sheet(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """A score sheet or a printed lid: rows of writing on light or dark."""
    axes = turn(rng.uniform(0, 6.3))
    dark = rng.random() < 0.4
    paper = any_color(rng) * rng.uniform(0.1, 0.6) if dark else np.full(3, rng.uniform(200, 255))
    canvas.fill(lift(at + SQUARE * (4, 5) @ axes), paper)
    x, y = np.clip(canvas.view.project(lift(at[None] - 1.5))[0] * 2, -1e4, 1e4).astype(int)
    size = canvas.view.scale * rng.uniform(0.02, 0.055)
    for row in range(4):
        words = "".join(rng.choice(list("0123456789+xQWIRKLEaeo*#"), 4))
        pen = hsv(rng.uniform(0, 360), rng.random(), 1 if dark else rng.uniform(0.1, 0.8))
        origin = (int(x), int(y + row * 32 * size))
        cv2.putText(
            canvas.pixels, words, origin, cv2.FONT_HERSHEY_SIMPLEX, size, pen.tolist(), int(1 + 2 * size)
        )


def mug(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    color, radius, height = any_color(rng), rng.uniform(0.4, 1.5), rng.uniform(0.3, 2.5)
    for level in np.linspace(0, height, 12):
        canvas.fill(lift(at + DISC * radius, level), color * (0.6 + 0.4 * level / height), COVER)
    canvas.fill(lift(at + DISC * radius * rng.uniform(0.6, 0.9), height), any_color(rng))


def bag(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    color = any_color(rng) * rng.choice([0.2, 1])
    canvas.fill(lift(at + ring(rng.uniform(1.8, 2.6, 14)), 0.3), color, COVER)
    for _ in range(8):
        canvas.stroke(lift(at + rng.normal(0, 0.8, (3, 2)), 0.3), color * rng.uniform(0.5, 1.6), 0.1)


def scraps(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """Odd bright shapes on something dark: a print, a toy, a lit screen."""
    canvas.fill(lift(at + ring(rng.uniform(1.6, 2.6, 7))), any_color(rng) * rng.uniform(0.1, 0.45))
    for spot in rng.normal(0, 1, (10, 2)):
        shape = ring(rng.uniform(0.25, 1, rng.choice([3, 5, 7, 9, 12]))) @ turn(rng.uniform(0, 6.3))
        canvas.fill(
            lift(at + spot + shape * rng.uniform(0.2, 0.7)), hsv(rng.uniform(0, 360), rng.random(), 0.9)
        )


def paint_cover(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """A sheet or a phone that someone has put down on the tiles."""
    color = np.full(3, rng.uniform(190, 255)) if rng.random() < 0.6 else any_color(rng)
    canvas.fill(lift(at + SQUARE * rng.uniform(2.2, 4.5, 2) @ turn(rng.uniform(0, 6.3)), 1), color, COVER)


CLUTTER = (sheet, mug, bag, scraps, *LOOKALIKES)


@dataclass(frozen=True)
class DrawnArm:
    tip: tuple[float, float]  # where the fingers are
    side: float  # the direction of the shoulder, in radians
    seed: int = 0  # for skin and sleeve


def paint_arm(canvas: Canvas, arm: DrawnArm) -> None:
    rng = np.random.default_rng(arm.seed)
    skin = hsv(rng.uniform(10, 28), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.95))
    width, cuff = rng.uniform(0.8, 1.2), rng.uniform(4, 12)
    height = min(1.3, canvas.view.eye[2] / 4)

    def limb(start: tuple[float, float], end: tuple[float, float], radius: float, color: np.ndarray) -> None:
        for share, light in ((1, 0.85), (0.85, 0.95), (0.55, 1)):
            ends = np.vstack([DISC * radius * share + start, DISC * radius * share + end])
            outline = cv2.convexHull(ends.astype(np.float32))[:, 0] * width @ turn(-arm.side)
            canvas.fill(lift(outline + arm.tip, height), color * light, COVER)

    for finger in np.linspace(-0.85, 0.85, 4):
        limb((abs(finger) * 0.6, finger * rng.uniform(1, 1.3)), (2.5, finger), 0.28, skin)
    limb((1.8, 1.8), (3.5, 0.8), 0.33, skin)
    far = max(cuff + 1, 0.8 * canvas.view.reach)
    limb((4, 0), (far, 0), 1.0, skin)
    limb((2.8, 0), (3.6, 0), 1.25, skin)
    limb((cuff, 0), (far, 0), 1.25, any_color(rng))
