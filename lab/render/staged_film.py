"""A short film that the caller stages step by step: an arm lays a tile, takes one or points, and time passes.

Any `Scene` can be filmed, so a test can change the light or move the camera. `lab.simulator.game_film` films
whole games, with people.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lab.render.canvas import Canvas
from lab.render.clutter import DrawnArm, paint_arm
from lab.render.games import with_board
from lab.render.pieces import Piece, paint_piece
from lab.render.scene import Scene, shoot
from scorer.tiles import Board, Cell, Tile
from vision.geometry.poses import PITCH
from vision.read.reading import Photo

RIGHT, NEAR, LEFT, FAR = (quarter * np.pi / 2 for quarter in range(4))  # where a player sits
REACH_TIME = 0.6  # seconds, each way

Frames = Iterator[tuple[Photo, float]]


class StagedFilm:
    """Each action yields its frames with their times."""

    def __init__(self, scene: Scene, rate: float = 5) -> None:
        self.scene = scene
        self.board: dict[Cell, Tile] = {}
        self.now = 0.0
        self._rate = rate
        self._stills: list[Photo] = []

    def change(self, **changes: object) -> None:
        """Moves the camera or switches a lamp: any of `Scene`'s fields."""
        self.scene, self._stills = replace(self.scene, **changes), []  # type: ignore[arg-type]

    def wait(self, seconds: float) -> Frames:
        for _ in range(round(seconds * self._rate)):
            yield self._frame()

    def lay(self, tiles: Board, side: float) -> Frames:
        yield from self._reach(next(iter(tiles)), side, {**self.board, **tiles})

    def take(self, cells: Iterable[Cell], side: float) -> Frames:
        taken = list(cells)
        yield from self._reach(
            taken[0], side, {cell: tile for cell, tile in self.board.items() if cell not in taken}
        )

    def point(self, cell: Cell, side: float, seconds: float = 1, holding: Tile | None = None) -> Frames:
        """An arm that stays over a cell, with or without a tile at its fingertips, and lays nothing."""
        yield from self._reach(cell, side, self.board, seconds, holding)

    def _reach(
        self, cell: Cell, side: float, after: Board, stay: float = 0.4, holding: Tile | None = None
    ) -> Frames:
        steps = max(2, round(REACH_TIME * self._rate))
        away = np.array([np.cos(side), np.sin(side)])
        path = [
            np.array(cell) * PITCH + away * 0.6 * self.scene.view.reach * (step / steps) ** 1.5
            for step in range(steps)
        ]
        for tip in path[::-1] + [path[0]] * round(stay * self._rate):
            yield self._frame(tip, side, holding)
        if after != self.board:
            self.board, self._stills = dict(after), []
        for tip in path:
            yield self._frame(tip, side, holding)

    def _frame(
        self, tip: np.ndarray | None = None, side: float = 0, holding: Tile | None = None
    ) -> tuple[Photo, float]:
        if not self._stills:
            photo = shoot(with_board(self.scene, self.board)).photo
            noise = np.random.default_rng(len(self.board)).integers(-2, 3, photo.shape, np.int16)
            self._stills = [photo, np.clip(photo + noise, 0, 255).astype(np.uint8)]
        self.now += 1 / self._rate
        frame = self._stills[round(self.now * self._rate) % 2]
        if tip is not None:
            canvas = Canvas(self.scene.view, frame)
            if holding:
                paint_piece(canvas, Piece(tip[0], tip[1], 0, holding, seed=0), self.scene.edition, owner=0)
                tip = tip + 0.9 * np.array([np.cos(side), np.sin(side)])
            paint_arm(canvas, DrawnArm((tip[0], tip[1]), side, seed=round(10 * side)))
            frame = canvas.picture()
        return frame, self.now
