"""Where a family would prop up the camera."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.canvas import lift
from vision.render.people.figures import silhouette
from vision.render.people.room import Room
from vision.render.view import View

ELEVATION = (40, 75)  # degrees above the table
FOCAL = (0.9, 1.4)  # in widths of the frame: a webcam to a phone
SMALLEST_TILE = 26 / 1280  # in widths of the frame; below this a symbol is hard to read
LOOSE = 1.25  # tiles are at most this much larger than that; spare room goes to the people
BORDER = 0.02  # of the frame's height, kept free on every side
BOARD_MARGIN = 1.0  # tile widths around the middle of each cell that must be in plain view
HAND_ROOM = (3.5, 2, 0.5)  # tile widths behind a rack that are in view; the first for which there is room
TRIES = 40  # places for the camera, before settling for less of the people


def view_for(room: Room, size: tuple[int, int], rng: Generator) -> View:
    """From any side from which the whole board is readable, and nobody at rest is in the way."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * BOARD_MARGIN
    board = lift((room.spots[:, None] + corners).reshape(-1, 2))
    tried = []
    for behind in HAND_ROOM:
        hands = [seat.at(seat.rack - behind, right) for seat in room.seats for right in (-2, 2)]
        for _ in range(TRIES):
            view = _fitted(_any_view(room, size, rng), np.vstack([board, hands]))
            clear, smallest = _is_clear(view, room, board), _smallest_tile(view, room)
            if clear and smallest >= SMALLEST_TILE * max(size):
                wanted = rng.uniform(1, LOOSE) * SMALLEST_TILE * max(size)
                wider = replace(view, scale=view.scale * min(1, wanted / smallest))
                return wider if _is_clear(wider, room, board) else view
            tried.append((clear, smallest, view))
    return max(tried, key=lambda one: one[:2])[2]


def _any_view(room: Room, size: tuple[int, int], rng: Generator) -> View:
    return View(
        size,
        scale=SMALLEST_TILE * max(size),
        target=(room.middle[0], room.middle[1]),
        elevation=rng.uniform(*ELEVATION),
        azimuth=rng.uniform(0, 360),
        roll=rng.normal(0, 2),
        focal=rng.uniform(*FOCAL),
    )


def _fitted(view: View, points: np.ndarray) -> View:
    """Aimed and brought as near as the points allow. Perspective makes it take a few rounds."""
    space = np.array(view.size) - 2 * BORDER * view.size[1]
    for _ in range(8):
        pixels = view.project(points)
        low, high = pixels.min(axis=0), pixels.max(axis=0)
        x, y, depth = np.linalg.solve(view.matrix[:, [0, 1, 3]], [*(low + high) / 2, 1])
        view = replace(view, target=(x / depth, y / depth), scale=view.scale * np.min(space / (high - low)))
    return view


def _smallest_tile(view: View, room: Room) -> float:
    """Pixels across the farthest tile."""
    depths = lift(room.spots) @ view.matrix[2, :3] + view.matrix[2, 3]
    return view.focal * max(view.size) / depths.max()


def _is_clear(view: View, room: Room, board: np.ndarray) -> bool:
    outline = cv2.convexHull(view.project(board).astype(np.float32))
    bodies = (cv2.convexHull(view.project(silhouette(seat)).astype(np.float32)) for seat in room.seats)
    return not any(cv2.intersectConvexConvex(outline, body)[0] > 0 for body in bodies)
