"""Where a family would prop up the camera."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import lift
from lab.render.viewpoint import Viewpoint
from lab.simulator.people import silhouette
from lab.simulator.room import Room

ELEVATION = (40, 75)  # degrees above the table
FOCAL = (0.9, 1.4)  # in widths of the frame: a webcam to a phone
SMALLEST_TILE = 26 / 1280  # in widths of the frame; below this a symbol is hard to read
LOOSE = 1.25  # tiles are at most this much larger than that; spare room goes to the people
BORDER = 0.02  # of the frame's height, kept free on every side
BOARD_MARGIN = 1.0  # tile widths around the middle of each cell that must be in plain view
HAND_ROOM = (3.5, 2, 0.5)  # tile widths behind a rack that are in view; the first for which there is room
NEARER = 2.2  # times as large as tiles are in a picture that the board will outgrow, at most
TO_SPARE = 0.75  # tile widths from the middle of a tile to the edge of that picture, before it is outgrown
WELL_OUTSIDE = 1.0  # tile widths from that edge to the middle of a new tile; farther is no better
ASIDE = (0, -15, 15, -30, 30, -45, 45)  # degrees round the table from that camera to where it is moved
ELSEWHERE = 40  # degrees round the table between two places of the camera, at least
TRIES = 40  # places for the camera, before settling for less of the people


def view_for(room: Room, size: tuple[int, int], rng: Generator) -> Viewpoint:
    """From any side from which the whole board is readable, and nobody at rest is in the way."""
    board = _around(room.spots, BOARD_MARGIN)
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


def view_elsewhere(room: Room, view: Viewpoint, rng: Generator) -> Viewpoint:
    """As `view_for`, but from another side. Where the people leave no such side, from the farthest one."""

    def apart(other: Viewpoint) -> float:
        return abs((other.azimuth - view.azimuth + 180) % 360 - 180)

    tried = [view_for(room, view.size, rng)]
    while apart(tried[-1]) < ELSEWHERE and len(tried) < TRIES:
        tried.append(view_for(room, view.size, rng))
    return max(tried, key=apart)


def view_too_near(room: Room, view: Viewpoint, old: np.ndarray, new: np.ndarray) -> Viewpoint:
    """From about the same side, with the `old` spots in the picture, and some of the `new` ones not."""
    board = _around(old, TO_SPARE)

    def nearer(aside: float) -> Viewpoint:
        near = _fitted(replace(view, azimuth=view.azimuth + aside), board)
        return replace(near, scale=min(near.scale, NEARER * view.scale))

    def merit(near: Viewpoint) -> tuple[bool, float]:
        pixels = near.project(lift(new))
        outside = max(np.max(-pixels), np.max(pixels - near.size)) / near.scale
        return _is_clear(near, room, board), min(outside, WELL_OUTSIDE)

    edges = list(product((0, 1), repeat=2))
    return max((_pushed(near, board, *edge) for near in map(nearer, ASIDE) for edge in edges), key=merit)


def _pushed(view: Viewpoint, points: np.ndarray, axis: int, end: int) -> Viewpoint:
    """Aimed so that the points touch one edge of the picture: along x or y, at its start or its end."""
    for _ in range(8):
        pixels, aim = view.project(points)[:, axis], np.array(view.size) / 2
        aim[axis] += pixels.max() - view.size[axis] if end else pixels.min()
        view = replace(view, target=_on_table(view, aim))
    return view


def _around(spots: np.ndarray, margin: float) -> np.ndarray:
    """(4n, 3): the corners of a square round each spot."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * margin
    return lift((spots[:, None] + corners).reshape(-1, 2))


def _on_table(view: Viewpoint, pixel: np.ndarray) -> tuple[float, float]:
    x, y, depth = np.linalg.solve(view.matrix[:, [0, 1, 3]], [*pixel, 1])
    return x / depth, y / depth


def _any_view(room: Room, size: tuple[int, int], rng: Generator) -> Viewpoint:
    return Viewpoint(
        size,
        scale=SMALLEST_TILE * max(size),
        target=(room.middle[0], room.middle[1]),
        elevation=rng.uniform(*ELEVATION),
        azimuth=rng.uniform(0, 360),
        roll=rng.normal(0, 2),
        focal=rng.uniform(*FOCAL),
    )


def _fitted(view: Viewpoint, points: np.ndarray) -> Viewpoint:
    """Aimed and brought as near as the points allow. Perspective makes it take a few rounds."""
    space = np.array(view.size) - 2 * BORDER * view.size[1]
    for _ in range(8):
        pixels = view.project(points)
        low, high = pixels.min(axis=0), pixels.max(axis=0)
        target = _on_table(view, (low + high) / 2)
        view = replace(view, target=target, scale=view.scale * np.min(space / (high - low)))
    return view


def _smallest_tile(view: Viewpoint, room: Room) -> float:
    """Pixels across the farthest tile."""
    depths = lift(room.spots) @ view.matrix[2, :3] + view.matrix[2, 3]
    return view.focal * max(view.size) / depths.max()


def _is_clear(view: Viewpoint, room: Room, board: np.ndarray) -> bool:
    outline = cv2.convexHull(view.project(board).astype(np.float32))
    bodies = (cv2.convexHull(view.project(silhouette(seat)).astype(np.float32)) for seat in room.seats)
    return not any(cv2.intersectConvexConvex(outline, body)[0] > 0 for body in bodies)
