"""Pieces of other games and toys, which a reader could take for tiles."""

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import Canvas, lift
from lab.render.edition import SQUARE, hsv, ring
from lab.render.tables import any_color
from lab.render.viewpoint import turn

DISC = ring(np.ones(24))
# A bold X or a plus sign is a clover to anyone, so they are not offered as something else.
SIGNS = "ABBCDDEFGHIJKLMMNOOPQQRSSTUVWYZ0234567889&@aeg"
GLYPH = 96  # pixels across the square in which a sign is written


def dominoes(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    axes, size = turn(rng.uniform(0, 6.3)), rng.uniform(0.7, 1.6)
    body, pip = np.full(3, rng.uniform(200, 255)), np.full(3, rng.uniform(10, 40))
    if rng.random() < 0.4:
        body, pip = pip, hsv(rng.uniform(0, 360), rng.choice([0, 0.8]), 0.95)
    spots = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]) * 0.28
    for half in range(rng.integers(1, 7)):
        centre = np.array([half % 3 - 1, half // 3])
        canvas.fill(lift(at + (centre + SQUARE * 0.95) * size @ axes, 0.2), body)
        for spot in rng.permutation(spots)[: rng.integers(7)]:
            canvas.fill(lift(at + (centre + spot + DISC * 0.1) * size @ axes, 0.2), pip)


def counters(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """Another game's board, with coloured chips on it."""
    axes, pitch = turn(rng.uniform(0, 6.3)), rng.uniform(0.4, 1)
    canvas.fill(lift(at + SQUARE * 5.5 * pitch @ axes), any_color(rng))
    chip = (SQUARE if rng.random() < 0.7 else DISC / 2) * rng.uniform(0.75, 0.97)
    colors = [any_color(rng) for _ in range(4)] + [np.full(3, 25.0)]
    for cell in np.ndindex(5, 5):
        if rng.random() < 0.8:
            canvas.fill(lift(at + (chip + cell - 2) * pitch @ axes), colors[rng.integers(5)])


def panes(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """Light fields in a dark frame: a printed track, a crossword, a keypad, a basket."""
    axes, pitch = turn(rng.uniform(0, 6.3)), rng.uniform(0.35, 1.1) * np.array([1, rng.uniform(0.8, 1.4)])
    counts = rng.integers(1, 7, 2)
    frame, paper = (
        any_color(rng) * rng.uniform(0.15, 0.8),
        hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), 0.92),
    )
    canvas.fill(lift(at + SQUARE * (counts + rng.uniform(0, 1.5)) * pitch @ axes), frame)
    # A square symbol is at most 0.77 of its tile.
    pane = np.clip(DISC * rng.choice([0.55, 0.62, 1]), -0.5, 0.5) * rng.uniform(0.8, 0.95)
    for cell in np.ndindex(*counts):
        color = paper if rng.random() < 0.85 else any_color(rng)
        canvas.fill(lift(at + (pane + cell - (counts - 1) / 2) * pitch @ axes), color)


def letters(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """Light signs on dark squares: a word game's tiles, strewn or in rows, or a keyboard."""
    size, strewn, axes = rng.uniform(0.8, 1.15), rng.random() < 0.6, turn(rng.uniform(0, 6.3))
    body = rng.uniform(8, 60) * rng.uniform(0.85, 1.15, 3)
    ink = hsv(rng.uniform(0, 360), rng.choice([0, 0, 0, 0.8]), rng.uniform(0.7, 1))
    tall, bold = rng.uniform(0.45, 0.78), int(rng.integers(0, 8))
    for cell in np.ndindex(3, 3):
        if rng.random() < 0.7:
            centre = at + (np.array(cell) - 1) * size * (1.5 if strewn else 1.05) @ axes
            own = size * (turn(rng.uniform(0, 6.3)) if strewn else axes)
            canvas.fill(lift(centre + SQUARE @ own), body * 0.7)
            canvas.fill(lift(centre + SQUARE @ own, 0.15), body * rng.uniform(0.85, 1.5))
            for outline, hole in _sign(str(rng.choice(list(SIGNS))), bold):
                canvas.fill(lift(centre + outline * tall @ own, 0.15), body if hole else ink)


def stickers(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """Bright squares that all but fill a black ground: a puzzle cube, a paint box, lit buttons."""
    axes, counts = turn(rng.uniform(0, 6.3)) * rng.uniform(0.7, 1.5), rng.choice([2, 3, 3, 3, 4], 2)
    colors = [hsv(hue + rng.normal(0, 8), *rng.uniform(0.6, 1, 2)) for hue in (0, 22, 58, 140, 220)]
    colors.append(np.full(3, rng.uniform(180, 255)))
    face = np.clip(DISC * rng.uniform(0.62, 0.8), -0.5, 0.5) * rng.uniform(0.8, 0.93)
    canvas.fill(lift(at + SQUARE * (counts + rng.uniform(0, 1)) @ axes), np.full(3, rng.uniform(5, 45)))
    for cell in np.ndindex(*counts):
        canvas.fill(lift(at + (face + cell - (counts - 1) / 2) @ axes), colors[rng.integers(6)])


def mouldings(canvas: Canvas, at: np.ndarray, rng: Generator) -> None:
    """Coloured plastic with a dent or a stud in each square, on a pale board."""
    axes, side = turn(rng.uniform(0, 6.3)) * rng.uniform(0.6, 1.2), int(rng.integers(4, 7))
    colors = [hsv(rng.uniform(0, 360), rng.uniform(0.5, 1), rng.uniform(0.4, 0.95)) for _ in range(3)]
    mark = (SQUARE if rng.random() < 0.75 else DISC / 2) * rng.uniform(0.5, 0.8)
    groove, middle, color = rng.uniform(0.45, 0.85), rng.uniform(0.9, 1.35), colors[0]
    canvas.fill(lift(at + SQUARE * side @ axes), np.full(3, rng.uniform(150, 245)))
    for cell in np.array(list(np.ndindex(side, side))) - (side - 1) / 2:
        color = colors[rng.integers(3)] if rng.random() < 0.3 else color
        if rng.random() < 0.8:
            glint = rng.uniform(0, 130) * (rng.random() < 0.2)
            layers = ((SQUARE, 0.6), (SQUARE * 0.93, 1), (mark * 1.25, groove))
            for outline, shade in layers:
                canvas.fill(lift(at + (outline + cell) @ axes), color * shade)
            canvas.fill(lift(at + (mark * 0.9 + cell) @ axes), color * middle + glint)


def _sign(sign: str, bold: int) -> list[tuple[np.ndarray, bool]]:
    """The outlines of a sign, one unit across and centred, each with whether it is a hole."""
    page = np.zeros((GLYPH, GLYPH), np.uint8)
    cv2.putText(page, sign, (GLYPH // 6, 3 * GLYPH // 4), cv2.FONT_HERSHEY_SIMPLEX, 2, (255,), 3)
    inked = cv2.dilate((page > 127).astype(np.uint8), np.ones((1 + bold, 1 + bold), np.uint8))
    outlines, tree = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    left, top, width, height = cv2.boundingRect(inked)
    middle = np.array([left + width / 2, top + height / 2])
    parts = [
        ((outline[:, 0] - middle) / max(width, height), bool(parent >= 0))
        for outline, parent in zip(outlines, tree[0, :, 3], strict=True)
    ]
    return sorted(parts, key=lambda part: part[1])


LOOKALIKES = (dominoes, counters, panes, panes, letters, letters, stickers, mouldings)
