"""Tiles and cubes as solid boxes."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from lab.render.canvas import FLANK, Canvas
from lab.render.edition import SQUARE, Edition
from lab.render.sheen import MATT, Sheen
from lab.render.viewpoint import turn
from scorer.tiles import Cell, Shape, Tile

UP = np.array([0.0, 0.0, 1.0])
GRAINY = 40  # grey levels of mirrored light, from which the grain of the paint shows


@dataclass(frozen=True)
class Piece:
    x: float
    y: float
    angle: float  # radians
    tile: Tile | None  # None when it lies face down
    seed: int  # for its scuffs, its sheen and the symbols on a cube's flanks
    cell: Cell | None = None  # when it is part of the board
    standing: bool = False  # on edge, as in a player's hand

    @property
    def axes(self) -> np.ndarray:
        """(2, 3): the directions of its edges along the table."""
        return np.column_stack([turn(self.angle).T, [0, 0]])

    def extent(self, edition: Edition) -> tuple[float, float, float]:
        return (1, max(edition.height, 0.3), 1) if self.standing else (1, 1, edition.height)

    def top(self, edition: Edition) -> np.ndarray:
        return np.array([self.x, self.y, self.extent(edition)[2]])


def paint_piece(canvas: Canvas, piece: Piece, edition: Edition, owner: int, sheen: Sheen = MATT) -> None:
    """Paints the faces that the camera sees. The pixels of the face with the tile's symbol go to `owner`."""
    rng = np.random.default_rng(piece.seed)
    (across, along), (width, depth, height) = piece.axes, piece.extent(edition)
    middle = np.array([piece.x, piece.y, height / 2])
    rolled = rng.permutation([shape for shape in Shape if not piece.tile or shape != piece.tile.shape])
    sides = [
        (along * depth, across),
        (across * width, along * depth),
        (-along * depth, across),
        (-across, along * depth),
    ]
    for number, (out, edge) in enumerate(sides if height else []):
        centre, axes = middle + out / 2, np.array([edge, UP * height])
        own = np.random.default_rng([piece.seed, number])
        if out @ (canvas.view.eye - centre) > 0:
            front = piece.standing and number == 0
            tile = piece.tile if front else None
            if edition.cubes and piece.tile:
                tile = Tile(piece.tile.color, Shape(rolled[number]))
            shade = edition.flank * (1 + 0.2 * out[0] - 0.1 * out[1])
            _paint_face(canvas, centre, axes, tile, edition, sheen, shade, owner if front else FLANK, own)
    tile, mark = (None, FLANK) if piece.standing else (piece.tile, owner)
    _paint_face(
        canvas, piece.top(edition), np.array([across, along * depth]), tile, edition, sheen, 1, mark, rng
    )


def _paint_face(
    canvas: Canvas,
    centre: np.ndarray,
    axes: np.ndarray,
    tile: Tile | None,
    edition: Edition,
    sheen: Sheen,
    shade: float,
    owner: int,
    rng: Generator,
) -> None:
    haze = edition.gloss * rng.random() ** 3
    mirrored = sheen.on(canvas.view, centre, rng) if axes[1, 2] == 0 else np.zeros(3)

    def lit(color: np.ndarray) -> np.ndarray:
        return np.hypot(shade * (color + (255 - color) * haze), mirrored)  # light adds in squares of levels

    edge = centre + SQUARE * rng.uniform(0.97, 1) @ axes
    inset = edition.rounding * np.stack([np.roll(edge, 1, 0) - edge, np.roll(edge, -1, 0) - edge], axis=1)
    canvas.fill((edge[:, None] + inset).reshape(-1, 3), lit(edition.black) * rng.uniform(0.85, 1.15), owner)
    if tile:
        outline = edition.outlines[tile.shape] @ turn(rng.normal(0, 0.02)) * rng.normal(1, 0.02)
        ink = edition.inks[tile.color] * rng.normal(1, 0.04) * rng.normal(1, 0.015, 3)
        symbol = centre + (outline + rng.normal(0, 0.018, 2)) @ axes
        canvas.fill(symbol, lit(ink))
        if edition.keyline != 1:
            canvas.stroke(np.vstack([symbol, symbol[:1]]), lit(ink + 110 * (edition.keyline - 1)), 0.02)
    if mirrored.max() > GRAINY:
        canvas.roughen(edge, sheen.grain * mirrored.max(), rng)
    if rng.random() < 0.6 * edition.gloss or rng.random() < 0.01 * edition.wear:
        canvas.glaze(edge, rng.uniform(0.15, 0.6), rng)
    if rng.random() < 0.5:
        corner = rng.integers(4)
        bevel = np.roll(edge, corner, 0)[: rng.integers(2, 5)]
        canvas.stroke(bevel, lit(edition.black + rng.uniform(-15, 25 + 8 * edition.wear)), 0.015)
    for _ in range(rng.poisson(edition.wear)):
        scratch = np.clip(rng.uniform(-0.48, 0.48, 2) + rng.normal(0, 0.05, (2, 2)), -0.5, 0.5)
        canvas.stroke(centre + scratch @ axes, lit(edition.black + rng.choice([0, 0, 60, 140])), 0.015)
